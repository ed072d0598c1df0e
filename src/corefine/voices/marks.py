"""Pair the quotation marks of a text. This reads characters, since the tokenizer glues marks to words."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from corefine.lexicon.name_words import has_dropped_aitch
from corefine.parse.parsed import ParsedText

_FAMILIES = {'"': '"“”„‟', "'": "'‘’‚`", "«": "«»", "‹": "‹›", "「": "「」", "『": "『』"}
_FAMILY = {mark: family for family, marks in _FAMILIES.items() for mark in marks} | {"``": '"', "''": '"'}
# A mark between two letters is an apostrophe.
_MARK = re.compile(r"""[`'"“”„‟‘’‚«»‹›「」『』](?:(?<=`)`(?!`)|(?<=')'|(?<!\w['’‘`])|(?!\w))""")
_ELISION = re.compile(
    r"(?i:t(?:is|was|were|will|would|il|ill|ain|wa\w+)?|em|cause|bout|n|s)\b|(?:e|im|er|is|ave|ad|ere|ow)\b|\d0s\b|\d\d\b(?![,.]\d)"
)
_CAPITAL_VOWEL = re.compile(r"[AEIOU][a-z]+")
_UP_TO_SINGLE_CLOSER = re.compile(r"(?:(?!''|\n\s*\n).){1,1000}?[,.!?;—]['’](?!['\w])", re.DOTALL)
_DROPPED_LETTER = re.compile(r"(?:s|in|\ban|\bo|\bol|\bth|\bwi)\Z")
_DASH = re.compile(r"(?:—|―|--) ?(?=[A-Z])")
_DASH_TAG = re.compile(
    r"[,?!](?= (?:(?:he|she|I|(?:[A-Z][\w.]* ){0,2}[A-Z]\w*) )?(?:said|asked|cried|answered)\b)"
)
_BEFORE_OPENING, _AFTER_CLOSING = "([{—–-:_*/\"'“‘«", ".,;:!?)]}"
_ENDS_SPEECH = ".,;:!?…—–-"
_MAX_DEPTH = 4
_MAX_UNMARKED_PARAGRAPHS = 20
_SHORT_CHARS = 60
_LEAST_DASHED_PARAGRAPHS = 2


class Marked(NamedTuple):
    """Characters from an opening mark to its closing mark or, if it has none, to where the speech stops."""

    start: int
    end: int
    closed: bool


@dataclass(frozen=True, slots=True)
class _Mark:
    start: int
    end: int
    family: str
    paragraph: int
    opens: bool
    closes: bool
    doubtful: bool
    """It may be an apostrophe: "the boys' hats", "'Tis"."""


def marked_stretches(parsed: ParsedText) -> list[Marked]:
    """In the order of the text. Stretches nest and never cross."""
    if not len(parsed.starts):
        return []
    firsts = parsed.paragraph_starts
    starts = parsed.starts[firsts].tolist()
    ends = [*parsed.ends[firsts[1:] - 1].tolist(), int(parsed.ends[-1])]
    marks = list(_marks(parsed.text, starts, ends[-1]))
    found = _Pairing(parsed.text, marks, starts, ends).stretches()
    if not any(parsed.text[stretch.end - 2] in _ENDS_SPEECH for stretch in found):
        found = list(_dashed(parsed.text, starts, ends)) or found
    return sorted(found, key=lambda stretch: (stretch.start, -stretch.end))


def _marks(text: str, paragraph_starts: list[int], stop: int) -> Iterator[_Mark]:
    for match in _MARK.finditer(text, paragraph_starts[0], stop):
        (start, end), mark = match.span(), match[0]
        before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
        opens = (before.isspace() or before in _BEFORE_OPENING) and not after.isspace()
        opens &= after not in _AFTER_CLOSING or text.startswith(("..", ". ."), end)
        closes = not before.isspace() and not after.isalnum()
        family, elides = _FAMILY[mark], False
        if mark == "''" and opens and _UP_TO_SINGLE_CLOSER.match(text, end):
            # An opening mark and an elision: ''Tis a lie,' said Ann.
            family = "'"
        elif family == "'":
            elides = mark == "’" or _is_elided(text, end)
            # One mark may serve as both: 'Tis a lie,' said Ann.
            opens &= not elides or (after.isupper() and bool(_UP_TO_SINGLE_CLOSER.match(text, end)))
        elif mark in "„‟「『" or mark == "``" or (mark == "“" and not closes):
            opens, closes = True, False
        elif mark in "”」』" and not opens:
            closes = True
        elif not (opens or closes):
            opens, closes = not before.isdigit(), True
        if opens or closes:
            drops = family == "'" and bool(_DROPPED_LETTER.search(text, max(start - 3, 0), start))
            doubtful = drops or (elides and opens and not closes)
            paragraph = bisect_right(paragraph_starts, start) - 1
            yield _Mark(start, end, family, paragraph, opens, closes, doubtful)


def _is_elided(text: str, start: int) -> bool:
    """Whether the word that begins here has lost its first letter."""
    word = _CAPITAL_VOWEL.match(text, start)
    return bool(_ELISION.match(text, start) or (word and has_dropped_aitch(word[0].lower())))


class _Pairing:
    def __init__(self, text: str, marks: list[_Mark], starts: list[int], ends: list[int]) -> None:
        self._text, self._marks, self._starts, self._ends = text, marks, starts, ends
        self._open: list[_Mark] = []
        self._found: list[Marked] = []
        sure = defaultdict(list)
        for mark in marks:
            if not mark.doubtful:
                sure[mark.family].append(mark)
        self._sure = sure

    def stretches(self) -> list[Marked]:
        for mark, following in pairwise([*self._marks, None]):
            if mark:
                self._read(mark)
                if following is None or following.paragraph != mark.paragraph:
                    self._end_paragraph(mark)
        return self._found

    def _read(self, mark: _Mark) -> None:
        depth = max((n for n, opener in enumerate(self._open) if opener.family == mark.family), default=-1)
        if depth >= 0 and mark.closes and self._open[depth].end < mark.start:
            if self._are_dropped_letters(self._open[depth], mark):
                del self._open[depth:]
            elif not (mark.doubtful and self._is_apostrophe(mark, self._open[depth])):
                self._found.append(Marked(self._open[depth].start, mark.end, True))
                del self._open[depth:]
        elif mark.opens and not (mark.doubtful and self._is_elision(mark)):
            if depth >= 0 and self._text[max(mark.start - 3, 0) : mark.start].rstrip()[-1:] in ".!?":
                # Where the paragraph breaks are lost, a long speech opens again without having closed.
                if depth == len(self._open) - 1:
                    self._found.append(Marked(self._open.pop().start, mark.start, False))
            elif depth == len(self._open) - 1 >= 0 and mark.family == "'":
                # Dialect: 'Give 'im 'is due.'
                if self._text[mark.end].islower():
                    return
                if self._text[self._open[-1].end].islower():
                    self._open.pop()
            if len(self._open) < _MAX_DEPTH:
                self._open.append(mark)

    def _next_sure(self, family: str, place: int) -> _Mark | None:
        sure = self._sure[family]
        found = bisect_right(sure, place, key=lambda mark: mark.start)
        return sure[found] if found < len(sure) else None

    def _are_dropped_letters(self, opener: _Mark, mark: _Mark) -> bool:
        """Far apart and both beside a word in mid-sentence, as in dialect within another quotation."""
        is_nested_single = opener.family == "'" and opener is not self._open[0]
        is_bare = self._text[opener.end].islower() and self._text[mark.start - 1].isalpha()
        return is_nested_single and is_bare and mark.start - opener.start > _SHORT_CHARS

    def _is_elision(self, mark: _Mark) -> bool:
        following = self._next_sure(mark.family, mark.start)
        return bool(self._open) or following is None or following.opens

    def _is_apostrophe(self, mark: _Mark, opener: _Mark) -> bool:
        following = self._next_sure(mark.family, mark.start)
        if following and following.paragraph == mark.paragraph and not following.opens:
            return True
        return mark.start - opener.start > _SHORT_CHARS and self._text[mark.end : mark.end + 1] == " "

    def _end_paragraph(self, last: _Mark) -> None:
        if not self._open:
            return
        opener = self._open[0]
        following = self._next_sure(opener.family, last.start)
        # Verse and letters are often quoted with one pair of marks around several paragraphs.
        is_near = following and following.paragraph - opener.paragraph <= _MAX_UNMARKED_PARAGRAPHS
        if following and is_near and not following.opens and opener.family != "'":
            del self._open[1:]
            return
        reopens = following and following.paragraph == last.paragraph + 1
        reopens = reopens and following and following.start == self._starts[following.paragraph]
        if opener.family != "'" or reopens:
            self._found.append(Marked(opener.start, self._ends[last.paragraph], False))
        self._open.clear()


def _dashed(text: str, starts: list[int], ends: list[int]) -> Iterator[Marked]:
    """Some books open each speech with a dash, and mark no end."""
    dashed = [(start, end) for start, end in zip(starts, ends, strict=True) if _DASH.match(text, start)]
    tags = [_DASH_TAG.search(text, start, end) for start, end in dashed]
    if len(dashed) >= _LEAST_DASHED_PARAGRAPHS and any(tags):
        for (start, end), tag in zip(dashed, tags, strict=True):
            yield Marked(start, tag.end() if tag else end, True)
