"""The lines of a PDF page, in the order in which it draws them, with the page turned upright."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from itertools import accumulate, groupby, islice

import pypdfium2 as pdfium

from corefine.read.note_marks import raised
from corefine.read.printed import Line, Page, Word

_WORD_BREAK = "\ufffe"
"""PDFium's mark for a hyphen at the end of a line."""
_WORD = re.compile(f"[^\\s{_WORD_BREAK}]+{_WORD_BREAK}?|{_WORD_BREAK}")
_MAY_BE_RAISED = re.compile(r"[\d*†‡]")
_LATIN_WORD = re.compile("[A-Za-z]{3,}")
_SAMPLED_WORDS = 25

Box = tuple[float, float, float, float]
"""Left, bottom, right and top."""


def printed_page(page: pdfium.PdfPage, number: int) -> Page:
    """The way that the text runs says where the top is: `/Rotate` may leave a page or a table on its side."""
    with closing(page.get_textpage()) as layer:
        text, box = _characters(layer)
        rotation = _direction(text, box)
        if rotation in (None, page.get_rotation()):
            return _page(page, number, text, box)
    # PDFium orders the pieces of a line by the page's rotation. The file is not changed.
    page.set_rotation(rotation)
    with closing(page.get_textpage()) as layer:
        return _page(page, number, *_characters(layer))


def _characters(layer: pdfium.PdfTextPage) -> tuple[str, Callable[[int], Box]]:
    text, last = layer.get_text_range(errors="replace"), layer.count_chars() - 1
    # PDFium counts UTF-16 units.
    units = list(accumulate((1 + (character > "\uffff") for character in text), initial=0))

    def box(index: int) -> Box:
        character = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(layer, units[index])
        return layer.get_charbox(min(max(character, 0), last), loose=True)

    return text, box


def _direction(text: str, box: Callable[[int], Box]) -> int | None:
    """The clockwise rotation, in degrees, that makes most words run to the right."""
    words = list(_LATIN_WORD.finditer(text))
    votes: Counter[int] = Counter()
    for word in islice(words, 0, None, len(words) // _SAMPLED_WORDS + 1):
        first, last = box(word.start()), box(word.end() - 1)
        right, up = last[0] - first[0], last[1] - first[1]
        votes[(0 if right >= 0 else 180) if abs(right) >= abs(up) else (90 if up > 0 else 270)] += 1
    return votes.most_common(1)[0][0] if votes else None


def _turned(box: Box, rotation: int) -> Box:
    for _ in range(rotation // 90):
        left, bottom, right, top = box
        box = bottom, -right, top, -left
    return box


def _page(page: pdfium.PdfPage, number: int, text: str, box: Callable[[int], Box]) -> Page:
    rotation = page.get_rotation()
    x, y, _, top = _turned(page.get_bbox(), rotation)

    def upright(index: int) -> Box:
        left, low, right, high = _turned(box(index), rotation)
        return left - x, low - y, right - x, high - y

    return Page(number, _lines(text, upright), top - y)


def _lines(text: str, box: Callable[[int], Box]) -> list[Line]:
    lines: list[list[Word]] = []
    end = 0
    for match in _WORD.finditer(text):
        previous = lines[-1][-1] if lines else None
        word = _word(match, box, previous)
        if previous is None:
            lines.append([word])
        elif word.text.startswith(("[", "^")) and word.text != match[0] and _follows(word, previous, 0.4):
            lines[-1][-1] = previous._replace(text=previous.text + word.text, right=word.right)
        elif text[end : match.start()] == " " or _follows(word, previous, 1):
            lines[-1].append(word)
        else:
            lines.append([word])
        end = match.end()
    return list(map(Line, lines))


def _follows(word: Word, previous: Word, gap_in_heights: float) -> bool:
    """PDFium ends a line at a raised character, though the line goes on."""
    gap = word.left - previous.right
    return abs(word.bottom - previous.bottom) < 0.7 * previous.height and (
        -0.5 * previous.height < gap < gap_in_heights * previous.height
    )


def _word(match: re.Match[str], box: Callable[[int], Box], previous: Word | None) -> Word:
    text = match[0].replace(_WORD_BREAK, "-")
    left, bottom, _, top = box(match.start())
    word = Word(text, left, box(match.end() - 1)[2], bottom, top - bottom)
    if not _MAY_BE_RAISED.search(text):
        return word
    boxes = list(map(box, range(*match.span())))
    touching = previous if previous and _follows(word, previous, 0.4) else None
    _, bottom, _, top = min(boxes, key=lambda one: one[1])
    base = touching or word._replace(bottom=bottom, height=top - bottom)
    is_raised = [
        low > base.bottom + 0.2 * base.height and high - low < 0.95 * base.height for _, low, _, high in boxes
    ]
    written = ""
    for up, run in groupby(zip(is_raised, text, strict=True), lambda pair: pair[0]):
        characters = "".join(character for _, character in run)
        written += raised(written or (touching.text if touching else ""), characters) if up else characters
    return word._replace(text=written, bottom=base.bottom, height=base.height) if any(is_raised) else word
