"""Where each word stands, in files small enough for the page to load one for each word of a search.

A page opened from a disk cannot read parts of a database, so the catalogue's index of words is no use to it.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from corefine.catalogue import wording
from corefine.catalogue.words import searched_terms
from corefine.lexicon.titles import COURTESIES, GENERATIONS, LEGAL_FORMS, OFFICES, PARTIES, TITLES

SEARCH_RULES = {
    "endings": wording.ENDINGS,
    "notInflected": wording.NOT_INFLECTED,
    "shortestStem": wording.SHORTEST_STEM,
    "nearWords": wording.NEAR_WORDS,
    "inCapitals": wording.IN_CAPITALS,
    "titles": sorted(TITLES),
    "courtesies": sorted(COURTESIES),
    "offices": sorted(OFFICES | PARTIES),
    "generations": sorted(GENERATIONS),
    "legalForms": sorted(LEGAL_FORMS),
}
"""What the page needs to read a query as `find` does."""

_NUMBERS_PER_FILE = 30_000
_NUMBERS_PER_WORD = 4
# search.js knows these too.
_FIELD_SIGNS = {"about": "@", "texts": ""}


class WordIndex:
    def __init__(self) -> None:
        self._postings: dict[str, array] = defaultdict(lambda: array("I"))

    def add(self, doc: int, document: dict[str, Any]) -> dict[str, int]:
        """Returns the number of terms in each field."""
        fields = searched_terms(document)
        for field, terms in fields.items():
            positions = defaultdict(list)
            for position, term in enumerate(terms):
                positions[term].append(position)
            for term, found in positions.items():
                steps = [later - earlier for earlier, later in pairwise(found)]
                self._postings[_FIELD_SIGNS[field] + term].extend([doc, len(found), found[0], *steps])
        return {field: len(terms) for field, terms in fields.items()}

    def files(self) -> Iterator[list[tuple[str, list[int]]]]:
        """Words in the order in which JavaScript sorts. Each has, for one document after another, the
        document's number, how often it has the word, and the step to each position from the one before."""
        file: list[tuple[str, list[int]]] = []
        size = 0
        for word in sorted(self._postings, key=lambda word: word.encode("utf-16-be")):
            file.append((word, self._postings[word].tolist()))
            size += _NUMBERS_PER_WORD + len(self._postings[word])
            if size >= _NUMBERS_PER_FILE:
                yield file
                file, size = [], 0
        if file:
            yield file
