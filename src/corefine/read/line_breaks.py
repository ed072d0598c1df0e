"""Tell the line breaks of hard-wrapped prose from those that end a list item, turn, heading or paragraph.

A line was wrapped if its sentence plainly goes on, or if the next word would not have fitted on it.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from statistics import median

from corefine.read.sentence_marks import CLOSERS, LEADING_ABBREVIATIONS, STOPS

PARAGRAPH_MARK = "\u2029"

_LINE_END = re.compile(r"(\r\n?|[\n\x0b\x85\u2028])")
_BLANK_LINE = re.compile(r"[^\S\x1f]*")
_UNFINISHED = re.compile(
    "a|an|the|of|to|and|or|but|nor|with|from|by|for|at|in|into|than|as|that|whose|its|their|our|your|my"
    rf"|his|is|are|was|were|has|have|had|&|(?:{LEADING_ABBREVIATIONS.replace(' ', '|')})\."
)
_OPENER = re.compile(
    "(?:The|An?|This|That|These|Those|There|It|He|She|They|We|You|His|Her|Its|Their|Our|My|Your|In|On|At|If"
    "|When|What|Where|Why|How|Who|Do|Did|Is|Are|Please)(?: |$)"
)
_STOP = rf"[{STOPS}…][{CLOSERS}”’\]]*"
_FINISHED = re.compile(_STOP + "$")
_HAS_STOP = re.compile(_STOP + r"(?:\s|$)")
_TIME = r"[\[(]?(?:[\d/.-]{6,10},? )?\d\d?:\d\d"
_BULLET = r"[-–—*+•◦▪‣·]\s|[•◦▪‣]|#+ |\(?(?:\d{1,3}|[a-z])[.)]\s"
_SPEAKER = r"<[^\s<>]{1,30}>\s|\**[^\W\d][\w.'’-]*(?: [A-Z\d(][\w.'’:)-]*){0,3}\**:\**(?:\s|$)"
_ITEM = re.compile(f"({_TIME})|({_BULLET})|({_SPEAKER})")
_STAMPED = re.compile(r"^\[[^\]]{0,20}\d:\d\d|\d:\d\d?(?:\.\d+)?(?:\s?[AP]M)?[\])]?$")
_QUOTATION_CLOSES = re.compile(r"""[^"“”]{0,1000}[^\s"“”]["”](?!\w)""")
# Lines that were set in proportional type, or edited after wrapping, differ in their numbers of characters.
_NEARLY = 0.8
_WIDE_LINE = 40
_LABEL_LINE = 50
_PARAGRAPH_LINE = 200


def ends_sentence(line: str) -> bool:
    return _FINISHED.search(line[-6:]) is not None


def opens_sentence(line: str) -> bool:
    """Whether the first word has a capital only because it comes first."""
    return _OPENER.match(line) is not None


def opens_item(line: str) -> bool:
    return _ITEM.match(line) is not None


def _items(lines: list[str]) -> list[bool]:
    """Which lines open with a time, bullet or speaker. One alone may have come to the margin by chance."""
    kinds = [found.lastindex if (found := _ITEM.match(line)) else None for line in lines]
    listed = {
        kind
        for kind, count in Counter(kinds).items()
        if kind and count > 1 and (kind == kinds[0] or 3 * count >= len(lines))
    }
    return [kind in listed for kind in kinds]


class _Block:
    """The lines between two blank lines. Lists about breaks have an item for each line but the last."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = [line.lstrip().lstrip("> ").rstrip() for line in lines]
        self.widths = [len(line.rstrip(" \t")) for line in lines]
        self.breaks = range(len(lines) - 1)
        self.widest = max(self.widths)
        self.needed = [
            width + 2 + len(line.lstrip(" \t>").partition(" ")[0])
            for width, line in zip(self.widths, lines[1:], strict=False)
        ]
        """The width that each line would have with the next word on it, after a gap of up to two spaces."""
        self.finished = list(map(ends_sentence, self.lines))
        # In a chat, a short line with a time stands above the words, or below those before.
        stamps = [len(line) < _LABEL_LINE and bool(_STAMPED.search(line)) for line in self.lines]
        is_chat = 4 * sum(stamps) >= len(stamps)
        self.before_item = [
            item or (is_chat and (above or below))
            for item, above, below in zip(_items(self.lines)[1:], stamps, stamps[1:], strict=False)
        ]
        self.has_sentences = not self.lines[0][:1].islower() and any(map(_HAS_STOP.search, self.lines))
        self.goes_on = [not item and self._goes_on(number) for number, item in enumerate(self.before_item)]
        self.wrapped_widths = [width for width, on in zip(self.widths, self.goes_on, strict=False) if on]

    def _goes_on(self, number: int) -> bool:
        line, following = self.lines[number : number + 2]
        words = line.rsplit(None, 3) or [""]
        last = words[-1].lower() if line.isupper() or words[-1].endswith(".") else words[-1]
        if line.endswith("-") and line[-2:-1].isalnum():
            return True
        if _UNFINISHED.fullmatch(last) and (self.has_sentences or self._is_wide(number)):
            return not self._before_opener(number)
        if self.finished[number]:
            return False
        if not following.lstrip("(\"“‘'")[:1].islower():
            return line.endswith(",") and len(words) > 3 and not self._before_opener(number)
        both_short = 2 * max(self.needed[number], self.widths[number + 1]) < self.widest
        if both_short and following[-1].isalnum() and not line.endswith(","):
            return False
        return self.has_sentences or self._is_wide(number)

    def _is_wide(self, number: int) -> bool:
        return self.needed[number] >= max(_WIDE_LINE, _NEARLY * self.widest)

    def _before_opener(self, number: int) -> bool:
        return not self.finished[number] and opens_sentence(self.lines[number + 1])

    def _is_filled(self, usual_width: float) -> bool:
        """Whether this is prose as a program wraps it, with every line as full as it can be."""
        width = max((w for w, line in zip(self.widths, self.lines, strict=True) if " " in line), default=0)
        if min(self.needed) <= width or any(self.before_item):
            return False
        if self.has_sentences and 4 * len(self.wrapped_widths) >= len(self.needed):
            return True
        if usual_width and all(self._fits(number, usual_width) for number in self.breaks):
            return True
        if all(self.finished):
            return len(self.lines) == 2 and width < _PARAGRAPH_LINE and self.lines[1][0].isalnum()
        return self.finished[-1] and not any(map(self._before_opener, self.breaks))

    def _fits(self, number: int, width: float) -> bool:
        return self.needed[number] > _NEARLY * width and self.widths[number] < 1.5 * width + 10

    def wraps(self, usual_width: float) -> Iterator[bool]:
        if self._is_filled(usual_width):
            yield from (True for _ in self.breaks)
            return
        width = median(self.wrapped_widths) if self.wrapped_widths else usual_width
        full = [width > 0 and self._fits(number, width) for number in self.breaks]
        # One line that goes on by chance does not make prose of a list.
        is_wrapped = sum(full) <= 4 * len(self.wrapped_widths) + 2 * (
            self.has_sentences and width >= _WIDE_LINE
        )
        for number in self.breaks:
            yield self.goes_on[number] or (
                not self.before_item[number]
                and (
                    (is_wrapped and full[number] and (width >= _WIDE_LINE or not self._before_opener(number)))
                    or self._inside_quotation(number)
                )
            )

    def _inside_quotation(self, number: int) -> bool:
        """Text with a sentence on each line breaks inside quotations, which a paragraph's end would close."""
        return self.finished[number] and bool(
            _QUOTATION_CLOSES.match(" ".join(self.lines[number + 1 : number + 9]))
        )


def mark_paragraphs(text: str) -> str:
    """A text of the same length, with `PARAGRAPH_MARK` for each line break that is no hard wrap."""
    parts = _LINE_END.split(text)
    runs = (
        list(places)
        for blank, places in groupby(
            range(0, len(parts), 2), lambda at: bool(_BLANK_LINE.fullmatch(parts[at]))
        )
        if not blank
    )
    blocks = [(places, _Block([parts[at] for at in places])) for places in runs if len(places) > 1]
    widths = [width for _, block in blocks for width in block.wrapped_widths]
    mostly_wrapped = 4 * len(widths) > sum(len(block.breaks) for _, block in blocks)
    usual_width = median(widths) if mostly_wrapped else 0
    for places, block in blocks:
        for at, is_wrap in zip(places, block.wraps(usual_width), strict=False):
            if not is_wrap:
                parts[at + 1] = PARAGRAPH_MARK.ljust(len(parts[at + 1]))
    return "".join(parts)
