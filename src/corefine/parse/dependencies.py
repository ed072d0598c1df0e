"""spaCy's dependency parser for inference only, with the same weights and the same result.

It is an arc-eager parser that may take a move back (Honnibal and Johnson 2015). spaCy steps through many Docs
together, which is slow for one short text, and lets a Doc's neighbours round its scores.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from corefine.numeric.columns import Flags, Floats, Ints
from corefine.numeric.compiled import compiled
from corefine.parse.moves import Layers, MoveNetwork, best_move

_SHIFT, _REDUCE, _LEFT, _RIGHT, _BREAK = range(5)
_ARCS: list[int | str] = ["DEP", "HEAD"]
# The label of an arc that stands for a crossing one also names the label of its true head.
_CROSSING = "||"


class DependencyParser:
    def __init__(self, pipe: Any) -> None:
        self._network, strings = MoveNetwork(pipe, "SDLRB"), pipe.vocab.strings
        [self._restore_crossing_arcs] = pipe.postprocesses
        # The last is for a token that no move gave a head.
        self._labels = np.append(self._network.labels, np.uint64(strings.add("ROOT")))
        self._crosses = np.array([_CROSSING in strings[label] for label in self._labels.tolist()])

    def __call__(self, doc: Doc, vectors: Floats) -> tuple[NDArray[np.uint64], Flags]:
        """DEP and HEAD for each token, and whether it ends a sentence."""
        network = self._network
        moves, offsets, ends_sentence = _parse(network.layers, network.inputs(vectors), network.kinds)
        arcs: Any = np.empty((len(moves), 2), np.uint64)
        arcs[:, 0], arcs[:, 1] = self._labels[moves], offsets.view(np.uint64)
        if self._crosses[moves].any():
            arcs = self._restore_crossing_arcs(doc.from_array(_ARCS, arcs)).to_array(_ARCS)
        return arcs, ends_sentence


@compiled
def _parse(layers: Layers, inputs: Floats, kinds: Ints) -> tuple[Ints, Ints, Flags]:
    """For each token: the move that gave it its head or -1, the head's offset, and if it ends a sentence."""
    size = len(inputs)
    # Index -1 means "none" in each of these.
    arc, leftmost, rightmost = np.full(size + 1, -1), np.full(size + 1, -1), np.full(size + 1, -1)
    sibling_before, offset = np.full(size, -1), np.zeros(size, np.int64)
    opens_sentence, was_put_back = np.zeros(size + 1, np.bool_), np.zeros(size + 1, np.bool_)
    # Both have their next token last, above enough of "none" for the network to look at.
    stack, buffer = [-1, -1, -1], [-1, -1] + [size - 1 - token for token in range(size)]
    slots, may, allowed = np.empty(8, np.int64), np.empty(5, np.bool_), np.empty(len(kinds), np.bool_)
    while stack[-1] >= 0 or buffer[-1] >= 0:
        top, front, second = stack[-1], buffer[-1], buffer[-2]
        may_join = top >= 0 and front >= 0 and not opens_sentence[front]
        may[_SHIFT] = top < 0 or (may_join and second >= 0 and not was_put_back[front])
        may[_REDUCE] = top >= 0
        may[_LEFT] = may[_RIGHT] = may_join
        may[_BREAK] = second >= 0 and second == front + 1 and not opens_sentence[second]
        for move, kind in enumerate(kinds):
            allowed[move] = may[kind]
        slots[0], slots[1], slots[2], slots[3], slots[4] = front, second, top, stack[-2], stack[-3]
        slots[5], slots[6], slots[7] = leftmost[front], leftmost[top], rightmost[top]
        move = best_move(layers, inputs, slots, allowed)
        if kinds[move] == _SHIFT:
            stack.append(buffer.pop())
        elif kinds[move] == _REDUCE:
            stack.pop()
            if arc[top] < 0 and stack[-1] >= 0:
                was_put_back[top] = True
                buffer.append(top)
        elif kinds[move] == _LEFT:
            if arc[top] >= 0:
                rightmost[top + offset[top]] = sibling_before[top]
            arc[top], offset[top], leftmost[front], was_put_back[front] = move, front - top, top, False
            stack.pop()
        elif kinds[move] == _RIGHT:
            arc[front], offset[front], sibling_before[front] = move, top - front, rightmost[top]
            rightmost[top] = front
            stack.append(buffer.pop())
        else:
            opens_sentence[second] = True
    ends_sentence = np.zeros(size, np.bool_)
    for root in range(size):
        if arc[root] < 0:
            last = root
            while rightmost[last] >= 0:
                last = rightmost[last]
            ends_sentence[last] = True
    return arc[:size], offset, ends_sentence
