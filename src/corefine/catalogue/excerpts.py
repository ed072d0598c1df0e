"""The sentences around mentions, found without a parser so that a search starts at once."""

from dataclasses import dataclass
from typing import Any

from corefine.read.sentence_marks import SENTENCE_BREAK

_REACH = 300


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Offsets count code points in the document."""

    start: int
    end: int
    text: str
    mentions: list[tuple[int, int]]
    pronouns_only: bool
    cut: tuple[bool, bool]
    """Whether a long sentence was cut short on the left, and on the right."""


def choose_excerpts(text: str, mentions: list[dict[str, Any]], limit: int) -> list[Excerpt]:
    """The first excerpts. One has only pronouns if any does, since no keyword search would find it."""
    ordered = sorted(mentions, key=lambda mention: (mention["start"], -mention["end"]))
    chosen: list[Excerpt] = []
    position = 0
    while position < len(ordered) and (len(chosen) < limit or not any(p.pronouns_only for p in chosen)):
        start, end, cut = _sentence(text, ordered[position]["start"], ordered[position]["end"])
        inside = []
        while position < len(ordered) and ordered[position]["start"] < end:
            inside.append(ordered[position])
            position += 1
        end = max(end, *(mention["end"] for mention in inside))
        spans = [(mention["start"], mention["end"]) for mention in inside]
        excerpt = Excerpt(
            start, end, text[start:end], spans, all(m["kind"] == "pronoun" for m in inside), cut
        )
        if len(chosen) < limit:
            chosen.append(excerpt)
        elif excerpt.pronouns_only:
            chosen[-1] = excerpt
    return chosen


def opening_excerpt(text: str) -> Excerpt:
    first = len(text) - len(text.lstrip())
    start, end, cut = _sentence(text, first, min(first + 1, len(text)))
    return Excerpt(start, end, text[start:end], [], False, (False, cut[1]))


def _sentence(text: str, start: int, end: int) -> tuple[int, int, tuple[bool, bool]]:
    low, high = max(0, start - _REACH), min(len(text), end + _REACH)
    earlier = [found.end() for found in SENTENCE_BREAK.finditer(text, low, start + 2) if found.end() <= start]
    later = SENTENCE_BREAK.search(text, max(start, end - 1), high)
    cut = (low > 0 and not earlier, high < len(text) and not later)
    first = max(low, text.find(" ", low, start)) if cut[0] else max(earlier, default=0)
    last = max(end, text.rfind(" ", end, high)) if cut[1] else later.end() if later else high
    return start - len(text[first:start].lstrip()), end + len(text[end:last].rstrip()), cut
