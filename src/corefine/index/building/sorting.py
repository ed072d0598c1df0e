"""Compiled work on tables of rows: sort them into a set, and number their tokens."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from corefine.index.table.layout import FIRST_TOKEN_ID, SENTENCE_EDGE
from corefine.index.tokens import HASH_FACTOR
from corefine.numeric.compiled import compiled

_ONE, _FACTOR = np.uint64(1), np.uint64(HASH_FACTOR)


def sorted_set(rows: NDArray) -> NDArray:
    """The distinct rows, in order."""
    order, repeats = sort_order(rows)
    return rows.take(np.delete(order, repeats), axis=0)


def sort_order(rows: NDArray) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """The order of the rows, and the places in it of those that equal the row before.

    NumPy sorts 64-bit integers ten times as fast as rows can be compared. So a round packs into one integer
    a row's group, its next few bits and its number, and the rows that still tie go on to the next round.
    """
    rows = np.ascontiguousarray(rows)
    widths = np.array([int(bits).bit_length() for bits in _bits_in_use(rows)], np.int64)
    number_bits = max(1, len(rows) - 1).bit_length()
    order = np.arange(len(rows), dtype=np.uint32)
    tied, groups = order.copy(), np.zeros(len(rows), np.uint32)
    done = 0
    while len(tied) and done < widths.sum():
        n_bits = min(64 - number_bits - int(groups[-1]).bit_length(), int(widths.sum()) - done)
        keys = _pack(rows, order, tied, groups, _fields(widths, done, done + n_bits), number_bits)
        keys.sort()
        tied, groups = _unpack(keys, order, tied, number_bits)
        done += n_bits
    return order, tied[1:][groups[1:] == groups[:-1]]


def _fields(widths: NDArray[np.int64], start: int, stop: int) -> NDArray[np.uint64]:
    """Where a row keeps its bits from `start` to `stop`: a column, a shift and a width for each piece."""
    ends = widths.cumsum()
    cut_ends = np.minimum(ends, stop)
    sizes = cut_ends - np.maximum(ends - widths, start)
    return np.column_stack([np.arange(len(widths)), ends - cut_ends, sizes])[sizes > 0].astype(np.uint64)


@compiled
def _bits_in_use(rows: NDArray) -> NDArray:
    bits = np.zeros(rows.shape[1], rows.dtype)
    for row in range(rows.shape[0]):
        for column in range(rows.shape[1]):
            bits[column] |= rows[row, column]
    return bits


@compiled
def _pack(
    rows: NDArray, order: NDArray, tied: NDArray, groups: NDArray, fields: NDArray, number_bits: int
) -> NDArray[np.uint64]:
    keys = np.empty(len(tied), np.uint64)
    for place in range(len(tied)):
        row, key = order[tied[place]], np.uint64(groups[place])
        for field in range(len(fields)):
            column, shift, width = fields[field, 0], fields[field, 1], fields[field, 2]
            key = key << width | np.uint64(rows[row, column]) >> shift & (_ONE << width) - _ONE
        keys[place] = key << np.uint64(number_bits) | np.uint64(row)
    return keys


@compiled
def _unpack(keys: NDArray[np.uint64], order: NDArray, tied: NDArray, number_bits: int) -> tuple:
    """Put the sorted rows in their places. Returns the places that still tie, and their groups."""
    still_tied, groups = np.empty(len(keys), np.uint32), np.empty(len(keys), np.uint32)
    last_number = (_ONE << np.uint64(number_bits)) - _ONE
    count = group = 0
    as_before = False
    for place in range(len(keys)):
        order[tied[place]] = keys[place] & last_number
        as_next = place + 1 < len(keys) and keys[place] ^ keys[place + 1] <= last_number
        still_tied[count], groups[count] = tied[place], group
        count += as_before | as_next
        group += as_before > as_next
        as_before = as_next
    return still_tied[:count], groups[:count]


def number_tokens(hashes: NDArray[np.uint64]) -> tuple[NDArray[np.uint64], NDArray[np.uint32]]:
    """The sorted vocabulary of a table of token hashes, and the table with ids in their place."""
    bits, done = 15, False
    while not done:
        bits += 2
        arrivals, ids, done = _number_by_arrival(hashes, bits)
    order = np.argsort(arrivals)
    new_ids = np.full(FIRST_TOKEN_ID + len(order), SENTENCE_EDGE, np.uint32)
    new_ids[FIRST_TOKEN_ID + order] = FIRST_TOKEN_ID + np.arange(len(order))
    renumber(ids, ids.shape[1], new_ids)
    return arrivals[order], ids


@compiled
def _number_by_arrival(hashes: NDArray[np.uint64], bits: int) -> tuple:
    """The hashes as they first occur, the ids, and whether a hash table of this many bits had room."""
    keys, numbers = np.zeros(1 << bits, np.uint64), np.zeros(1 << bits, np.uint32)
    arrivals = np.empty(1 << bits - 1, np.uint64)
    ids = np.full(hashes.shape, SENTENCE_EDGE, np.uint32)
    count = 0
    for row in range(hashes.shape[0]):
        for column in range(hashes.shape[1]):
            value = hashes[row, column]
            if value:
                slot = np.int64(value * _FACTOR >> np.uint64(64 - bits))
                while keys[slot] != value:
                    if keys[slot]:
                        slot = (slot + 1) & (len(keys) - 1)
                    elif count == len(arrivals):
                        return arrivals, ids, False
                    else:
                        keys[slot], numbers[slot], arrivals[count] = value, FIRST_TOKEN_ID + count, value
                        count += 1
                ids[row, column] = numbers[slot]
    return arrivals[:count], ids, True


@partial(compiled, boundscheck=True)
def renumber(rows: NDArray[np.uint32], n_columns: int, new_ids: NDArray[np.uint32]) -> None:
    for row in range(len(rows)):
        for column in range(n_columns):
            rows[row, column] = new_ids[rows[row, column]]
