"""Turn printed lines back into paragraphs, so that a line or page end does not break a sentence."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from statistics import median_low

from spellchecker import SpellChecker

from corefine.read.line_breaks import ends_sentence
from corefine.read.printed import Line

_BULLET = re.compile(r"[•◦▪‣\uf0b7]")
_BROKEN_WORD = re.compile(r"\b([^\W\d]+)([-\u00ad])\n(\w+)")
# These are words, but more often the end of one.
_ENDINGS = re.compile(
    "ed|e[nrs]|ers?|est|ing|ings|ion|ions|able|ant|ate|age|ism|ist|less|ness|ship|our|ours|or|ors"
)


def reflow(pages: list[list[Line]]) -> str:
    lines = [line for page in pages for line in page]
    if not lines:
        return ""
    drops = [(one.bottom - two.bottom) / one.height for one, two in pairwise(lines) if one.height > 0]
    spacings = sorted(drop for drop in drops if 0.5 < drop < 3) or [1.0]
    spacing = spacings[len(spacings) // 4]
    widths = [line.right - line.left for line in lines]
    width = median_low(sorted(widths)[len(widths) // 2 :])
    height = median_low([line.height for line in lines if line.right - line.left >= width] or [0])
    lines = list(_with_notes_held_back(pages, height, width))
    parts = [lines[0].text]
    for previous, line in pairwise(lines):
        parts += ["\n\n" if _starts_paragraph(previous, line, spacing, width) else "\n", line.text]
    return _mend_words("".join(parts))


def _with_notes_held_back(pages: list[list[Line]], height: float, width: float) -> Iterator[Line]:
    """Small print at the foot of a page waits until the sentence that runs on to the next page has ended."""
    held: list[Line] = []
    for page in pages:
        body = len(page)
        while body and page[body - 1].height < 0.92 * height:
            body -= 1
        for line in page[:body]:
            yield line
            if held and ends_sentence(line.text):
                yield from held
                held = []
        held += page[body:]
        last = page[body - 1] if body else None
        if last is None or ends_sentence(last.text) or last.right - last.left < 0.75 * width:
            yield from held
            held = []
    yield from held


def _starts_paragraph(previous: Line, line: Line, spacing: float, width: float) -> bool:
    finished = ends_sentence(previous.text) or previous.text.endswith(":")
    if line.text[0].islower() and not finished and abs(previous.height - line.height) < 0.5 * line.height:
        return False
    if _BULLET.match(line.text) or abs(previous.height - line.height) > 0.1 * line.height:
        return True
    if previous.text.endswith("-") and previous.text[-2:-1].isalnum():
        return False
    drop = previous.bottom - line.bottom
    if drop > 1.3 * spacing * previous.height:
        return True
    used = previous.right - previous.left
    indented = drop > 0 and line.left - previous.left > 0.7 * line.height
    return used < 0.5 * width or (finished and (indented or used < 0.75 * width))


def _mend_words(text: str) -> str:
    """The text's own spelling of a word decides whether its hyphen stays, and failing that a dictionary."""
    used = set(re.findall(r"[\w-]+", text.lower()))

    def mend(match: re.Match[str]) -> str:
        first, hyphen, second = match.groups()
        solid, compound = first + second, f"{first}-{second}"
        if hyphen != "-":
            return solid
        if second in ("and", "or") and solid not in _dictionary():
            return f"{first}- {second}"
        if compound.lower() in used or not (second.islower() or (solid.isupper() and solid in _dictionary())):
            return compound
        if solid.lower() in used or solid in _dictionary():
            return solid
        is_compound = first in _dictionary() and second in _dictionary() and not _ENDINGS.fullmatch(second)
        return compound if is_compound else solid

    return _BROKEN_WORD.sub(mend, text)


@cache
def _dictionary() -> SpellChecker:
    return SpellChecker()
