"""Where each word stands, in files small enough for the page to load one for each word of a search.

A page opened from a disk cannot read parts of a database, so the catalogue's index of words is no use to it.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from corefine.catalogue import wording
from corefine.catalogue.words import searched_terms
from corefine.lexicon.titles import COURTESIES, GENERATIONS, LEGAL_FORMS, OFFICES, PARTIES, TITLES
from corefine.workers.progress import Progress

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
    def __init__(self, documents: Iterable[dict[str, Any]], progress: Progress) -> None:
        self._postings: dict[str, array] = defaultdict(lambda: array("I"))
        self.lengths: dict[str, list[int]] = {field: [] for field in _FIELD_SIGNS}
        """For each field, the number of terms that each document has in it."""
        for doc, document in enumerate(documents):
            self._add(doc, document)
            progress.advance(1)
        self._files = self._divide()
        self.first_words = [words[0] for words in self._files]

    def file(self, number: int) -> list[tuple[str, list[int]]]:
        """Each word has, for one document after another, the document's number, how often it has the word,
        and the step to each position from the one before."""
        return [(word, self._postings[word].tolist()) for word in self._files[number]]

    def _add(self, doc: int, document: dict[str, Any]) -> None:
        for field, terms in searched_terms(document).items():
            self.lengths[field].append(len(terms))
            positions = defaultdict(list)
            for position, term in enumerate(terms):
                positions[term].append(position)
            for term, found in positions.items():
                steps = [later - earlier for earlier, later in pairwise(found)]
                self._postings[_FIELD_SIGNS[field] + term].extend([doc, len(found), found[0], *steps])

    def _divide(self) -> list[list[str]]:
        """In the order in which JavaScript sorts."""
        files: list[list[str]] = []
        size = _NUMBERS_PER_FILE
        for word in sorted(self._postings, key=lambda word: word.encode("utf-16-be")):
            if size >= _NUMBERS_PER_FILE:
                files.append([])
                size = 0
            files[-1].append(word)
            size += _NUMBERS_PER_WORD + len(self._postings[word])
        return files
