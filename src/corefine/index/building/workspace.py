"""The hidden folder in which an index is made, and from which an interrupted build resumes."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corefine.errors import CorefineError
from corefine.index.table import checksums, layout
from corefine.index.table.layout import INDEX_FORMAT, WORK_FOLDER
from corefine.index.table.windows import pruned_path
from corefine.storage.files import remove
from corefine.storage.manifest import write_json
from corefine.storage.staging import Staging

_PLAN_FILE = "plan.json"


@dataclass(frozen=True)
class Workspace:
    staging: Staging

    @property
    def folder(self) -> Path:
        return self.staging.work

    @property
    def runs(self) -> Path:
        return self.folder / "runs"

    @property
    def shards(self) -> Path:
        """A marker for each shard that is done."""
        return self.folder / "shards"

    @property
    def texts(self) -> Path:
        return self.folder / "texts"

    @property
    def staged(self) -> Path:
        """The index itself, until it is whole."""
        return self.staging.staged

    def finish(self, details: dict[str, Any], listed: checksums.Listing) -> None:
        """Seal the staged index and put it in place. Only now is an index that was there removed.

        `listed` has the files whose checksums are known already.
        """
        known = {self.staged / name for name in listed}
        others = (path for path in self.staged.rglob("*") if path.is_file() and path not in known)
        files = listed | checksums.list_files(self.staged, others)
        seal = {"files": files, "format_version": checksums.format_version(files)}
        manifest = {**details, **seal, "details_sha256": layout.details_checksum(details)}
        write_json(self.staged / INDEX_FORMAT.manifest_name, manifest)
        self.staging.commit()

    def has_runs(self) -> bool:
        return any(self.runs.glob("[!.]*"))


def _staging(output: Path) -> Staging:
    # Absolute, because workers may have another current folder.
    return Staging(output.absolute(), WORK_FOLDER, INDEX_FORMAT.manifest_name, index_files)


def recover(output: Path) -> None:
    """Complete a build that was killed while its index was replacing another."""
    _staging(output).recover()


@contextmanager
def open_workspace(output: Path, plan: dict[str, Any], force: bool) -> Iterator[Workspace]:
    """Lock `output`. Work that is already there is kept if it was done to the same `plan`."""
    recover(output)
    _check_output(output, force)
    workspace = Workspace(_staging(output))
    with workspace.staging.open(worth_resuming=workspace.has_runs):
        plan_file = workspace.folder / _PLAN_FILE
        earlier = json.loads(plan_file.read_text()) if plan_file.exists() else {}
        changed = [key for key in sorted({*plan, *earlier}) if plan.get(key) != earlier.get(key)]
        if earlier and changed and workspace.has_runs() and not force:
            raise CorefineError(
                f"{output} holds an unfinished index, begun with other {' and '.join(changed)}. "
                "Repeat the first command to resume it, or add --force to start again."
            )
        if changed:
            workspace.staging.discard_work()
        for folder in (workspace.runs, workspace.shards, workspace.texts):
            folder.mkdir(exist_ok=True)
            for half_written in folder.glob(".*"):
                remove(half_written)
        write_json(plan_file, plan)
        yield workspace


def _check_output(output: Path, force: bool) -> None:
    if output.exists() and not output.is_dir():
        raise CorefineError(f"{output} is a file, and an index is a folder. Choose another -o.")
    if (output / INDEX_FORMAT.manifest_name).exists() and not force:
        raise CorefineError(
            f"{output} already holds an index. Choose another -o, or add --force to replace it."
        )
    ours = {output / path.relative_to(output).parts[0] for path in index_files(output)}
    names = [INDEX_FORMAT.manifest_name, layout.SOURCES_FILE, layout.SKIPPED_FILE, layout.FULL_TEXT_FILE]
    needed = [output / name for name in (*names, layout.LUCENE_FOLDER, layout.LM_FOLDER)]
    needed += [table.path(output) for table in layout.TABLES]
    needed += [pruned_path(table, output) for table in layout.WINDOW_TABLES]
    for path in needed:
        if path.exists() and path not in ours:
            raise CorefineError(
                f"{path} is in the way, and no index lists it as its own. Move it or choose another -o."
            )


def index_files(output: Path) -> list[Path]:
    """What corefine wrote in `output`, by the manifest, which comes last."""
    manifest = output / INDEX_FORMAT.manifest_name
    try:
        content = json.loads(manifest.read_bytes())
        listed = [output / name for name in content["files"]] if "format_version" in content else None
    except (OSError, ValueError, KeyError, TypeError):
        listed = None
    if listed is None:
        return []
    inside = [path for path in listed if output.resolve() in path.resolve().parents and not path.is_dir()]
    return [*inside, manifest]
