"""Compiled comparisons of the rows of two tables, for many pairs of rows."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from corefine.numeric.columns import Ints
from corefine.numeric.compiled import compiled


@partial(compiled, fastmath=True)
def dot_products(
    first: NDArray[np.float32], first_rows: Ints, second: NDArray[np.float32], second_rows: Ints
) -> NDArray[np.float32]:
    products = np.empty(len(first_rows), dtype=np.float32)
    for pair in range(len(first_rows)):
        one, other = first[first_rows[pair]], second[second_rows[pair]]
        total = np.float32(0)
        for column in range(len(one)):
            total += one[column] * other[column]
        products[pair] = total
    return products


@compiled
def tree_paths(heads: Ints, depths: Ints, first: Ints, second: Ints) -> Ints:
    """For pairs of tokens, the last token on each one's way up before the ways meet, or its root."""
    tops = np.empty((2, len(first)), dtype=np.int64)
    for pair in range(len(first)):
        one = tops[0, pair] = first[pair]
        other = tops[1, pair] = second[pair]
        while one != other and depths[one] + depths[other] > 0:
            if depths[one] >= depths[other]:
                tops[0, pair] = one
                one = heads[one]
            else:
                tops[1, pair] = other
                other = heads[other]
    return tops


@compiled
def shared_counts(first: NDArray, first_rows: Ints, second: NDArray, second_rows: Ints) -> Ints:
    """How many of the numbers in a row of `first` are in the row of `second`. 0 is padding."""
    counts = np.zeros(len(first_rows), dtype=np.int64)
    for pair in range(len(first_rows)):
        for number in first[first_rows[pair]]:
            if number:
                for other in second[second_rows[pair]]:
                    if other == number:
                        counts[pair] += 1
                        break
    return counts


@compiled
def totals_below(parents: Ints, values: Ints) -> Ints:
    """Each node's value with those of its descendants. A parent comes before its child, and -1 is none."""
    totals = values.copy()
    for node in range(len(parents) - 1, -1, -1):
        if parents[node] >= 0:
            totals[parents[node]] += totals[node]
    return totals
