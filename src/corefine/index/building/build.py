"""Build an index from documents, from other indexes, or from both."""

import json
import uuid
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from corefine.errors import CorefineError
from corefine.index.building.exclusion import excluded_hashes
from corefine.index.building.extras import Extras
from corefine.index.building.resources import Resources
from corefine.index.building.sentences import DROP_REASONS
from corefine.index.building.shards import Shard, index_shards, plan_shards
from corefine.index.building.sorting import sorted_set
from corefine.index.building.union import unite, unite_in_rounds
from corefine.index.building.workspace import index_files, open_workspace
from corefine.index.store import Index, open_index
from corefine.index.table import layout
from corefine.index.table.checksums import list_files, verify_files
from corefine.index.table.layout import EXCLUDED, SENTENCES, SKIPPED_FILE, SOURCES_FILE, TABLES
from corefine.read.inputs import STANDARD_INPUT, find_inputs
from corefine.read.items import ReadOptions
from corefine.workers.pool import Pool
from corefine.workers.progress import SILENT, Progress

_COUNTED_ROWS = 1 << 21


@dataclass(frozen=True)
class Recipe:
    """What goes into an index. Its tables depend on nothing else."""

    inputs: Sequence[Path] = ()
    indexes: Sequence[Path] = ()
    """Unpruned indexes to merge in."""
    exclude: Sequence[Path] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    extras: Extras = field(default_factory=Extras)


def build_index(
    recipe: Recipe,
    output: Path,
    resources: Resources | None = None,
    *,
    force: bool = False,
    progress: Progress = SILENT,
) -> Index:
    """Build the index, or resume a build of the same recipe that was cut short."""
    resources = resources or Resources()
    files = _without_own_files(find_inputs(recipe.inputs), output)
    bases = [_open_mergeable(folder) for folder in recipe.indexes]
    recipe.extras.require(bases)
    exclude = find_inputs(recipe.exclude)
    plan = {
        "inputs": list(map(_fingerprint, files)),
        "indexes": [base.checksum for base in bases],
        "exclusions": list(map(_fingerprint, exclude)),
        "settings": {**asdict(recipe.options), "keep_text": recipe.extras.need_text},
        "software": version("corefine"),
    }
    with open_workspace(output, plan, force) as workspace:
        with resources.pool() as pool:
            for base in bases:
                verify_files(base.folder, base.manifest["files"], pool.map)
            extras = recipe.extras.adopt_model(workspace.staged, resources.memory)
            excluded = [excluded_hashes(exclude), *(EXCLUDED.read(base.folder)[:, 0] for base in bases)]
            for folder in (workspace.folder, workspace.staged):
                EXCLUDED.write(folder, sorted_set(np.concatenate(excluded)[:, None]))
            shards = plan_shards(files, workspace, recipe.options, recipe.extras.need_text)
            index_shards(shards, pool, resources, progress)
            names, tally = _gather_reports(shards, bases, workspace.staged)
            runs = [base.folder.absolute() for base in bases]
            runs += unite_in_rounds([workspace.runs / name for name in names], workspace, pool, progress)
            unite(runs, workspace.staged, pool, progress, remote=bool(resources.scheduler))
            progress.start("Taking checksums", None, "files")
            details = _describe(workspace.staged, tally, pool)
            tables = list_files(
                workspace.staged, (table.path(workspace.staged) for table in TABLES), pool.map
            )
        texts = [workspace.texts / name for name in names]
        extras |= recipe.extras.build(bases, texts, workspace.staged, resources.memory, progress)
        workspace.finish(details | extras, tables)
    return open_index(output)


def _without_own_files(files: list[Path], output: Path) -> list[Path]:
    """The index that is being replaced may lie inside an input folder."""
    own = {path.resolve() for path in index_files(output)}
    return [path for path in files if path.resolve() not in own] if own else files


def _open_mergeable(folder: Path) -> Index:
    index = open_index(folder)
    if index.pruning:
        raise CorefineError(
            f"The index at {folder} is pruned, so it no longer knows its sentences and cannot be merged. "
            "Merge the unpruned indexes, then prune."
        )
    return index


def _fingerprint(path: Path) -> str:
    if path == STANDARD_INPUT or not path.is_file():
        return uuid.uuid4().hex  # A pipe never gives the same bytes twice for certain.
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns} {path.resolve()}"


def _gather_reports(shards: list[Shard], bases: list[Index], folder: Path) -> tuple[list[str], Counter[str]]:
    """Write the lists of sources and of skipped records. Returns the names of the runs, and the tally."""
    runs: list[str] = []
    tally: Counter[str] = Counter()
    with (folder / SOURCES_FILE).open("wb") as sources, (folder / SKIPPED_FILE).open("wb") as skipped:
        for base in bases:
            sources.write((base.folder / SOURCES_FILE).read_bytes())
            skipped.write((base.folder / SKIPPED_FILE).read_bytes())
            tally.update(base.manifest["drops"])
            tally.update(documents=base.manifest["documents"], sentences=base.manifest["sentences"])
        for report in map(Shard.report, shards):
            sources.writelines(f"{json.dumps(row)}\n".encode() for row in report["sources"])
            skipped.writelines(f"{json.dumps(row)}\n".encode() for row in report["skipped"])
            tally.update(report["tally"], unreadable=len(report["skipped"]))
            runs += report["runs"]
    if not tally["sentences"]:
        raise CorefineError(
            f"The input holds no English sentence to index{_why_empty(folder, tally)}. Check the files."
        )
    return runs, tally


def _why_empty(folder: Path, tally: Counter[str]) -> str:
    with (folder / SKIPPED_FILE).open() as skipped:
        if line := skipped.readline():
            return " ({source}: {reason})".format(**json.loads(line))
    drops = [
        f"{reason}: {tally[reason]}" for reason in ("not_english", *DROP_REASONS.values()) if tally[reason]
    ]
    return f" (dropped as {', '.join(drops)})" if drops else ""


def _describe(folder: Path, tally: Counter[str], pool: Pool) -> dict[str, Any]:
    n_sentences = SENTENCES.length(folder)
    tally["duplicate"] += tally["sentences"] - n_sentences
    reasons = ("unreadable", "not_english", *DROP_REASONS.values(), "duplicate")
    return {
        "documents": tally["documents"],
        "sentences": n_sentences,
        "tokens": sum(
            pool.map_unordered(partial(_count_tokens, folder), range(0, n_sentences, _COUNTED_ROWS))
        ),
        "drops": {reason: tally[reason] for reason in reasons},
        "rows": {table.name: table.length(folder) for table in TABLES},
        "window": {"before": layout.BEFORE, "after": layout.AFTER},
        "pruning": None,
    }


def _count_tokens(folder: Path, start: int) -> int:
    return int(SENTENCES.mapped(folder)[start : start + _COUNTED_ROWS, 1].sum())
