"""Two ways to write a range of keys as one sorted file: with threads, and with the workers of a cluster."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from corefine.index.building import key_ranges
from corefine.index.building.key_ranges import KeyRange
from corefine.index.table import checksums
from corefine.storage.files import flush_to_disk, published
from corefine.workers.batches import batched_by_size
from corefine.workers.pool import Pool
from corefine.workers.progress import SILENT, Progress

_RANGES_PER_WORKER = 4
"""So that a slow or lost worker holds back only a part of its share."""


def write_here(keys: KeyRange, path: Path, pool: Pool, progress: Progress) -> None:
    """The pool sorts, and this process writes."""
    with path.open("wb") as file:
        # Parts go out in waves, so that few results can pile up behind a slow one.
        for wave in batched_by_size(keys.parts(), lambda _: 1, min(4 * pool.size, 16)):
            for part, rows in zip(wave, pool.map(KeyRange.distinct_rows, wave), strict=True):
                file.write(rows.ravel().data)
                progress.advance(part.n_bytes)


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
        write_here(keys, path, Pool(1), SILENT)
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
