"""Unite runs, or whole indexes, into one set of sorted tables."""

import math
import uuid
from functools import partial
from pathlib import Path

import numpy as np

from corefine.index.building.key_ranges import KeyRange, Slice
from corefine.index.building.table_writers import write_here, write_on_workers
from corefine.index.building.workspace import Workspace
from corefine.index.table.layout import FIRST_TOKEN_ID, SENTENCES, VOCABULARY, WINDOW_TABLES
from corefine.storage.files import published, remove
from corefine.workers.pool import IN_THIS_THREAD, Pool
from corefine.workers.progress import SILENT, Progress

FAN_IN = 128
"""More runs than this are united in rounds, so that a part never reads a few rows from very many files."""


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
        used_up = (groups[run] for run in pool.map_unordered(_unite_group, groups.items()))
        for _ in pool.map_unordered(_empty_runs, used_up):
            progress.advance(1)
        runs = list(groups)
    return runs


def _unite_group(task: tuple[Path, list[Path]]) -> Path:
    run, group = task
    if not run.exists():
        with published(run, racing=True) as folder:
            folder.mkdir()
            unite(group, folder, IN_THIS_THREAD, SILENT)
    return run


def _empty_runs(runs: list[Path]) -> None:
    """The empty folder stays, and tells a resumed build that this run was made."""
    for file in (file for run in runs for file in run.iterdir()):
        file.unlink(missing_ok=True)


def unite(folders: list[Path], target: Path, pool: Pool, progress: Progress, *, remote: bool = False) -> None:
    """With `remote`, the pool's workers are on other machines, and they do the writing too."""
    # A task that is left over from a killed build does not know this name.
    scratch = target / uuid.uuid4().hex
    scratch.mkdir()
    sources = [(folder, scratch / f"new-ids-{number}") for number, folder in enumerate(folders)]
    tables = {}
    for table in (VOCABULARY, SENTENCES, *WINDOW_TABLES):
        slices = (Slice(table, folder, new_ids, 0, table.length(folder)) for folder, new_ids in sources)
        tables[table.path(target)] = KeyRange(table, list(filter(len, slices)))
    progress.start("Sorting", sum(keys.n_bytes for keys in tables.values()), "bytes")

    def write(chosen: dict[Path, KeyRange]) -> None:
        if remote:
            for path, keys in chosen.items():
                write_on_workers(keys, path, scratch, pool, progress)
        else:
            write_here(chosen, pool, progress)

    write({VOCABULARY.path(target): tables.pop(VOCABULARY.path(target))})
    list(pool.map_unordered(partial(_write_new_ids, target), sources))
    write(tables)
    remove(scratch)


def _write_new_ids(target: Path, source: tuple[Path, Path]) -> None:
    folder, new_ids = source
    vocabulary = VOCABULARY.mapped(target)[:, 0]
    # A task that is run twice writes the same bytes again, and must not empty the file first.
    new_ids.touch()
    with new_ids.open("rb+") as file:
        file.write(np.arange(FIRST_TOKEN_ID, dtype=np.uint32).data)
        for hashes in VOCABULARY.blocks(folder):
            file.write((FIRST_TOKEN_ID + vocabulary.searchsorted(hashes[:, 0])).astype(np.uint32).data)
