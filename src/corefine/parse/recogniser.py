"""spaCy's named entity recogniser for inference only, with the same weights and the same result.

spaCy asks of every move at every token whether it is allowed, which takes most of its time.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from corefine.numeric.columns import Flags, Floats, Ints
from corefine.numeric.compiled import compiled
from corefine.parse.moves import Layers, MoveNetwork, best_move
from corefine.parse.tok2vec import Tok2Vec

# A move gives one token its place in a name: begin, in, last, unit (the whole name) or out.
_BEGIN, _IN, _LAST, _UNIT, _OUT = range(5)
_IOB_OF_MOVE = np.array([3, 1, 1, 3, 2], dtype=np.uint64)


class NameRecogniser:
    def __init__(self, pipe: Any) -> None:
        self._encode = Tok2Vec(pipe.model.get_ref("tok2vec").layers[0])
        self._network = MoveNetwork(pipe, "BILUO")
        self._columns = np.stack([_IOB_OF_MOVE[self._network.kinds], self._network.labels], axis=1)

    def __call__(self, docs: Sequence[Doc], sentence_ends: Sequence[Flags]) -> list[NDArray[np.uint64]]:
        """ENT_IOB and ENT_TYPE for each token."""
        network = self._network
        return [
            self._columns[
                _choose_moves(network.layers, network.inputs(vectors), network.kinds, network.labels, ends)
            ]
            for vectors, ends in zip(self._encode(docs), sentence_ends, strict=True)
        ]


@compiled
def _choose_moves(
    layers: Layers, inputs: Floats, kinds: Ints, labels: NDArray[np.uint64], ends_sentence: Flags
) -> Ints:
    """The network sees the token and, inside a name, the name's first token and the previous one."""
    chosen, slots = np.zeros(len(inputs), np.int64), np.empty(3, np.int64)
    allowed = np.empty(len(kinds), np.bool_)
    first = -1
    for token in range(len(inputs)):
        slots[0], slots[1], slots[2] = token, first, token - 1 if first >= 0 else -1
        for move, kind in enumerate(kinds):
            if kind == _IN or kind == _LAST:  # noqa: SIM109
                fits = first >= 0 and labels[move] == labels[chosen[first]]
            else:
                fits = first < 0 and (labels[move] != 0 or kind == _OUT)
            allowed[move] = fits and not (ends_sentence[token] and kind <= _IN)
        chosen[token] = best_move(layers, inputs, slots, allowed)
        kind = kinds[chosen[token]]
        first = token if kind == _BEGIN else first if kind == _IN else -1
    return chosen
