"""The name that each entity goes by, and how to put it where a shorter name or a description stands.

This reads only a result's tables, so that chunks, which have no parse, name things as resolved text does.
"""

import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from corefine.entities.usual_name import Use, UsualName, lengthens, usual_name
from corefine.names import count_titles, fold, is_acronym, read_name, without_titles
from corefine.results import Mention, Resolution
from corefine.rewrite.forms import apostrophe_of, ends_like_plural, personal_name, possessive_of

_PHRASE = re.compile(r"(?P<the>[Tt]he\s+)?(?P<words>.+?)(?P<ending>['’]s|(?<=s)['’])?", re.DOTALL)
_ENDING = re.compile(r"['’]s\b")
_ARTICLE = re.compile(r"\b[Tt]he\s+\Z")
_ARTICLE_CHARS = 8
# A name that takes the article goes without it in headlines and before other nouns.
_BARE_USES_PER_ARTICLE = 3


class _Use(NamedTuple):
    spelling: str
    start: int
    mention: int


class UsualNames:
    def __init__(self, resolution: Resolution) -> None:
        self._resolution, self._entities = resolution, resolution.entities
        self._named: defaultdict[int, list[Mention]] = defaultdict(list)
        for mention in resolution.mentions:
            if mention.kind == "name":
                self._named[mention.entity_id].append(mention)
        self._uses: dict[int, list[_Use]] = {}
        self._articles: dict[int, bool] = {}
        self._usual: dict[int, UsualName] = {}

    def has_name(self, entity: int) -> bool:
        return entity in self._named

    def of(self, entity: int) -> UsualName:
        """For an entity that has no proper name, its description."""
        if entity not in self._usual:
            name, uses = self._entities[entity].name, self._uses_of(entity)
            # A name that the text does not spell is the user's own.
            found = UsualName(name, name, frozenset())
            if any(use.spelling == name for use in uses):
                places = [Use(use.spelling, use.start) for use in uses]
                found = usual_name(self._resolution.text, places, self._is_person(entity))
            self._usual[entity] = found
        return self._usual[entity]

    def full_name(self, entity: int) -> str:
        name = self.of(entity).full
        return personal_name(name) if self._is_person(entity) else name

    def source_of(self, entity: int) -> int:
        """The first mention that has the full name."""
        in_full = (use.mention for use in self._uses_of(entity) if use.spelling == self.of(entity).full)
        return next(in_full, self._named[entity][0].mention_id)

    def is_full(self, words: str, entity: int) -> bool:
        return self.has_name(entity) and _holds(words, without_titles(self.of(entity).full))

    @cached_property
    def confidence(self) -> list[float]:
        """For each mention, the probability that its entity's full name is its own: the product of the
        scores back to that name. A name is as sure as its surest use so far, and a part of the full name as
        sure as its own link."""
        carried: list[float] = []
        surest: dict[tuple[int, str], float] = {}
        for mention in self._resolution.mentions:
            entity, score, before = mention.entity_id, mention.score or 0.0, mention.antecedent_id
            chance = 0.0 if before is None else score * carried[before]
            if mention.kind == "name" and self.is_full(mention.text, entity):
                chance = 1.0
            elif mention.kind == "name":
                key, is_part = (entity, mention.head), _holds(self.of(entity).full, mention.head)
                chance = surest[key] = max(score if is_part else chance, surest.get(key, 0.0))
            carried.append(chance)
        return carried

    def in_full(self, entity: int, possessive: bool) -> str:
        """As it stands in the middle of a sentence."""
        name = ("the " if self._takes_article(entity) else "") + self.full_name(entity)
        return self._possessive(name, entity) if possessive else name

    def instead_of(self, words: str, mention: Mention) -> str | None:
        """`words`, which are those of `mention`, with the full name. None if that says something else."""
        phrase, entity = _PHRASE.fullmatch(words), mention.entity_id
        if phrase is None or not self.has_name(entity):
            return None
        own, article, possessive = " ".join(phrase["words"].split()), phrase["the"] or "", phrase["ending"]
        if mention.kind != "name":
            # An adjective says something of its own, and "the band is" cannot become "the Beatles is".
            is_plain = article and own == mention.head and mention.number == "singular"
            fits = is_plain and not (self._entities[entity].members or self._may_be_plural(entity))
            return self.in_full(entity, bool(possessive)) if fits else None
        if {own, words}.isdisjoint(self._spellings(entity)):
            return None
        if self._is_explained(own, entity):
            return None if possessive else f"{words} ({self.full_name(entity)})"
        longer = self._lengthened(own, entity) if bool(article) == self._takes_article(entity) else None
        return longer and (self._possessive(article + longer, entity) if possessive else article + longer)

    def _is_explained(self, own: str, entity: int) -> bool:
        """An acronym, or a rarer name of the thing. These stay, since the passage may go on to use them."""
        usual, full, _ = self.of(entity)
        if is_acronym(read_name(own, False), read_name(full, False)):
            return True
        is_term = own.islower() or read_name(own, True).is_only_a_title
        return own != usual and not is_term and set(fold(own)).isdisjoint(fold(full))

    def _lengthened(self, own: str, entity: int) -> str | None:
        """From "Dr Okafor" to "Dr Helen Okafor"."""
        full, is_person = self.full_name(entity), self._is_person(entity)
        # A town is not its island or its county.
        if self._entities[entity].semantic_class == "place" or not lengthens(own, full, is_person):
            return None
        titles = own.split()[: count_titles(own.split())] if is_person else []
        return " ".join([*titles, without_titles(full)]) if titles else full

    def _spellings(self, entity: int) -> tuple[str, ...]:
        return self._entities[entity].name, *self._entities[entity].aliases

    def _uses_of(self, entity: int) -> list[_Use]:
        if entity not in self._uses:
            longest_first = sorted(self._spellings(entity), key=len, reverse=True)
            self._uses[entity] = uses = []
            for mention in self._named.get(entity, ()):
                words = " ".join(mention.text.split())
                if spelling := next((each for each in longest_first if each in words), None):
                    uses.append(_Use(spelling, mention.start + words.index(spelling), mention.mention_id))
        return self._uses[entity]

    def _takes_article(self, entity: int) -> bool:
        if entity not in self._articles:
            text, full = self._resolution.text, self.of(entity).full
            starts = [use.start for use in self._uses_of(entity) if use.spelling == full]
            count = sum(bool(_ARTICLE.search(text[max(at - _ARTICLE_CHARS, 0) : at])) for at in starts)
            self._articles[entity] = _BARE_USES_PER_ARTICLE * count > len(starts) - count
        return self._articles[entity]

    def _is_person(self, entity: int) -> bool:
        return self._entities[entity].semantic_class == "person"

    def _may_be_plural(self, entity: int) -> bool:
        is_place = self._entities[entity].semantic_class == "place"
        return ends_like_plural(self.of(entity).full) and self._takes_article(entity) and not is_place

    @cached_property
    def _apostrophe(self) -> str:
        return apostrophe_of(self._resolution.text)

    def _possessive(self, name: str, entity: int) -> str:
        return possessive_of(name, ends_like_plural(name) and not self._is_person(entity), self._apostrophe)


def _holds(text: str, name: str) -> bool:
    return _padded(name) in _padded(text)


def _padded(text: str) -> str:
    return f" {' '.join(fold(_ENDING.sub('', text)))} "
