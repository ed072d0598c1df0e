"""Everything that is known of a batch of *it*s before any index is asked."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from spacy.strings import get_string_id

from corefine.it.paper.candidates import Construction
from corefine.it.traits import MEASURES, key_tokens, key_words, measures, traits
from corefine.numeric.columns import Floats
from corefine.parse.vectors import word_vectors

VECTOR_WIDTH = 6 * 96 + 2 * 300
"""Six context vectors and two static ones, at the widths of `en_core_web_md`."""
_CONTEXT_SCALE = np.float32(0.4)
_WORD_SCALE = np.float32(2)


@dataclass(frozen=True, slots=True)
class Observations:
    traits: list[list[str]]
    measures: Floats
    vectors: Floats

    @classmethod
    def of(cls, readings: Sequence[Construction]) -> "Observations":
        """`readings` may not be empty."""
        size = len(readings)
        places = np.array([key_tokens(reading) for reading in readings])
        docs = [reading.context.syntax.parsed.doc for reading in readings]
        in_context = np.stack([doc.tensor[row] for doc, row in zip(docs, places, strict=True)])
        in_context[places < 0] = 0
        words = [get_string_id(word) for reading in readings for word in key_words(reading)]
        static = word_vectors(np.array(words, dtype=np.uint64))
        static /= np.maximum(np.linalg.norm(static, axis=1, keepdims=True), 1e-6)
        return cls(
            [traits(reading) for reading in readings],
            np.array([measures(reading) for reading in readings], np.float32).reshape(size, len(MEASURES)),
            np.hstack(
                [in_context.reshape(size, -1) * _CONTEXT_SCALE, static.reshape(size, -1) * _WORD_SCALE]
            ),
        )

    def select(self, rows: NDArray[np.int64]) -> "Observations":
        return Observations([self.traits[row] for row in rows], self.measures[rows], self.vectors[rows])
