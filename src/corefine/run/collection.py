"""Run `resolve` or `it` over files and folders: afresh, from where a run stopped, or as an update."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import pyarrow.compute as pc

from corefine.errors import CorefineError
from corefine.read.inputs import find_inputs, name_inputs
from corefine.run.advice import Advice
from corefine.run.ledger import PIPES, describe_inputs
from corefine.run.output import CannotResume, Output, open_output
from corefine.run.places import out_of_reach
from corefine.run.plan import make_plan
from corefine.run.recataloguing import changes_only_catalogue, write_recatalogued
from corefine.run.refusals import WouldLose, refuse_another_method, refuse_loss
from corefine.run.settings import Settings
from corefine.run.update import Update
from corefine.run.writing import NothingProcessed, Run
from corefine.storage.files import remove
from corefine.tables.folder import Results, open_results
from corefine.tables.replacement import DEFAULT_CORRECTIONS, staging_of
from corefine.workers.progress import SILENT, Progress


@dataclass(frozen=True)
class Outcome:
    results: Results
    resumed_documents: int
    """How many a run that was stopped had finished."""
    kept_documents: int | None = None
    """How many an update did not have to process. None for any other run."""
    absent_documents: int = 0
    """How many of those the inputs did not give."""
    dropped_ids: Sequence[str] = ()
    advised_documents: int = 0
    """How many stored texts an update resolved again for their corrections or names."""


def run_collection(
    paths: Sequence[Path],
    folder: Path,
    settings: Settings,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    update: bool = False,
    prune: bool = False,
    progress: Progress = SILENT,
) -> Outcome:
    staging_of(folder).recover()
    if not paths:
        # Only stored documents can be brought up to date, so this says if there are none.
        open_results(folder)
    advice = Advice(settings)
    files = find_inputs(paths, settings.corrections or folder / DEFAULT_CORRECTIONS)
    with open_output(folder) as output:
        if output.holds_results and not (force or update):
            or_update = ", bring them up to date with --update" if settings.command == "resolve" else ""
            raise CorefineError(
                f"{folder} already holds results. Choose another folder{or_update}, "
                "or replace them with --force."
            )
        output.refuse_own_input(paths)
        plan = make_plan(files, settings)
        inputs = describe_inputs(name_inputs(paths, files), plan["inputs"])
        run = Run(paths, inputs, plan, settings, advice, workers, scheduler, progress)
        try:
            if output.holds_results:
                return _replace(run, output, update, prune)
            if not force:
                output.resume()
            run.write(output)
        except sqlite3.OperationalError as error:
            raise CorefineError(
                f"The ids cannot be stored: {error}. Point TMPDIR at a disk with room."
            ) from error
        return Outcome(open_results(folder), output.start.rows["documents"])


def _replace(run: Run, old: Output, update: bool, prune: bool) -> Outcome:
    """The old results stay until the new ones are whole."""
    staging = staging_of(old.folder)
    draft = staging.work / "draft"
    if update:
        results = open_results(old.folder, checksums=True)
        refuse_another_method(results, run.plan)
        if changes_only_catalogue(results, run.advice.checksums, run.inputs, prune):
            with suppress(CorefineError):
                return _recatalogue(run, results)
        write = partial(_write_update, run, results, prune)
    else:
        write = partial(_write_replacement, run, old.folder)
    old.check(run.plan)
    with staging.open(worth_resuming=draft.exists):
        try:
            output = Output(draft)
            # A pipe cannot be read again if the stopped work turns out not to fit.
            if all(given.place != PIPES for given in run.inputs):
                output.resume()
            try:
                outcome = write(output)
            except CannotResume:
                outcome = write(Output(draft))
        except NothingProcessed as error:
            remove(draft)
            raise NothingProcessed(f"{error}\nThe results in {old.folder} are unchanged.") from None
        staging.commit(draft)
    return replace(outcome, results=open_results(old.folder))


def _recatalogue(run: Run, results: Results) -> Outcome:
    """Raises if the catalogue is damaged, which a full update mends."""
    staging = staging_of(results.folder)
    with staging.open() as staged:
        write_recatalogued(results, run.plan, run.advice.corrections, staged)
        staging.commit()
    return Outcome(open_results(results.folder), 0, results.run["rows"]["documents"])


def _write_update(run: Run, old: Results, prune: bool, output: Output) -> Outcome:
    with closing(Update(old, prune)) as update:
        run.write(output, update, old.folder)
        counts = output.start.rows["documents"], update.n_kept, update.n_absent if run.paths else 0
        return Outcome(open_results(output.folder), *counts, list(update.ids(dropped=True)), update.n_advised)


def _write_replacement(run: Run, folder: Path, output: Output) -> Outcome:
    old = None
    # Damaged results can only be replaced, so they must not stand in the way.
    with suppress(CorefineError):
        old = open_results(folder, checksums=True)
    unreachable = out_of_reach(run.paths, run.inputs)
    if old:
        refuse_loss(old, unreachable)
    run.write(output, replaces=folder)
    new, dropped = open_results(output.folder), []
    if old:
        try:
            refuse_loss(old, unreachable, new)
        except WouldLose:
            remove(output.folder)
            raise
        old_ids, ids = (results.read("documents", ["doc_id"])["doc_id"] for results in (old, new))
        dropped = old_ids.filter(pc.invert(pc.is_in(old_ids, ids))).to_pylist()
    return Outcome(new, output.start.rows["documents"], dropped_ids=dropped)
