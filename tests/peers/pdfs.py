"""PDFs from several producers, and what Poppler and qpdf find in one."""

import functools
import io
import json
import math
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import docx
import numpy
from lxml import etree
from matplotlib.figure import Figure
from PIL import Image

from peers import documents
from peers.workspace import SCRATCH, shared

FOLDER = SCRATCH / "pdf"
MAX_PAGES = 12
DOTS_PER_POINT = 1.5


class Word(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float

    def pixels(self, margin: float, inset: float = 0) -> tuple[slice, slice]:
        """With a margin in points, or less a share of its height on each side."""
        grown = margin - inset * min(self.bottom - self.top, self.right - self.left + 4)
        return tuple(  # type: ignore[return-value]
            slice(
                max(0, round((start - grown) * DOTS_PER_POINT)),
                max(0, math.ceil((end + grown) * DOTS_PER_POINT)),
            )
            for start, end in ((self.top, self.bottom), (self.left, self.right))
        )


Block = list[Word]


def output(*command: object) -> bytes:
    return subprocess.run(list(map(str, command)), capture_output=True, check=False).stdout


@functools.cache
def corpus() -> list[Path]:
    """The samples, two as Cairo prints them, a chart, and the start of each other document."""
    made = FOLDER / "sources"
    made.mkdir(parents=True, exist_ok=True)
    for kind in "docx", "odt", "pptx", "odp", "xlsx", "ods", "html", "txt":
        for source in sorted((documents.samples() / kind).iterdir()):
            if not (short := made / f"{source.stem}-{kind}.pdf").exists():
                whole = documents.convert(source, "pdf", FOLDER)
                last = min(MAX_PAGES, counts_of(whole)["pages"])
                output("qpdf", whole, "--pages", ".", f"1-{last}", "--", short)
                whole.unlink()
    for name in "two-column-paper", "word-processor-history":
        output("pdftocairo", "-pdf", "-l", 3, shared(f"documents/pdf/{name}.pdf"), made / f"{name}-cairo.pdf")
    figure = Figure()
    axes = figure.subplots()
    axes.plot([1, 4, 9], label="The number of people who take the boat")
    axes.set(
        title="Visitors to the islands in summer", xlabel="Weeks of the season", ylabel="Thousands of people"
    )
    axes.legend()
    figure.savefig(made / "chart-matplotlib.pdf")
    return sorted([*shared("pdf-layout").glob("*.pdf"), *shared("documents/pdf").iterdir()]) + sorted(
        made.iterdir()
    )


def typeset(name: str, paragraphs: list[str]) -> Path:
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    FOLDER.mkdir(parents=True, exist_ok=True)
    document.save(str(FOLDER / f"{name}.docx"))
    return documents.convert(FOLDER / f"{name}.docx", "pdf", FOLDER)


def counts_of(file: Path) -> dict[str, int]:
    found = json.loads(output("qpdf", "--json", file))
    objects = found["qpdf"][1]

    def resolved(value: Any) -> Any:
        return objects[f"obj:{value}"]["value"] if isinstance(value, str) else value

    kinds = [
        resolved(each).get("/Subtype")
        for page in found["pages"]
        for each in resolved(resolved(page["object"]).get("/Annots", []))
    ]
    return {
        "pages": len(found["pages"]),
        "pictures": sum(
            line.split()[2] == b"image" for line in output("pdfimages", "-list", file).splitlines()[2:]
        ),
        "links": kinds.count("/Link"),
        "fields": kinds.count("/Widget"),
    }


def blocks_of(file: Path) -> list[list[Block]]:
    """By page, the paragraphs as pdftotext sees them."""
    root = etree.fromstring(output("pdftotext", "-bbox-layout", file, "-"), etree.XMLParser(recover=True))
    return [
        [
            [
                Word(word.text or "", *(float(word.get(name)) for name in ("xMin", "yMin", "xMax", "yMax")))
                for word in block.iter("{*}word")
            ]
            for block in page.iter("{*}block")
        ]
        for page in root.iter("{*}page")
    ]


def images_of(file: Path, pages: int, dots_per_inch: float = 72 * DOTS_PER_POINT) -> Iterator[Image.Image]:
    for page in range(1, pages + 1):
        yield Image.open(io.BytesIO(output("pdftoppm", "-r", dots_per_inch, "-f", page, "-l", page, file)))


def mask_of(words: list[Word], shape: tuple[int, ...], margin: float) -> Any:
    mask = numpy.zeros(shape[:2], bool)
    for word in words:
        mask[word.pixels(margin)] = True
    return mask
