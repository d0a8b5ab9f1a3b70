"""Measures numbers, flags, retries and names on both families of models, for docs/quality.md."""

import random
import re
import statistics
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import sacrebleu

from bench import amounts
from bench.text_quality import Run, parts_of_news, translate_lines
from peers.workspace import BINARIES, SCRATCH, news, published, shared

NEWS = {"en": "eng", "pt": "por-BR", "de": "deu"}
CLEAR_CHANGE = 10  # in chrF


@dataclass
class System:
    name: str
    folder: Path
    source: str
    target: str

    def run(self, lines: list[str], *options: object) -> Run:
        return translate_lines(self.folder, self.source, self.target, lines, *options)

    def short_strings(self) -> tuple[list[str], list[str]]:
        other = self.target if self.source == "en" else self.source
        rows = shared(f"short-strings/{NEWS[other]}.tsv").read_text(encoding="utf-8").splitlines()
        english, translated = ([row.split("\t")[side] for row in rows] for side in (0, 1))
        return (english, translated) if self.source == "en" else (translated, english)


def print_amounts(system: System) -> None:
    cases = amounts.cases(system.source, 400, seed=2)
    run = system.run([case.source for case in cases])
    wrong = [i for i, case in enumerate(cases) if not amounts.is_right(case, run.texts[i], system.target)]
    silent = [i for i in wrong if "number" not in run.flags[i]]
    print(f"| {system.name} | {len(cases) - len(wrong)} | {len(silent)} |", flush=True)
    for i in wrong:
        print(f"  {cases[i].source} → {run.texts[i]} {sorted(run.flags[i])}")


def print_flags(name: str, default: Run, greedy: Run, references: list[str], lines: list[int]) -> None:
    def score(run: Run, line: int) -> float:
        return float(sacrebleu.sentence_chrf(run.texts[line], [references[line]]).score)

    scores = {i: score(default, i) for i in lines}
    gains = [scores[i] - score(greedy, i) for i in lines]
    flagged = [i for i in lines if default.flags[i]]
    equal = [i for i in lines if default.texts[i] == references[i]]
    gap = statistics.mean(scores[i] for i in lines if i not in flagged) - statistics.mean(
        scores[i] for i in flagged
    )
    whole = sacrebleu.corpus_chrf([default.texts[i] for i in lines], [[references[i] for i in lines]]).score
    print(
        f"| {name} | {whole:.2f} | {len(flagged) / len(lines):.1%} "
        f"| {len(set(equal) & set(flagged))} of {len(equal)} | {gap:.1f} "
        f"| {sum(gain >= CLEAR_CHANGE for gain in gains)}, {sum(gain <= -CLEAR_CHANGE for gain in gains)} |",
        flush=True,
    )


def spoilers(chance: random.Random, answers: list[str]) -> dict[str, Callable[[str], str]]:
    def add(text: str) -> str:
        words, other = text.split(), chance.choice(answers).split()
        size = chance.randint(3, 6)
        start, at = chance.randint(1, len(other) - size - 1), chance.randint(1, len(words) - 1)
        return " ".join(words[:at] + other[start : start + size] + words[at:])

    def omit(text: str) -> str:
        words, size = text.split(), chance.randint(3, 6)
        at = chance.randint(1, len(words) - size - 1)
        return " ".join(words[:at] + words[at + size :])

    def change(text: str) -> str:
        at = chance.choice([match.start() for match in re.finditer(r"\d", text)])
        return text[:at] + chance.choice("123456789".replace(text[at], "")) + text[at + 1 :]

    return {"addition": add, "omission": omit, "number": change}


def print_injected(system: System, run: Run, lines: list[int]) -> None:
    """The model is made to give each spoilt answer, so that the checks get its attention and scores."""
    sources = news(NEWS[system.source])
    sound = [
        i for i in lines if not run.flags[i] and run.sentences[i] == 1 and 8 <= len(run.texts[i].split()) < 45
    ]
    cells = []
    for flag, spoil in spoilers(random.Random(2), [run.texts[i] for i in sound]).items():
        chosen = [i for i in sound if flag != "number" or re.search(r"\d", run.texts[i])][:200]
        done = subprocess.run(
            [
                BINARIES / "review-answers",
                system.folder,
                SCRATCH / "home/cache",
                system.source,
                system.target,
            ],
            input="".join(f"{sources[i]}\t{spoil(run.texts[i])}\n" for i in chosen),
            capture_output=True,
            encoding="utf-8",
            check=True,
        )
        caught = named = 0
        for i, line in zip(chosen, done.stdout.split("\n")[:-1], strict=True):
            flags, text = line.split("\t")
            is_mended = flag == "number" and re.findall(r"\d+", text) == re.findall(r"\d+", run.texts[i])
            caught += bool(flags) or is_mended
            named += flag in flags.split() or is_mended
        cells.append(f"{caught / len(chosen):.0%} ({named / len(chosen):.0%})")
    print(f"| {system.name} | {' | '.join(cells)} |", flush=True)


def print_names(system: System) -> None:
    names = [line.split("=") for line in Path(__file__).with_name("names.txt").read_text().splitlines()]
    texts = system.run([forms[0] for forms in names]).texts
    wrong = [f"{forms[0]} → {text}" for forms, text in zip(names, texts, strict=True) if text not in forms]
    print(f"{system.name}: {len(names) - len(wrong)} of {len(names)} names are right. {', '.join(wrong)}")


def main() -> None:
    t5 = published("google-t5/t5-small")
    systems = [
        System("Firefox, English to Portuguese", shared("model-files/firefox-en-pt"), "en", "pt"),
        System("Firefox, Portuguese to English", shared("model-files/firefox-pt-en"), "pt", "en"),
        System("t5-small, German", t5, "en", "de"),
    ]
    print("| Of 400 amounts | Right | Wrong without `number` |")
    for system in [*systems, System("t5-small, French", t5, "en", "fr")]:
        print_amounts(system)

    print("\n| Model, text | chrF | Flagged | Flagged though right | Gap | Retries better, worse |")
    parts = parts_of_news()
    runs = []
    for system in systems:
        lines, references = system.short_strings()
        short = system.run(lines), system.run(lines, "--search", "greedy")
        print_flags(f"{system.name}, short strings", *short, references, list(range(len(lines))))
        lines = news(NEWS[system.source])
        runs.append(system.run(lines))
        greedy = system.run(lines, "--search", "greedy")
        for part in ("all", "even"):
            print_flags(
                f"{system.name}, news, {part}", runs[-1], greedy, news(NEWS[system.target]), parts[part]
            )

    print("\n| Caught (by that very flag) | Additions | Omissions | Changed numbers |")
    for system, run in zip(systems, runs, strict=True):
        print_injected(system, run, parts["even"])
    print()
    for system in systems:
        print_names(system)
    for system in systems[:2]:
        lines = news(NEWS[system.source])
        ratios = [system.run(lines).seconds / system.run(lines, "--raw").seconds for _ in range(5)]
        print(f"{system.name}: {statistics.median(ratios):.2f}× the time of --raw")


if __name__ == "__main__":
    main()
