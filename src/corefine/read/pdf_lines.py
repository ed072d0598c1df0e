"""The lines of a PDF page, in the order in which it draws them."""

import re
from collections.abc import Callable
from contextlib import closing
from itertools import accumulate, groupby

import pypdfium2 as pdfium

from corefine.read.note_marks import raised
from corefine.read.printed import Line, Word

_WORD_BREAK = "\ufffe"
"""PDFium's mark for a hyphen at the end of a line."""
_WORD = re.compile(f"[^\\s{_WORD_BREAK}]+{_WORD_BREAK}?|{_WORD_BREAK}")
_MAY_BE_RAISED = re.compile(r"[\d*†‡]")

Box = tuple[float, float, float, float]
"""Left, bottom, right and top."""


def page_lines(page: pdfium.PdfPage) -> list[Line]:
    lines: list[list[Word]] = []
    with closing(page.get_textpage()) as layer:
        text, last = layer.get_text_range(errors="replace"), layer.count_chars() - 1
        # PDFium counts UTF-16 units.
        units = list(accumulate((1 + (character > "\uffff") for character in text), initial=0))

        def box(index: int) -> Box:
            character = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(layer, units[index])
            return layer.get_charbox(min(max(character, 0), last), loose=True)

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
