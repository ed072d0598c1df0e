"""Which documents hold each word, in files small enough for the page to load one for each word of a search.

A page opened from a disk cannot read parts of a database, so the catalogue's index of words is no use to it.
"""

import re
import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator

_NUMBERS_PER_FILE = 30_000
_NUMBERS_PER_WORD = 4
# `searchWords` in search.js must cut and fold a text in the same way.
_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")


class WordIndex:
    def __init__(self) -> None:
        self._postings: dict[str, array] = defaultdict(lambda: array("I"))

    def add(self, doc: int, text: str) -> None:
        folded = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).lower()
        for word, times in Counter(_WORD.findall(folded)).items():
            self._postings[word].extend((doc, times))

    def files(self) -> Iterator[list[tuple[str, list[int]]]]:
        """Words in the order in which JavaScript sorts, each with its documents and counts in turn."""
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
