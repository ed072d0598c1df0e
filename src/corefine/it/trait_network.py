"""A small network that reads an *it*'s traits, word vectors and the parser's context vectors.

Its scores are inputs to the trees, which cannot weigh thousands of words or a vector themselves. Word
vectors carry what it learns of one predicate over to similar ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from corefine.numeric.columns import Floats, row_products


@dataclass(frozen=True, slots=True)
class TraitRows:
    """The known traits of each example, by number: row `i` is `numbers[starts[i] : starts[i + 1]]`."""

    numbers: NDArray[np.int64]
    starts: NDArray[np.int64]

    @classmethod
    def of(cls, traits: Sequence[Sequence[str]], vocabulary: dict[str, int]) -> "TraitRows":
        # Number 0 stands for every unknown trait, and its weights stay 0.
        numbers = [vocabulary.get(trait, 0) for row in traits for trait in row]
        starts = [0, *accumulate(map(len, traits))]
        return cls(np.array(numbers, dtype=np.int64), np.array(starts, dtype=np.int64))

    def indicators(self, width: int) -> Floats:
        """A column for each of the first `width` traits."""
        table = np.zeros((len(self.starts) - 1, width + 1), dtype=np.float32)
        rows = np.repeat(np.arange(len(table)), np.diff(self.starts))
        table[rows, np.where(self.numbers <= width, self.numbers, 0)] = 1
        return table[:, 1:]


@dataclass(frozen=True, slots=True)
class Network:
    trait_weights: Floats
    vector_weights: Floats
    hidden_bias: Floats
    output_weights: Floats

    def scores(self, traits: TraitRows, vectors: Floats) -> Floats:
        """The logarithm of each label's probability."""
        summed = np.add.reduceat(self.trait_weights[traits.numbers], traits.starts[:-1], dtype=np.float32)
        hidden = np.maximum(summed + row_products(vectors, self.vector_weights) + self.hidden_bias, 0)
        return log_softmax(row_products(hidden, self.output_weights))


def log_softmax(scores: NDArray[np.floating]) -> Floats:
    shifted = scores - scores.max(axis=1, keepdims=True)
    return (shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))).astype(np.float32)
