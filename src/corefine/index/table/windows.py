"""A window table as queries see it: whole and memory-mapped, or pruned and compressed."""

from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corefine.index.table.checksums import Mapper
from corefine.index.table.layout import INDEX_FORMAT, Table
from corefine.read.archives import zstd

_BLOCK_ROWS = 4096


class WholeWindows:
    """Each row is one window."""

    def __init__(self, rows: NDArray[np.uint32]) -> None:
        self.rows = self.lazy_rows = rows

    def weigh(self, starts: NDArray, stops: NDArray) -> NDArray[np.int64]:
        return stops - starts


class PrunedWindows:
    """Each row stands for a number of windows. A few searches unpack only the blocks that they touch.

    The file begins with a pair for each block and for the end: its offset, and the windows before it.
    A block is a Zstandard frame of 32-bit columns; the last two are the halves of each row's count.
    """

    def __init__(self, path: Path, length: int, width: int) -> None:
        self._path, self._length, self._width = path, length, width
        self._block = lru_cache(maxsize=None)(self._unpack)
        self._totals: NDArray[np.int64] | None = None

    @property
    def lazy_rows(self) -> "PrunedWindows":
        return self

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, cell: tuple[int, int]) -> int:
        row, column = cell
        return self._block(row // _BLOCK_ROWS).item(column, row % _BLOCK_ROWS)

    @cached_property
    def rows(self) -> NDArray[np.uint32]:
        self._block.cache_clear()
        columns, totals = (
            np.empty((self._width, self._length), np.uint32),
            np.zeros(self._length + 1, np.int64),
        )
        for start in range(0, self._length, _BLOCK_ROWS):
            block, stop = self._unpack(start // _BLOCK_ROWS), start + _BLOCK_ROWS
            columns[:, start:stop], totals[start + 1 : stop + 1] = block[:-2], _counts(block)
        self._totals = totals.cumsum(out=totals)
        return columns.T

    def weigh(self, starts: NDArray, stops: NDArray) -> NDArray[np.int64]:
        total_before = (
            np.vectorize(self._total_before, [np.int64]) if self._totals is None else self._totals.take
        )
        return total_before(stops) - total_before(starts)

    def _total_before(self, place: int) -> int:
        number, rest = divmod(place, _BLOCK_ROWS)
        return self._header[number, 1] + (_counts(self._block(number)[:, :rest]).sum() if rest else 0)

    @cached_property
    def _header(self) -> NDArray[np.int64]:
        n_blocks = -(-self._length // _BLOCK_ROWS)
        return np.fromfile(self._path, "<i8", 2 * (n_blocks + 1)).reshape(n_blocks + 1, 2)

    def _unpack(self, number: int) -> NDArray[np.uint32]:
        shape = self._width + 2, min(_BLOCK_ROWS, self._length - number * _BLOCK_ROWS)
        try:
            start, stop = self._header[number : number + 2, 0].tolist()
            with self._path.open("rb") as file:
                file.seek(start)
                packed = file.read(min(stop - start, 8 * shape[0] * _BLOCK_ROWS))
            cells = zstd.ZstdDecompressor().decompress(packed, max_length=4 * shape[0] * shape[1])
            return np.frombuffer(cells, "<u4").reshape(shape)
        except (zstd.ZstdError, ValueError, OSError) as error:
            raise INDEX_FORMAT.damaged(self._path.parent, f"{self._path.name} does not unpack") from error


def _counts(block: NDArray[np.uint32]) -> NDArray[np.int64]:
    return block[-1].astype(np.int64) << 32 | block[-2]


def pruned_path(table: Table, folder: Path) -> Path:
    return folder / f"{table.name}.zst"


def write_pruned(path: Path, rows: NDArray[np.uint32], counts: NDArray[np.int64], mapper: Mapper) -> None:
    def pack(start: int) -> bytes:
        part = counts[start : start + _BLOCK_ROWS]
        columns = np.vstack([rows[start : start + _BLOCK_ROWS].T, part & 0xFFFFFFFF, part >> 32])
        return zstd.compress(columns.astype("<u4").tobytes(), level=12)

    starts = range(0, len(rows), _BLOCK_ROWS)
    blocks = list(mapper(pack, starts))
    sizes = zip(map(len, blocks), np.add.reduceat(counts, starts), strict=True)
    header = np.cumsum([(16 * (len(blocks) + 1), 0), *sizes], axis=0)
    with path.open("wb") as file:
        file.writelines([header.astype("<i8").tobytes(), *blocks])


Windows = WholeWindows | PrunedWindows
