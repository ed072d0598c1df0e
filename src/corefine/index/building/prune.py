"""Make an index small enough to carry.

Dropping rare rows would ruin common counts, since nearly every whole window is rare. Instead each row is
shortened to its longest prefix that is short or frequent, so that every kept prefix keeps its exact total.
"""

import shutil
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corefine.errors import CorefineError
from corefine.index.building.resources import Resources
from corefine.index.building.sorting import renumber, sort_order
from corefine.index.building.workspace import open_workspace
from corefine.index.store import Index, open_index
from corefine.index.table.layout import (
    AFTER,
    FIRST_TOKEN_ID,
    FROM_LEFT,
    LM_FOLDER,
    PRUNED_AWAY,
    SENTENCE_EDGE,
    SOURCES_FILE,
    VOCABULARY,
    WINDOW_TABLES,
    Table,
)
from corefine.index.table.windows import pruned_path, write_pruned
from corefine.numeric.compiled import compiled
from corefine.workers.progress import SILENT, Progress

BLOCK_ROWS = 1 << 18
_MAX_MIN_COUNT = 1_000_000
MAX_PRUNED_ROWS = 10_000_000
"""A pruned table is made in memory, and long jobs unpack it there."""


def prune_index(
    source: Path,
    output: Path,
    *,
    min_count: int = 2,
    short: int = 5,
    after: int = 8,
    keep_lm: bool = False,
    force: bool = False,
    progress: Progress = SILENT,
) -> Index:
    """Keep phrases of up to `short` tokens, and longer ones that occur `min_count` times.

    No phrase reaches further than `after` tokens from the anchor on, or one token before it.
    """
    if not (1 <= short <= after <= AFTER and 1 <= min_count <= _MAX_MIN_COUNT):
        raise CorefineError(
            f"--short {short}, --after {after} and --min-count {min_count} do not fit together. "
            f"Keep 1 <= short <= after <= {AFTER}, and a count from 1 to {_MAX_MIN_COUNT:,}."
        )
    index = open_index(source, verify=True)
    if index.pruning:
        raise CorefineError(f"The index at {source} is pruned already. Prune the index that it came from.")
    if output.resolve() == source.resolve():
        raise CorefineError(f"Pruning {source} in place would lose the whole index. Choose another -o.")
    if keep_lm and index.manifest.get("lm") is None:
        raise CorefineError(f"The index at {source} has no language model to keep. Leave out --keep-lm.")
    with open_workspace(output, {"pruned index": index.checksum}, force) as workspace:
        folder = workspace.staged
        progress.start("Pruning", sum(table.length(source) for table in WINDOW_TABLES), "rows")
        pruned = [
            _prune_table(table, source, after + (table is FROM_LEFT), min_count, short, progress)
            for table in WINDOW_TABLES
        ]
        lengths = {VOCABULARY.name: _shrink_vocabulary(source, folder, [rows for rows, _ in pruned])}
        for table, (rows, counts) in zip(WINDOW_TABLES, pruned, strict=True):
            with Resources().pool() as threads:  # Packing is two thirds of the work.
                write_pruned(pruned_path(table, folder), rows, counts, threads.map)
            lengths[table.name] = len(rows)
        shutil.copyfile(source / SOURCES_FILE, folder / SOURCES_FILE)
        if keep_lm:
            shutil.copytree(source / LM_FOLDER, folder / LM_FOLDER)
        kept = ["documents", "sentences", "tokens", "drops", *["lm"] * keep_lm]
        workspace.finish(
            {
                **{key: index.manifest[key] for key in kept},
                "rows": lengths,
                "window": {"before": 1, "after": after},
                "pruning": {"min_count": min_count, "short": short},
            },
            listed={},
        )
    return open_index(output)


def _prune_table(
    table: Table, folder: Path, width: int, min_count: int, short: int, progress: Progress
) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
    """The shortened rows in order, and the number of windows that each stands for."""
    length, size = table.length(folder), 0
    pieces = [(np.empty((0, width), np.uint32), np.empty(0, np.int64))]
    step = max(BLOCK_ROWS, min_count)
    for start in range(0, length, step):
        stop = min(start + step, length)
        # The neighbours tell whether a prefix at the block's edge is frequent.
        low, high = max(0, start - min_count + 1), min(length, stop + min_count - 1)
        rows = np.ascontiguousarray(table.read(folder, low, high)[:, :width])
        _shorten(rows, min_count, short)
        pieces.append(_add_up(rows[start - low : stop - low], np.ones(stop - start, np.int64)))
        size += len(pieces[-1][1])
        if size > MAX_PRUNED_ROWS:
            raise CorefineError(
                f"--min-count {min_count} and --short {short} keep over {MAX_PRUNED_ROWS:,} rows, "
                "too many to unpack into memory. Raise the count and lower --short."
            )
        progress.advance(stop - start)
    return _add_up(np.concatenate([rows for rows, _ in pieces]), np.concatenate([n for _, n in pieces]))


@compiled
def _shorten(rows: NDArray[np.uint32], min_count: int, short: int) -> None:
    """Cut each sorted row at the first column from `short` on where its prefix is rare, and mark the cut."""
    size, width = rows.shape
    shared = np.zeros(size + 1, np.uint8)
    for row in range(1, size):
        while shared[row] < width and rows[row, shared[row]] == rows[row - 1, shared[row]]:
            shared[row] += 1
    for column in range(short, width):
        start = 0
        for stop in range(1, size + 1):
            if shared[stop] <= column:
                if stop - start < min_count and rows[start, column] >= FIRST_TOKEN_ID:
                    rows[start:stop, column] = PRUNED_AWAY
                    rows[start:stop, column + 1 :] = SENTENCE_EDGE
                start = stop


def _add_up(
    rows: NDArray[np.uint32], counts: NDArray[np.int64]
) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
    """Equal rows become one, with the sum of their counts."""
    order, repeats = sort_order(rows)
    firsts = np.delete(np.arange(len(rows)), repeats)
    return rows[order[firsts]], np.add.reduceat(counts[order], firsts)


def _shrink_vocabulary(source: Path, target: Path, tables: list[NDArray[np.uint32]]) -> int:
    """Keep the tokens that are still in use, and renumber the tables to match."""
    used = np.zeros(FIRST_TOKEN_ID + VOCABULARY.length(source), bool)
    used[:FIRST_TOKEN_ID] = True
    for rows in tables:
        used[rows.ravel()] = True
    new_ids = np.cumsum(used, dtype=np.uint32) - np.uint32(1)
    for rows in tables:
        renumber(rows, rows.shape[1], new_ids)
    VOCABULARY.write(target, VOCABULARY.mapped(source)[used[FIRST_TOKEN_ID:]])
    return VOCABULARY.length(target)
