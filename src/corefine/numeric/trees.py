"""Run a LightGBM model that is stored as text.

LightGBM's own predictor walks one row at a time. Here every split is tried on a block of rows at once,
which the compiler turns into vector instructions.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from corefine.errors import CorefineError
from corefine.numeric.columns import Features, Floats, as_matrix
from corefine.numeric.compiled import compiled
from corefine.workers.batches import batched_by_size

_BLOCK_ROWS = 256
_COPIED_ROWS = 16_384
# The bits of LightGBM's `decision_type` (include/LightGBM/tree.h).
_CATEGORICAL, _DEFAULT_LEFT, _MISSING_IS_ZERO, _MISSING_IS_NAN = 1, 2, 4, 8

Block = TypeVar("Block", bound=Features)


class Forest:
    def __init__(self, model_text: str) -> None:
        header, *trees = (
            dict(line.split("=", 1) for line in section.splitlines() if "=" in line)
            for section in model_text[: model_text.index("end of trees")].split("\nTree=")
        )

        def column(name: str, dtype: type) -> NDArray:
            return np.array(" ".join(tree[name] for tree in trees).split(), dtype=dtype)

        self.feature_names = header["feature_names"].split()
        self._n_outputs = int(header["num_tree_per_iteration"])
        n_leaves = column("num_leaves", np.int32)
        self._first_split = np.append(0, np.cumsum(n_leaves - 1))
        self._feature = column("split_feature", np.int32)
        self._children = np.stack([column("left_child", np.int32), column("right_child", np.int32)], axis=1)
        self._leaf_value = column("leaf_value", np.float64)
        exact, kind = column("threshold", np.float64), column("decision_type", np.int32)
        rounded = exact.clip(-3e38, 3e38).astype(np.float32)
        self._threshold = np.where(rounded > exact, np.nextafter(rounded, np.float32(-np.inf)), rounded)
        self._nan_goes_left = np.where(kind & _MISSING_IS_NAN, kind & _DEFAULT_LEFT > 0, exact >= 0)
        if (kind & (_CATEGORICAL | _MISSING_IS_ZERO)).any():
            raise ValueError("only plain numerical splits are supported")
        self._check_bounds(n_leaves)

    def _check_bounds(self, n_leaves: NDArray[np.int32]) -> None:
        """The compiled loop checks no index, so a damaged model must not reach it."""
        size = np.repeat(n_leaves, n_leaves - 1)[:, None]
        node = np.arange(len(size))[:, None] - np.repeat(self._first_split[:-1], n_leaves - 1)[:, None]
        child = self._children
        if not (
            len(self._feature) == len(self._threshold) == len(child) == len(size)
            and len(self._leaf_value) == n_leaves.sum()
            and np.all((self._feature >= 0) & (self._feature < len(self.feature_names)))
            and np.all(np.where(child < 0, ~child < size, (child > node) & (child < size - 1)))
            and self._n_outputs > 0
        ):
            raise ValueError("the trees do not fit together")

    @property
    def reads_encoder(self) -> bool:
        return any("encoder_" in name for name in self.feature_names)

    @classmethod
    def load(cls, path: Path) -> "Forest":
        try:
            return cls(path.read_text(encoding="utf-8"))
        except (ValueError, KeyError, OverflowError) as error:
            raise CorefineError(f"The model {path} is damaged ({error}). Copy or train it again.") from error

    def score(self, features: Features) -> NDArray[np.float64]:
        """`predict` for named columns, a bounded number of rows at a time."""
        n_rows = len(features[self.feature_names[0]])
        blocks = (
            np.array(
                [features[name][start : start + _COPIED_ROWS] for name in self.feature_names], np.float32
            )
            for start in range(0, max(n_rows, 1), _COPIED_ROWS)
        )
        return np.concatenate([self.predict(block.T) for block in blocks])

    def score_each(self, many: Iterable[Block]) -> Iterator[tuple[Block, Floats, NDArray[np.float64]]]:
        """Each block of features with its rows and their scores. Small blocks go through the trees together,
        which changes no score."""
        matrices = ((block, as_matrix(block, self.feature_names)) for block in many)
        for batch in batched_by_size(matrices, lambda item: len(item[1]), _BLOCK_ROWS):
            columns = [rows.T for _, rows in batch]
            scores = self.predict((np.concatenate(columns, axis=1) if len(batch) > 1 else columns[0]).T)
            start = 0
            for block, rows in batch:
                yield block, rows, scores[start : (start := start + len(rows))]

    def predict(self, rows: NDArray[np.float32]) -> NDArray[np.float64]:
        """Raw scores: one for each row, or a column for each class of a multiclass model."""
        if rows.shape[1] != len(self.feature_names):
            raise ValueError(f"the model has {len(self.feature_names)} features, not {rows.shape[1]}")
        scores = np.zeros((self._n_outputs, len(rows)))
        _add_trees(
            np.ascontiguousarray(rows.T, dtype=np.float32),
            self._first_split,
            self._feature,
            self._threshold,
            self._nan_goes_left,
            self._children,
            self._leaf_value,
            scores,
        )
        return scores[0] if self._n_outputs == 1 else scores.T


@compiled
def _add_trees(
    columns: NDArray[np.float32],
    first_split: NDArray[np.int64],
    feature: NDArray[np.int32],
    threshold: NDArray[np.float32],
    nan_goes_left: NDArray[np.bool_],
    children: NDArray[np.int32],
    leaf_value: NDArray[np.float64],
    scores: NDArray[np.float64],
) -> None:
    block = np.zeros((len(columns), _BLOCK_ROWS), dtype=np.float32)
    place = np.zeros(_BLOCK_ROWS, dtype=np.int32)
    for start in range(0, columns.shape[1], _BLOCK_ROWS):
        size = min(_BLOCK_ROWS, columns.shape[1] - start)
        lanes = np.uint64((size + 31) // 32 * 32)
        for column in range(len(columns)):
            for row in range(size):
                block[column, row] = columns[column, start + row]
        for tree in range(len(first_split) - 1):
            first, stop = first_split[tree], first_split[tree + 1]
            # A node comes after its parent, so one sweep takes every row to its leaf, stored as ~leaf.
            place[:] = 0 if stop > first else -1
            for split in range(first, stop):
                node, limit, tested = np.int32(split - first), threshold[split], np.uint64(feature[split])
                left, right = np.int32(children[split, 0] - node), np.int32(children[split, 1] - node)
                if nan_goes_left[split]:
                    for lane in range(lanes):
                        step = right if block[tested, lane] > limit else left
                        place[lane] += step & -np.int32(place[lane] == node)
                else:
                    for lane in range(lanes):
                        step = left if block[tested, lane] <= limit else right
                        place[lane] += step & -np.int32(place[lane] == node)
            totals = scores[tree % len(scores), start:]
            for row in range(size):
                totals[row] += leaf_value[np.uint64(first + tree + ~place[row])]
