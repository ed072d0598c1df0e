"""The ways in which a text can hold the words of a query.

The report's wording.js does the same in a browser, and tests/searches.py holds both to one table of queries.
"""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from corefine.source import Span

ENDINGS = (
    ("", "s"), ("s", "ses"), ("x", "xes"), ("ch", "ches"), ("sh", "shes"), ("o", "oes"), ("y", "ies"),
    ("", "ed"), ("e", "ed"), ("y", "ied"), ("", "ing"), ("e", "ing"),
)  # fmt: skip
"""How a plain word ends, and what takes the place of that in another of its forms."""
NOT_INFLECTED = ("news",)
SHORTEST_STEM = 3
NEAR_WORDS = 8
IN_CAPITALS = "°"
"""A short word in capitals is filed a second time after this sign, so that WHO can be told from *who*."""

_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")
_ACCENTED_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")
_ACRONYM = re.compile(r"(?<![^\W_])[A-Z]{2,5}(?![^\W_])")

Phrase = tuple[str, ...]
_Place = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Wording:
    """A text has it if it has one phrase of each part."""

    parts: list[list[Phrase]]
    is_close: bool
    """Whether such a text is worth showing even where the query is the name of an entry."""


def words_of(text: str) -> list[str]:
    """Runs of letters and digits, without case or accents. "U.S." is two."""
    plain = text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(plain.lower())


def terms_of(text: str) -> list[str]:
    """What an index files for a text."""
    return words_of(text) + [IN_CAPITALS + word.lower() for word in _ACRONYM.findall(text)]


def wordings(query: str) -> list[Wording]:
    """The best first: the words as typed, then with another ending, then apart. What is typed without a
    space always stays together."""
    pieces = [tuple(words) for piece in query.split() if (words := words_of(piece))]
    whole = tuple(word for piece in pieces for word in piece)
    if not whole:
        return []
    is_acronym = bool(_ACRONYM.fullmatch(query.strip()))
    found = [Wording([[(IN_CAPITALS + whole[0],)]], True)] if is_acronym else []
    found += [Wording([[whole]], not is_acronym), Wording([_inflected(whole)], not is_acronym)]
    if len(set(pieces)) > 1:
        found.append(Wording([_inflected(piece) for piece in dict.fromkeys(pieces)], False))
    return found


def _inflected(phrase: Phrase) -> list[Phrase]:
    *start, word = phrase
    if word in NOT_INFLECTED:
        return [phrase]
    stems = [word, *(word.removesuffix(other) + plain for plain, other in ENDINGS if word.endswith(other))]
    stems = [stem for stem in stems if len(stem) >= SHORTEST_STEM]
    forms = [
        stem.removesuffix(plain) + other for stem in stems for plain, other in ENDINGS if stem.endswith(plain)
    ]
    return [(*start, form) for form in dict.fromkeys([word, *stems, *forms]) if form not in NOT_INFLECTED]


def find_words(text: str, query: str) -> tuple[list[Span], bool]:
    """Where the query stands in `text`, and whether as a phrase. If not, where its words come closest."""
    spans: list[Span] = []
    positions: defaultdict[str, set[int]] = defaultdict(set)
    for written in _ACCENTED_WORD.finditer(text):
        if _ACRONYM.fullmatch(written[0]):
            positions[IN_CAPITALS + written[0].lower()].add(len(spans))
        for word in words_of(written[0]):
            positions[word].add(len(spans))
            spans.append(written.span())

    def places_of(phrase: Phrase) -> Iterator[_Place]:
        for at in positions[phrase[0]]:
            if all(at + step in positions[word] for step, word in enumerate(phrase)):
                yield at, at + len(phrase) - 1

    for wording in wordings(query):
        parts = [sorted(place for phrase in part for place in places_of(phrase)) for part in wording.parts]
        if all(parts):
            places = parts[0] if len(parts) == 1 else _closest(parts)
            return [(spans[first][0], spans[last][1]) for first, last in _disjoint(places)], len(parts) == 1
    return [], False


def _closest(parts: list[list[_Place]]) -> list[_Place]:
    """The uses of the rarest part that have the most other parts near them, each with those parts."""
    groups = []
    for first, _ in min(parts, key=len):
        near = []
        for places in parts:
            after = bisect_left(places, (first,))
            nearest = min(places[max(after - 1, 0) : after + 1], key=lambda place: abs(place[0] - first))
            near += [nearest] * (abs(nearest[0] - first) <= NEAR_WORDS)
        groups.append(near)
    most = max(map(len, groups))
    return sorted((min(near)[0], max(near)[1]) for near in groups if len(near) == most)


def _disjoint(places: list[_Place]) -> Iterator[_Place]:
    done = -1
    for first, last in places:
        if first > done:
            done = last
            yield first, last
