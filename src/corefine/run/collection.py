"""Run `resolve` or `it` over files and folders: afresh, from where a run stopped, or as an update."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from corefine.errors import CorefineError
from corefine.read.inputs import STANDARD_INPUT, find_inputs, name_inputs
from corefine.run.earlier import EarlierResults
from corefine.run.ledger import file_keys
from corefine.run.output import CannotResume, Output, open_output
from corefine.run.plan import make_plan
from corefine.run.refusals import refuse_another_collection, refuse_another_method
from corefine.run.settings import Settings
from corefine.run.writing import NothingProcessed, Run
from corefine.storage.files import remove
from corefine.tables.folder import Results, open_results
from corefine.tables.replacement import staging_of
from corefine.workers.progress import SILENT, Progress


@dataclass(frozen=True)
class Outcome:
    results: Results
    resumed_documents: int
    """How many a run that was stopped had finished."""
    kept_documents: int | None = None
    """How many an update did not have to process. None for any other run."""
    dropped_documents: int = 0


def run_collection(
    paths: Sequence[Path],
    folder: Path,
    settings: Settings,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    update: bool = False,
    progress: Progress = SILENT,
) -> Outcome:
    staging_of(folder).recover()
    files = find_inputs(paths)
    with open_output(folder) as output:
        if output.holds_results and not (force or update):
            or_update = ", bring them up to date with --update" if settings.command == "resolve" else ""
            raise CorefineError(
                f"{folder} already holds results. Choose another folder{or_update}, "
                "or replace them with --force."
            )
        output.refuse_own_input(paths)
        plan = make_plan(files, settings)
        names = name_inputs(paths, files)
        run = Run(file_keys(names, plan["inputs"]), names, plan, settings, workers, scheduler, progress)
        try:
            if output.holds_results:
                return _replace(run, output, update)
            if not force:
                output.resume()
            run.write(output)
        except sqlite3.OperationalError as error:
            raise CorefineError(
                f"The ids cannot be stored: {error}. Point TMPDIR at a disk with room."
            ) from error
        return Outcome(open_results(folder), output.start.rows["documents"])


def _replace(run: Run, old: Output, update: bool) -> Outcome:
    """The old results stay until the new ones are whole."""
    staging = staging_of(old.folder)
    draft = staging.work / "draft"
    results = open_results(old.folder, checksums=True) if update else None
    if results:
        refuse_another_method(results, run.plan)
    old.check(run.plan)
    with staging.open(worth_resuming=draft.exists):
        try:
            # A pipe cannot be read again if the stopped work turns out not to fit.
            resume = all(path != STANDARD_INPUT and not path.is_fifo() for path in run.file_keys)
            try:
                outcome = _write_draft(run, draft, old.folder, results, resume)
            except CannotResume:
                outcome = _write_draft(run, draft, old.folder, results, resume=False)
        except NothingProcessed as error:
            remove(draft)
            raise NothingProcessed(f"{error}\nThe results in {old.folder} are unchanged.") from None
        staging.commit(draft)
    return replace(outcome, results=open_results(old.folder))


def _write_draft(run: Run, draft: Path, replaces: Path, updates: Results | None, resume: bool) -> Outcome:
    output = Output(draft)
    if resume:
        output.resume()
    resumed = output.start.rows["documents"]
    if updates is None:
        run.write(output, replaces=replaces)
        return Outcome(open_results(draft), resumed)
    with closing(EarlierResults(updates)) as earlier:
        run.write(output, earlier, replaces)
    if not earlier.n_kept:
        refuse_another_collection(updates, run.plan)
    results = open_results(draft)
    return Outcome(results, resumed, earlier.n_kept, earlier.n_dropped(results))
