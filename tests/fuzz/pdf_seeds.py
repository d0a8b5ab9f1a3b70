"""First inputs for fuzz_pdf.cpp."""

import io
from collections.abc import Iterator

from PIL import Image

READERS = ["pdf-content", "hocr", "picture"]
PAGE = b"""q 1 0 0 1 5 5 cm 0.5 g 40 600 300 150 re f 0 g
/P << /ActualText (a) >> BDC BT /F 10 Tf 12 TL 50 700 Td
(1. The ferry leaves the harbour at seven in the) Tj (morning and calls at $x = 1 of the islands on) '
1 0.1 (its way north.) " 3 Ts /F 6 Tf (2) Tj 0 Ts /F 10 Tf T* T* [(Fares ) -50 (........ 4)] TJ ET EMC
50 698 40 0.5 re f Q 50 440 200 60 re S 150 440 m 150 500 l 50 470 m 250 470 l S /X Do
BT /F 9 Tf 55 480 Td (Route) Tj 100 0 Td (Fare) Tj -100 -30 Td (North) Tj 100 0 Td (Ten) Tj ET
q 9 0 0 9 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID a EI Q 1 1 m 5 9 9 9 20 1 c W n"""
FORM = b"BT /G 10 Tf 0 1 -1 0 30 300 Tm <414220434445> Tj 1 0 0 1 300 300 Tm <a1a220a3a4> Tj ET /X Do"
CMAP = b"""1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfchar <20> <0020> endbfchar
2 beginbfrange <41> <43> <0041> <44> <45> [<0020> <0045>] endbfrange
1 begincidrange <41> <45> 1 endcidrange"""
FONTS = [
    b"<< /Subtype /Type0 /DescendantFonts [<< /DW 500 /W [1 [400 600] 3 9 700] >>] >>",
    b"<< /Subtype /Type0 /Encoding /GBK-EUC-V >>",
    b"<< /Subtype /Type3 /FontMatrix [1 0 0 1 0 0] /FirstChar 65 /Widths [5 6 7] >>",
]


def hocr() -> bytes:
    def row(top: int, text: str) -> str:
        words = "".join(
            f"<span title='bbox {2 + 9 * i} {top} {9 + 9 * i} {top + 4}; x_wconf {95 - 9 * i}'>{word}</span>"
            for i, word in enumerate(text.split())
        )
        return f"<span title='bbox 2 {top} 58 {top + 4}; baseline 0.01 -1; x_size 4'>{words}</span>"

    rows = row(10, "1. The ferry leaves the har-") + row(15, "bour at seven.") + row(30, "Fares ...... 4")
    rule = "<div class='ocr_separator' title='bbox 0 40 60 41'/>"
    area = f"<div><p>{rows}</p><p>{row(50, 'שלום עולם')}</p></div>"
    return f"<html><body><div>{area}{rule}</div></body></html>".encode()


def seeds(reader: str) -> Iterator[bytes]:
    if reader == "pdf-content":
        yield from (b"\0".join((PAGE, FORM, CMAP, font)) for font in FONTS)
    elif reader == "hocr":
        yield hocr()
    else:
        for kind in "PNG", "JPEG", "TIFF":
            Image.new("L", (4, 4)).save(file := io.BytesIO(), kind)
            yield file.getvalue()
