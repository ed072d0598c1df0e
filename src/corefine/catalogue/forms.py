"""A form is one way in which the collection writes a name, with all that its bearers show."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import orjson

from corefine import names
from corefine.catalogue import crawl_counts as kinds
from corefine.catalogue.bearers import TRAITS, is_in_capitals, words_of
from corefine.catalogue.knowledge import SHORT_WORD, Knowledge
from corefine.names.words import LINKS

ENTRY_CLASSES = ("person", "organisation", "place", "event", "work", "object", "unknown")
MOST_BEARERS = 30
"""A form is described by a sample of this size, so a common name costs little more than a rare one."""
_MOST_WORDS = 24
GENDER_SIGNS = {"m": 1, "f": -1}
_WORDS_DROPPED = 2


class Sample(NamedTuple):
    """One bearer, as the table `bearers` has it."""

    mark: int
    spelling: str
    semantic_class: str
    details: str


@dataclass(slots=True)
class Form:
    form: str
    spelling: str
    is_person: bool
    gender: int
    fuller: str
    n_documents: int
    classes: list[float]
    """The share of the bearers in each of ENTRY_CLASSES."""
    traits: list[float]
    """The mean of each of `bearers.TRAITS`."""
    descriptions: list[str]
    neighbours: list[str]
    linked: list[str]
    documents: list[int]
    shared_descriptions: float
    shared_neighbours: float
    """The share of the neighbours that more than one of the documents has."""
    in_crawl: int
    senses: list[int]
    is_instance: bool
    given_gender: float
    """From 1 to -1: how far the given name leans to men or to women."""

    @property
    def parts(self) -> names.Name:
        return names.read_name(self.spelling, self.is_person)

    def trait(self, name: str) -> float:
        return self.traits[TRAITS.index(name)]

    @property
    def standing(self) -> int:
        """A form joins only one that stands higher, and of two that stand alike the more widespread. So
        a name that several may bear, such as a surname, never ties them together."""
        parts = self.parts
        if len(parts.words) > 1:
            return 3 if self.is_person else 2
        if parts.title:
            return 1
        return 0 if self.is_person or is_in_capitals(self.spelling) else 2


def describe_form(form: str, n_documents: int, bearers: list[Sample], knowledge: Knowledge) -> Form:
    _, mark, fuller = form.split("|")
    traits, descriptions, neighbours, linked = zip(*(orjson.loads(b.details) for b in bearers), strict=True)
    size, classes = len(bearers), [bearer.semantic_class for bearer in bearers]
    is_person = 2 * classes.count("person") > size
    spellings = [bearer.spelling for bearer in bearers]
    spelling = max(spellings, key=spellings.count)
    parts = names.read_name(spelling, is_person)
    documents = [bearer.mark for bearer in bearers]
    described, shared_descriptions = _commonest(documents, descriptions)
    near, shared_neighbours = _commonest(documents, neighbours, but=parts.words[-1])
    senses, is_instance = knowledge.senses(spelling, words_of(parts))
    return Form(
        form,
        spelling,
        is_person,
        GENDER_SIGNS.get(mark.lower(), 0),
        fuller,
        n_documents,
        [classes.count(name) / size for name in ENTRY_CLASSES],
        traits[0] if size == 1 else [sum(column) / size for column in zip(*traits, strict=True)],
        described,
        near,
        list(dict.fromkeys(chain.from_iterable(linked)))[:_MOST_WORDS],
        list(dict.fromkeys(documents)),
        shared_descriptions,
        shared_neighbours,
        knowledge.crawl.get(kinds.NAME, words_of(parts)),
        list(senses),
        is_instance,
        knowledge.gender_of(parts),
    )


def blocking_keys(form: Form) -> tuple[list[str], list[str]]:
    """Where a form is filed, and where it looks for others. Beyond those of `names`, these let synonyms
    meet, and "U.S. Senate" and "Senate", "Fla." and "Florida", and the same words in another order."""
    parts = form.parts
    both = [f"w{sense}" for sense in form.senses]
    filing, searching = names.filing_keys(parts), names.search_keys(parts)
    others = []
    if not form.is_person and len(words := parts.words) > 1:
        both.append(f"#{word_bag(parts)}")
        others = [" ".join(words[cut:]) for cut in range(1, min(len(words), _WORDS_DROPPED + 1))]
    if len(parts.words) == 1:
        if is_abbreviated(form.spelling):
            searching.append(f".{parts.words[0][0]}")
        elif form.is_instance and not form.is_person:
            filing.append(f".{parts.words[0][0]}")
    filing += [f"<{other}" for other in others]
    searching += [f"={other}" for other in others]
    return filing + both, searching + both


def is_abbreviated(spelling: str) -> bool:
    return spelling.endswith(".") and spelling.istitle() and spelling[:-1].isalpha() and len(spelling) > 3


def is_short_word(spelling: str) -> bool:
    return len(spelling) <= SHORT_WORD and spelling.isalpha() and spelling[1:].islower()


def word_bag(parts: names.Name) -> str:
    return " ".join(sorted(set(parts.words) - LINKS))


def _commonest(documents: list[int], words: tuple[list[str], ...], but: str = "") -> tuple[list[str], float]:
    if len(words) == 1:
        return [word for word in words[0] if word != but], 0
    pairs = dict.fromkeys((doc, word) for doc, held in zip(documents, words, strict=True) for word in held)
    counts = Counter(word for _, word in pairs if word != but)
    shared = sum(count for count in counts.values() if count > 1) / max(counts.total(), 1)
    return [word for word, _ in counts.most_common(_MOST_WORDS)], shared
