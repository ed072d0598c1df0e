"""Unite runs, or whole indexes, into one set of sorted tables, a part at a time."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corefine.index.building.sorting import renumber, sorted_set
from corefine.index.building.workspace import Workspace
from corefine.index.table.layout import FIRST_TOKEN_ID, SENTENCES, VOCABULARY, WINDOW_TABLES, Table
from corefine.storage.files import published, remove
from corefine.workers.batches import batched_by_size
from corefine.workers.pool import Pool
from corefine.workers.progress import SILENT, Progress

FAN_IN = 128
"""More runs than this are united in rounds, so that a part never reads a few rows from very many files."""
PART_BYTES = 8 << 20
_SAMPLES_PER_PART = 4
"""From each run. A part then exceeds its planned size by at most a quarter."""


@dataclass(frozen=True)
class _Source:
    folder: Path
    new_ids: Path
    """A file that gives each of the source's token ids its united id. Their order does not change."""

    def renumbered(self, table: Table, rows: NDArray) -> NDArray:
        if table.offsets and len(rows):
            renumber(rows, len(table.offsets), np.asarray(np.memmap(self.new_ids, np.uint32, "r")))
        return rows

    def slice_at(self, table: Table, splitters: NDArray) -> list[int]:
        """Where each part begins and ends."""
        length, n_ids = table.length(self.folder), len(table.offsets)
        new_ids = np.memmap(self.new_ids, np.uint32, "r").data if n_ids else []
        bounds = [0]
        with table.row_reader(self.folder) as read_row:

            def row(place: int) -> list[int]:
                cells = read_row(place)
                return [new_ids[cell] for cell in cells[:n_ids]] + cells[n_ids:]

            for splitter in splitters.tolist():
                bounds.append(bisect_left(range(length), splitter, bounds[-1], key=row))
        return [*bounds, length]


@dataclass(frozen=True)
class _Part:
    table: Table
    slices: list[tuple[_Source, int, int]]


def unite_in_rounds(runs: list[Path], workspace: Workspace, pool: Pool, progress: Progress) -> list[Path]:
    """At most FAN_IN runs that hold what `runs` held."""
    level = 0
    while len(runs) > FAN_IN:
        level += 1
        size = min(FAN_IN, math.ceil(len(runs) / FAN_IN))
        groups = {
            workspace.runs / f"round{level}-{start}": runs[start : start + size]
            for start in range(0, len(runs), size)
        }
        progress.start(f"Sorting, round {level}", len(groups), "groups")
        for run in pool.map_unordered(_unite_group, groups.items()):
            # The empty folder stays, and tells a resumed build that this run was made.
            for file in (file for source in groups[run] for file in source.iterdir()):
                file.unlink()
            progress.advance(1)
        runs = list(groups)
    return runs


def _unite_group(task: tuple[Path, list[Path]]) -> Path:
    run, group = task
    if not run.exists():
        with published(run, racing=True) as folder:
            folder.mkdir()
            unite(group, folder, Pool(1), SILENT)
    return run


def unite(folders: list[Path], target: Path, pool: Pool, progress: Progress) -> None:
    sources = [_Source(folder, target / f"new-ids-{number}") for number, folder in enumerate(folders)]
    tables = (VOCABULARY, SENTENCES, *WINDOW_TABLES)
    progress.start(
        "Sorting", sum(t.length(folder) * t.row_bytes for t in tables for folder in folders), "bytes"
    )
    for table in tables:
        with table.path(target).open("wb") as file:
            # Parts go out in waves, so that few results can pile up behind a slow one.
            for wave in batched_by_size(_plan_parts(table, sources), lambda _: 1, min(4 * pool.size, 16)):
                for rows, bytes_read in pool.map(_unite_part, wave):
                    file.write(rows.astype(table.dtype, copy=False).ravel().data)
                    progress.advance(bytes_read)
        if table is VOCABULARY:
            for source in sources:
                _write_new_ids(source, VOCABULARY.mapped(target)[:, 0])
    for source in sources:
        remove(source.new_ids)


def _write_new_ids(source: _Source, vocabulary: NDArray[np.uint64]) -> None:
    with source.new_ids.open("wb") as file:
        file.write(np.arange(FIRST_TOKEN_ID, dtype=np.uint32).data)
        for hashes in VOCABULARY.blocks(source.folder):
            file.write((FIRST_TOKEN_ID + vocabulary.searchsorted(hashes[:, 0])).astype(np.uint32).data)


def _plan_parts(table: Table, sources: list[_Source]) -> Iterator[_Part]:
    """Ranges of rows of about equal size, found by sampling. The result does not depend on them."""
    part_rows = max(1, PART_BYTES // table.row_bytes)
    stride = max(1, part_rows // (_SAMPLES_PER_PART * len(sources)))
    samples = [np.empty((0, table.width), table.dtype)]
    for source in sources:
        with table.row_reader(source.folder) as read_row:
            rows = [read_row(place) for place in range(0, table.length(source.folder), stride)]
        samples.append(source.renumbered(table, np.array(rows, table.dtype).reshape(-1, table.width)))
    step = max(1, part_rows // stride)
    splitters = sorted_set(np.concatenate(samples))[step::step]
    spans = [pairwise(source.slice_at(table, splitters)) for source in sources]
    for part in zip(*spans, strict=True):
        yield _Part(
            table, [(source, start, stop) for source, (start, stop) in zip(sources, part, strict=True)]
        )


def _unite_part(part: _Part) -> tuple[NDArray, int]:
    table = part.table
    rows = np.empty((sum(stop - start for _, start, stop in part.slices), table.width), table.dtype)
    filled = 0
    for source, start, stop in part.slices:
        piece = rows[filled : filled + stop - start]
        source.renumbered(table, table.read_into(source.folder, start, piece))
        filled += len(piece)
    return sorted_set(rows), rows.nbytes
