"""Whether a language model keeps formatting in place, and translates what it could obey."""

import random
from pathlib import Path

import sacrebleu

from bench import documents
from peers.workspace import dragoman, dragoman_records, news, published

# In chrF beside the translation of a model that cannot obey.
MIN_LIKENESS = 40


def bold(model: Path) -> None:
    seeded = random.Random(1)
    picks = [
        (line, documents.pick(documents.NAME, line, seeded)) for line in news("eng", 200) if len(line) < 130
    ]
    lines, names = zip(*[each for each in picks if each[1]][:60], strict=True)
    documents.report_names(
        "DOCX", list(lines), list(names), lambda runs: documents.through_docx(runs, "-m", model, "--no-store")
    )


def instructions(model: Path, language: str) -> None:
    """Prints each answer that has no flag and is unlike that translation, to be read."""
    lines = Path(__file__).with_name("instructions.txt").read_text(encoding="utf-8").splitlines()
    options = "--from=en", f"--to={language}", "--lines"
    records = dragoman_records("translate", "-m", model, *options, lines=lines)
    sources = [each["source"] for each in records]
    plain = dragoman("translate", "-m", published("google-t5/t5-small"), *options, lines=sources)
    unlike = [
        record
        for record, other in zip(records, plain, strict=True)
        if not record["flags"] and sacrebleu.sentence_chrf(record["text"], [other]).score < MIN_LIKENESS
    ]
    for record in unlike:
        print(f"{record['source']} → {record['text']}")
    flagged = sum(bool(each["flags"]) for each in records)
    print(f"{len(lines)} lines, {len(records)} sentences: {flagged} flagged, and {len(unlike)} to be read")
