"""What a worker does with the body of a request. It is parsed here, so that no book holds up the server."""

import logging
import traceback
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from http import HTTPStatus
from typing import NamedTuple

from corefine.chunks import chunk
from corefine.corrections import UNAPPLIED, Corrections, Unapplied, fit
from corefine.errors import CorefineError
from corefine.read.items import Document, ReadError
from corefine.read.language import is_english
from corefine.results import Resolution
from corefine.run.arriving import read_record
from corefine.run.exports import json_line
from corefine.run.settings import NOT_ENGLISH
from corefine.run.trial import try_engine
from corefine.run.worker import Job, engine_of
from corefine.tables.rows import labels_of, record_of

MAX_REPEATED_BYTES = 256 << 20
"""Every chunk has its document's id, title and metadata, so a small request could ask for a vast answer."""
_BYTES_PER_CHUNK = 200
_log = logging.getLogger(__name__)


class Answer(NamedTuple):
    status: int
    body: bytes


def prepare(job: Job) -> None:
    """Load the models, and the code that is compiled on first use."""
    _corrections_of(job)
    try_engine(engine_of(job))


@lru_cache(maxsize=1)
def _corrections_of(job: Job) -> Corrections:
    return Corrections.read(job.settings.corrections)


def answer_resolve(job: Job, body: bytes) -> Answer:
    return _answer(job, body, partial(_record, job))


def answer_chunks(job: Job, body: bytes, size: int, min_confidence: float) -> Answer:
    return _answer(job, body, partial(_chunks, job, size, min_confidence))


def _answer(job: Job, body: bytes, work: Callable[[Document], object]) -> Answer:
    try:
        return Answer(HTTPStatus.OK, json_line(work(read_record(body, job.settings.read_options))))
    except (ReadError, CorefineError) as error:
        return Answer(HTTPStatus.UNPROCESSABLE_ENTITY, json_line({"error": str(error)}))
    except Exception as error:
        # The message may quote the text, so only the caller gets it.
        places = "".join(traceback.format_tb(error.__traceback__))
        _log.error("A request failed with %s:\n%s", type(error).__name__, places.rstrip())
        cause = f"corefine failed on it: {error!r}"
        return Answer(HTTPStatus.INTERNAL_SERVER_ERROR, json_line({"error": cause}))


def _record(job: Job, document: Document) -> object:
    resolution, unapplied = _resolve(job, document)
    reported = {UNAPPLIED: [each._asdict() for each in unapplied]} if unapplied else {}
    return record_of(document, resolution) | reported


def _resolve(job: Job, document: Document) -> tuple[Resolution, list[Unapplied]]:
    if not job.settings.any_language and not is_english(document.text):
        raise ReadError(NOT_ENGLISH)
    usable, unapplied = fit(_corrections_of(job).of(document.doc_id), document.text)
    if unapplied:
        lines = ", ".join(str(each.line) for each in unapplied)
        _log.warning("These lines of the corrections do not fit the text of a request: %s.", lines)
    [resolution] = engine_of(job).stream([replace(document, corrections=tuple(usable)).as_source()])
    return resolution, unapplied


def _chunks(job: Job, size: int, min_confidence: float, document: Document) -> object:
    labels = {"doc_id": document.doc_id, **labels_of(document)}
    if len(document.text) // size * (len(json_line(labels)) + _BYTES_PER_CHUNK) > MAX_REPEATED_BYTES:
        raise ReadError(
            f"chunks of size {size} would repeat the record's other fields past the limit of "
            f"{MAX_REPEATED_BYTES >> 20} MB; ask for larger ones, or send fewer fields"
        )
    resolution, _ = _resolve(job, document)
    passages = chunk(
        resolution, size, min_confidence=min_confidence, doc_id=document.doc_id, title=document.title
    )
    return [replace(passage, metadata=document.metadata) for passage in passages]
