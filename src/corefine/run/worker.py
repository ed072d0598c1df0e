"""What a worker does: load the engine once, and turn each batch into rows. Workers write no files."""

import threading
from dataclasses import dataclass
from functools import lru_cache

import orjson
import pyarrow as pa

from corefine.errors import CorefineError
from corefine.read.items import Document, Unreadable
from corefine.read.language import is_english
from corefine.run.batching import Batch, Position
from corefine.run.settings import Engine, Settings
from corefine.tables.corefud import corefud_of_findings
from corefine.tables.rows import Findings, make_tables
from corefine.workers.threads import one_thread

# A Dask worker may run tasks on several threads, and an engine serves one at a time.
_ENGINE_LOCK = threading.Lock()
_JSON_LINE = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY


@dataclass(frozen=True)
class Job:
    settings: Settings
    token: str
    """New for each run, so that a long-lived worker reloads a model that has changed."""


@dataclass(frozen=True, slots=True)
class Processed:
    tables: dict[str, pa.Table]
    exports: dict[str, bytes]
    provenance: dict[str, str]
    end: Position


@lru_cache(maxsize=1)
def _load(job: Job) -> Engine:
    return job.settings.load_engine()


def engine_provenance(job: Job) -> dict[str, str]:
    with _ENGINE_LOCK:
        return _load(job).provenance


def process_batch(job: Job, batch: Batch) -> Processed:
    errors: dict[int, Unreadable] = {}
    documents: dict[int, Document] = {}
    for number, record in enumerate(batch.records, batch.end.records - len(batch.records) + 1):
        if isinstance(record, Unreadable):
            errors[number] = record
        elif is_english(record.text):
            documents[number] = record
        else:
            errors[number] = Unreadable(
                record.source, record.doc_id, "not English; corefine reads only English"
            )
    with _ENGINE_LOCK:
        engine = _load(job)
        with one_thread():
            found = _find_what_can_be(engine, job.settings, documents, errors)
            exports = {name: _export(name, found) for name in job.settings.exports}
    tables = make_tables(list(found.values()), [errors[number] for number in sorted(errors)])
    return Processed(tables, exports, engine.provenance, batch.end)


def _find_what_can_be(
    engine: Engine, settings: Settings, documents: dict[int, Document], errors: dict[int, Unreadable]
) -> dict[int, Findings]:
    """When a batch fails, its documents are tried one by one, and those at fault go to `errors`."""
    try:
        answers = engine.stream([document.as_source() for document in documents.values()])
        return {
            number: Findings(document, answer) if settings.command == "it" else Findings.of(document, answer)
            for (number, document), answer in zip(documents.items(), answers, strict=True)
        }
    except OSError:
        # The machine is at fault and not the document: stop, so that a resumed run tries it again.
        raise
    except Exception as error:
        if len(documents) == 1:
            [(number, document)] = documents.items()
            cause = str(error) if isinstance(error, CorefineError) else f"corefine failed on it: {error!r}"
            errors[number] = Unreadable(document.source, document.doc_id, cause)
            return {}
    found: dict[int, Findings] = {}
    for number, document in documents.items():
        found |= _find_what_can_be(engine, settings, {number: document}, errors)
    return found


def _export(name: str, found: dict[int, Findings]) -> bytes:
    if name == "corefud":
        return "".join(corefud_of_findings(found)).encode()
    return b"".join(orjson.dumps(findings.as_record(), option=_JSON_LINE) for findings in found.values())
