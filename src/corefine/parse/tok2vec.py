"""spaCy's tok2vec network for inference only: the same weights and result in a fraction of the time.

Each distinct word is embedded once. BLAS rounds a row by its place in the matrix, so each Doc has products
of its own, and no result depends on the Docs beside it.
"""

from collections.abc import Sequence
from functools import partial
from itertools import repeat

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc
from thinc.api import Model

from corefine.numeric.columns import Floats, row_products
from corefine.numeric.compiled import compiled
from corefine.parse.vectors import word_vectors

_BLOCK_ROWS = 256
REMEMBERED_WORDS = 20_000
"""Nine tokens in ten are then known. More would save little time, and memory would grow for long."""


def parameter(layer: Model, name: str) -> Floats:
    return np.asarray(layer.get_param(name))


class Linear:
    def __init__(self, layer: Model) -> None:
        self._weights, self._bias = np.ascontiguousarray(parameter(layer, "W").T), parameter(layer, "b")

    def __call__(self, inputs: Floats) -> Floats:
        return inputs @ self._weights + self._bias


class _MaxoutNorm:
    """A maxout layer and the layer normalisation after it."""

    def __init__(self, maxout: Model, norm: Model) -> None:
        weights = parameter(maxout, "W")
        self.width, self._pieces, inputs = weights.shape
        self._weights = np.ascontiguousarray(weights.transpose(2, 1, 0).reshape(inputs, -1))
        self._bias = np.ascontiguousarray(parameter(maxout, "b").T)
        self._gain, self._shift = parameter(norm, "G"), parameter(norm, "b")

    def add_to(self, totals: Floats, inputs: Floats) -> None:
        pieces = (inputs @ self._weights).reshape(len(inputs), self._pieces, self.width)
        _add_normalised_maximum(totals, pieces, self._bias, self._gain, self._shift)


@partial(compiled, fastmath=True)
def _add_normalised_maximum(
    totals: Floats, pieces: Floats, bias: Floats, gain: Floats, shift: Floats
) -> None:
    width = len(gain)
    best = np.empty(width, dtype=np.float32)
    for row in range(len(pieces)):
        for unit in range(width):
            best[unit] = pieces[row, 0, unit] + bias[0, unit]
        for piece in range(1, len(bias)):
            for unit in range(width):
                best[unit] = max(best[unit], pieces[row, piece, unit] + bias[piece, unit])
        mean = variance = np.float32(0)
        for unit in range(width):
            mean += best[unit]
        mean /= np.float32(width)
        for unit in range(width):
            variance += (best[unit] - mean) * (best[unit] - mean)
        scale = np.float32(1 / np.sqrt(variance / width + 1e-8))
        for unit in range(width):
            totals[row, unit] += (best[unit] - mean) * scale * gain[unit] + shift[unit]


class Tok2Vec:
    """Reads a `spacy.Tok2Vec.v2` made of `MultiHashEmbed.v2` and `MaxoutWindowEncoder.v2`."""

    def __init__(self, tok2vec: Model) -> None:
        def named(name: str) -> list[Model]:
            return [node for node in tok2vec.walk(order="dfs_pre") if node.name == name]

        self._columns = named("extract_features")[0].attrs["columns"]
        self._tables = named("hashembed")
        self._project_vectors = np.ascontiguousarray(parameter(named("static_vectors")[0], "W").T)
        self._embed, *self._convolutions = map(_MaxoutNorm, named("maxout"), named("layernorm"))
        self._row_of_key: dict[int, int] = {}
        self._embedded = np.zeros((REMEMBERED_WORDS, self._embed.width), dtype=np.float32)

    def __call__(self, docs: Sequence[Doc]) -> list[Floats]:
        lengths = np.array([len(doc) for doc in docs])
        # As in spaCy, a Doc lies between zero rows, of which each layer reads one more.
        margin = len(self._convolutions)
        margins_before = margin * (2 * np.arange(len(docs)) + 1)
        rows = np.zeros((lengths.sum() + 2 * margin * len(docs), self._embed.width), dtype=np.float32)
        rows[np.arange(lengths.sum()) + margins_before.repeat(lengths)] = self._embed_tokens(docs)
        stops = lengths.cumsum() + margins_before
        bounds = list(zip((stops - lengths).tolist(), stops.tolist(), strict=True))
        windows = np.ndarray((len(rows) - 2, 3 * rows.shape[1]), rows.dtype, rows, strides=rows.strides)
        for layer in self._convolutions:
            margin -= 1
            for first, stop in bounds:
                inputs = windows[first - margin - 1 : stop + margin - 1].copy()
                layer.add_to(rows[first - margin : stop + margin], inputs)
        return [rows[first:stop] for first, stop in bounds]

    def _embed_tokens(self, docs: Sequence[Doc]) -> Floats:
        attributes: NDArray = np.concatenate([doc.to_array([*self._columns, "ORTH"]) for doc in docs])
        keys = attributes @ np.arange(1, 2 * attributes.shape[1], 2, dtype=np.uint64)
        distinct, firsts, word_of_token = np.unique(keys, return_index=True, return_inverse=True)
        if len(self._row_of_key) + len(distinct) > len(self._embedded):
            self._row_of_key.clear()
        if len(distinct) > len(self._embedded):
            self._embedded = np.zeros((len(distinct), self._embed.width), dtype=np.float32)
        n_known = len(self._row_of_key)
        rows = np.fromiter(map(self._row_of_key.get, distinct.tolist(), repeat(-1)), np.int64)
        is_new = rows < 0
        new = firsts[is_new]
        rows[is_new] = n_known + np.arange(len(new))
        self._embedded[n_known : n_known + len(new)] = 0
        for start in range(0, len(new), _BLOCK_ROWS):
            words = attributes[new[start : start + _BLOCK_ROWS]]
            self._embed_words(words, self._embedded[n_known + start :])
        # Only now, so that an interruption leaves no word with a row that was never filled.
        self._row_of_key.update(zip(distinct[is_new].tolist(), rows[is_new].tolist(), strict=True))
        return self._embedded[rows[word_of_token]]

    def _embed_words(self, words: NDArray[np.uint64], into: Floats) -> None:
        """Each word is a product of its own, so its row does not depend on the text that first had it."""
        parts = [
            table.predict(np.ascontiguousarray(words[:, table.attrs["column"]])) for table in self._tables
        ]
        projected = row_products(word_vectors(words[:, -1]), self._project_vectors)
        self._embed.add_to(into, np.hstack([*parts, projected])[:, None])
