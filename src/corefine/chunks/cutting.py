"""Where a text may be cut. No parser is at hand, since results are chunked long after they were made."""

import re
from bisect import bisect_right
from collections.abc import Iterable

from corefine.read.sentence_marks import SENTENCE_BREAK, STOPS, is_heading
from corefine.source import Span

_SPACE = re.compile(r"\s+")
_LINE_END = re.compile(r"\n|\r|\u2029")
_BLANK_LINE = re.compile(r"\n\s*\n|\r\s*\r|\u2029")
_NO_HEADING = re.compile(r"[\n\t|]|[,;:—–-][\"”’']?\Z")
# A paragraph's end is taken before a later sentence's, unless that leaves the passage this empty.
_LEAST_SHARE = 0.5


class Cuts:
    def __init__(self, text: str, names: Iterable[Span]) -> None:
        """No sentence ends inside one of `names`, such as "Acme Inc. Europe"."""
        self._text, self.end = text, len(text.rstrip())
        in_name = {gap.start() for span in names for gap in _SPACE.finditer(text, *span)}
        sentence_starts = {found.end() for found in SENTENCE_BREAK.finditer(text)}
        self._paragraphs: list[int] = []
        self._sentences: list[int] = []
        self._clauses: list[int] = []
        self._words: list[int] = []
        self.headings: list[Span] = []
        line_start = self.next_start(0)
        for gap in _SPACE.finditer(text, line_start, self.end):
            end, after = gap.span()
            ends_sentence = after in sentence_starts and end not in in_name
            ends_line = gap[0] != " " and _LINE_END.search(gap[0])
            if ends_line and _BLANK_LINE.search(gap[0]):
                # A heading stays with what follows it.
                if is_heading(text[line_start:end]):
                    kinds = [self._clauses]
                    self._note_heading(line_start, end)
                else:
                    kinds = [self._paragraphs, self._sentences]
                line_start = after
            elif ends_sentence:
                kinds = [self._sentences]
            else:
                kinds = [self._clauses] if ends_line or text[end - 1] in ",;:" + STOPS else [self._words]
            for ends in kinds:
                ends.append(end)

    def _note_heading(self, start: int, end: int) -> None:
        """Not the "He said:" before a quotation, nor a row of a list or a table."""
        words = self._text[start:end]
        if (words[0].isupper() or words[0].isdigit()) and not _NO_HEADING.search(words):
            self.headings.append((start, end))

    def next_start(self, offset: int) -> int:
        gap = _SPACE.match(self._text, offset)
        return gap.end() if gap else offset

    def best_end(self, start: int, room: int) -> int:
        """Only a sentence that is longer than `room` is cut short, and likewise a word."""
        limit, half = start + room, start + int(room * _LEAST_SHARE)
        if self.end <= limit:
            return self.end
        choices = [
            (self._paragraphs, half),
            (self._sentences, start),
            (self._clauses, half),
            (self._words, start),
            (self._clauses, start),
        ]
        for ends, least in choices:
            place = bisect_right(ends, limit)
            if place and ends[place - 1] > least:
                return ends[place - 1]
        return limit
