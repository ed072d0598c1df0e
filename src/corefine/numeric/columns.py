"""Small operations on columns of numbers, for features that are computed for many rows at once."""

from collections.abc import Hashable, Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Features = dict[str, NDArray]


def as_floats(features: Features) -> Features:
    return {name: values.astype(np.float32, copy=False) for name, values in features.items()}


def as_matrix(features: Mapping[str, NDArray], names: list[str]) -> Floats:
    """One row for each case, stored column by column, as the trees read it."""
    return np.array([features[name] for name in names], dtype=np.float32).T


def row_products(rows: Floats, weights: Floats) -> Floats:
    """`rows @ weights`, one row at a time: BLAS would round a row by its place among the others."""
    return (rows[:, None] @ weights)[:, 0]


def among(values: NDArray, wanted: Iterable[int]) -> Flags:
    """`np.isin` for a few wanted values, at a fraction of its fixed cost."""
    return (values[:, None] == np.array(wanted)).any(axis=1)


def of_next(values: NDArray) -> NDArray:
    """`np.roll(values, -1)`, at a fraction of its fixed cost."""
    return np.concatenate([values[1:], values[:1]])


def numbered(keys: Iterable[Hashable]) -> Ints:
    """Equal keys get one number, from 0 in the order in which they first occur."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def expand_ranges(starts: NDArray, stops: NDArray) -> tuple[Ints, Ints]:
    """Every number of every range, and which range it came from."""
    sizes = np.maximum(stops - starts, 0)
    owner = np.arange(len(sizes)).repeat(sizes)
    return owner, np.arange(len(owner)) + (starts - sizes.cumsum() + sizes)[owner]


def running_total(flags: Flags) -> Ints:
    """`total[b] - total[a]` counts the flags from a up to b."""
    totals = np.zeros(len(flags) + 1, dtype=np.int64)
    flags.cumsum(out=totals[1:])
    return totals


def _opens_group(groups: NDArray) -> Flags:
    # These helpers run hundreds of times for each text, so they avoid NumPy's slower wrappers.
    opens = np.empty(len(groups), dtype=bool)
    opens[:1] = True
    np.not_equal(groups[1:], groups[:-1], out=opens[1:])
    return opens


def group_starts(groups: NDArray) -> Ints:
    """Where each run of equal values begins."""
    return _opens_group(groups).nonzero()[0]


def total_before(values: NDArray, groups: NDArray) -> NDArray:
    """The sum of the earlier values in the same run of `groups`."""
    totals, opens = values.cumsum(axis=0) - values, _opens_group(groups)
    return totals - totals[opens][opens.cumsum() - 1]


def best_of_groups(scores: NDArray, groups: NDArray) -> Ints:
    """The index of the highest score of each group, in the order of the groups."""
    order = np.lexsort((-scores, groups))
    return order[group_starts(groups[order])]


def ranks_in_groups(scores: NDArray, groups: NDArray) -> Ints:
    """0 for the highest score in each run of the ascending `groups`, 1 for the next, and so on."""
    ranks = np.empty(len(scores), dtype=np.int64)
    ranks[np.lexsort((-scores, groups))] = total_before(np.ones_like(groups), groups)
    return ranks


def logistic(log_odds: NDArray[np.floating]) -> Doubles:
    return 1 / (1 + np.exp(-log_odds))


def softmax_with_none(scores: NDArray, groups: NDArray) -> Doubles:
    """Probabilities within each group, where "none of these" is one more choice, with score 0."""
    weights = np.exp(np.minimum(scores, 50.0))
    return weights / (1 + np.bincount(groups, weights))[groups]


class LazyColumns(dict[str, NDArray]):
    """Features that are computed when they are first asked for, so that a model pays only for its own."""

    def compute(self, name: str) -> NDArray:
        raise NotImplementedError

    def __missing__(self, name: str) -> NDArray:
        column = self[name] = self.compute(name)
        return column
