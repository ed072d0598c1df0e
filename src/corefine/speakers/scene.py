"""A document's mentions and chains as the speaker models read them."""

from enum import IntEnum
from functools import cached_property

import numpy as np

from corefine.lexicon.word_lists import word_set
from corefine.mentions.markable import Markable
from corefine.numeric.columns import Doubles, Flags, Ints, running_total
from corefine.parse.syntax import Syntax
from corefine.speakers.speeches import Speeches, join_speeches
from corefine.voices.layout import Voices
from corefine.voices.vocatives import calls_hearer

MAX_TALK_IN_PROSE = 2
_TALK = word_set("you your ? like yeah okay um uh")
_NEAR_TOKENS = 150


class Form(IntEnum):
    NAME = 1
    NOUN = 2
    HE = 3
    SHE = 4
    I = 5  # noqa: E741
    THEY = 6
    OTHER = 7
    WE = 8
    YOU = 9


_FORM_OF_FAMILY = {
    "he": Form.HE, "she": Form.SHE, "i": Form.I, "they": Form.THEY, "ze": Form.THEY, "we": Form.WE,
    "you": Form.YOU,
}  # fmt: skip


def _form(markable: Markable) -> Form:
    if markable.pronoun:
        return _FORM_OF_FAMILY.get(markable.pronoun.family, Form.OTHER)
    return Form.NAME if markable.name else Form.NOUN


class Scene:
    """Columns over the mentions, which are in the order of the text."""

    def __init__(self, syntax: Syntax, voices: Voices, markables: list[Markable], chain: Ints) -> None:
        self.syntax, self.voices, self.markables, self.chain = syntax, voices, markables, chain
        self.n_chains = int(chain.max()) + 1
        self.head = np.array([markable.head for markable in markables])
        self.form = np.array([_form(markable) for markable in markables])
        self.is_person = np.array([markable.semantic_class == "person" for markable in markables])
        self.quotation, self.turn = self.voices.quotation[self.head], self.voices.turn[self.head]
        self.vocative = np.zeros(len(markables), dtype=bool)
        is_spoken = (self.quotation >= 0) | (self.turn >= 0)
        for number in np.flatnonzero(is_spoken & (self.form <= Form.NOUN)).tolist():
            self.vocative[number] = calls_hearer(syntax, markables[number])

    @cached_property
    def mention_at(self) -> Ints:
        """The widest mention that each token heads, or names in apposition; else -1."""
        at = np.full(self.syntax.size + 1, -1)
        numbers = np.arange(len(self.head))[::-1]
        at[[markable.name_tokens[1] - 1 for markable in reversed(self.markables)]] = numbers
        at[[markable.apposition for markable in reversed(self.markables)]] = numbers
        at[self.head[::-1]] = numbers
        at[-1] = -1
        return at

    @cached_property
    def chain_at(self) -> Ints:
        return np.append(self.chain, -1)[self.mention_at]

    @cached_property
    def speeches(self) -> Speeches:
        return join_speeches(self.syntax, self.voices.quotes, self.chain_at)

    @cached_property
    def in_speech(self) -> Ints:
        """The speech that holds each mention, or -1."""
        return self.speeches.of_quote[self.quotation]

    @cached_property
    def follows_speech(self) -> Flags:
        """Quoted mentions whose referent depends on who speaks to whom."""
        is_participant = (self.form == Form.I) | (self.form == Form.YOU)
        return (self.quotation >= 0) & (is_participant | (self.vocative & (self.form == Form.NOUN)))

    @cached_property
    def may_talk(self) -> Flags:
        """People and animals, and whatever has a name or stands for one. Then False, for no mention."""
        beings = np.array([m.semantic_class in ("person", "animal") for m in self.markables])
        capitals = np.array([self.syntax.words[head][0].isupper() for head in self.head.tolist()])
        return np.append(beings | ((self.form != Form.OTHER) & ((self.form != Form.NOUN) | capitals)), False)

    @cached_property
    def gender(self) -> Ints:
        return np.array([markable.gender_sign for markable in self.markables])

    @cached_property
    def chain_gender(self) -> Ints:
        """1, -1, or 0 if no mention says."""
        return np.sign(np.bincount(self.chain, self.gender, self.n_chains)).astype(np.int64)

    def talk_around(self, tokens: Ints) -> Doubles:
        """Outside quotations, how many in 100 words near each token show that this is talk; 4 at most."""
        narrated = self.voices.quotation < 0
        signs, place = running_total(self.syntax.has_word(_TALK)[narrated]), running_total(narrated)[tokens]
        low, high = np.maximum(place - _NEAR_TOKENS, 0), np.minimum(place + _NEAR_TOKENS, len(signs) - 1)
        return np.minimum(np.round(100 * (signs[high] - signs[low]) / np.maximum(high - low, 60)), 4)

    def count_by_chain(self, flags: Flags) -> Ints:
        return np.bincount(self.chain[flags], minlength=self.n_chains)
