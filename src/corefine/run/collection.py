"""Run `resolve` or `it` over files and folders, from the start or from where an earlier run stopped."""

import uuid
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path

from corefine.errors import CorefineError
from corefine.read.inputs import find_inputs
from corefine.read.items import ReadOptions
from corefine.run.batching import Batch, Position, approximate_size, read_batches
from corefine.run.checkpoints import Checkpoint, PartWriter, find_checkpoint
from corefine.run.output import Output, open_output
from corefine.run.plan import make_plan
from corefine.run.settings import Settings
from corefine.run.worker import Job, engine_provenance, process_batch
from corefine.storage.guards import explain_full_disk
from corefine.tables.folder import RESULTS_FORMAT, Results, open_results
from corefine.workers.pool import open_pool, usable_cores
from corefine.workers.progress import SILENT, Progress

# The text that makes a worker worth starting: about a second of work.
CHARS_PER_WORKER = {"resolve": 60_000, "it": 200_000}


@dataclass(frozen=True)
class Outcome:
    results: Results
    resumed_documents: int
    """How many an earlier run had finished."""


def run_collection(
    paths: Sequence[Path],
    folder: Path,
    settings: Settings,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    progress: Progress = SILENT,
) -> Outcome:
    files = find_inputs(paths)
    with explain_full_disk(folder, "run the command again to resume"), open_output(folder, force) as output:
        output.refuse_own_input(paths)
        return _run(files, output, settings, workers, scheduler, progress)


def _run(
    files: list[Path],
    output: Output,
    settings: Settings,
    workers: int | None,
    scheduler: str | None,
    progress: Progress,
) -> Outcome:
    plan = make_plan(files, settings)
    output.check(plan)
    start = find_checkpoint(output.folder) if output.resumes else Checkpoint()
    batches = read_batches(files, ReadOptions(settings.text_column, settings.id_column))
    _skip(batches, start.position, output)
    workers, batches = _workers_worth_starting(
        batches, workers or usable_cores(), CHARS_PER_WORKER[settings.command]
    )
    job = Job(settings.with_absolute_paths() if scheduler else settings, uuid.uuid4().hex)
    with open_pool(workers, scheduler) as pool:
        # All workers load at once, and a missing model is found before anything is replaced.
        plan["checksums"], *_ = pool.map(engine_provenance, [job] * pool.size)
        output.check(plan)
        output.begin(plan)
        writer = PartWriter(output.folder, start, settings.exports)
        shown = start.position.approximate_bytes
        progress.start(settings.command, sum(map(approximate_size, files)) - shown or None, "bytes")
        for processed in pool.map(partial(process_batch, job), batches):
            if processed.provenance != plan["checksums"]:
                raise CorefineError(
                    "The workers have different models or indexes. Give them all the same files."
                )
            writer.add(processed)
            progress.advance(processed.end.approximate_bytes - shown)
            shown = processed.end.approximate_bytes
    written = writer.finish()
    end = writer.checkpoint
    totals = {"parts": end.parts, "rows": end.rows, "renamed_ids": end.position.renamed_ids}
    RESULTS_FORMAT.seal(output.folder, written, plan | totals | {"text_sha256": end.position.sha256})
    if settings.command == "resolve":
        from corefine.catalogue.build import write_catalogue

        progress.start("catalogue", None, "documents")
        write_catalogue(output.folder)
    output.end()
    return Outcome(open_results(output.folder), start.rows["documents"])


def _skip(batches: Iterator[Batch], done: Position, output: Output) -> None:
    """Read past what is done, which also recalls the ids that are taken."""
    last = deque(islice(batches, done.batches), maxlen=1)
    if (last[0].end if last else Position()) != done:
        raise output.cannot_resume("the input reads differently now")


def _workers_worth_starting(
    batches: Iterator[Batch], most: int, chars_each: int
) -> tuple[int, Iterator[Batch]]:
    ahead: list[Batch] = []
    worth = 1
    for batch in batches:
        ahead.append(batch)
        worth = max(1, min(len(ahead), sum(batch.chars for batch in ahead) // chars_each))
        if worth >= most:
            break
    return min(worth, most), chain(iter(ahead), batches)
