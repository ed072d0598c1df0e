"""The words that a source mention lends to a pronoun."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from corefine.entities.short_forms import as_written, touches_next
from corefine.mentions.markable import Markable
from corefine.mentions.pronouns import PRONOUNS, Person
from corefine.parse.syntax import Syntax
from corefine.rewrite.chains import Chains
from corefine.rewrite.descriptions import definite_form, owner_tokens, repeatable_tokens
from corefine.rewrite.forms import AGENTS, MODIFIERS, Phrase, possessive_of
from corefine.rewrite.names import Names

# Past "Tom's father's father", a pronoun inside a phrase reads better than its replacement.
_MAX_POSSESSORS = 2
_MAX_AUTHOR_TOKENS = 6


class Inserted(NamedTuple):
    text: str
    confidence: float


class Phrases:
    def __init__(self, chains: Chains) -> None:
        self._chains, self._syntax, self._names = chains, chains.syntax, Names(chains)

    def lent(self, source: int, target: int, inserted: Mapping[int, Inserted]) -> Phrase | None:
        """None if no words of `source` say the same as `target`. `inserted` has what already stands for
        pronouns, by token."""
        chains = self._chains
        markable, wanted = chains.markables[source], chains.markables[target]
        if authors := _with_et_al(self._syntax, markable):
            is_group = wanted.number == "plural" and wanted.person == Person.THIRD
            return (
                Phrase(authors, possessive_of(authors, False, chains.apostrophe), True) if is_group else None
            )
        if not self._can_name(source, target) or _is_fragment_or_role(self._syntax, markable):
            return None
        if markable.name:
            return self._names.phrase(source, target)
        phrase = self._description(source, target, inserted)
        if phrase is None or phrase.plural == (wanted.number == "plural"):
            return phrase
        # "The team" may be *they*, but "the camera" may not.
        return phrase if not phrase.plural and chains.class_of(source) in AGENTS else None

    def _can_name(self, source: int, target: int) -> bool:
        """Not if the pronoun is at odds with the rest of its chain. A speaker or hearer needs a name."""
        markable, is_person = self._chains.markables[source], self._chains.class_of(source) == "person"
        wanted = self._chains.markables[target]
        is_one_person = self._chains.is_he_or_she[source] and markable.number != "plural"
        if is_one_person and wanted.number == "plural":
            return False
        if is_one_person and is_person and wanted.pronoun and wanted.gender == "neuter":
            return False
        if wanted.person == Person.THIRD:
            return True
        if self._chains.is_defined[target]:
            return bool(markable.name)
        is_group = markable.number == "plural" or not is_person
        return bool(markable.name) and (is_group if wanted.number == "plural" else is_person)

    def _description(self, source: int, target: int, inserted: Mapping[int, Inserted]) -> Phrase | None:
        chains, syntax = self._chains, self._syntax
        markable = chains.markables[source]
        tokens = repeatable_tokens(syntax, markable)
        if not tokens or chains.markables[target].head in tokens:
            return None
        # A name that the tagger took for a noun.
        if len(tokens) == 1 and syntax.words[markable.head] in self._name_words(source):
            return None
        replaced, confidence = {}, 1.0
        for token in tokens:
            pronoun, inner = PRONOUNS.get(syntax.lowers[token]), inserted.get(token)
            if inner and pronoun and inner.text.count(chains.apostrophe) <= _MAX_POSSESSORS:
                replaced[token], confidence = inner.text, confidence * inner.confidence
            elif pronoun and syntax.tags[token] in ("PRP", "PRP$"):
                is_true_here = pronoun.person == Person.THIRD or self._same_voice(source, target)
                if syntax.tags[token] == "PRP" or not is_true_here:
                    return None
        text, plural = definite_form(syntax, markable, tokens, replaced)
        possessive = None
        if owner := owner_tokens(syntax, markable, tokens):
            words, _ = definite_form(syntax, markable, owner, replaced)
            possessive = possessive_of(words, plural, chains.apostrophe)
        return Phrase(text, possessive, plural, confidence=confidence)

    def _name_words(self, mention: int) -> list[str]:
        """Those of a person's proper name."""
        chains = self._chains
        has_name = chains.class_of(mention) == "person" and chains.entity_has_name[mention]
        return chains.resolution.entities[chains.entity[mention]].name.split() if has_name else []

    def _same_voice(self, source: int, target: int) -> bool:
        """A *my* or *your* is true only in the mouth of one speaker. That may change with the paragraph,
        unless the text is a story, which puts its other speakers in quotation marks."""
        chains, paragraph = self._chains, self._syntax.paragraph
        return (
            chains.quotation[source] == chains.quotation[target]
            and chains.utterances[source] is chains.utterances[target]
            and (paragraph[chains.head[source]] == paragraph[chains.head[target]] or self._is_narrated)
        )

    @cached_property
    def _is_narrated(self) -> bool:
        """Its narrator is among the speakers of its quotations: "Go," I said."""
        chains = self._chains
        speakers = (said.speaker for said in chains.linked.utterances if not said.labelled)
        return any(n is not None and chains.is_participant[n] and chains.quotation[n] < 0 for n in speakers)


def _with_et_al(syntax: Syntax, source: Markable) -> str:
    """All of "Moreno et al.", wherever in it the mention was taken to end; or ""."""
    for et in range(source.first + 1, min(source.stop + 2, source.first + _MAX_AUTHOR_TOKENS, syntax.size)):
        if syntax.lowers[et] == "et" and syntax.lowers[et + 1] in ("al", "al."):
            author = range(source.first, et - (syntax.words[et - 1] == ","))
            is_name = author and author.stop <= source.stop and syntax.words[source.first][0].isupper()
            return (
                f"{as_written(syntax, author)} et al."
                if is_name and syntax.tags[source.first] != "DT"
                else ""
            )
    return ""


def _is_fragment_or_role(syntax: Syntax, source: Markable) -> bool:
    """The rest of a word ("Wnt/Ca pathway"), a noun that only modifies another, or "as a player"."""
    before = (source.name_tokens[0] if source.name else source.first) - 1
    if syntax.words[before] in ("/", "-") and touches_next(syntax, before):
        return True
    is_role = syntax.lowers[before] == "as" and syntax.lowers[source.first] in ("a", "an")
    is_modifier = syntax.labels[source.head] in MODIFIERS and syntax.tags[source.first] not in ("DT", "PRP$")
    return not source.name and (is_role or is_modifier)
