"""The text layer of a PDF."""

import re
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium

from corefine.read.items import Document, ReadError, Unreadable
from corefine.read.layout import reflow
from corefine.read.limits import MAX_DOCUMENT_CHARS, TOO_LONG
from corefine.read.pdf_lines import page_lines
from corefine.read.printed import Page
from corefine.read.reading_order import in_reading_order
from corefine.read.running_heads import split_running_heads
from corefine.read.streams import OpenFile

# A scan may carry a stamp or a page number as text.
_MIN_CHARS_BESIDE_SCAN = 80
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)?(\d\d)?")
_PLACEHOLDERS = ("untitled", "anonymous", "unknown")
_NEEDS_OCR = "no text layer, as in a scanned PDF; run OCR on it first"


def read_pdf(file: OpenFile) -> Iterator[Document | Unreadable]:
    pages: list[Page] = []
    scanned: list[int] = []
    size = 0
    with closing(_open(file)) as pdf:
        fields = _fields(pdf)
        for number, page in enumerate(pdf, 1):
            with closing(page):
                lines = page_lines(page)
                characters = sum(len(line.text) for line in lines)
                if characters < _MIN_CHARS_BESIDE_SCAN and _is_picture(page):
                    scanned.append(number)
                else:
                    _, bottom, _, top = page.get_bbox()
                    pages.append(Page(number, lines, bottom, top))
            size += characters
            if size > MAX_DOCUMENT_CHARS:
                raise ReadError(TOO_LONG)
    if not any(page.lines for page in pages):
        raise ReadError(_NEEDS_OCR)
    bodies, running_heads = split_running_heads(pages)
    text = reflow(list(map(in_reading_order, bodies)))
    yield file.document(text, fields | {"running_heads": "\n\n".join(running_heads)})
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


def _fields(pdf: pdfium.PdfDocument) -> dict[str, str]:
    def value(key: str) -> str:
        try:
            found = pdf.get_metadata_value(key)
        except UnicodeError:
            return ""
        return "" if found.strip("() ").lower() in _PLACEHOLDERS else found

    date = _DATE.match(value("CreationDate"))
    return {
        "title": value("Title"),
        "author": value("Author"),
        "date": "-".join(filter(None, date.groups())) if date else "",
    }
