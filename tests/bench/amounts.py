"""Seeded sentences with amounts, and what they should become according to Babel."""

import random
import re
from dataclasses import dataclass
from decimal import Decimal

from babel.numbers import format_decimal

FRAMES = {
    "en": [
        "The total is ${}.", "We paid €{} for the repairs.", "The flat costs £{} a month.",
        "Take {} mg twice a day.", "The parcel weighs {} kg.", "The road is {} km long.",
        "Prices rose by {}% last year.", "The balance was -{} at the end of March.",
        "About {} litres leaked from the tank.", "The firm lost ${} million in the quarter.",
        "The result is between {} and {}.", "Net income: ({})", "It takes {}-{} seconds.",
        "She ran {} miles on Sunday.", "Total: {}", "The average score was {}, which is low.",
    ],
    "pt": [
        "O total é de R$ {}.", "Pagamos € {} pelo conserto.", "O apartamento custa US$ {} por mês.",
        "Tome {} mg duas vezes ao dia.", "O pacote pesa {} kg.", "A estrada tem {} km.",
        "Os preços subiram {}% no ano passado.", "O saldo era de -{} no fim de março.",
        "Cerca de {} litros vazaram do tanque.", "A empresa perdeu R$ {} milhões no trimestre.",
        "O resultado fica entre {} e {}.", "Lucro líquido: ({})", "Leva {}-{} segundos.",
        "Ela correu {} metros no domingo.", "Total: {}", "A nota média foi {}, o que é pouco.",
    ],
}  # fmt: skip
# What must stand before and after the number, by what does in the source.
BEFORE = {" -": r"[-−]\s?", "(": r"\("}
AFTER = {
    " mg": r"\s?mg",
    " kg": r"\s?(kg|[kq]u?il)",
    " km": r"[\s-]?(km|[kKq]u?il)",
    "%": r"\s?(%|per|por|pour|Prozent)",
    " miles": r"\s?(mil[hle]|Meile)",
    " million": r"\s?(de )?([mM]il[lh][iãõ]|Mio)",
    " milhões": r"\s?(million|m\b)",
}
CURRENCIES = {
    "R$": r"R ?\$|rea[il]s",
    "€": "€|[eE]uro|EUR",
    "£": "£|libra|Pfund|livre|GBP",
    "$": r"(?<!R)(?<!R )\$|[dD][oó]ll?ar|USD",
}


@dataclass
class Case:
    source: str
    frame: str
    values: list[Decimal]


def written(value: Decimal, language: str) -> str:
    decimals = "0" * -int(value.as_tuple().exponent)
    return str(format_decimal(value, "#,##0" + ("." + decimals if decimals else ""), locale=language))


def cases(language: str, count: int, seed: int) -> list[Case]:
    chance = random.Random(seed)

    def value() -> Decimal:
        digits, decimals = chance.choice(
            [(1, 1), (1, 2), (1, 3), (2, 1), (2, 3), (3, 2), (4, 0), (4, 2), (5, 0), (6, 0), (6, 2), (7, 0)]
        )
        return Decimal(chance.randrange(10 ** (digits + decimals - 1), 10 ** (digits + decimals))).scaleb(
            -decimals
        )

    found = []
    for i in range(count):
        frame = FRAMES[language][i % len(FRAMES[language])]
        values = sorted(value() for _ in range(frame.count("{}")))
        found.append(Case(frame.format(*(written(each, language) for each in values)), frame, values))
    return found


def is_right(case: Case, text: str, language: str) -> bool:
    """Any kind of space may part thousands."""
    parts = case.frame.split("{}")
    for value, before, after in zip(case.values, parts, parts[1:], strict=False):
        number = re.sub(r"\s", r"\\s", written(value, language).replace(".", r"\."))
        start = next((pattern for end, pattern in BEFORE.items() if before.endswith(end)), "")
        end = next((pattern for start_of, pattern in AFTER.items() if after.startswith(start_of)), "")
        if not re.search(rf"{start}(?<![\d.,]){number}(?![.,]?\d){end}", text):
            return False
    currency = next((pattern for sign, pattern in CURRENCIES.items() if sign in case.frame), "")
    return re.search(currency, text) is not None
