"""The output folder: who may write to it, what may be replaced, and whether a run there can go on.

`unfinished.json` holds the plan from before the first change until after the last.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from corefine.errors import CorefineError
from corefine.read.inputs import STANDARD_INPUT
from corefine.run.checkpoints import remove_parts
from corefine.run.plan import Plan, first_difference
from corefine.run.settings import EXPORT_FILES
from corefine.storage.files import partial_path
from corefine.storage.guards import locked
from corefine.storage.own_files import UNFINISHED, write_claim
from corefine.tables.folder import RESULTS_FORMAT, SCHEMAS

FINISHED = RESULTS_FORMAT.manifest_name
CATALOGUE = "catalogue"
LOCK = ".corefine.lock"


class Output:
    def __init__(self, folder: Path, force: bool) -> None:
        self.folder = folder
        self._force = force
        self._unfinished = _read_plan(folder / UNFINISHED)
        self._earlier = self._unfinished or _read_plan(folder / FINISHED)
        if self._earlier and not self._unfinished and not force:
            raise CorefineError(
                f"{folder} already holds results. Choose another folder, or replace them with --force."
            )

    @property
    def resumes(self) -> bool:
        return bool(self._unfinished) and not self._force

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
        if self.resumes and self._unfinished and (difference := first_difference(self._unfinished, plan)):
            raise self.cannot_resume(difference)

    def cannot_resume(self, reason: str) -> CorefineError:
        return CorefineError(
            f"The unfinished run in {self.folder} cannot be resumed: {reason}. "
            "Repeat the first command exactly, or start afresh with --force."
        )

    def begin(self, plan: Plan) -> None:
        """The first change to the folder. A kill at any point leaves a run that can be resumed or forced."""
        if self._earlier:
            self._claim(self._earlier)
            (self.folder / FINISHED).unlink(missing_ok=True)
        if self._earlier and not self.resumes:
            self._remove(self._earlier)
        self._claim(plan)

    def end(self) -> None:
        (self.folder / UNFINISHED).unlink()

    def _claim(self, plan: Plan) -> None:
        patterns = [f"{table}/part-*.parquet" for table in SCHEMAS]
        patterns += [f"{CATALOGUE}/*.parquet", f"{CATALOGUE}/*.sqlite"]
        patterns += [EXPORT_FILES[name] for name in plan["settings"]["exports"]]
        write_claim(self.folder / UNFINISHED, patterns, plan)

    def _remove(self, earlier: Plan) -> None:
        from corefine.catalogue.store import remove_catalogue

        remove_parts(self.folder, 0)
        if earlier["command"] == "resolve":
            remove_catalogue(self.folder)
        for name in earlier["settings"]["exports"]:
            path = self.folder / EXPORT_FILES[name]
            path.unlink(missing_ok=True)
            partial_path(path).unlink(missing_ok=True)


@contextmanager
def open_output(folder: Path, force: bool) -> Iterator[Output]:
    if folder.exists() and not folder.is_dir():
        raise CorefineError(f"{folder} is a file, and the results are a folder. Choose another name.")
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder / LOCK, f"Another run is writing to {folder}. Wait for it, or choose another folder."):
        try:
            yield Output(folder, force)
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


def _names(plan: Plan) -> set[str]:
    """What a run puts in its folder."""
    exports = {EXPORT_FILES[name] for name in plan["settings"]["exports"]}
    return {FINISHED, UNFINISHED, *SCHEMAS, *exports} | (
        {CATALOGUE} if plan["command"] == "resolve" else set()
    )
