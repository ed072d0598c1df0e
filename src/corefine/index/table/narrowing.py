"""Find the rows of a sorted table that match, by narrowing ranges slot by slot."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corefine.index.table.layout import PRUNED_AWAY


def narrow(rows: Any, program: Any) -> NDArray[np.int64]:
    """`program` holds, for each search, its number of slots, then each slot's size and ascending token ids.

    Each row of the result is (search, start, stop, lost). With `lost` 0 the rows from start to stop match.
    Otherwise they were pruned at a slot where `lost` alternatives were not found, and may hide matches.
    """

    def first_at_least(token: int, column: int, start: int, stop: int) -> int:
        while start < stop:
            middle = (start + stop) >> 1
            if rows[middle, column] < token:
                start = middle + 1
            else:
                stop = middle
        return start

    found = [(0, 0, 0, 0) for _ in range(0)]
    pending = [(0, 0, 0, 0) for _ in range(0)]
    search = cursor = 0
    while cursor < len(program):
        n_slots = program[cursor]
        pending.append((0, cursor + 1, 0, len(rows)))
        while pending:
            column, slot, start, stop = pending.pop()
            if column == n_slots:
                found.append((search, start, stop, 0))
                continue
            next_slot = slot + 1 + program[slot]
            lost, high = 0, start
            for token in program[slot + 1 : next_slot]:
                low = high = first_at_least(token, column, high, stop)
                if low < stop and rows[low, column] == token:
                    high = first_at_least(token + 1, column, low, stop)
                    pending.append((column + 1, next_slot, low, high))
                else:
                    lost += 1
            if lost and start < stop and rows[start, column] <= PRUNED_AWAY:
                low = first_at_least(PRUNED_AWAY, column, start, stop)
                if low < stop and rows[low, column] == PRUNED_AWAY:
                    found.append((search, low, low + 1, lost))
        cursor += 1
        for _ in range(n_slots):
            cursor += 1 + program[cursor]
        search += 1
    result = np.empty((len(found), 4), np.int64)
    for place, row in enumerate(found):
        result[place] = row
    return result


@cache
def compiled_narrow() -> Callable[[NDArray, NDArray[np.int64]], NDArray[np.int64]]:
    """The same function, a hundred times faster, at the price of a third of a second to load Numba."""
    from corefine.numeric.compiled import compiled

    return compiled(narrow)
