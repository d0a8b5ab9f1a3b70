"""Translated documents, read by other people's parsers and programs."""

import re
import shutil
import subprocess
from collections import Counter

import docx
import openpyxl
import polib
import pptx
import pytest

from peers import documents
from peers.documents import LATIN, MARKUP, decoded, formatted_text, name_of, paragraphs_of, parts_of, tree_of
from peers.workspace import BINARIES, DATA, SCRATCH, dragoman, published

SAMPLES = sorted(f"{file.parent.name}/{file.name}" for file in DATA.glob("documents/*/*")) if DATA else []
SAMPLES += [
    name.replace(old, new)
    for name in SAMPLES
    for old, new in (("pptx", "odp"), ("xlsx", "ods"))
    if old in name
]
OFFICE = (".docx", ".pptx", ".xlsx", ".odt", ".odp", ".ods")
COUNTED = {
    *(
        "a",
        "hyperlink",
        "hlinkClick",
        "img",
        "image",
        "drawing",
        "pic",
        "imagedata",
        "table",
        "tbl",
        "tr",
        "tc",
    ),
    *("note", "footnoteReference", "endnoteReference", "commentReference", "comment", "annotation", "cm"),
    *("bookmarkStart", "bookmarkEnd", "fldChar", "fld", "f", "sdt", "del", "li", "br", "tab"),
}


def pseudo(rule, name, folder):
    source = documents.samples() / name
    result = folder / source.name
    subprocess.run([BINARIES / "pseudo-translate", rule, source, result], check=True)
    return source, result


def counts_of(file):
    parts = parts_of(file).items()
    trees = [tree_of(name, decoded(data)) for name, data in parts if data and name.endswith((*MARKUP, ".md"))]
    return Counter(name_of(each) for tree in trees for each in tree.iter() if name_of(each) in COUNTED)


def check_messages(source, result):
    for old, new in zip(polib.pofile(str(source)), polib.pofile(str(result)), strict=True):
        was_empty = not old.msgstr and not any(old.msgstr_plural.values())
        texts = [text.translate(LATIN) for text in new.msgstr_plural.values() or [new.msgstr]]
        wanted = [old.msgid, old.msgid_plural][: len(texts)] if was_empty else [old.msgstr]
        assert (new.msgid, texts, new.fuzzy) == (old.msgid, wanted, old.fuzzy or was_empty)


def check_units(source, result):
    old, new = (tree_of(".xlf", decoded(file.read_bytes()).translate(LATIN)) for file in (source, result))
    for before, after in zip(
        *(list(tree.iter("{*}trans-unit", "{*}segment")) for tree in (old, new)), strict=True
    ):
        wanted = (
            before.find("{*}target") if before.find("{*}target") is not None else before.find("{*}source")
        )
        inner = [
            [(text, look[1:]) for text, look in formatted_text(each)]
            for each in (wanted, after.find("{*}target"))
        ]
        assert inner[0] == inner[1]


@pytest.mark.parametrize("name", [name for name in SAMPLES if not name.endswith(".pdf")])
def test_cyrillic_changes_all_prose_and_nothing_else(name, tmp_path):
    source, result = pseudo("cyrillic", name, tmp_path)
    if source.suffix == ".xlf":
        return check_units(source, result)
    assert [text for text in paragraphs_of(result) if documents.is_english_prose(text)] == []
    if source.suffix == ".po":
        return check_messages(source, result)
    before, after = parts_of(source), parts_of(result)
    assert list(before) == list(after)
    for part, data in after.items():
        if data == before[part]:
            continue
        old, new = decoded(before[part]), decoded(data).translate(LATIN)
        if source.suffix == ".txt":
            # Wrapped lines are joined.
            assert re.sub(r"(?<!\n)\r?\n *(?=\S)", " ", old).split() == re.sub(r"\r?\n", " ", new).split()
            assert ("\r\n" in old) == ("\r\n" in new)
        elif source.suffix in (".srt", ".vtt"):
            assert new == old
        else:
            # Latin-1 has no Cyrillic, and Excel has two ways to write a line feed in a name.
            old = old.replace("charset=ISO-8859-1", "charset=UTF-8")
            new = new.replace("_x000a_", "&#10;") if "_x000a_" not in old else new
            runs = (formatted_text(tree_of(part, text)) for text in (new, old))
            for ours, theirs in zip(*runs, strict=True):
                assert ours == theirs, part


@pytest.mark.parametrize("name", [name for name in SAMPLES if not name.endswith(".pdf")])
def test_the_opposite_word_order_keeps_each_element(name, tmp_path):
    source, result = pseudo("backwards", name, tmp_path)
    assert counts_of(result) == counts_of(source)


@pytest.fixture(scope="module")
def german():
    folder = SCRATCH / "documents-de"
    shutil.rmtree(folder, ignore_errors=True)
    model = published("google-t5/t5-small")
    dragoman("translate", "-m", model, "--from=en", "--to=de", documents.samples(), "-o", f"{folder}/")
    return lambda name: next(folder.glob(re.sub(r"\.\w+$", ".de.*", name)))


def epub_errors(file):
    report = subprocess.run(["java", "-jar", shutil.which("epubcheck"), file], capture_output=True, text=True)
    assert "EPUBCheck completed" in report.stdout
    return Counter(re.findall(r"^(?:ERROR|FATAL)\((\S+)\)", report.stderr, re.MULTILINE))


@pytest.mark.parametrize("name", SAMPLES)
def test_each_result_of_a_model_opens(name, german, tmp_path):
    source, result = documents.samples() / name, german(name)
    if result.suffix in OFFICE:
        assert documents.convert(result, "pdf", tmp_path).stat().st_size > 0
    loaders = {".docx": docx.Document, ".pptx": pptx.Presentation, ".xlsx": openpyxl.load_workbook}
    # openpyxl refuses this source too, for a colour named AUTOMATIC.
    if result.suffix in loaders and name != "xlsx/statistics-with-notes.xlsx":
        loaders[result.suffix](str(result))
    if result.suffix == ".epub":
        assert epub_errors(result) - epub_errors(source) == Counter()
    if result.suffix == ".po":
        subprocess.run(["msgfmt", "-c", "--use-fuzzy", "-o", tmp_path / "messages.mo", result], check=True)
    if source.suffix != ".pdf":
        assert counts_of(result) == counts_of(source)


def test_a_model_changes_nearly_all_english_prose(german):
    changed = Counter()
    for name in SAMPLES:
        if not name.endswith((".pdf", ".xlf")):
            after = set(paragraphs_of(german(name)))
            prose = [
                text for text in paragraphs_of(documents.samples() / name) if documents.is_english_prose(text)
            ]
            own = Counter(text not in after for text in prose)
            print(name, dict(own))
            changed += own
    print(f"{changed[True]} of {changed.total()} English paragraphs changed")
    assert changed[True] >= 0.98 * changed.total()
