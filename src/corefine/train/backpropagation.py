"""The slopes of a network with one hidden layer of rectified units, and two ways to follow them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from corefine.numeric.columns import Floats


class Slopes(NamedTuple):
    inputs: list[Floats]
    """Of the weights of each block of inputs."""
    bias: Floats
    output: Floats
    output_bias: Floats


def backpropagate(
    blocks: Sequence[tuple[Floats | csr_array, Floats]],
    bias: Floats,
    output: Floats,
    loss_slope: Callable[[Floats], Floats],
    kept: Floats | float = 1.0,
) -> Slopes:
    """Each block is some inputs and their weights. `output` has a column for each score, `loss_slope`
    gives the slope of the loss at the scores, and `kept` is the dropout of the hidden units."""
    summed = sum(inputs @ weights for inputs, weights in blocks) + bias
    gate = (summed > 0).astype(summed.dtype) * kept
    hidden = summed * gate
    error = loss_slope(hidden @ output)
    back = (error @ output.T) * gate
    of_blocks = [inputs.T @ back for inputs, _ in blocks]
    return Slopes(of_blocks, back.sum(axis=0), hidden.T @ error, error.sum(axis=0))


def dropout(shape: tuple[int, ...], share: float, random: np.random.Generator) -> Floats:
    """Factors that drop this share of some values and keep their mean."""
    return (random.random(shape, dtype=np.float32) >= share).astype(np.float32) / np.float32(1 - share)


class AdaGrad:
    """Changes `weights` in place. It suits rare inputs, since a step may touch only some rows."""

    def __init__(self, weights: Floats, rate: float) -> None:
        self._weights, self._rate = weights, rate
        self._squares = np.full_like(weights, 0.1)

    def step(self, slope: Floats, rows: slice | NDArray[np.int64] = slice(None)) -> None:
        self._squares[rows] = total = self._squares[rows] + slope * slope
        self._weights[rows] -= self._rate * slope / np.sqrt(total)


class AdamW:
    """Changes `weights` in place."""

    def __init__(self, weights: Floats, decay: float = 0.0) -> None:
        self._weights, self._decay, self._steps = weights, decay, 0
        self._mean, self._square = np.zeros_like(weights), np.zeros_like(weights)

    def step(self, slope: Floats, rate: float) -> None:
        self._steps += 1
        self._mean += 0.1 * (slope - self._mean)
        self._square += 0.01 * (slope**2 - self._square)
        self._weights -= rate * self._mean / (np.sqrt(self._square / (1 - 0.99**self._steps)) + 1e-6)
        self._weights *= 1 - rate * self._decay
