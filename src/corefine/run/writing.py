"""One pass over the input: batches go to the workers, and their rows into the parts of a folder."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from corefine.errors import CorefineError
from corefine.read.items import Document, Unreadable
from corefine.run.advice import Advice
from corefine.run.assembly import assemble
from corefine.run.batching import Batch, Position, read_batches, workers_worth_starting
from corefine.run.checkpoints import Checkpoint, PartWriter
from corefine.run.entries import approximate_size
from corefine.run.ledger import Input
from corefine.run.output import CannotResume, Output
from corefine.run.plan import Plan
from corefine.run.refusals import refuse_another_method
from corefine.run.settings import Settings
from corefine.run.update import Update
from corefine.run.worker import Job, engine_provenance, process_batch
from corefine.tables.folder import RESULTS_FORMAT, Results
from corefine.workers.pool import open_pool, usable_cores
from corefine.workers.progress import Progress


class NothingProcessed(CorefineError):
    """Every record ended in `errors`, or there is no text to take the place of stored results."""


@dataclass(frozen=True)
class Run:
    paths: Sequence[Path]
    inputs: list[Input]
    plan: Plan
    settings: Settings
    advice: Advice
    workers: int | None
    scheduler: str | None
    progress: Progress

    def write(self, output: Output, update: Update | None = None, replaces: Path | None = None) -> None:
        output.check(self.plan)
        options = self.settings.read_options
        earlier = update.earlier if update else None
        if update:
            update.match(self.paths, self.inputs, options)
        batches = read_batches(self.inputs, options, self.advice, update)
        _skip(batches, output.start.position, output)
        workers, batches = workers_worth_starting(
            batches, self.workers or usable_cores(), self.settings.command
        )
        job = Job.new(self.settings, self.scheduler)
        with open_pool(workers, self.scheduler) as pool:
            # All workers load at once, and a missing model is found before anything is changed.
            checksums, *_ = pool.map(engine_provenance, [job] * pool.size)
            plan = self.plan | {"checksums": checksums | self.advice.checksums}
            if earlier:
                refuse_another_method(earlier.results, plan)
            output.check(plan)
            output.begin(plan)
            writer = PartWriter(output.folder, output.start, self.settings.exports)
            shown = output.start.position.approximate_bytes
            total = sum(map(approximate_size, self.inputs))
            self.progress.start(self.settings.command, total - shown or None, "bytes")
            handed_out: deque[Batch] = deque()
            for processed in pool.map(partial(process_batch, job), _hand_out(batches, handed_out)):
                if processed.provenance != checksums:
                    raise CorefineError(
                        "The workers have different models or indexes. Give them all the same files."
                    )
                batch = handed_out.popleft()
                assembled = assemble(batch, processed, earlier, self.advice)
                writer.add(assembled)
                if update:
                    update.note_unrenewed(assembled.unrenewed)
                self.progress.advance(batch.end.approximate_bytes - shown)
                shown = batch.end.approximate_bytes
        written = writer.finish()
        self._seal(output.folder, written, plan, writer.checkpoint, replaces)
        output.end()

    def _seal(
        self, folder: Path, written: list[Path], plan: Plan, end: Checkpoint, replaces: Path | None
    ) -> None:
        record = plan | _totals(end)
        if not end.rows["documents"] or (replaces and self.paths and not end.texts):
            causes = Results(folder, record).first_errors() or ["  The input holds no text."]
            raise NothingProcessed("\n".join(["No document was processed:", *causes]))
        RESULTS_FORMAT.seal(folder, written, record)
        if self.settings.command == "resolve":
            from corefine.catalogue.build import write_catalogue

            self.progress.start("catalogue", None, "documents")
            write_catalogue(folder, replaces, self.advice.corrections)


def _totals(end: Checkpoint) -> Plan:
    return {"parts": end.parts, "rows": end.rows, "renamed_ids": end.position.renamed_ids}


def _hand_out(
    batches: Iterator[Batch], handed_out: deque[Batch]
) -> Iterator[dict[int, Document | Unreadable]]:
    for batch in batches:
        handed_out.append(batch)
        yield batch.work


def _skip(batches: Iterator[Batch], done: Position, output: Output) -> None:
    """Read past what is done, which also recalls the ids that are taken."""
    last = deque(islice(batches, done.batches), maxlen=1)
    if (last[0].end if last else Position()) != done:
        raise CannotResume(output.folder, "the input reads differently now")
