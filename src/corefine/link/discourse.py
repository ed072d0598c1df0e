"""A document's mentions as columns: all that the learned linker reads."""

import numpy as np
from numpy.typing import NDArray

from corefine.lexicon import Lexicon
from corefine.link.codes import Kind
from corefine.link.encoded import EncodedMentions, Encoding
from corefine.link.order import resolution_order
from corefine.link.traits import gender_shares, mention_traits
from corefine.link.words import Words
from corefine.mentions.events import event_markables
from corefine.mentions.markable import Markable
from corefine.numeric.columns import Features, Ints, as_floats
from corefine.parse.syntax import Syntax
from corefine.parse.tok2vec import word_vectors
from corefine.results import ItDecision
from corefine.voices.layout import Voices


class Discourse:
    def __init__(
        self,
        syntax: Syntax,
        voices: Voices,
        lexicon: Lexicon,
        markables: list[Markable],
        it: dict[int, ItDecision],
        encoding: Encoding | None = None,
        keep_tensor: bool = True,
    ) -> None:
        """Only a fast model's probes read the parser's vectors again. For a book they are a tenth of the
        memory, so the pipeline lets them go early."""
        if encoding is None:
            markables = sorted(markables + event_markables(syntax, lexicon, markables), key=lambda m: m.first)
        self.syntax, self.size = syntax, len(markables)
        self.voices = voices
        self.markables = markables = resolution_order(syntax, voices, markables)
        self.contexts = np.asarray(syntax.parsed.doc.tensor)[[markable.head for markable in markables]]
        """The parser's vector at each head."""
        self.context_length = _lengths(self.contexts)
        if not keep_tensor:
            syntax.parsed.doc.tensor = np.zeros((0, 0))
        self.words = Words(syntax, lexicon, markables)
        self.traits = mention_traits(syntax, voices, markables, self.words)
        self.head, self.first, self.stop, self.family = np.array(
            [(m.head, m.first, m.stop, m.family_number) for m in markables]
        ).T
        self.traits["non_referential"] = np.array(
            [it[m.head].probability if m.head in it else 0 for m in markables], np.float32
        )
        self.encoded = EncodedMentions(encoding, markables) if encoding else None
        read = as_floats(self.encoded.traits()) if self.encoded else {}
        self.traits, self._read_traits = self.traits | read, list(read)
        self.is_pronoun = self.traits["kind"] == Kind.PRONOUN
        self.is_verb = self.traits["kind"] == Kind.VERB
        self.is_participant = np.array([markable.is_participant for markable in markables])
        self.is_person = np.array([markable.semantic_class == "person" for markable in markables])
        self.gender = np.array([markable.gender_sign for markable in markables])
        self.gender_shares = gender_shares(markables)
        self.depths = syntax.count_above(np.ones(syntax.size + 1, dtype=bool))
        self.sentence = syntax.sentence[self.head]
        self.quotation = voices.quotation[self.head]
        self.mention_at = np.full(syntax.size + 1, -1)
        """The widest mention that each token heads, or -1."""
        self.mention_at[self.head[::-1]] = np.arange(self.size)[::-1]
        self.speaker = self.mention_at[voices.speaker[self.head]]
        possessors = np.flatnonzero(syntax.has_label("poss"))
        possessor_of = np.full(syntax.size + 1, -1)
        possessor_of[syntax.head[possessors]] = self.mention_at[possessors]
        self.possessor = possessor_of[self.head]
        self.role = np.array([markable.role for markable in markables])
        self.predicate = self._predicates()
        distinct, self.word = np.unique(syntax.lower_hash, return_inverse=True)
        self.word_vectors = word_vectors(syntax.parsed.doc, distinct)
        """Of length 1; `word` gives each token's row."""
        self.word_vectors /= _lengths(self.word_vectors)[:, None]

    def forget_vectors(self) -> None:
        """Once the pairs are ranked. The chain pass of a book needs the room."""
        del self.contexts, self.word_vectors

    def of_both(self, names: list[str], a: Ints, b: Ints) -> Features:
        """These traits and the encoder's, of the anaphors and of the antecedents."""
        return {
            f"{side}_{name}": self.traits[name][which]
            for name in (*names, *self._read_traits)
            for side, which in (("a", a), ("b", b))
        }

    def _predicates(self) -> Ints:
        """The word that says most about each mention: past a preposition, and past *be* to its complement."""
        syntax = self.syntax
        governor = syntax.head[self.head]
        governor = np.where(syntax.has_label("prep agent dative")[governor], syntax.head[governor], governor)
        complement = np.arange(syntax.size + 1)
        complements = np.flatnonzero(syntax.has_label("attr acomp"))
        complement[syntax.head[complements]] = complements
        return np.where(complement[governor] == self.head, governor, complement[governor])


def _lengths(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors)) + np.float32(1e-9)
