"""PDFs in their own layout, and scans: what is kept, what is translated, what fits, and how long it takes."""

import argparse
import contextlib
import difflib
import json
import os
import re
import subprocess
import time
from collections import Counter
from pathlib import Path

import numpy
import sacrebleu
from PIL import Image

from peers import pdfs
from peers.documents import LATIN, is_english_prose
from peers.pdfs import FOLDER, Block, Word, output
from peers.workspace import BINARIES, SCRATCH, as_file, dragoman, dragoman_records, news, shared

# Of 255. Antialiasing differs by less.
MIN_CHANGE = 24
WORDS_IN_RUN = 5


def options() -> list[object]:
    return ["translate", "-m", shared("model-files/firefox-en-pt"), "--from=en", "--no-store", "--overwrite"]


def result_of(source: Path, kind: str) -> Path:
    (FOLDER / kind).mkdir(parents=True, exist_ok=True)
    return FOLDER / kind / source.name


def pseudo(rule: object, source: Path, result: Path, language: str) -> list[float]:
    """The share of its size that each paragraph kept."""
    command = [str(each) for each in (BINARIES / "pseudo-translate", rule, source, result, language)]
    lines = subprocess.run(command, capture_output=True, check=True).stdout.split(b"\n")[:-1]
    return [float(line.split()[0]) for line in lines]


def runs_of(words: list[str]) -> set[tuple[str, ...]]:
    """Names and titles may stay, so only runs of small letters count."""
    runs = zip(*(words[start:] for start in range(WORDS_IN_RUN)), strict=False)
    return {run for run in runs if sum(word.isalpha() and word.islower() for word in run) >= WORDS_IN_RUN - 1}


def overlapping(blocks: list[Block], drawn: numpy.ndarray) -> int:
    """The paragraphs with a word whose core is on another's, or on an edge that is drawn."""
    covers = drawn.astype(int)
    for word in (word for block in blocks for word in block):
        covers[word.pixels(0, 0.33)] += 1
    return sum(any((covers[word.pixels(0, 0.33)] > 1).sum() > 3 for word in block) for block in blocks)


def judge(source: Path, result: Path, boxes: list[dict[str, float]]) -> Counter[str]:
    counts = pdfs.counts_of(source)
    assert subprocess.run(["qpdf", "--check", result], capture_output=True, check=False).returncode == 0, (
        result
    )
    assert pdfs.counts_of(result) == counts, (result, counts, pdfs.counts_of(result))
    tally: Counter[str] = Counter()
    images = (pdfs.images_of(each, counts["pages"]) for each in (source, result))
    pages = zip(pdfs.blocks_of(source), pdfs.blocks_of(result), *images, strict=True)
    for number, (before, after, old, new) in enumerate(pages, 1):
        own = [
            Word("", b["left"], b["top"], b["left"] + b["width"], b["top"] + b["height"])
            for b in boxes
            if b["page"] == number
        ]
        old_words, new_words = ([word for block in each for word in block] for each in (before, after))
        pixels = numpy.asarray(old, int)
        old_text = pdfs.mask_of(old_words + own, pixels.shape, 2)
        outside = ~(old_text | pdfs.mask_of(new_words, pixels.shape, 2))
        tally["pixels"] += int(outside.sum())
        tally["changed"] += int((abs(pixels - numpy.asarray(new, int)).max(2) > MIN_CHANGE)[outside].sum())
        grey = pixels.mean(2)
        # On a photograph, edges are its background.
        edges = (
            numpy.maximum(
                abs(numpy.diff(grey, axis=0, append=grey[-1:])), abs(numpy.diff(grey, append=grey[:, -1:]))
            )
            > 80
        ) & ~old_text
        tally["paragraphs"] += len(after)
        tally["overlapping"] += max(0, overlapping(after, edges) - overlapping(before, edges))
        left = runs_of([word.text for word in new_words])
        for words in ([word.text for word in block] for block in before):
            if is_english_prose(" ".join(words)) and runs_of(words):
                tally["prose"] += 1
                tally["left"] += bool(runs_of(words) & left)
    return tally


def layout() -> None:
    print("| File | Unchanged pixels | Prose left | Overlapping | Under 80% |\n|---|--:|--:|--:|--:|")
    total: Counter[str] = Counter()

    def report(name: str, own: Counter[str]) -> None:
        print(
            f"| {name} | {1 - own['changed'] / own['pixels']:.3%} | {own['left']} of {own['prose']} ", end=""
        )
        print(f"| {own['overlapping']} of {own['paragraphs']} | {own['small']} of {own['set']} |", flush=True)

    for source in pdfs.corpus():
        result = result_of(source, "pt")
        dragoman(*options(), source, "-o", result)
        records = dragoman_records(*options(), source, "--pdf-as=pdf", "-o", "-")
        tally = judge(source, result, [box for record in records for box in record.get("boxes", [])])
        scales = pseudo(
            as_file("records.jsonl", list(map(json.dumps, records))), source, FOLDER / "again.pdf", "pt"
        )
        tally.update(set=len(scales), small=sum(scale < 0.8 for scale in scales))
        report(source.stem, tally)
        total.update(tally)
    report(f"All {len(pdfs.corpus())}", total)


def order() -> None:
    """In the order of drawing, which is that of reading for most producers."""
    tally: Counter[str] = Counter()
    for source in pdfs.corpus():
        pseudo("cyrillic", source, result := result_of(source, "cyrillic"), "ru")
        before, after = (
            re.findall(
                r"[A-Za-z]{2,}",
                re.sub(r"-\n", "", output("pdftotext", "-raw", each, "-").decode().translate(LATIN)),
            )
            for each in (source, result)
        )
        in_order = sum(
            each.size for each in difflib.SequenceMatcher(None, before, after, False).get_matching_blocks()
        )
        own = Counter(words=len(before), found=(Counter(before) & Counter(after)).total(), ordered=in_order)
        if own["ordered"] < 0.97 * own["words"]:
            print(source.stem, dict(own))
        tally.update(own)
    print(
        f"Of {tally['words']} words, {tally['found'] / tally['words']:.2%} read back, "
        f"and {tally['ordered'] / tally['words']:.2%} in order"
    )


def scripts() -> None:
    """Writes pages to look at. Poppler reads their letters back, though not always in order."""
    english = news("eng", 40)
    source = pdfs.typeset("news", english)
    sentences = dragoman_records(*options(), source, "--pdf-as=pdf", "-o", "-")
    for language, name in ("ar", "arb"), ("hi", "hin"), ("th", "tha"), ("zh", "zho-CN"):
        references = dict(zip((" ".join(line.split()) for line in english), news(name, 40), strict=True))
        records = [
            {"source": each["source"], "text": references[each["source"]]}
            for each in sentences
            if each["source"] in references
        ]
        scales = pseudo(
            as_file("records.jsonl", list(map(json.dumps, records))),
            source,
            result := result_of(source, language),
            language,
        )
        wanted = Counter(letter for each in records for letter in each["text"] if letter.isalpha())
        found = (wanted & Counter(output("pdftotext", result, "-").decode())).total() / wanted.total()
        print(f"{result}: {len(scales)} paragraphs at {min(scales):.0%} or more; {found:.1%} reads back")


def scans() -> None:
    english, references = news("eng", 200), [" ".join(news("por-BR", 200))]
    source = pdfs.typeset("known", english)
    seeded = numpy.random.default_rng(1)
    pages = []
    for image in pdfs.images_of(source, pdfs.counts_of(source)["pages"], 200):
        skewed = image.convert("L").rotate(seeded.uniform(-1.5, 1.5), Image.Resampling.BICUBIC, fillcolor=255)
        noisy = 20 + 0.85 * numpy.asarray(skewed) + seeded.normal(0, 12, skewed.size[::-1])
        pages.append(Image.fromarray(noisy.clip(0, 255).astype("uint8")))
    for name in "scan.pdf", "scan.tiff":
        first, *rest = (each.copy() for each in pages)
        first.save(FOLDER / name, save_all=True, append_images=rest, resolution=200)
    for file in (
        as_file("known.txt", [line + "\n" for line in english]),
        FOLDER / "scan.pdf",
        FOLDER / "scan.tiff",
    ):
        start = time.perf_counter()
        text = " ".join(" ".join(dragoman(*options(), file, "-o", "-")).split())
        print(
            f"{file.name}: chrF {sacrebleu.corpus_chrf([text], [references]).score:.2f}, "
            f"in {time.perf_counter() - start:.1f} s"
        )
    dragoman(*options(), FOLDER / "scan.pdf", "-o", result_of(FOLDER / "scan.pdf", "noisy"))
    print(f"The scans have {len(pages)} pages")


def start(*arguments: object) -> subprocess.Popen[bytes]:
    command = [str(each) for each in (BINARIES / "dragoman-cli", *arguments)]
    return subprocess.Popen(
        command, env=os.environ | {"DRAGOMAN_HOME": str(SCRATCH / "home")}, stderr=subprocess.PIPE
    )


def measured(*arguments: object) -> tuple[float, float]:
    """The seconds, and the most megabytes of the program and its children, with shared pages once."""
    begun, most = time.perf_counter(), 0
    with start(*arguments) as job:
        while job.poll() is None:
            with contextlib.suppress(OSError):
                children = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()
                maps = "".join(
                    Path(f"/proc/{each}/smaps_rollup").read_text() for each in (job.pid, *children)
                )
                most = max(most, sum(map(int, re.findall(r"^Pss: *(\d+)", maps, re.MULTILINE))))
            time.sleep(0.05)
        assert job.returncode == 0, job.communicate()[1]
    return time.perf_counter() - begun, most * 1024 / 1e6


def speed() -> None:
    print("| Pages | To text, s | To PDF, s | Added, s a page | MB |\n|--:|--:|--:|--:|--:|")
    paper, long = shared("documents/pdf/two-column-paper.pdf"), FOLDER / "long.pdf"
    for copies in 1, 10, 50:
        output("pdfunite", *[paper] * copies, long)
        pages = pdfs.counts_of(long)["pages"]
        plain = measured(*options(), long, "-o", FOLDER / "long.txt")[0]
        seconds, megabytes = measured(*options(), long, "-o", FOLDER / "long.pt.pdf")
        print(
            f"| {pages} | {plain:.1f} | {seconds:.1f} | {(seconds - plain) / pages:.3f} | {megabytes:.0f} |",
            flush=True,
        )


def resuming() -> None:
    source, whole, resumed = (
        pdfs.typeset("all-news", news("eng")),
        FOLDER / "whole.pdf",
        FOLDER / "resumed.pdf",
    )
    storing = [each for each in options() if each != "--no-store"] + ["--search=beam", source, "-o"]
    dragoman("store", "clear")
    seconds = measured(*storing, whole, "--no-store")[0]
    with start(*storing, resumed) as job:
        time.sleep(seconds / 2)
        job.kill()
    said = start(*storing, resumed).communicate()[1].decode()
    assert "translated earlier" in said and resumed.read_bytes() == whole.read_bytes(), said
    print(
        "Killed halfway and resumed, the bytes are equal:",
        re.findall(r"\d+ of \d+ sentences were translated earlier", said)[0],
    )


def main() -> None:
    parts = {each.__name__: each for each in (layout, order, scripts, scans, speed, resuming)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name in parser.parse_args().parts:
        parts[name]()


if __name__ == "__main__":
    main()
