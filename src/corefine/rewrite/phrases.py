"""The words that a source mention lends to a pronoun."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corefine.entities.short_forms import has_article, name_tokens, touches_next
from corefine.lexicon.titles import FEMININE_TITLES, MASCULINE_TITLES, SAINTS, TITLES
from corefine.mentions.markable import Markable
from corefine.mentions.names import bare
from corefine.mentions.pronouns import PRONOUNS, Person
from corefine.parse.syntax import Syntax
from corefine.parse.tags import PLURAL_TAGS
from corefine.rewrite.chains import Chains
from corefine.rewrite.descriptions import definite_form, owner_tokens, repeatable_tokens
from corefine.rewrite.possessives import apostrophe_of, possessive_of
from corefine.rewrite.verbs import agreeing_number
from corefine.speakers.speech import read_speech

_OFFICES = TITLES - MASCULINE_TITLES - FEMININE_TITLES - SAINTS
_MAX_INITIALS = 3
_THINGS = ("object", "abstract", "event", "unknown")
_MODIFIERS = ("compound", "nmod", "amod")


@dataclass(frozen=True, slots=True)
class Phrase:
    text: str
    """As it would stand in the middle of a sentence."""
    possessive: str | None
    """None if it cannot take the ending."""
    plural: bool
    either_number: bool = False
    """A name such as "the Studio Headphones", of which the text does not show how its verbs agree."""
    confidence: float = 1.0
    """That the pronouns inside it were rightly replaced."""


@dataclass(frozen=True, slots=True)
class Inserted:
    text: str
    confidence: float


def _without_office(name: str) -> str:
    """From "Senator Ann Lee" to "Ann Lee". "Mrs John Lee" and "King Henry VIII" need their titles."""
    words = name.split()
    while len(words) > 2 and bare(words[0].lower()) in _OFFICES:
        words.pop(0)
    return " ".join(words)


def _cannot_lend(syntax: Syntax, source: Markable, wanted: Markable) -> bool:
    """The rest of a word ("Wnt/Ca pathway"), a role ("as a player"), or the very thing that is said of the
    pronoun ("it was called Rex")."""
    before = syntax.lowers[source.first - 1]
    if before in ("/", "-") and touches_next(syntax, source.first - 1):
        return True
    is_predicate = syntax.labels[source.head] in ("attr", "oprd")
    if is_predicate and syntax.heads[source.head] == syntax.heads[wanted.head]:
        return True
    return before == "as" and not source.name and syntax.lowers[source.first] in ("a", "an")


class Phrases:
    def __init__(self, chains: Chains) -> None:
        self._chains, self._syntax = chains, chains.syntax
        self._apostrophe = apostrophe_of(chains.resolution.text)
        he_or_she = [bool(m.pronoun) and m.gender in ("masculine", "feminine") for m in chains.markables]
        self._is_he_or_she = (chains.of_entity(np.array(he_or_she)) > 0).tolist()

    def lent(self, source: int, target: int, inserted: Mapping[int, Inserted]) -> Phrase | None:
        """None if no words of `source` say the same as `target`. `inserted` has what already stands for
        pronouns, by token."""
        markable, wanted = self._chains.markables[source], self._chains.markables[target]
        if not self._can_name(source, wanted) or _cannot_lend(self._syntax, markable, wanted):
            return None
        if markable.name:
            return self._name(source, wanted)
        phrase = self._description(source, target, inserted)
        return None if phrase and phrase.plural and wanted.number == "singular" else phrase

    def _class_of(self, mention: int) -> str:
        return self._chains.resolution.entities[self._chains.entity[mention]].semantic_class

    def _can_name(self, source: int, wanted: Markable) -> bool:
        """Not if the pronoun is at odds with the rest of its chain."""
        markable, is_person = self._chains.markables[source], self._class_of(source) == "person"
        is_one_person = self._is_he_or_she[source] and markable.number != "plural"
        if is_one_person and wanted.number == "plural":
            return False
        if is_one_person and is_person and wanted.pronoun and wanted.gender == "neuter":
            return False
        if wanted.person == Person.THIRD:
            return True
        if wanted.number == "plural":
            return markable.coordinated or (
                bool(markable.name) and (markable.number == "plural" or not is_person)
            )
        return bool(markable.name) and is_person

    @cached_property
    def _roles(self) -> set[str]:
        """Labels such as "Interviewer", which need an article in a sentence."""
        chains = self._chains
        heads = {turn.head for turn in read_speech(self._syntax).turns if turn.is_role}
        labels = (
            spelling
            for spelling, m in zip(chains.spellings, chains.markables, strict=True)
            if m.head in heads
        )
        return {label.lower() for label in labels if label[-1:].isalpha()}

    @cached_property
    def _usage(self) -> Mapping[tuple[int, str], Counter[str]]:
        """How the text uses each name of each entity: with an article or bare, and with which verbs."""
        chains, syntax = self._chains, self._syntax
        usage: defaultdict[tuple[int, str], Counter[str]] = defaultdict(Counter)
        for markable, entity, spelling in zip(
            chains.markables, chains.entity.tolist(), chains.spellings, strict=True
        ):
            if spelling and syntax.labels[markable.head] not in _MODIFIERS:
                counts = usage[entity, spelling]
                counts["article" if has_article(syntax, markable) else "bare"] += 1
                counts[agreeing_number(syntax, markable.head)] += 1
        return usage

    def _name(self, source: int, wanted: Markable) -> Phrase | None:
        chains, syntax = self._chains, self._syntax
        markable, name = chains.markables[source], chains.spellings[source]
        last, usage = name_tokens(syntax, markable)[-1], self._usage[chains.entity[source], name]
        if name.startswith("Dear "):
            return None
        is_adjective = syntax.tags[last] == "JJ" and syntax.labels[markable.head] in _MODIFIERS
        if len(bare(name)) < 2 or is_adjective or (name.lower() in PRONOUNS and not name.isupper()):
            return None
        article = has_article(syntax, markable) or usage["article"] > usage["bare"]
        semantic_class, is_one_person = self._class_of(source), self._is_he_or_she[source]
        is_person, is_nation = semantic_class == "person", syntax.name_types[last] == "NORP"
        article |= name.lower() in self._roles or (is_person and _OFFICES.issuperset(name.lower().split()))
        # "this fine Chromebook" comes back as "the Chromebook".
        article |= semantic_class in _THINGS and markable.apposition < 0 and syntax.child(last, ("det",)) >= 0
        ends_in_s = name.lower().endswith("s") and not name.lower().endswith(("ss", "us", "is", "'s", "’s"))
        if is_person:
            # "the Beatles", "Italians" and "the Spanish", but not "James" or "an Italian".
            is_people = ends_in_s or syntax.tags[last] in PLURAL_TAGS or name.endswith(("sh", "ch", "ese"))
            looks_plural = is_people and (article or is_nation) and not is_one_person
        else:
            looks_plural = not is_one_person and (ends_in_s or syntax.tags[last] in PLURAL_TAGS)
        may_be_plural = looks_plural and usage["singular"] <= usage["plural"]
        plural = may_be_plural and wanted.number != "singular"
        either = (
            may_be_plural and not plural and (usage["plural"] > 0 or (article and semantic_class != "place"))
        )
        # The capitals of a speaker's label or a byline are no part of the name.
        if is_person and name.isupper() and len(bare(name)) > _MAX_INITIALS and not markable.listed_name:
            name = name.title()
        if is_person and len(markable.name) > 1 and not markable.listed_name:
            name = _without_office(name)
        if article and not name.lower().startswith("the "):
            name = f"the {name}"
        return Phrase(name, possessive_of(name, looks_plural, self._apostrophe), plural, either)

    def _description(self, source: int, target: int, inserted: Mapping[int, Inserted]) -> Phrase | None:
        chains, syntax = self._chains, self._syntax
        markable = chains.markables[source]
        tokens = repeatable_tokens(syntax, markable)
        if not tokens or chains.markables[target].head in tokens:
            return None
        replaced, confidence = {}, 1.0
        for token in tokens:
            if syntax.tags[token] not in ("PRP", "PRP$") or not (
                pronoun := PRONOUNS.get(syntax.lowers[token])
            ):
                continue
            inner = inserted.get(token)
            # Past "Tom's father's father", the pronoun reads better.
            if inner and inner.text.count(self._apostrophe) < 3:
                replaced[token], confidence = inner.text, confidence * inner.confidence
            elif syntax.tags[token] == "PRP" or not self._same_voice(source, target, pronoun.person):
                return None
        text, plural = definite_form(syntax, markable, tokens, replaced)
        owner = owner_tokens(syntax, markable, tokens)
        possessive = None
        if owner:
            possessive = possessive_of(
                definite_form(syntax, markable, owner, replaced)[0], plural, self._apostrophe
            )
        return Phrase(text, possessive, plural, confidence=confidence)

    def _same_voice(self, source: int, target: int, person: Person) -> bool:
        """A *my* or *your* is true only in the mouth of the same speaker, who may change with the paragraph."""
        chains, paragraph = self._chains, self._syntax.paragraph
        return person == Person.THIRD or (
            chains.quotation[source] == chains.quotation[target]
            and chains.utterances[source] is chains.utterances[target]
            and paragraph[chains.head[source]] == paragraph[chains.head[target]]
        )
