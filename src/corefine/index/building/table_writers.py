"""Two ways to write ranges of keys as sorted files: with threads, and with the workers of a cluster."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import accumulate, zip_longest
from pathlib import Path
from threading import Event
from typing import BinaryIO

from corefine.index.building import key_ranges
from corefine.index.building.key_ranges import KeyRange
from corefine.index.table import checksums
from corefine.storage.files import flush_to_disk, published
from corefine.workers.pool import IN_THIS_THREAD, Pool
from corefine.workers.progress import SILENT, Progress

_RANGES_PER_WORKER = 4
"""So that a slow or lost worker holds back only a part of its share."""


def write_here(tables: dict[Path, KeyRange], threads: Pool, progress: Progress) -> None:
    """A file takes one write at a time, so the threads go from table to table."""
    with ExitStack() as stack:
        plans = [_plan_parts(keys, stack.enter_context(path.open("wb"))) for path, keys in tables.items()]
        parts = (part for one_of_each in zip_longest(*plans) for part in one_of_each if part)
        for n_bytes in threads.map_unordered(_Part.append, parts):
            progress.advance(n_bytes)


@dataclass(frozen=True)
class _Part:
    """Threads start their tasks in order, so the part that this one waits for is under way."""

    keys: KeyRange
    file: BinaryIO
    turn: Event
    done: Event

    def append(self) -> int:
        try:
            rows = self.keys.distinct_rows()
            self.turn.wait()
            self.file.write(rows.ravel().data)
        finally:
            self.done.set()
        return self.keys.n_bytes


def _plan_parts(keys: KeyRange, file: BinaryIO) -> Iterator[_Part]:
    turn = Event()
    turn.set()
    for part in keys.parts():
        done = Event()
        yield _Part(part, file, turn, done)
        turn = done


def write_on_workers(keys: KeyRange, path: Path, scratch: Path, pool: Pool, progress: Progress) -> None:
    """Workers sort each range into a piece, and then copy the pieces into place. No row comes back here.

    Where a piece belongs is known only once those before it have dropped their duplicates. A task that is
    run twice writes the same bytes again.
    """
    size = max(key_ranges.PART_BYTES, keys.n_bytes // (_RANGES_PER_WORKER * pool.size))
    ranges = keys.split(size, pool)
    pieces = [scratch / f"{keys.table.name}-{number}" for number in range(len(ranges))]
    sizes = []
    for done, n_bytes in zip(ranges, pool.map(_write_piece, zip(ranges, pieces, strict=True)), strict=True):
        sizes.append(n_bytes)
        progress.advance(done.n_bytes)
    with path.open("wb") as file:
        file.truncate(sum(sizes))
    for _ in pool.map_unordered(_Block.write, _plan_blocks(path, pieces, sizes)):
        pass
    for piece in pieces:
        piece.unlink()


def _write_piece(task: tuple[KeyRange, Path]) -> int:
    keys, piece = task
    with published(piece, racing=True) as path:
        write_here({path: keys}, IN_THIS_THREAD, SILENT)
    return piece.stat().st_size


@dataclass(frozen=True)
class _Block:
    """Blocks begin at round offsets, so no two machines write to one page of the file."""

    path: Path
    offset: int
    stretches: list[tuple[Path, int, int]]
    """A piece, and the first byte and the end of what belongs here."""

    def write(self) -> None:
        with self.path.open("rb+") as file:
            file.seek(self.offset)
            for stretch in self.stretches:
                file.writelines(checksums.read_stretch(*stretch))
        flush_to_disk(self.path)


def _plan_blocks(path: Path, pieces: list[Path], sizes: list[int]) -> Iterator[_Block]:
    offsets = [0, *accumulate(sizes)]
    for start in range(0, offsets[-1], checksums.BLOCK_BYTES):
        stop = min(start + checksums.BLOCK_BYTES, offsets[-1])
        numbers = range(bisect_right(offsets, start) - 1, bisect_right(offsets, stop - 1))
        stretches = [
            (pieces[n], max(0, start - offsets[n]), min(sizes[n], stop - offsets[n])) for n in numbers
        ]
        yield _Block(path, start, stretches)
