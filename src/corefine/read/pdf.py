"""The text layer of a PDF."""

import os
import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pypdfium2 as pdfium

from corefine.read.items import Document, ReadError, Unreadable
from corefine.read.layout import reflow
from corefine.read.limits import MAX_DOCUMENT_CHARS, TOO_LONG
from corefine.read.pdf_fields import info_fields, xmp_fields
from corefine.read.pdf_lines import printed_page
from corefine.read.printed import Page
from corefine.read.reading_order import in_reading_order
from corefine.read.running_heads import split_running_heads
from corefine.read.scans import MAX_CHARS_ON_SCAN, find_scans, picture_share
from corefine.read.streams import OpenFile

_NEEDS_OCR = "no text layer, as in a scanned PDF; run OCR on it first"

# PDFium is not thread-safe, even across documents. A fork must not catch it in the middle of a call either.
_PDFIUM = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_PDFIUM.acquire, after_in_parent=_PDFIUM.release, after_in_child=_PDFIUM.release
    )


def read_pdf(file: OpenFile) -> Iterator[Document | Unreadable]:
    pages, pictures, fields = _load(file.path)
    scans = find_scans(pages, pictures)
    if not any(page.lines for page in pages if page.number not in scans):
        raise ReadError(_NEEDS_OCR)
    stamps = [line for lines in scans.values() for line in lines]
    gone = set(stamps)
    bodies, running_heads = split_running_heads(
        [replace(page, lines=[line for line in page.lines if line not in gone]) for page in pages]
    )
    text = reflow(list(map(in_reading_order, bodies)))
    if not all(fields.values()):
        fields = xmp_fields(file.path) | {key: value for key, value in fields.items() if value}
    heads = dict.fromkeys([*running_heads, *(line.text for line in stamps)])
    yield file.document(text, fields | {"running_heads": "\n\n".join(heads)})
    if scans:
        yield Unreadable(
            file.source, f"page{'s' * (len(scans) > 1)} {', '.join(map(str, scans))}", _NEEDS_OCR
        )


def _load(path: Path) -> tuple[list[Page], dict[int, float], dict[str, str]]:
    """The pages, how much of each sparse one is picture, and the fields.

    Every use of PDFium is here. Its objects are closed under the lock, so no finaliser is left to call it.
    """
    pages: list[Page] = []
    pictures: dict[int, float] = {}
    size = 0
    with _PDFIUM, closing(_open(path)) as pdf:
        for number, page in enumerate(pdf, 1):
            with closing(page):
                pages.append(printed_page(page, number))
                characters = sum(len(line.text) for line in pages[-1].lines)
                if characters < MAX_CHARS_ON_SCAN:
                    pictures[number] = picture_share(page)
            size += characters
            if size > MAX_DOCUMENT_CHARS:
                raise ReadError(TOO_LONG)
        return pages, pictures, info_fields(pdf)


def _open(path: Path) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            raise ReadError("the PDF is locked with a password; save a copy without one") from error
        raise
