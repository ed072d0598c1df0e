"""From a short name or a description to the entity's full name, with only what the tables hold."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from corefine.lexicon.titles import TITLES
from corefine.results import Entity, Mention, Resolution
from corefine.rewrite.forms import apostrophe_of, possessive_of

_PHRASE = re.compile(r"(?P<the>[Tt]he\s+)?(?P<words>.+?)(?P<ending>['’]s|(?<=s)['’])?", re.DOTALL)
_MAX_DESCRIPTION_WORDS = 2


class FullName(NamedTuple):
    words: str
    article: bool


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.replace(".", "").casefold())


def _holds(text: str, name: str) -> bool:
    return f" {' '.join(_words(name))} " in f" {' '.join(_words(text))} "


def _without_titles(words: list[str]) -> list[str]:
    while len(words) > 1 and words[0].lower().rstrip(".") in TITLES:
        words = words[1:]
    return words


class FullNames:
    def __init__(self, resolution: Resolution) -> None:
        self._entities, self._apostrophe = resolution.entities, apostrophe_of(resolution.text)
        articles: defaultdict[int, Counter[bool]] = defaultdict(Counter)
        in_full: list[bool] = []
        self._sources: dict[int, int] = {}
        for mention in resolution.mentions:
            in_full.append(mention.kind == "name" and self.is_full(mention.text, mention.entity_id))
            if mention.kind == "name":
                counts, name = articles[mention.entity_id], self._entities[mention.entity_id].name
                if not counts:
                    self._sources[mention.entity_id] = mention.mention_id
                if in_full[-1]:
                    counts[_holds(mention.text, f"the {name}")] += 1
        self._names = {
            entity: FullName(
                self._entities[entity].name, counts[True] > 0 and 3 * counts[True] > counts[False]
            )
            for entity, counts in articles.items()
        }
        self.confidence = self._carried(resolution.mentions, in_full)
        """For each mention, the probability that the entity's name is its own."""

    def has_name(self, entity: int) -> bool:
        return entity in self._names

    def source_of(self, entity: int) -> int:
        """The first mention that has the full name."""
        return self._sources[entity]

    def is_full(self, text: str, entity: int) -> bool:
        return _holds(text, " ".join(_without_titles(self._entities[entity].name.split())))

    def _carried(self, mentions: tuple[Mention, ...], in_full: list[bool]) -> list[float]:
        """Along the links from a mention in full. A name is as sure as its surest use so far, and one that
        is part of the full name as sure as its own link."""
        carried: list[float] = []
        surest: dict[tuple[int, str], float] = {}
        for mention, is_full in zip(mentions, in_full, strict=True):
            score, before = mention.score or 0.0, mention.antecedent_id
            chance = 1.0 if is_full else 0.0 if before is None else score * carried[before]
            if mention.kind == "name" and not is_full:
                key = mention.entity_id, mention.head
                if _holds(self._entities[mention.entity_id].name, mention.head):
                    chance = score
                chance = surest[key] = max(chance, surest.get(key, 0.0))
            carried.append(chance)
        return carried

    def spelled(self, entity: int, possessive: bool, capital: bool) -> str:
        name = self._names[entity]
        text = f"{'The' if capital else 'the'} {name.words}" if name.article else name.words
        plural = self._entities[entity].semantic_class != "person"
        return possessive_of(text, plural, self._apostrophe) if possessive else text

    def instead_of(self, text: str, mention: Mention) -> str | None:
        """`text`, which is the words of `mention`, with the full name; None if they say more than that."""
        phrase, entity = _PHRASE.fullmatch(text), self._entities[mention.entity_id]
        if phrase is None:
            return None
        words, possessive = phrase["words"].split(), bool(phrase["ending"])
        if mention.kind != "name":
            is_plain = phrase["the"] and len(words) <= _MAX_DESCRIPTION_WORDS and words[-1] == mention.head
            is_one = mention.number == "singular" and not entity.members
            return (
                self.spelled(entity.entity_id, possessive, text[0].isupper()) if is_plain and is_one else None
            )
        if longer := self._lengthened(words, bool(phrase["the"]), entity):
            longer = (phrase["the"] or "") + longer
            return (
                possessive_of(longer, entity.semantic_class != "person", self._apostrophe)
                if possessive
                else longer
            )
        # An acronym or another name is explained, since the passage may go on to use it.
        is_alias = " ".join(words) in entity.aliases and not possessive
        is_alias &= entity.semantic_class != "place" or not _holds(entity.name, phrase["words"])
        return f"{text} ({entity.name})" if is_alias else None

    def _lengthened(self, words: list[str], has_article: bool, entity: Entity) -> str | None:
        """From "Dr Okafor" to "Dr Helen Okafor"."""
        name, own = self._names[entity.entity_id], _without_titles(words)
        is_part = set(_words(" ".join(own))) < set(_words(name.words))
        # A town is not its island or its county.
        if not is_part or has_article != name.article or entity.semantic_class == "place":
            return None
        titles = words[: len(words) - len(own)]
        return " ".join([*titles, *_without_titles(name.words.split())]) if titles else name.words
