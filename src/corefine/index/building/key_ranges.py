"""A range of keys in one table of several runs. It can be split, and sorted without the rest."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from corefine.index.building.sorting import renumber, sort_order, sorted_set
from corefine.index.table.layout import Table
from corefine.workers.batches import batched_by_size
from corefine.workers.pool import IN_THIS_THREAD, Pool

PART_BYTES = 8 << 20
"""What is sorted at once."""
MAX_PARTS = 256
"""A larger range is split in steps, so that its sample stays small."""
_SAMPLES_PER_PART = 4
"""From each run. A part then exceeds its planned size by at most a quarter."""
Result = TypeVar("Result")


@dataclass(frozen=True)
class Slice:
    """Adjacent rows of one run."""

    table: Table
    folder: Path
    new_ids: Path
    """A file that gives each of the run's token ids its united id. Their order does not change."""
    start: int
    stop: int

    def __len__(self) -> int:
        return self.stop - self.start

    def read_into(self, rows: NDArray) -> None:
        self._renumbered(self.table.read_into(self.folder, self.start, rows))

    def sample(self, stride: int) -> NDArray:
        with self.table.row_reader(self.folder) as read_row:
            rows = [read_row(place) for place in range(self.start, self.stop, stride)]
        return self._renumbered(np.array(rows, self.table.dtype))

    def bounds(self, splitters: NDArray) -> list[int]:
        """Where each part begins and ends."""
        n_ids = len(self.table.offsets)
        new_ids = np.memmap(self.new_ids, np.uint32, "r").data if n_ids else []
        bounds = [self.start]
        with self.table.row_reader(self.folder) as read_row:

            def row(place: int) -> list[int]:
                cells = read_row(place)
                return [*map(new_ids.__getitem__, cells[:n_ids]), *cells[n_ids:]]

            for splitter in splitters.tolist():
                bounds.append(bisect_left(range(self.stop), splitter, bounds[-1], key=row))
        return [*bounds, self.stop]

    def _renumbered(self, rows: NDArray) -> NDArray:
        if self.table.offsets:
            renumber(rows, len(self.table.offsets), np.asarray(np.memmap(self.new_ids, np.uint32, "r")))
        return rows


@dataclass(frozen=True)
class KeyRange:
    table: Table
    slices: list[Slice]
    """None is empty."""

    @property
    def n_rows(self) -> int:
        return sum(map(len, self.slices))

    @property
    def n_bytes(self) -> int:
        return self.n_rows * self.table.row_bytes

    def split(self, n_bytes: int, pool: Pool = IN_THIS_THREAD) -> list["KeyRange"]:
        """Ranges of about this size, in order, found by sampling. Equal rows stay together."""
        if self.n_bytes <= n_bytes:
            return [self]
        part_rows = max(1, n_bytes // self.table.row_bytes)
        stride = max(1, part_rows // (_SAMPLES_PER_PART * len(self.slices)))
        samples = np.concatenate(self._for_each(partial(Slice.sample, stride=stride), pool))
        step = part_rows // stride
        splitters = samples[sort_order(samples)[0][step::step]]
        bounds = self._for_each(partial(Slice.bounds, splitters=splitters), pool)
        return [self._within(spans) for spans in zip(*map(pairwise, bounds), strict=True)]

    def parts(self) -> Iterator["KeyRange"]:
        """Ranges that fit into memory, in order."""
        if self.n_bytes <= MAX_PARTS * PART_BYTES:
            yield from self.split(PART_BYTES)
        else:
            for smaller in self.split(max(self.n_bytes // MAX_PARTS, MAX_PARTS * PART_BYTES // 2)):
                yield from smaller.parts()

    def distinct_rows(self) -> NDArray:
        rows = np.empty((self.n_rows, self.table.width), self.table.dtype)
        filled = 0
        for piece in self.slices:
            piece.read_into(rows[filled : filled + len(piece)])
            filled += len(piece)
        return sorted_set(rows)

    def _for_each(self, function: Callable[[Slice], Result], pool: Pool) -> list[Result]:
        """One task for each worker, since Dask spends longer on a task than a small slice takes."""
        shares = batched_by_size(self.slices, lambda _: pool.size, len(self.slices))
        return [result for share in pool.map(partial(_apply, function), shares) for result in share]

    def _within(self, spans: tuple[tuple[int, int], ...]) -> "KeyRange":
        pairs = zip(self.slices, spans, strict=True)
        return KeyRange(self.table, [replace(old, start=a, stop=b) for old, (a, b) in pairs if a < b])


def _apply(function: Callable[[Slice], Result], slices: list[Slice]) -> list[Result]:
    return list(map(function, slices))
