"""Fit the network of `corefine.link.pair_network` to the trees' ranking loss, by AdamW."""

import re

import numpy as np

from corefine.link.pair_network import PairNetwork, Ranges
from corefine.numeric.columns import expand_ranges, group_starts
from corefine.train.boosting import Choices, ranking_slopes

_HIDDEN = 48
_EPOCHS = 8
_BATCH_GROUPS = 64
_RATE, _DECAY, _DROPOUT = 0.002, 0.5, 0.2
_LEAST_SHARE = 0.004
# Features with these endings are codes, whose order means little.
_CODES = re.compile(
    "(tag|label|word|role|class|family|kind|determiner|lexname|type|branch|end|opening|complement|junction)$"
)


def fit_network(choices: Choices, seed: int) -> PairNetwork:
    random, ranges = np.random.default_rng(seed), _choose_ranges(choices)
    blocks = np.array_split(choices.rows, len(choices.rows) // 4096 + 1)
    inputs = np.concatenate([np.ascontiguousarray(ranges.hold(block).T) for block in blocks])
    mean = (inputs.sum(axis=0) / max(len(inputs), 1)).astype(np.float32)
    weights = random.normal(0, 0.05, (len(mean), _HIDDEN)).astype(np.float32)
    bias = np.zeros(_HIDDEN, dtype=np.float32)
    output = np.append(random.normal(0, 0.1, _HIDDEN), -3).astype(np.float32)
    moments = [(np.zeros_like(array), np.zeros_like(array)) for array in (weights, bias, output)]
    starts = group_starts(choices.group)
    stops = np.append(starts[1:], len(inputs))
    n_batches = len(starts) // _BATCH_GROUPS + 1
    batches = [b for _ in range(_EPOCHS) for b in np.array_split(random.permutation(len(starts)), n_batches)]
    for step, batch in enumerate(batches, start=1):
        group, rows = expand_ranges(starts[batch], stops[batch])
        kept = (random.random(len(mean)) > _DROPOUT) / np.float32(1 - _DROPOUT)
        centred = (inputs[rows] - mean) * kept
        hidden = np.maximum(centred @ weights + bias, 0)
        slope, _ = ranking_slopes(hidden @ output[:-1] + output[-1], group, choices.right[rows])
        slope = (slope * choices.weight[rows]).astype(np.float32)
        back = slope[:, None] * output[:-1] * (hidden > 0)
        slopes = (centred.T @ back, back.sum(axis=0), np.append(slope @ hidden, slope.sum()))
        rate = _RATE * (1.01 - step / len(batches))
        for array, gradient, (first, second) in zip((weights, bias, output), slopes, moments, strict=True):
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient**2 - second)
            array -= rate * first / (np.sqrt(second / (1 - 0.99**step)) + 1e-6)
        weights *= 1 - rate * _DECAY
        output[:-1] *= 1 - rate * _DECAY
    return PairNetwork(ranges, weights, bias - mean @ weights, output)


def _choose_ranges(choices: Choices) -> Ranges:
    """Each common value of a code, and the values above a few quantiles of a number."""
    found: list[tuple[float, float, float]] = []
    for column, name in enumerate(choices.names):
        values = choices.rows[::3, column]
        distinct, counts = np.unique(values, return_counts=True)
        if _CODES.search(name) and len(distinct) > 2:
            found += [(column, v - 0.5, v + 0.5) for v in distinct[counts > _LEAST_SHARE * len(values)]]
        elif len(distinct) > 1:
            quantiles = np.quantile(values, [0.1, 0.3, 0.5, 0.7, 0.9, 0.97], method="lower")
            limits = distinct if len(distinct) <= 6 else np.unique(quantiles)
            found += [(column, limit, np.inf) for limit in limits[limits < distinct[-1]]]
    columns, low, high = np.array(found, dtype=np.float32).reshape(-1, 3).T
    return Ranges(columns.astype(np.int64), low, high)
