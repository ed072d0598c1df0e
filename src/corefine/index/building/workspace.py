"""The hidden folder in which an index is made, and from which an interrupted build resumes."""

import json
import shutil
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from corefine.errors import CorefineError
from corefine.index.table import layout
from corefine.index.table.layout import INDEX_FORMAT, SEALED_FOLDER, WORK_FOLDER
from corefine.index.table.windows import pruned_path
from corefine.storage.manifest import write_json

_PLAN_FILE = "plan.json"
_LOCK_FILE = "lock"


@dataclass(frozen=True)
class Workspace:
    folder: Path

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
        return self.folder / "index"

    def finish(self, details: dict[str, Any]) -> None:
        """Seal the staged index and put it in place. Only now is an index that was there removed."""
        files = sorted(path for path in self.staged.rglob("*") if path.is_file())
        INDEX_FORMAT.seal(self.staged, files, {**details, "details_sha256": layout.details_checksum(details)})
        self.staged.rename(self.folder / SEALED_FOLDER)
        _put_in_place(self.folder.parent)


def _put_in_place(output: Path) -> None:
    """Can be repeated from any point at which it was killed."""
    work = output / WORK_FOLDER
    sealed = work / SEALED_FOLDER
    manifest = sealed / INDEX_FORMAT.manifest_name
    if manifest.exists():
        for path in index_files(output):
            path.unlink(missing_ok=True)
            if path.parent != output:
                with suppress(OSError):
                    path.parent.rmdir()
        manifest.replace(output / manifest.name)
    for file in [path for path in sealed.rglob("*") if path.is_file()]:
        target = output / file.relative_to(sealed)
        target.parent.mkdir(parents=True, exist_ok=True)
        file.replace(target)
    (work / _PLAN_FILE).unlink(missing_ok=True)  # Without a plan, what is left is never resumed from.
    shutil.rmtree(work, ignore_errors=True)


def recover(output: Path) -> None:
    """Complete a build that was killed while its index was replacing another."""
    if (output / WORK_FOLDER / SEALED_FOLDER).exists():
        with _lock(output):
            _put_in_place(output)


def _lock(output: Path) -> AbstractContextManager:
    try:
        return FileLock(output / WORK_FOLDER / _LOCK_FILE).acquire(blocking=False)
    except Timeout:
        raise CorefineError(
            f"Another corefine is writing {output}. Wait for it or choose another -o."
        ) from None


@contextmanager
def open_workspace(output: Path, plan: dict[str, Any], force: bool) -> Iterator[Workspace]:
    """Lock `output`. Work that is already there is kept if it was done to the same `plan`."""
    recover(output)
    _check_output(output, force)
    existed = output.exists()
    workspace = Workspace(output.absolute() / WORK_FOLDER)
    workspace.folder.mkdir(parents=True, exist_ok=True)
    with _lock(output):
        plan_file = workspace.folder / _PLAN_FILE
        earlier = json.loads(plan_file.read_text()) if plan_file.exists() else {}
        changed = [key for key in sorted({*plan, *earlier}) if plan.get(key) != earlier.get(key)]
        if earlier and changed and any(workspace.runs.glob("[!.]*")) and not force:
            raise CorefineError(
                f"{output} holds an unfinished index, begun with other {' and '.join(changed)}. "
                "Repeat the first command to resume it, or add --force to start again."
            )
        for path in [plan_file, *workspace.folder.iterdir()] if changed else [workspace.staged]:
            if path.name != _LOCK_FILE:
                remove(path)
        for folder in (workspace.runs, workspace.shards, workspace.texts, workspace.staged):
            folder.mkdir(exist_ok=True)
            for half_written in folder.glob(".*"):
                remove(half_written)
        write_json(plan_file, plan)
        try:
            yield workspace
        except BaseException:
            if not any(workspace.runs.glob("[!.]*")) and not (workspace.folder / SEALED_FOLDER).exists():
                shutil.rmtree(workspace.folder, ignore_errors=True)
                if not existed:
                    with suppress(OSError):
                        output.rmdir()
            raise


@contextmanager
def published(path: Path) -> Iterator[Path]:
    """A hidden name to write a file or folder under. It becomes `path` when it is whole."""
    partial = path.with_name(f".{uuid.uuid4().hex}")
    try:
        yield partial
        # Dask may run a task twice, and both attempts write the same.
        if not path.exists():
            partial.replace(path)
    finally:
        remove(partial)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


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
