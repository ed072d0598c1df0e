"""Fit the network of `corefine.link.parsed.network` to the trees' ranking loss, by AdamW."""

import re
from functools import partial

import numpy as np
from numpy.typing import NDArray

from corefine.link.parsed.network import PairNetwork, Ranges
from corefine.numeric.columns import Floats, expand_ranges, group_starts
from corefine.train.backpropagation import AdamW, backpropagate, dropout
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
    output, constant = random.normal(0, 0.1, (_HIDDEN, 1)).astype(np.float32), np.full(1, -3, np.float32)
    optimisers = AdamW(weights, _DECAY), AdamW(bias), AdamW(output, _DECAY), AdamW(constant)
    starts = group_starts(choices.group)
    stops = np.append(starts[1:], len(inputs))
    n_batches = len(starts) // _BATCH_GROUPS + 1
    batches = [b for _ in range(_EPOCHS) for b in np.array_split(random.permutation(len(starts)), n_batches)]
    for step, batch in enumerate(batches, start=1):
        group, rows = expand_ranges(starts[batch], stops[batch])
        centred = (inputs[rows] - mean) * dropout(mean.shape, _DROPOUT, random)
        loss_slope = partial(_loss_slope, group, choices.right[rows], choices.weight[rows], constant)
        (of_weights,), *others = backpropagate([(centred, weights)], bias, output, loss_slope)
        for optimiser, slope in zip(optimisers, (of_weights, *others), strict=True):
            optimiser.step(slope, _RATE * (1.01 - step / len(batches)))
    return PairNetwork(ranges, weights, bias - mean @ weights, np.append(output, constant))


def _loss_slope(group: NDArray, right: NDArray, weight: Floats, constant: Floats, scores: Floats) -> Floats:
    slope, _ = ranking_slopes(scores[:, 0] + constant, group, right)
    return (slope * weight).astype(np.float32)[:, None]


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
