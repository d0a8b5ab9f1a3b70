"""Small seeds for the readers of documents, cut from the samples."""

import re
import subprocess
import zipfile
from collections.abc import Iterator

from peers.workspace import shared

FORMATS = [
    "text",
    "markdown",
    "html",
    "srt",
    "vtt",
    "ass",
    "csv",
    "tsv",
    "json",
    "po",
    "xliff",
    "docx",
    "xlsx",
    "odt",
    "epub",
    "zip",
    "pdf",
]
LONGEST = 3000
# The elements that make a seed each, in the parts of which samples.
PIECES = {
    "docx": ("[dp]*x/*", r"<(w:p|a:p|c:ser|w:style)[ >].*?</\1>"),
    "xlsx": ("xlsx/*", r"<(si|headerFooter|comment|tableColumns|row|hyperlinks)[ >].*?</\1>"),
    "odt": ("odt/*", r"<(text:p|text:h|table:table-row|style:style)[ >].*?</\1>"),
}
OWN_SEEDS = {
    "csv": 'sep=;\nid;en;de\n1;"A ""b""\n<i>c</i> %s";=A1\n',
    "tsv": 'key\ttext\na.b\t"One" two\n',
    "json": r'{"@@locale": "en", "a": ["&Go \"{n, plural, one{# b}}\"", 1], "c": {"message": "B<d> \u00e9"}}',
}
FORMULAS = '<c t="str"><f>IF(SEARCH("a*",T[b]),"c")</f><v>c</v></c><formula1>"a,b"</formula1>'


def pieces(reader: str) -> Iterator[bytes]:
    files, pattern = PIECES[reader]
    for file in shared("documents").glob(files):
        with zipfile.ZipFile(file) as package:
            parts = [package.read(name).decode() for name in package.namelist() if name.endswith(".xml")]
        for part in parts:
            spaces = dict(re.findall(r' (xmlns(?::\w+)?)="([^"]*)"', part))
            for found in re.finditer(pattern, part):
                used = (f' {key}="{name}"' for key, name in spaces.items() if key[6:] + ":" in found[0] + ":")
                yield f"<a{''.join(used)}>{found[0]}{FORMULAS * (reader == 'xlsx')}</a>".encode()


def seeds(reader: str) -> Iterator[bytes]:
    folder = shared("documents")
    if reader in OWN_SEEDS:
        yield OWN_SEEDS[reader].encode()
    endings = {"markdown": "md*", "xliff": "xlf", "text": "txt"}
    if reader not in PIECES:
        yield from (file.read_bytes() for file in shared("everyday").glob(f"*.{endings.get(reader, reader)}"))
    if reader in PIECES:
        # One for each mixture of elements.
        shapes = {
            frozenset(re.findall(rb"<[\w:]+", seed)): seed
            for seed in pieces(reader)
            if len(seed) < 2 * LONGEST
        }
        yield from shapes.values()
    elif reader == "zip":
        yield (folder / "xlsx/links-and-comments.xlsx").read_bytes()
    elif reader == "epub":
        with zipfile.ZipFile(folder / "epub/childrens-literature.epub") as book:
            yield book.read("EPUB/package.opf").replace(b"s04.xhtml", b"b")
    elif reader == "pdf":
        for file in folder.glob("pdf/*"):
            yield subprocess.check_output(
                ["pdftohtml", "-xml", "-i", "-stdout", "-zoom", "1", "-l", "1", file]
            )
    else:
        for file in folder.glob(f"{'txt' if reader == 'text' else reader}/*"):
            data = file.read_bytes()
            if reader == "xliff":
                yield re.sub(rb"<target.*?</target>", b"", data)
            else:
                yield data[: data.rfind(b"\n\n", 0, LONGEST) + 1 or LONGEST]
                yield from (data[start : start + 600] for start in range(LONGEST, min(len(data), 20000), 600))
