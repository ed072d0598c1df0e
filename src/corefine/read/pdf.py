"""The text layer of a PDF."""

import re
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium

from corefine.read.items import Document, ReadError, Unreadable
from corefine.read.layout import WORD_BREAK, Line, reflow
from corefine.read.limits import MAX_DOCUMENT_CHARS, TOO_LONG
from corefine.read.streams import OpenFile

# A scan may carry a stamp or a page number as text.
_MIN_CHARS_BESIDE_SCAN = 80
_LINE = re.compile(f"[^\\s{WORD_BREAK}][^\r\n{WORD_BREAK}]*{WORD_BREAK}?")
_NEEDS_OCR = "no text layer, as in a scanned PDF; run OCR on it first"


def read_pdf(file: OpenFile) -> Iterator[Document | Unreadable]:
    pages: list[list[Line]] = []
    scanned: list[int] = []
    size = 0
    with closing(_open(file)) as pdf:
        for number, page in enumerate(pdf, 1):
            with closing(page):
                lines = _lines(page)
                characters = sum(len(line.text) for line in lines)
                if characters < _MIN_CHARS_BESIDE_SCAN and _is_picture(page):
                    scanned.append(number)
                else:
                    pages.append(lines)
            size += characters
            if size > MAX_DOCUMENT_CHARS:
                raise ReadError(TOO_LONG)
    if not any(pages):
        raise ReadError(_NEEDS_OCR)
    yield Document(file.name, file.source, reflow(pages))
    if scanned:
        yield Unreadable(
            file.source, f"page{'s' * (len(scanned) > 1)} {', '.join(map(str, scanned))}", _NEEDS_OCR
        )


def _open(file: OpenFile) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(file.path)
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            raise ReadError("the PDF is locked with a password; save a copy without one") from error
        raise


def _is_picture(page: pdfium.PdfPage) -> bool:
    width, height = page.get_size()
    boxes = (image.get_bounds() for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
    return sum((right - left) * (top - bottom) for left, bottom, right, top in boxes) > width * height / 2


def _lines(page: pdfium.PdfPage) -> list[Line]:
    lines = []
    with closing(page.get_textpage()) as layer:
        text = layer.get_text_range(errors="replace")
        position = units = 0

        def box(index: int) -> tuple[float, float, float, float]:
            """PDFium counts UTF-16 units. Indexes must not go down from one call to the next."""
            nonlocal position, units
            units += len(text[position:index].encode("utf-16-le")) // 2
            position = index
            character = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(layer, units)
            return layer.get_charbox(min(max(character, 0), layer.count_chars() - 1), loose=True)

        for match in _LINE.finditer(text):
            content = match[0].rstrip()
            left, bottom, _, top = box(match.start())
            _, last_bottom, right, last_top = box(match.start() + len(content) - 1)
            # Either end may be a raised note mark or a drop capital.
            lines.append(
                Line(
                    content, left, right, min(bottom, last_bottom), max(top - bottom, last_top - last_bottom)
                )
            )
    return lines
