"""spaCy's tok2vec network for inference only: the same weights and result in a fraction of the time.

Each distinct word of a batch is embedded once, and the convolutions run on blocks that fit the cache.
"""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray
from spacy.tokens import Doc
from thinc.api import Model

from corefine.numeric.columns import Floats

_BLOCK_ROWS = 256


def parameter(layer: Model, name: str) -> Floats:
    return np.asarray(layer.get_param(name))


class _MaxoutNorm:
    """A maxout layer and the layer normalisation after it."""

    def __init__(self, maxout: Model, norm: Model) -> None:
        weights = parameter(maxout, "W")
        self.width, self._pieces, inputs = weights.shape
        self._weights = np.ascontiguousarray(weights.transpose(1, 0, 2).reshape(-1, inputs))
        self._bias = parameter(maxout, "b").T.reshape(-1, 1)
        self._gain, self._shift = parameter(norm, "G")[:, None], parameter(norm, "b")[:, None]
        self._averager = np.full(self.width, 1 / self.width, dtype=np.float32)

    def __call__(self, rows: Floats) -> Floats:
        # Tokens run along the last axis here, which makes every step below a long contiguous loop.
        pieces = self._weights @ rows.T
        pieces += self._bias
        best = pieces.reshape(self._pieces, self.width, -1).max(axis=0)
        best -= self._averager @ best
        best /= np.sqrt(self._averager @ np.square(best) + np.float32(1e-8))
        best *= self._gain
        best += self._shift
        return best.T


class Tok2Vec:
    """Reads a `spacy.Tok2Vec.v2` made of `MultiHashEmbed.v2` and `MaxoutWindowEncoder.v2`."""

    def __init__(self, tok2vec: Model) -> None:
        def named(name: str) -> list[Model]:
            return [node for node in tok2vec.walk(order="dfs_pre") if node.name == name]

        self._columns = named("extract_features")[0].attrs["columns"]
        self._tables = named("hashembed")
        self._project_vectors = np.ascontiguousarray(parameter(named("static_vectors")[0], "W").T)
        self._embed, *self._convolutions = map(_MaxoutNorm, named("maxout"), named("layernorm"))

    def __call__(self, docs: Sequence[Doc]) -> list[Floats]:
        lengths = np.array([len(doc) for doc in docs])
        # As in spaCy, enough zero rows lie around each Doc to keep it from its neighbours.
        gap = len(self._convolutions)
        firsts = np.cumsum(lengths + gap) - lengths
        rows = np.zeros((lengths.sum() + gap * (len(docs) + 1) + 2, self._embed.width), dtype=np.float32)
        places = np.arange(lengths.sum()) + np.repeat(gap * np.arange(1, len(docs) + 1), lengths)
        rows[places + 1] = self._embed_tokens(docs)
        for layer in self._convolutions:
            windows = as_strided(rows, (len(rows) - 2, 3 * layer.width), rows.strides, writeable=False)
            rows = rows.copy()
            for start in range(0, len(windows), _BLOCK_ROWS):
                block = np.ascontiguousarray(windows[start : start + _BLOCK_ROWS])
                rows[start + 1 : start + 1 + len(block)] += layer(block)
        return [rows[first + 1 : first + 1 + length] for first, length in zip(firsts, lengths, strict=True)]

    def _embed_tokens(self, docs: Sequence[Doc]) -> Floats:
        attributes: NDArray = np.concatenate([doc.to_array([*self._columns, "ORTH"]) for doc in docs])
        keys = attributes @ np.arange(1, 2 * attributes.shape[1], 2, dtype=np.uint64)
        _, firsts, word_of_token = np.unique(keys, return_index=True, return_inverse=True)
        words = attributes[firsts]
        parts = [
            table.predict(np.ascontiguousarray(words[:, table.attrs["column"]])) for table in self._tables
        ]
        vectors = word_vectors(docs[0], words[:, -1])
        return self._embed(np.hstack([*parts, vectors @ self._project_vectors]))[word_of_token]


def word_vectors(doc: Doc, words: NDArray[np.uint64]) -> Floats:
    """The static vector of each word, given by its hash; zeros for a word that has none."""
    table = doc.vocab.vectors
    rows = np.array([table.key2row.get(word, -1) for word in words.tolist()], dtype=np.int64)
    vectors = table.data[rows]
    vectors[rows < 0] = 0
    return vectors
