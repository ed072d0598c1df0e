"""The output folder: who may write to it, what may be replaced, and whether a run there can go on.

`unfinished.json` holds the plan from before the first change until after the last.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from corefine.errors import CorefineError
from corefine.read.inputs import STANDARD_INPUT
from corefine.run.checkpoints import PARTED, Checkpoint, find_checkpoint, remove_parts
from corefine.run.exports import EXPORTS
from corefine.run.plan import Plan, first_difference
from corefine.storage.files import partial_path
from corefine.storage.locks import locked
from corefine.storage.own_files import UNFINISHED, write_claim
from corefine.tables.replacement import CATALOGUE, FINISHED

LOCK = ".corefine.lock"
_PARTED_IN_VERSION_1 = ("documents", "mentions", "entities", "it", "errors")


class CannotResume(CorefineError):
    def __init__(self, folder: Path, reason: str) -> None:
        super().__init__(
            f"The unfinished run in {folder} cannot be resumed: {reason}. "
            "Repeat the first command exactly, or start afresh with --force."
        )


class Output:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        unfinished = _read_plan(folder / UNFINISHED)
        self._earlier = unfinished or _read_plan(folder / FINISHED)
        self.holds_results = bool(self._earlier and not unfinished and self._earlier["rows"]["documents"])
        self.start = Checkpoint()
        """Where the run goes on from."""

    def resume(self) -> None:
        """Go on from an earlier run. One that processed no document is simply replaced."""
        if self._earlier and (checkpoint := find_checkpoint(self.folder)).rows["documents"]:
            self.start = checkpoint

    def refuse_own_input(self, paths: Sequence[Path]) -> None:
        """An input that this run would replace. A folder that holds the results does not list them."""
        own = [self.folder.resolve() / name for name in _names(self._earlier)] if self._earlier else []
        if own and any(
            path != STANDARD_INPUT and any(map(path.resolve().is_relative_to, own)) for path in paths
        ):
            raise CorefineError(
                f"The input is among the results in {self.folder}. Choose another output folder."
            )

    def check(self, plan: Plan) -> None:
        """Refuse to touch a user's files, or to continue a run that was asked for something else."""
        for name in sorted(_names(plan) - (_names(self._earlier) if self._earlier else set())):
            if (self.folder / name).exists():
                raise CorefineError(
                    f"{self.folder / name} is in the way, and corefine did not write it. "
                    "Move it, or choose another output folder."
                )
        if self._earlier and self.start.parts and (difference := first_difference(self._earlier, plan)):
            raise CannotResume(self.folder, difference)

    def begin(self, plan: Plan) -> None:
        """The first change to the folder. A kill at any point leaves a run that can be resumed or forced."""
        self.folder.mkdir(exist_ok=True)
        if self._earlier:
            self._claim(self._earlier)
            (self.folder / FINISHED).unlink(missing_ok=True)
        if self._earlier and not self.start.parts:
            self._remove(self._earlier)
        self._claim(plan)

    def end(self) -> None:
        (self.folder / UNFINISHED).unlink()

    def _claim(self, plan: Plan) -> None:
        patterns = [f"{table}/part-*.parquet" for table in PARTED]
        patterns += [f"{CATALOGUE}/*.parquet", f"{CATALOGUE}/*.sqlite", *_export_files(plan)]
        write_claim(self.folder / UNFINISHED, patterns, plan)

    def _remove(self, earlier: Plan) -> None:
        from corefine.catalogue.store import remove_catalogue

        remove_parts(self.folder, 0)
        if earlier["command"] == "resolve":
            remove_catalogue(self.folder)
        for name in _export_files(earlier):
            (self.folder / name).unlink(missing_ok=True)
            partial_path(self.folder / name).unlink(missing_ok=True)


@contextmanager
def open_output(folder: Path) -> Iterator[Output]:
    if folder.exists() and not folder.is_dir():
        raise CorefineError(f"{folder} is a file, and the results are a folder. Choose another name.")
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder / LOCK, f"Another run is writing to {folder}. Wait for it, or choose another folder."):
        try:
            yield Output(folder)
        finally:
            # A run that is refused leaves nothing behind.
            with suppress(OSError):
                if is_new and list(folder.iterdir()) == [folder / LOCK]:
                    (folder / LOCK).unlink()
                    folder.rmdir()


def _read_plan(path: Path) -> Plan | None:
    """None unless corefine wrote the file."""
    try:
        plan = json.loads(path.read_bytes())
        return plan if plan["written_by"] == "corefine" else None
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _export_files(plan: Plan) -> list[str]:
    return [EXPORTS[name].file_name for name in plan["settings"]["exports"]]


def _names(plan: Plan) -> set[str]:
    """What a run puts in its folder."""
    tables = PARTED if plan.get("format_version", 1) > 1 else _PARTED_IN_VERSION_1
    catalogue = [CATALOGUE] if plan["command"] == "resolve" else []
    return {FINISHED, UNFINISHED, *tables, *_export_files(plan), *catalogue}
