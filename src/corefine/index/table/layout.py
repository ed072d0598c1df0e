"""The files of an index. Each table is a sorted set of rows of little-endian integers, with no header.

An unpruned index is made of sets alone, so building, merging and dropping duplicates are all one union.
"""

import hashlib
import json
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corefine.storage.manifest import StoredFormat

INDEX_FORMAT = StoredFormat("index", "index.json", 2, "corefine index build")
SOURCES_FILE = "sources.jsonl"
SKIPPED_FILE = "skipped.jsonl"
FULL_TEXT_FILE = "sentences.parquet"
LUCENE_FOLDER = "lucene"
LM_FOLDER = "lm"
WORK_FOLDER = ".unfinished"

BEFORE = 3
AFTER = 12
"""The window: tokens kept before the anchor, and from it on."""

SENTENCE_EDGE = 0
PRUNED_AWAY = 1
FIRST_TOKEN_ID = 2
"""A token's id is this plus its place in the vocabulary."""
_STRUCT_CODES = {"<u4": "I", "<u8": "Q"}


def details_checksum(manifest: dict[str, Any]) -> str:
    """Guards the manifest's own figures, on which counts and thresholds depend."""
    details = {key: manifest[key] for key in manifest.keys() - {"files", "format_version", "details_sha256"}}
    return hashlib.sha256(json.dumps(details, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class Table:
    name: str
    dtype: str
    width: int
    offsets: tuple[int, ...] = ()
    """For each leading column that holds a token id, the token's distance from the anchor."""

    @property
    def row_bytes(self) -> int:
        return self.width * np.dtype(self.dtype).itemsize

    def path(self, folder: Path) -> Path:
        return folder / f"{self.name}.bin"

    def length(self, folder: Path) -> int:
        return self.path(folder).stat().st_size // self.row_bytes

    def read(self, folder: Path, start: int = 0, stop: int | None = None) -> NDArray:
        stop = self.length(folder) if stop is None else stop
        return self.read_into(folder, start, np.empty((stop - start, self.width), self.dtype))

    def read_into(self, folder: Path, start: int, rows: NDArray) -> NDArray:
        with self.path(folder).open("rb") as file:
            file.seek(start * self.row_bytes)
            if file.readinto(rows.ravel().data) < rows.nbytes:
                raise INDEX_FORMAT.damaged(folder, f"{self.path(folder).name} is truncated")
        return rows

    def blocks(self, folder: Path, size: int = 1 << 18) -> Iterator[NDArray]:
        length = self.length(folder)
        for start in range(0, length, size):
            yield self.read(folder, start, min(start + size, length))

    @contextmanager
    def row_reader(self, folder: Path) -> Iterator[Callable[[int], tuple[int, ...]]]:
        """For scattered rows. They are read, not mapped, so that memory does not fill with their pages."""
        size = self.row_bytes
        cells = struct.Struct(f"<{self.width}{_STRUCT_CODES[self.dtype]}")
        with self.path(folder).open("rb", buffering=0) as file:

            def read_row(place: int) -> tuple[int, ...]:
                file.seek(place * size)
                return cells.unpack(file.read(size))

            yield read_row

    def write(self, folder: Path, rows: NDArray) -> None:
        self.path(folder).write_bytes(np.ascontiguousarray(rows, self.dtype).ravel().data)

    def mapped(self, folder: Path) -> NDArray:
        if length := self.length(folder):
            return np.asarray(np.memmap(self.path(folder), self.dtype, "r", shape=(length, self.width)))
        return self.read(folder)


VOCABULARY = Table("vocabulary", "<u8", 1)
"""The hashes of the tokens that occur in a window."""
SENTENCES = Table("sentences", "<u8", 2)
"""The hash of each sentence, and its number of tokens."""
EXCLUDED = Table("excluded", "<u8", 1)
"""Hashes of the sentences to leave out, kept for the files that a merge adds."""

# A window's last two columns are a hash of its sentence and its place there. So a repeated sentence gives
# equal rows, which a set holds once, and a phrase's count is its number of rows.
FROM_ANCHOR = Table("from-anchor", "<u4", AFTER + 2, tuple(range(AFTER)))
FROM_LEFT = Table("from-left", "<u4", BEFORE + AFTER + 2, (*range(-1, AFTER), *range(-2, -BEFORE - 1, -1)))
"""The windows that have a token before the anchor, sorted by that token first."""
WINDOW_TABLES = (FROM_ANCHOR, FROM_LEFT)
TABLES = (VOCABULARY, SENTENCES, EXCLUDED, *WINDOW_TABLES)
