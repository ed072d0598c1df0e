"""The network by which spaCy's parser and its name recogniser choose their moves, for inference only.

The compiled loops of both include `best_move`. Numba notices a change only in a loop's own file, so delete
this folder's `__pycache__` after changing it.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefine.numeric.columns import Flags, Floats
from corefine.numeric.compiled import compiled
from corefine.parse.tok2vec import Linear, parameter


class Layers(NamedTuple):
    absent: Floats
    """For each slot, what it adds to the hidden layer when no token is in it."""
    bias: Floats
    move_weights: Floats
    """A row for each hidden unit."""
    move_bias: Floats


class MoveNetwork:
    """Reads a `spacy.TransitionBasedParser.v2` with two maxout pieces."""

    def __init__(self, pipe: Any, kinds: Sequence[str]) -> None:
        """`kinds` are the letters that open the names of the pipe's moves."""
        tok2vec, lower, upper = (pipe.model.get_ref(name) for name in ("tok2vec", "lower", "upper"))
        self._narrow = Linear(tok2vec.layers[-1])
        weights = parameter(lower, "W")
        self._weights = np.ascontiguousarray(weights.reshape(-1, weights.shape[-1]).T)
        self.layers = Layers(
            parameter(lower, "pad").reshape(len(weights), -1),
            parameter(lower, "b").ravel(),
            np.ascontiguousarray(parameter(upper, "W").T),
            parameter(upper, "b"),
        )
        moves = [pipe.moves.get_class_name(number).partition("-") for number in range(pipe.moves.n_moves)]
        self.kinds = np.array([kinds.index(kind) for kind, _, _ in moves])
        self.labels = np.array([pipe.vocab.strings.add(label) for _, _, label in moves], np.uint64)

    def inputs(self, vectors: Floats) -> Floats:
        """What each token adds to the hidden layer in each slot."""
        return (self._narrow(vectors) @ self._weights).reshape(-1, *self.layers.absent.shape)


@partial(compiled, fastmath={"contract"})
def best_move(layers: Layers, inputs: Floats, slots: NDArray[np.int64], allowed: Flags) -> int:
    """`slots` holds the tokens that the network looks at, with -1 for none."""
    pieces = layers.bias.copy()
    for slot, token in enumerate(slots):
        added = inputs[token, slot] if token >= 0 else layers.absent[slot]
        for unit in range(len(pieces)):
            pieces[unit] += added[unit]
    scores = layers.move_bias.copy()
    for unit in range(len(layers.move_weights)):
        hidden, weights = max(pieces[2 * unit], pieces[2 * unit + 1]), layers.move_weights[unit]
        for move in range(len(scores)):
            scores[move] += hidden * weights[move]
    best = -1
    for move in range(len(scores)):
        if allowed[move] and (best < 0 or scores[move] > scores[best]):
            best = move
    return best
