"""A document's mentions as columns: all that the learned linkers read. Each is worked out on first use."""

import weakref
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from corefine.lexicon import Lexicon
from corefine.link.analysis import Analysis
from corefine.link.traits import Traits, gender_shares
from corefine.link.wording import Wording
from corefine.mentions.markable import Markable
from corefine.numeric.columns import Doubles, Flags, Floats, Ints
from corefine.parse.syntax import Syntax
from corefine.parse.vectors import word_vectors
from corefine.results import ItDecision
from corefine.voices.layout import Voices


class Discourse:
    own_features: ClassVar[Mapping[str, Callable[[Any], NDArray]]] = {}
    """What one linker adds to the shared features of two mentions."""
    syntax: Syntax
    voices: Voices
    it: Mapping[int, ItDecision]
    markables: list[Markable]
    head: Ints
    first: Ints
    stop: Ints
    sentence: Ints
    quotation: Ints
    traits: Traits

    def __init__(self, analysis: Analysis, lexicon: Lexicon, markables: list[Markable]) -> None:
        """`markables` may not be empty. They are resolved in the order in which they are given."""
        self.syntax, self.voices, self.it = analysis.syntax, analysis.voices, analysis.it
        self.lexicon, self.markables, self.size = lexicon, markables, len(markables)
        self.head, self.first, self.stop, self.family, self.gender, self.role = np.array(
            [(m.head, m.first, m.stop, m.family_number, m.gender_sign, m.role) for m in markables]
        ).T.copy()
        self.is_pronoun, self.is_verb, self.is_participant, self.is_person = np.array(
            [
                (m.kind == "pronoun", m.kind == "verb", m.is_participant, m.semantic_class == "person")
                for m in markables
            ]
        ).T.copy()
        self.sentence = self.syntax.sentence[self.head]
        self.quotation = self.voices.quotation[self.head]
        # A cycle would keep a book's columns until the collector runs.
        self.traits = Traits(weakref.proxy(self))

    @cached_property
    def words(self) -> Wording:
        return Wording(self.syntax, self.lexicon, self.markables)

    @cached_property
    def gender_shares(self) -> Doubles:
        return gender_shares(self.markables)

    @cached_property
    def depths(self) -> Ints:
        """Of each token in its tree."""
        return self.syntax.count_above(np.ones(self.syntax.size + 1, dtype=bool))

    @cached_property
    def mention_at(self) -> Ints:
        """The widest mention that each token heads, or -1."""
        at = np.full(self.syntax.size + 1, -1)
        at[self.head[::-1]] = np.arange(self.size)[::-1]
        return at

    @cached_property
    def speaker(self) -> Ints:
        return self.mention_at[self.voices.speaker[self.head]]

    @cached_property
    def possessor(self) -> Ints:
        return self.of_child(self.syntax.has_label("poss"), self.mention_at, -1)[self.head]

    @cached_property
    def coargument(self) -> Ints:
        """For an object, the token of its verb's subject, to which only a reflexive may refer; else -1."""
        syntax = self.syntax
        return np.where(
            syntax.has_label("dobj dative")[self.head], syntax.subject[syntax.head[self.head]], -1
        )

    @cached_property
    def predicate(self) -> Ints:
        """The word that says most about each mention: past a preposition, and past *be* to its complement."""
        syntax = self.syntax
        governor = syntax.head[self.head]
        governor = np.where(syntax.has_label("prep agent dative")[governor], syntax.head[governor], governor)
        complement = self.of_child(syntax.has_label("attr acomp"), np.arange(syntax.size + 1), -1)[governor]
        return np.where((complement < 0) | (complement == self.head), governor, complement)

    @cached_property
    def context_length(self) -> Floats:
        """Of the parser's vector at each head."""
        return _lengths(self.syntax.contexts)[self.head]

    @cached_property
    def _distinct_words(self) -> tuple[NDArray[np.uint64], Ints]:
        return np.unique(self.syntax.lower_hash, return_inverse=True)

    @property
    def word(self) -> Ints:
        """Each token's row of `word_vectors`."""
        return self._distinct_words[1]

    @cached_property
    def word_vectors(self) -> Floats:
        """Of length 1."""
        vectors = word_vectors(self._distinct_words[0])
        return vectors / _lengths(vectors)[:, None]

    def of_child(self, flags: Flags, values: Ints, otherwise: int = 0) -> Ints:
        """For each token, the value of its last flagged child."""
        found, children = np.full(self.syntax.size + 1, otherwise), flags.nonzero()[0]
        found[self.syntax.head[children]] = values[children]
        return found


def _lengths(vectors: Floats) -> Floats:
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors)) + np.float32(1e-9)
