"""Answer each record with one line of JSON, in the order of the input, and write no folder."""

import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from corefine.corrections import Corrections, Unapplied, fit
from corefine.read.inputs import STANDARD_INPUT, find_inputs, name_inputs
from corefine.read.items import Document, ReadOptions, Unreadable
from corefine.run.advice import Advice
from corefine.run.arriving import read_pipe
from corefine.run.batching import UniqueIds, read_batches, workers_worth_starting
from corefine.run.exports import json_line
from corefine.run.ledger import describe_inputs
from corefine.run.settings import Settings
from corefine.run.worker import Job, answer_batch, engine_provenance
from corefine.workers.pool import open_pool, usable_cores


@dataclass
class Tally:
    documents: int = 0
    errors: int = 0
    unapplied: list[Unapplied] = field(default_factory=list)


def answer_lines(
    paths: Sequence[Path],
    settings: Settings,
    tally: Tally,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Generator[bytes, None, None]:
    """The lines of `results.jsonl`, with a line in the place of each record that has an error."""
    advice = Advice(settings)
    is_live = set(paths) == {STANDARD_INPUT} and not sys.stdin.buffer.seekable()
    if is_live:
        workers, tasks = workers or 1, _as_they_arrive(settings.read_options, advice)
    else:
        files = find_inputs(paths, settings.corrections)
        inputs = describe_inputs(name_inputs(paths, files), dict.fromkeys(map(str, files)))
        batches = read_batches(inputs, settings.read_options, advice)
        workers, batches = workers_worth_starting(batches, workers or usable_cores(), settings.command)
        tasks = (list(batch.work.values()) for batch in batches)
    tasks = _noting_unapplied(tasks, advice.corrections, tally)
    job = Job.new(settings, scheduler)
    with open_pool(workers, scheduler) as pool:
        # The models load while the first record is awaited.
        list(pool.map(engine_provenance, [job] * pool.size))
        for answers in (pool.map_promptly if is_live else pool.map)(partial(answer_batch, job), tasks):
            for answer in answers:
                if isinstance(answer, Unreadable):
                    tally.errors += 1
                    yield json_line(
                        {"error": answer.reason, "source": answer.source, "record": answer.record}
                    )
                else:
                    tally.documents += 1
                    yield answer


def _noting_unapplied(
    tasks: Iterator[list[Document | Unreadable]], corrections: Corrections, tally: Tally
) -> Iterator[list[Document | Unreadable]]:
    unseen = {each.doc_id for each in corrections.of_documents}
    for records in tasks:
        for record in records:
            if isinstance(record, Document) and record.corrections:
                unseen.discard(record.doc_id)
                tally.unapplied += fit(record.corrections, record.text)[1]
        yield records
    tally.unapplied += corrections.without_document(unseen)


def _as_they_arrive(options: ReadOptions, advice: Advice) -> Iterator[list[Document | Unreadable]]:
    # Not sys.stdin itself: Python aborts at exit if a thread is still waiting on that.
    with open(sys.stdin.fileno(), "rb", closefd=False) as pipe, closing(UniqueIds()) as ids:
        for records in read_pipe(pipe, options):
            yield [
                advice.given_to(replace(record, doc_id=ids.claim(record.doc_id)))
                if isinstance(record, Document)
                else record
                for record in records
            ]
