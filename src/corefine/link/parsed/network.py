"""A small network over the trees' features. It errs in other places, so their average is better."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corefine.numeric.columns import Floats

_BLOCK_ROWS = 1024


@dataclass(frozen=True, slots=True)
class Ranges:
    """The network's inputs: whether a feature lies above `low` and at most at `high`."""

    column: NDArray[np.int64]
    low: Floats
    high: Floats

    def hold(self, rows: Floats) -> NDArray[np.bool_]:
        """One row for each range and one column for each case."""
        values = rows.T[self.column]
        return (values > self.low[:, None]) & (values <= self.high[:, None])


@dataclass(frozen=True, slots=True)
class PairNetwork:
    ranges: Ranges
    weights: Floats
    bias: Floats
    output: Floats
    """A weight for each hidden unit, then a constant."""

    def predict(self, rows: Floats) -> Floats:
        scores = np.empty(len(rows), dtype=np.float32)
        for start in range(0, len(rows), _BLOCK_ROWS):
            inputs = self.ranges.hold(rows[start : start + _BLOCK_ROWS]).astype(np.float32)
            hidden = np.maximum(inputs.T @ self.weights + self.bias, 0)
            scores[start : start + _BLOCK_ROWS] = hidden @ self.output[:-1] + self.output[-1]
        return scores

    def as_arrays(self, prefix: str) -> dict[str, NDArray]:
        arrays: list[NDArray] = [self.ranges.column, self.ranges.low, self.ranges.high]
        arrays += [self.weights, self.bias, self.output]
        return {f"{prefix}_{name}": array for name, array in zip(_ARRAYS, arrays, strict=True)}

    @classmethod
    def from_arrays(cls, prefix: str, arrays: Mapping[str, NDArray]) -> "PairNetwork":
        column, low, high, *layers = (arrays[f"{prefix}_{name}"] for name in _ARRAYS)
        return cls(Ranges(column, low, high), *layers)


_ARRAYS = ("column", "low", "high", "weights", "bias", "output")
