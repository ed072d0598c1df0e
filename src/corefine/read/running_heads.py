"""Find the page numbers and running heads of printed pages. When in doubt, a line is text."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from corefine.read.line_breaks import ends_sentence
from corefine.read.printed import Line, Page

# Shares of the page's height, from its edge.
_NUMBER_MARGIN, _HEAD_MARGIN, _SENTENCE_MARGIN = 0.2, 0.14, 0.07
_MAX_LINES = 4
_PAGE_NUMBER = re.compile(
    r"(?:page |[-–—] ?)?(\d{1,5}|(?-i:[ivx]{1,6}))(?: ?(?:of|/) ?\d+| ?[-–—])?", re.IGNORECASE
)
_NUMBER_SET_APART = re.compile(
    r"\b(?:page|p\.) \d+|\b\d+ of \d+|^\d+(?=\t| [|•·–—-] )|(?:\t| [|•·–—-] )\d+$", re.IGNORECASE
)


def split_running_heads(pages: list[Page]) -> tuple[list[list[Line]], list[str]]:
    """The lines that each page keeps, and the wording of the heads that went."""
    margins = [{line: _shape(line, page) for line in _in_margins(page)} for page in pages]
    repeats = Counter(shape for found in margins for shape in set(found.values()))
    enough = 2 if len(pages) <= 6 else 3
    bodies = []
    heads: dict[str, str] = {}
    for page, found in zip(pages, margins, strict=True):
        running = set()
        for line, shape in found.items():
            if _PAGE_NUMBER.fullmatch(line.text):
                if repeats[shape] > 1 or not line.text.isdigit() or line.text == str(page.number):
                    running.add(line)
            elif repeats[shape] >= enough:
                running.add(line)
                heads.setdefault(shape[0], line.text)
        bodies.append([line for line in page.lines if line not in running])
    if not any(bodies):
        return [page.lines for page in pages], []
    return bodies, list(heads.values())


def from_edge(line: Line, page: Page) -> float:
    return min(line.bottom, page.height - line.bottom) / max(page.height, 1)


def _in_margins(page: Page) -> Iterator[Line]:
    """The few lines at the top and the bottom that a gap parts from the rest."""
    upwards = sorted(page.lines, key=lambda line: line.bottom)
    for edge in (upwards[: _MAX_LINES + 1], upwards[: -_MAX_LINES - 2 : -1]):
        outer: list[Line] = []
        for line, inner in pairwise([*edge, None]):
            if line is None or from_edge(line, page) > _margin(line):
                break
            outer.append(line)
            apart = inner is None or abs(line.bottom - inner.bottom) > 1.5 * line.height
            if (apart and (inner or len(edge) <= _MAX_LINES)) or line.text.isdigit():
                yield from outer
                outer = []


def _margin(line: Line) -> float:
    if _PAGE_NUMBER.fullmatch(line.text):
        return _NUMBER_MARGIN
    return _SENTENCE_MARGIN if ends_sentence(line.text) else _HEAD_MARGIN


def _shape(line: Line, page: Page) -> tuple[str, int]:
    """What stays the same from page to page. "Invoice 1001" and "Chapter 2" keep their numbers."""
    if line.text.isdecimal():
        return f"#{int(line.text[:9]) - page.number}", 0
    gaps = line.gaps()
    text = "".join(("\t" if at in gaps else " ") + word.text for at, word in enumerate(line.words)).strip()
    if len(line.words) > 2:
        text = re.sub(f"^{page.number} | {page.number}$", "#", text)
    return _NUMBER_SET_APART.sub("#", text), round(line.bottom / 3)
