"""Find the pages of a PDF that are pictures of text. Real text may be stamped on them."""

import re
from collections import Counter
from collections.abc import Mapping

import pypdfium2 as pdfium

from corefine.read.printed import Line, Page
from corefine.read.running_heads import from_edge

MAX_CHARS_ON_SCAN = 600
_MAX_CHARS_BESIDE_STAMPS = 80
# Shares of the page that a picture must cover: with nothing but stamps, and with a few other words.
_SHARE_ALONE, _SHARE_BESIDE_WORDS = 0.05, 0.4
_STAMP_MARGIN = 0.1
_OUTLINED_LETTERS = 200
"""So many shapes may be text that was turned into curves."""


def picture_share(page: pdfium.PdfPage) -> float:
    area, shapes = 0.0, 0
    for drawn in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE, pdfium.raw.FPDF_PAGEOBJ_PATH]):
        if drawn.type == pdfium.raw.FPDF_PAGEOBJ_PATH:
            shapes += 1
            continue
        # An image is a unit square, scaled by its own matrix and by that of each form around it.
        scale = 1.0
        while drawn is not None:
            matrix = drawn.get_matrix()
            scale *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
            drawn = drawn.container
        area += scale
    width, height = page.get_size()
    return max(area / max(width * height, 1), _SHARE_ALONE * (shapes >= _OUTLINED_LETTERS))


def find_scans(pages: list[Page], picture_shares: Mapping[int, float]) -> dict[int, list[Line]]:
    """Each scanned page's number and stamps. A stamp is in the margin, or on nearly all such pages."""
    pictured = [page for page in pages if picture_shares.get(page.number, 0) >= _SHARE_ALONE]
    repeats = Counter(wording for page in pictured for wording in set(map(_wording, page.lines)))
    often = max(2, 0.8 * len(pictured))
    scans = {}
    for page in pictured:
        is_large = picture_shares[page.number] >= _SHARE_BESIDE_WORDS
        stamps = [
            line
            for line in page.lines
            if from_edge(line, page) < _STAMP_MARGIN or (is_large and repeats[_wording(line)] >= often)
        ]
        characters = sum(len(line.text) for line in page.lines if line not in stamps)
        if not characters or (is_large and characters < _MAX_CHARS_BESIDE_STAMPS):
            scans[page.number] = stamps
    return scans


def _wording(line: Line) -> str:
    return re.sub(r"\d+", "#", line.text)
