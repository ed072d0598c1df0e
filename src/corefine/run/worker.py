"""What a worker does: load the engine once, and turn each batch into rows. Workers write no files."""

import threading
import uuid
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pyarrow as pa

from corefine.errors import CorefineError
from corefine.read.items import Document, Unreadable
from corefine.read.language import is_english
from corefine.run.exports import EXPORTS, json_line
from corefine.run.settings import NOT_ENGLISH, Engine, Settings
from corefine.run.stack import Stack
from corefine.run.trial import blaming_install, try_engine
from corefine.tables.rows import Findings, make_tables, record_of
from corefine.workers.threads import one_thread

# A Dask worker may run tasks on several threads, and an engine serves one at a time.
_ENGINE_LOCK = threading.Lock()


@dataclass(frozen=True)
class Job:
    settings: Settings
    token: str
    """New for each run, so that a long-lived worker reloads a model that has changed."""

    @classmethod
    def new(cls, settings: Settings, scheduler: str | None = None) -> "Job":
        return cls(settings.with_absolute_paths() if scheduler else settings, uuid.uuid4().hex)


@dataclass(frozen=True, slots=True)
class Processed:
    numbers: list[int]
    """Of the records that are in `stack`. The others are in `errors`."""
    stack: Stack
    errors: pa.Table
    provenance: dict[str, str]


@lru_cache(maxsize=1)
def engine_of(job: Job) -> Engine:
    with blaming_install():
        return job.settings.load_engine()


def engine_provenance(job: Job) -> dict[str, str]:
    with _ENGINE_LOCK:
        return engine_of(job).provenance


def process_batch(job: Job, records: dict[int, Document | Unreadable]) -> Processed:
    documents, errors = _screen(job.settings, records)
    with _ENGINE_LOCK:
        engine = engine_of(job)
        with one_thread():
            answers = _answer(engine, documents, errors)
            exports = {name: list(EXPORTS[name].write(answers)) for name in job.settings.exports}
    found = [Findings.of(document, said) for document, said in answers.values()]
    tables = make_tables(found, [errors[number] for number in sorted(errors)])
    error_rows = tables.pop("errors")
    return Processed(list(answers), Stack(tables, exports), error_rows, engine.provenance)


def answer_batch(job: Job, records: list[Document | Unreadable]) -> list[bytes | Unreadable]:
    """For each record, its line of `results.jsonl` or why it has none."""
    documents, errors = _screen(job.settings, dict(enumerate(records)))
    with _ENGINE_LOCK:
        answers = _answer(engine_of(job), documents, errors)
    return [errors.get(number) or json_line(record_of(*answers[number])) for number in range(len(records))]


def _screen(
    settings: Settings, records: dict[int, Document | Unreadable]
) -> tuple[dict[int, Document], dict[int, Unreadable]]:
    errors: dict[int, Unreadable] = {}
    documents: dict[int, Document] = {}
    for number, record in records.items():
        if isinstance(record, Unreadable):
            errors[number] = record
        elif settings.any_language or is_english(record.text):
            documents[number] = record
        else:
            errors[number] = Unreadable(record.source, record.doc_id, NOT_ENGLISH)
    return documents, errors


def _answer(
    engine: Engine, documents: dict[int, Document], errors: dict[int, Unreadable]
) -> dict[int, tuple[Document, Any]]:
    """When a batch fails, its documents are tried one by one, and those at fault go to `errors`."""
    try:
        answers = engine.stream([document.as_source() for document in documents.values()])
        return dict(zip(documents, zip(documents.values(), answers, strict=True), strict=True))
    except Exception as error:
        # If a plain sentence fails too, no document is at fault, and the run stops.
        try_engine(engine)
        if isinstance(error, OSError | ImportError):
            # The machine is at fault and not the document: stop, so that a resumed run tries it again.
            raise
        if len(documents) == 1:
            [(number, document)] = documents.items()
            cause = str(error) if isinstance(error, CorefineError) else f"corefine failed on it: {error!r}"
            errors[number] = Unreadable(document.source, document.doc_id, cause)
            return {}
    found: dict[int, tuple[Document, Any]] = {}
    for number, document in documents.items():
        found |= _answer(engine, {number: document}, errors)
    return found
