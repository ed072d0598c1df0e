"""What the encoder is told of two spans beside their vectors: the words they share and how far apart they
lie. Training and inference both call this."""

import numpy as np
from numpy.typing import NDArray

from corefine.numeric.columns import Ints
from corefine.numeric.compiled import compiled

N_FACTS = 8
_FARTHEST = 2000


@compiled
def pair_facts(
    keys: Ints,
    first: Ints,
    width: Ints,
    attention: NDArray[np.float32],
    offset: Ints,
    later: Ints,
    earlier: Ints,
) -> NDArray[np.float32]:
    """A row for each pair. Span `s` has `width[s]` words from `first[s]`; how far each of them is its head
    stands in `attention` from `offset[s]`."""
    facts = np.empty((len(later), N_FACTS), dtype=np.float32)
    for pair in range(len(later)):
        a, b = later[pair], earlier[pair]
        a_in_b = b_in_a = 0
        same_head = 0.0
        for i in range(width[a]):
            found = False
            for j in range(width[b]):
                if keys[first[a] + i] == keys[first[b] + j]:
                    found = True
                    same_head += attention[offset[a] + i] * attention[offset[b] + j]
            a_in_b += found
        for j in range(width[b] if a_in_b else 0):
            for i in range(width[a]):
                if keys[first[a] + i] == keys[first[b] + j]:
                    b_in_a += 1
                    break
        gap = min(max(first[a] - first[b] - width[b] + 1, 0), _FARTHEST)
        facts[pair, 0] = b_in_a / width[b]
        facts[pair, 1] = a_in_b / width[a]
        facts[pair, 2] = b_in_a == width[b] and a_in_b == width[a]
        facts[pair, 3] = same_head
        facts[pair, 4] = first[a] < first[b] + width[b] and first[b] < first[a] + width[a]
        facts[pair, 5] = np.log1p(gap) / 4
        facts[pair, 6] = np.exp(-gap / 12)
        facts[pair, 7] = np.exp(-gap / 100)
    return facts
