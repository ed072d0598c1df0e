"""The static word vectors of `en_core_web_md`.

spaCy holds their index as a dict, which takes a fifth of a second to fill and 60 MB in every worker.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from srsly.msgpack import Unpacker

from corefine.install.spacy_model import find_model
from corefine.numeric.columns import Floats, Ints


def vector_rows(words: NDArray[np.uint64], otherwise: int = -1) -> Ints:
    """The row of each word, given by its hash. Commoner words have earlier rows."""
    hashes, rows = _index()
    found = np.minimum(hashes.searchsorted(words), len(hashes) - 1)
    return np.where(hashes[found] == words, rows[found], otherwise)


def word_vectors(words: NDArray[np.uint64]) -> Floats:
    """Zeros for a word that has none."""
    rows = vector_rows(words)
    vectors = _table()[rows]
    vectors[rows < 0] = 0
    return vectors


@cache
def _index() -> tuple[NDArray[np.uint64], Ints]:
    with (find_model() / "vocab" / "key2row").open("rb") as file:
        items = Unpacker(file)
        pairs = np.fromiter(items, np.uint64, 2 * items.read_map_header())
    order = pairs[::2].argsort()
    return pairs[::2][order], pairs[1::2][order].astype(np.int64)


@cache
def _table() -> Floats:
    return np.load(find_model() / "vocab" / "vectors", allow_pickle=False)
