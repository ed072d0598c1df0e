"""spaCy's named entity recogniser for inference only, with the same weights and the same result.

spaCy asks of every move at every token whether it is allowed, which takes most of its time.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from corefine.numeric.columns import Floats
from corefine.numeric.compiled import compiled
from corefine.parse.tok2vec import Tok2Vec

# A move gives one token its place in a name: begin, in, last, unit (the whole name) or out.
_BEGIN, _IN, _LAST, _UNIT, _OUT = range(5)
_IOB_OF_MOVE = np.array([3, 1, 1, 3, 2], dtype=np.uint64)


class NameRecogniser:
    def __init__(self, pipe: Any) -> None:
        tok2vec, lower, upper = (pipe.model.get_ref(name) for name in ("tok2vec", "lower", "upper"))
        self._encode, self._narrow = Tok2Vec(tok2vec.layers[0]), tok2vec.layers[-1]
        weights = lower.get_param("W")
        self._shape = len(weights), weights.shape[1] * weights.shape[2]
        self._weights = np.ascontiguousarray(weights.reshape(-1, weights.shape[-1]).T)
        self._absent, self._bias = lower.get_param("pad").reshape(self._shape), lower.get_param("b").ravel()
        moves = [pipe.moves.get_class_name(number).partition("-") for number in range(pipe.moves.n_moves)]
        usable = [number for number, (kind, _, label) in enumerate(moves) if label or kind == "O"]
        self._move_weights, self._move_bias = upper.get_param("W")[usable], upper.get_param("b")[usable]
        self._kinds = np.array(["BILUO".index(moves[number][0]) for number in usable])
        self._labels = np.array([pipe.vocab.strings.add(moves[number][2]) for number in usable], np.uint64)

    def __call__(self, docs: Sequence[Doc]) -> list[NDArray[np.uint64]]:
        """ENT_IOB and ENT_TYPE for the tokens of parsed Docs."""
        opens_sentence = np.concatenate([doc.to_array("SENT_START") for doc in docs]) == 1
        stops = np.cumsum([len(doc) for doc in docs])
        ends_sentence = np.roll(opens_sentence, -1)
        ends_sentence[stops - 1] = True
        inputs = self._narrow.predict(np.concatenate(self._encode(docs))) @ self._weights
        moves = _choose_moves(
            inputs.reshape(-1, *self._shape),
            self._absent,
            self._bias,
            self._move_weights,
            self._move_bias,
            self._kinds,
            self._labels,
            ends_sentence,
        )
        return np.split(np.stack([_IOB_OF_MOVE[self._kinds[moves]], self._labels[moves]], axis=1), stops[:-1])


@partial(compiled, fastmath={"reassoc", "contract"})
def _choose_moves(
    inputs: Floats,
    absent: Floats,
    bias: Floats,
    move_weights: Floats,
    move_bias: Floats,
    kinds: NDArray[np.int64],
    labels: NDArray[np.uint64],
    ends_sentence: NDArray[np.bool_],
) -> NDArray[np.int64]:
    """The network sees the token and, inside a name, the name's first token and the previous one."""
    chosen = np.zeros(len(inputs), dtype=np.int64)
    pieces, hidden = np.empty_like(bias), np.empty_like(move_weights[0])
    first = -1
    for token in range(len(inputs)):
        of_first, of_previous = (
            (inputs[first, 1], inputs[token - 1, 2]) if first >= 0 else (absent[1], absent[2])
        )
        for unit in range(len(pieces)):
            pieces[unit] = inputs[token, 0, unit] + of_first[unit] + of_previous[unit] + bias[unit]
        for unit in range(len(hidden)):
            hidden[unit] = max(pieces[2 * unit], pieces[2 * unit + 1])
        best = -np.inf
        for move, kind in enumerate(kinds):
            if (kind == _IN or kind == _LAST) != (first >= 0) or (ends_sentence[token] and kind <= _IN):  # noqa: SIM109
                continue
            if first >= 0 and labels[move] != labels[chosen[first]]:
                continue
            score = move_bias[move]
            for unit in range(len(hidden)):
                score += move_weights[move, unit] * hidden[unit]
            if score > best:
                best, chosen[token] = score, move
        kind = kinds[chosen[token]]
        first = token if kind == _BEGIN else first if kind == _IN else -1
    return chosen
