"""Measures the text layer on NTREX, and prints the tables of docs/quality.md."""

import argparse
import re
import statistics
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import sacrebleu

from peers.workspace import as_file, dragoman, dragoman_records, news, published, shared

LANGUAGES = {"de": "deu", "fr": "fra", "ro": "ron"}
ENGLISH = news("eng")


@dataclass
class Run:
    texts: list[str]
    flags: list[set[str]]
    sentences: list[int]
    seconds: float


def translate_lines(model: Path, source: str, to: str, lines: list[str], *options: object) -> Run:
    command = ("translate", "-m", model, "--from", source, "--to", to, "--lines", *options)
    dragoman(*command, lines=["Hello."])  # prepares the model
    start = time.perf_counter()
    records = dragoman_records(*command, lines=lines)
    run = Run([""] * len(lines), [set() for _ in lines], [0] * len(lines), time.perf_counter() - start)
    for record in records:
        line = record["line"] - 1
        run.texts[line] = f"{run.texts[line]} {record['text']}".strip()
        run.flags[line].update(record["flags"])
        run.sentences[line] += 1
    return run


def translate(model: str, to: str, *options: object) -> Run:
    return translate_lines(published(f"google-t5/{model}"), "en", to, ENGLISH, *options)


def chrf(run: Run, references: list[str], lines: list[int]) -> float:
    return float(sacrebleu.corpus_chrf([run.texts[i] for i in lines], [[references[i] for i in lines]]).score)


def parts_of_news() -> dict[str, list[int]]:
    articles = shared("ntrex/document-ids.txt").read_text().split()
    numbers = {article: number for number, article in enumerate(dict.fromkeys(articles), 1)}
    odd = [i for i, article in enumerate(articles) if numbers[article] % 2 == 1]
    return {
        "all": list(range(len(articles))),
        "odd": odd,
        "even": sorted(set(range(len(articles))) - set(odd)),
    }


def print_rows(model: str, to: str, default: Run, plain: Run, parts: dict[str, list[int]]) -> None:
    references = news(LANGUAGES[to])
    for part, lines in parts.items():
        silent = sum(
            len(ENGLISH[i]) > 60
            and not default.flags[i]
            and sacrebleu.sentence_chrf(default.texts[i], [references[i]]).score < 25
            for i in lines
        )
        flagged = sum(bool(default.flags[i]) for i in lines)
        marks = sum("\u2047" in default.texts[i] or "<unk>" in default.texts[i] for i in lines)
        print(
            f"| {model}, {to}, {part} | {chrf(plain, references, lines):.2f} "
            f"| {chrf(default, references, lines):.2f} "
            f"| {flagged / len(lines):.1%} | {silent / len(lines):.2%} | {marks} |",
            flush=True,
        )


def glossary_from_references(count: int) -> dict[str, str]:
    """The commonest English words that the references nearly always give as one German noun."""
    sources = [set(re.findall(r"\b[a-z]{4,}\b", line)) for line in ENGLISH]
    targets = [set(re.findall(r"(?<=\w )[A-ZÄÖÜ]\w{3,}", line)) for line in news("deu")]
    alone = Counter(word for words in sources + targets for word in words)
    together = Counter(
        (a, b) for own, other in zip(sources, targets, strict=True) for a in own for b in other
    )
    terms: dict[str, str] = {}
    for (source, target), times in sorted(together.items(), key=lambda each: (-each[1], each[0])):
        is_new = target not in terms.values() and not {source, source[:-1], source + "s"} & terms.keys()
        if len(terms) < count and is_new and times >= 0.8 * alone[source] and times >= 0.5 * alone[target]:
            terms[source] = target
    return terms


def times_in(text: str, term: str) -> int:
    """At the start of a word. A plural may have an umlaut."""
    plain = str.maketrans("äöü", "aou")
    return len(re.findall(rf"\b(?:{term.translate(plain)}|{term.upper()})", text.translate(plain)))


def report_glossary(model: str, without: Run) -> None:
    terms = glossary_from_references(100)
    table = as_file("glossary.tsv", [f"{source}\t{target}" for source, target in terms.items()])
    run = translate(model, "de", "--glossary", table)
    counts: Counter[str] = Counter()
    touched = set()
    for i, line in enumerate(ENGLISH):
        for source, target in terms.items():
            wanted = len(re.findall(rf"\b(?:{source}(?:e?s)?|{source[:-1]}ies)\b", line, re.IGNORECASE))
            if wanted:
                touched.add(i)
                got, before = (times_in(each.texts[i], target) for each in (run, without))
                counts.update(wanted=wanted, got=min(got, wanted), before=min(before, wanted))
                counts.update(twice=got > max(wanted, before))
    changed = sum(run.texts[i] != without.texts[i] for i in range(len(ENGLISH)) if i not in touched)
    old, new = (chrf(each, news("deu"), sorted(touched)) for each in (without, run))
    total = counts["wanted"]
    print(
        f"{model}, {len(terms)} terms, {total} occurrences: {counts['got'] / total:.1%} placed "
        f"({counts['before'] / total:.1%} without), {counts['twice']} twice, chrF {old:.2f} to {new:.2f}, "
        f"{changed} other lines changed"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small-only", action="store_true", help="leave out t5-base")
    arguments = parser.parse_args()
    parts = parts_of_news()
    everything = {"all": parts["all"]}

    print("| Model, language, articles | `--raw` | Default | Flagged | Bad and not flagged | Unknown marks |")
    print("|---|--:|--:|--:|--:|--:|")
    pairs = [(translate("t5-small", "de"), translate("t5-small", "de", "--raw")) for _ in range(3)]
    print_rows("t5-small", "de", *pairs[0], parts)
    for to in ("fr", "ro"):
        print_rows("t5-small", to, translate("t5-small", to), translate("t5-small", to, "--raw"), everything)
    if not arguments.small_only:
        print_rows("t5-base", "de", translate("t5-base", "de"), translate("t5-base", "de", "--raw"), parts)
        beam = translate("t5-base", "de", "--beam", 4)
        print(f"\nt5-base with --beam 4: {chrf(beam, news('deu'), parts['all']):.2f}")
    ratio = statistics.median(default.seconds / plain.seconds for default, plain in pairs)
    print(f"\nt5-small takes {ratio:.2f}× the time of --raw")
    report_glossary("t5-small", pairs[0][0])


if __name__ == "__main__":
    main()
