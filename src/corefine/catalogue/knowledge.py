"""What is known of names before any collection is read: a crawl's counts, WordNet and genders."""

import math
from functools import cache, lru_cache
from pathlib import Path

from corefine import names
from corefine.catalogue import crawl_counts as kinds
from corefine.catalogue.crawl_counts import CrawlCounts
from corefine.lexicon import Lexicon, load_lexicon
from corefine.storage.shipped import PACKAGE_DATA

MODEL_FOLDER = PACKAGE_DATA / "models" / "catalogue"
SHORT_WORD = 3
"""Unless it is in capitals, a word of so few letters is no acronym: "Us", "Who"."""


class Knowledge:
    def __init__(self, crawl: CrawlCounts, lexicon: Lexicon) -> None:
        self.crawl, self.lexicon = crawl, lexicon
        self.ordinariness = lru_cache(20_000)(self._ordinariness)

    def _ordinariness(self, word: str) -> float:
        """The logarithm of how much more often the word is in lower case than a name."""
        return math.log((self.crawl.get(kinds.LOWER_CASE, word) + 1) / (self.crawl.get(kinds.NAME, word) + 1))

    def gender_of(self, name: names.Name) -> float:
        """From 1 to -1: how far the first given name leans to men or to women."""
        if not name.given:
            return 0
        masculine, feminine, *_ = self.lexicon.gender_counts(f"{name.given[0]} !")
        return (masculine - feminine) / (masculine + feminine + 5)

    def senses(self, spelling: str, words: str) -> tuple[tuple[int, ...], bool]:
        """WordNet's first synsets for a name, and whether the first is one named thing. The synonyms of a
        common noun say nothing of a name: Hunter is not Huntsman."""
        sense = self.lexicon.noun(spelling.replace("’", "'")) or self.lexicon.noun(words)
        if not sense:
            return (), False
        is_proper = sense.is_instance or sense.semantic_class in ("organisation", "place")
        if spelling.isalpha() and not spelling.isupper():
            is_proper = is_proper and len(spelling) > SHORT_WORD and self.ordinariness(words) < 0
        elif spelling.isupper() or spelling.endswith("."):
            is_proper = True
        return sense.synsets * is_proper, sense.is_instance


@cache
def load_knowledge(folder: Path = MODEL_FOLDER) -> Knowledge:
    return Knowledge(CrawlCounts.load(folder), load_lexicon())
