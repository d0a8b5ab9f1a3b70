"""Reads documents with other people's parsers: their paragraphs, and each character's formatting."""

import re
import shutil
import subprocess
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import html5lib
import polib
from lxml import etree
from markdown_it import MarkdownIt

from peers.workspace import SCRATCH, shared

PACKAGES = {".docx", ".pptx", ".xlsx", ".odt", ".odp", ".ods", ".epub"}
MARKUP = (".xml", ".xhtml", ".html", ".opf", ".ncx")
LATIN = {0x4D0 + 2 * i + small: ord("Aa"[small]) + i for i in range(26) for small in (0, 1)}

# What only notes a spelling check, a revision, or where a page once broke.
NOISE = {"proofErr", "lastRenderedPageBreak", "softHyphen", "noProof", "lang", "dataBinding"}
NOISY_ATTRIBUTES = re.compile("rsid.*|space|err|dirty|smtClean|noProof|altLang|kumimoji|hint|lang")
WRAPPERS = {"r", "t"}
PARAGRAPHS = {"p", "h", "si", "text", "li", "td", "th", "dd", "dt", "title", *(f"h{n}" for n in range(1, 7))}
UNTRANSLATED = {"del", "moveFrom", "instrText", "tracked-changes", "script", "style", "pre", "code", "oMath"}
UNTRANSLATED |= {"variable-set", "user-defined", "keywords"}


def convert(source: Path, extension: str, folder: Path) -> Path:
    profile = f"-env:UserInstallation={(SCRATCH / 'libreoffice').as_uri()}"
    result = folder / f"{source.stem}.{extension}"
    result.unlink(missing_ok=True)
    command = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        extension,
        "--outdir",
        str(folder),
        str(source),
    ]
    subprocess.run(command, check=True, capture_output=True)
    return result


def samples() -> Path:
    """A copy of the samples, with presentations and spreadsheets in OpenDocument that LibreOffice made."""
    folder = SCRATCH / "documents"
    if not (folder / "ods").exists():
        shutil.copytree(shared("documents"), folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        for made in folder, *folder.iterdir():
            made.chmod(0o755)
        for source, extension in ("pptx", "odp"), ("xlsx", "ods"):
            for file in (folder / source).iterdir():
                convert(file, extension, folder / extension)
    return folder


def decoded(data: bytes) -> str:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data.decode("utf-16")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("latin-1")


def parts_of(file: Path) -> dict[str, bytes]:
    if file.suffix not in PACKAGES:
        return {file.suffix: file.read_bytes()}
    with zipfile.ZipFile(file) as package:
        return {name: package.read(name) for name in package.namelist()}


def tree_of(kind: str, text: str) -> Any:
    """`kind` is a part's name, or for a file of text its extension."""
    if kind == ".md":
        front_matter = re.compile(r"\A---\n(.*?)\n---\n", re.DOTALL)
        text = MarkdownIt("commonmark").enable("table").render(front_matter.sub(r"```\n\1\n```\n", text))
    if kind in (".md", ".html"):
        return html5lib.parse(text, treebuilder="lxml", namespaceHTMLElements=False).getroot()
    return etree.fromstring(text.encode(), etree.XMLParser(resolve_entities=False, encoding="utf-8"))


def name_of(element: Any) -> str:
    return str(element.tag).rpartition("}")[2] if isinstance(element.tag, str) else "comment"


def label_of(element: Any, deep: bool = False) -> str:
    pairs = ((key.rpartition("}")[2], " ".join(value.split())) for key, value in element.attrib.items())
    attributes = sorted(
        pair for pair in pairs if not NOISY_ATTRIBUTES.fullmatch(pair[0]) and pair[0] != "id" * deep
    )
    inner = [label_of(child, deep) for child in element if deep and name_of(child) not in NOISE]
    return (
        f"{name_of(element)}{attributes}{inner}" if attributes or inner or name_of(element) != "rPr" else ""
    )


def looks_of(element: Any, around: tuple[str, ...] = ()) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each character and each empty element, in order, with all that it is in."""
    name = name_of(element)
    if name in NOISE:
        return
    children = [child for child in element if name != "r" or name_of(child) != "rPr"]
    if name == "r":
        around += tuple(
            filter(None, (label_of(child, deep=True) for child in element if name_of(child) == "rPr"))
        )
    elif name == "s" and "opendocument" in element.tag:
        yield " ", around
        return
    elif name not in WRAPPERS:
        around += (label_of(element),)
        if name in PARAGRAPHS or not (children or element.text):
            yield "", around
    yield from ((character, around) for character in element.text or "")
    for child in children:
        yield from looks_of(child, around)
        yield from ((character, around) for character in child.tail or "")


def language_styles(root: Any) -> Iterator[str]:
    """The automatic styles of OpenDocument that say nothing of how text looks."""
    for style in root.iterfind("{*}automatic-styles/{*}style"):
        keys = {key.rpartition("}")[2] for properties in style for key in properties.attrib}
        if keys <= {"language", "country", "rsid"}:
            yield next(value for key, value in style.attrib.items() if key.endswith("}name"))


def next_ink(looks: list[tuple[str, tuple[str, ...]]], start: int) -> str:
    return next((looks[i][0] for i in range(start, len(looks)) if looks[i][0] != " "), "")


def formatted_text(root: Any) -> list[tuple[str, tuple[str, ...]]]:
    """Runs of one look, with one space for each stretch of white space, and none beside a break."""
    runs: list[tuple[str, tuple[str, ...]]] = []
    plain_spans = tuple(f"span[('style-name', '{name}')]" for name in language_styles(root))
    looks = [(" " if each in tuple("\t\r\n") else each, look) for each, look in looks_of(root)]
    for i, (character, whole_look) in enumerate(looks):
        look = tuple(label for label in whole_look if not label.startswith(plain_spans))
        if character == " " and (runs and runs[-1][0][-1:] in ("", " ") or next_ink(looks, i) == ""):
            continue
        if character and runs and runs[-1][0] and runs[-1][1] == look:
            runs[-1] = (runs[-1][0] + character, look)
        else:
            runs.append((character, look))
    return runs


def own_text(element: Any) -> str:
    inner = (
        ("" if name_of(child) in PARAGRAPHS | UNTRANSLATED | {"comment"} else own_text(child))
        + (child.tail or "")
        for child in element
    )
    return (
        (" " if name_of(element) in ("s", "tab", "br", "line-break") else "")
        + (element.text or "")
        + "".join(inner)
    )


def paragraphs_of(file: Path) -> list[str]:
    """What a reader sees. The prompts of slide masters are not."""
    if file.suffix == ".po":
        return [
            entry.msgstr or entry.msgstr_plural.get(0) or entry.msgid for entry in polib.pofile(str(file))
        ]
    if file.suffix in (".txt", ".srt", ".vtt"):
        blocks = re.split(r"\n\s*\n", decoded(file.read_bytes()).strip())
        return [" ".join(block.split()) for block in blocks if not block.startswith(("NOTE", "WEBVTT"))]
    found = []
    for name, data in parts_of(file).items():
        if (
            data
            and name.endswith((*MARKUP, ".md"))
            and not re.search("Master|Layout|customXml|glossary", name)
        ):
            for element in tree_of(name, decoded(data)).iter():
                if name_of(element) in PARAGRAPHS and not UNTRANSLATED & set(
                    map(name_of, element.iterancestors())
                ):
                    found.append(" ".join(own_text(element).split()))
    return found


def is_english_prose(text: str) -> bool:
    words = re.findall(r"(?<![\w/.-])[A-Za-z]+(?![\w/-])", text)
    common = {"the", "of", "and", "to", "is", "for", "with", "this", "that", "are", "you", "be", "it", "has"}
    return len(words) >= 4 and any(word.lower() in common for word in words)
