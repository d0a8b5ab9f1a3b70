"""Measures what formatting, size and interruptions cost a document, for docs/documents.md."""

import html
import json
import os
import random
import re
import statistics
import subprocess
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

import docx
import html5lib
import sacrebleu

from bench.parts import run_parts
from peers.documents import paragraphs_of
from peers.workspace import BINARIES, SCRATCH, as_file, dragoman, news, published, shared

Runs = list[tuple[str, bool]]  # texts, and whether each is bold
BOOK = "documents/epub/winter-sports.epub"
NAME = r"(?<=[a-z,] )(?:[A-Z][a-z]{2,}|\d+)(?=[ ,.](?!\d))"
HOME = os.environ | {"DRAGOMAN_HOME": str(SCRATCH / "home"), "CUDA_VISIBLE_DEVICES": ""}


def command(*arguments: object) -> list[str]:
    model = () if "-m" in arguments else ("-m", published("google-t5/t5-small"))
    return [str(word) for word in ("translate", *model, "--from=en", "--to=de", *arguments)]


def with_bold(line: str, word: re.Match[str] | None) -> Runs:
    return (
        [(line[: word.start()], False), (word[0], True), (line[word.end() :], False)]
        if word
        else [(line, False)]
    )


def through_docx(paragraphs: list[Runs], *options: object) -> list[Runs]:
    document = docx.Document()
    for runs in paragraphs:
        paragraph = document.add_paragraph()
        for text, is_bold in runs:
            paragraph.add_run(text).bold = is_bold or None
    document.save(str(SCRATCH / "bold.docx"))
    dragoman(*command(SCRATCH / "bold.docx", "--overwrite", *options))
    result = docx.Document(str(SCRATCH / "bold.de.docx"))
    return [[(run.text, bool(run.bold)) for run in paragraph.runs] for paragraph in result.paragraphs]


def through_html(paragraphs: list[Runs]) -> list[Runs]:
    lines = [
        "".join(("<b>{}</b>" if bold else "{}").format(html.escape(text)) for text, bold in runs)
        for runs in paragraphs
    ]
    result = dragoman(*command(as_file("bold.html", [f"<p>{line}</p>" for line in lines]), "-o", "-"))
    found = []
    for paragraph in html5lib.parse("".join(result), namespaceHTMLElements=False).iter("p"):
        pairs = ([(bold.text or "", True), (bold.tail or "", False)] for bold in paragraph)
        found.append([(paragraph.text or "", False), *(run for pair in pairs for run in pair)])
    return found


def pick(pattern: str, line: str, seeded: random.Random) -> re.Match[str] | None:
    words = [word for word in re.finditer(pattern, line) if line.count(word[0]) == 1]
    return seeded.choice(words) if words else None


def report_names(
    title: str,
    lines: list[str],
    names: list[re.Match[str] | None],
    through: Callable[[list[Runs]], list[Runs]],
) -> None:
    results = through([with_bold(line, name) for line, name in zip(lines, names, strict=True)])
    # Where a name is translated, no program can tell which word is right.
    bolds = [
        (name[0], [text.strip() for text, bold in runs if bold])
        for name, runs in zip(names, results, strict=True)
        if name and re.search(rf"\b{name[0]}\b", "".join(text for text, _ in runs))
    ]
    exact = sum(found == [name] for name, found in bolds) / len(bolds)
    print(f"{title}: bold is on the name or number, and on nothing else, in {exact:.1%} of {len(bolds)}")


def formatting() -> None:
    english, german = news("eng"), news("deu")
    plain = dragoman(*command("--lines"), lines=english)
    print(f"Plain text: chrF {sacrebleu.corpus_chrf(plain, [german]).score:.2f}")
    seeded = random.Random(1)
    words = [pick(r"\w+", line, seeded) for line in english]
    names = [pick(NAME, line, seeded) for line in english]
    translators: dict[str, Callable[[list[Runs]], list[Runs]]] = {"DOCX": through_docx, "HTML": through_html}
    for title, through in translators.items():
        results = through([with_bold(line, word) for line, word in zip(english, words, strict=True)])
        texts = ["".join(text for text, _ in runs) for runs in results]
        kept = sum(any(bold for _, bold in runs) for runs in results) / sum(map(bool, words))
        print(
            f"{title}: chrF {sacrebleu.corpus_chrf(texts, [german]).score:.2f}, bold is there in {kept:.1%}"
        )
        report_names(title, english, names, through)


def measured(*arguments: object, text: Path | None = None) -> tuple[float, float]:
    """Seconds, and the peak of resident memory in MB."""
    report = SCRATCH / "time.txt"
    timed = ["/usr/bin/time", "-f", "%e %M", "-o", str(report), str(BINARIES / "dragoman-cli")]
    with (text or Path(os.devnull)).open() as lines:
        subprocess.run([*timed, *command(*arguments)], stdin=lines, env=HOME, check=True, capture_output=True)
    seconds, kilobytes = report.read_text().split()
    return float(seconds), 1024 * int(kilobytes) / 1e6


def book() -> None:
    paragraphs = [text for text in paragraphs_of(shared(BOOK)) if text]
    text = as_file("book.txt", paragraphs)
    whole, resumed = SCRATCH / "whole.epub", SCRATCH / "resumed.epub"
    dragoman(*command(), lines=["Hello."])
    alone = measured("--lines", text=text)
    dragoman("store", "clear")
    own = measured(shared(BOOK), "--overwrite", "-o", whole)
    print(f"Its text alone: {alone[0]:.1f} s, {alone[1]:.0f} MB")
    print(f"The book: {own[0]:.1f} s, {own[1]:.0f} MB, {own[0] / alone[0]:.2f} times as long")
    dragoman("store", "clear")
    resumed.unlink(missing_ok=True)
    with subprocess.Popen(
        [BINARIES / "dragoman-cli", *command(shared(BOOK), "-o", resumed)], env=HOME
    ) as job:
        time.sleep(own[0] / 2)
        job.kill()
    seconds, _ = measured(shared(BOOK), "-o", resumed)
    print(
        f"Killed halfway, it took {seconds:.1f} s more.",
        f"The same bytes: {whole.read_bytes() == resumed.read_bytes()}",
    )


def enlarged(times: int) -> Path:
    """Each chapter so many times as long. The copies differ in a vowel, so that no sentence repeats."""
    path = SCRATCH / f"book-{times}.epub"
    with zipfile.ZipFile(shared(BOOK)) as source, zipfile.ZipFile(path, "w") as result:
        for entry in source.infolist():
            data = source.read(entry)
            if body := re.search(rb"(?s)<body[^>]*>(.*)</body>", data):
                copies = (
                    re.sub(rb"(?<=[a-z] )the(?= [a-z])", b"the" + b"e" * i, body[1]) for i in range(times)
                )
                data = data[: body.start(1)] + b"".join(copies) + data[body.end(1) :]
            result.writestr(entry, data)
    return path


def growth() -> None:
    """With a toy model, and then from the store alone, which leaves only what is done outside a model."""
    toys = SCRATCH / "toys"
    subprocess.run([BINARIES / "write-tiny-models", toys], check=True)
    for times in 1, 10:
        dragoman("store", "clear")
        arguments = ("-m", toys / "marian", "--search=greedy", enlarged(times), "-o", "/dev/null")
        first, again = (measured(*arguments) for _ in range(2))
        print(
            f"{times} times: {first[0]:.1f} s, {first[1]:.0f} MB;",
            f"from the store {again[0]:.2f} s, {again[1]:.0f} MB",
        )


def typing() -> None:
    lines = as_file("typed.txt", news("eng", 60))
    program = [BINARIES / "typing-beside-book", published("google-t5/t5-base"), shared(BOOK), lines]
    delays = json.loads(subprocess.check_output(program, env=HOME))
    print(f"Typed text is {statistics.median(delays):.0f} ms later, and at most {max(delays):.0f} ms")


if __name__ == "__main__":
    run_parts(__doc__, [formatting, book, growth, typing])
