"""Records that arrive one at a time: a line through a pipe, or the body of a request."""

import io
import re
import shutil
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from corefine.read.inputs import STANDARD_INPUT
from corefine.read.items import Document, ReadError, ReadOptions, Unreadable
from corefine.read.jsonl import parse_json
from corefine.read.limits import MAX_RECORD_BYTES, TOO_LARGE
from corefine.read.reader import read_documents
from corefine.read.records import find_columns, make_document
from corefine.read.streams import OpenFile, read_lines

_NAME, _SOURCE = "stdin", str(STANDARD_INPUT)
_BYTES_AT_ONCE = 1 << 15
# It need not be valid, so that a first record may be bad like any other. A lone brace opens a spread object.
_RECORD_LINE = re.compile(rb"(\xef\xbb\xbf)?[ \t]*\{[ \t]*\S[^\r]*\r?\n?")


def read_record(data: bytes, options: ReadOptions, source: str = "", default_id: str = "") -> Document:
    """One JSON object, read as a line of a JSONL file is."""
    row = parse_json(data)
    if not isinstance(row, dict):
        raise ReadError('not a JSON object; write each record as {"text": "..."}')
    columns = find_columns(list(row), options)
    nowhere = OpenFile(STANDARD_INPUT, "", source, io.BufferedReader(io.BytesIO()), options)
    try:
        document = make_document(nowhere, 0, row, columns)
    except (TypeError, ValueError) as error:
        raise ReadError(f"a field has the wrong type ({error})") from error
    return replace(document, doc_id=default_id) if row.get(columns.doc_id) in (None, "") else document


class _Arrivals(io.RawIOBase):
    """Counts the lines that have come through a pipe, so that a reader knows which need no waiting for."""

    def __init__(self, pipe: io.BufferedReader) -> None:
        self._pipe, self.n_lines = pipe, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._pipe.read1(len(buffer))
        buffer[: len(data)] = data
        self.n_lines += data.count(b"\n")
        return len(data)


def read_pipe(raw: io.BufferedReader, options: ReadOptions) -> Iterator[list[Document | Unreadable]]:
    """JSON lines are given as they come, and together if they come together. Any other format is read when
    the pipe is closed."""
    arrivals = _Arrivals(raw)
    pipe: io.BufferedReader = io.BufferedReader(arrivals, _BYTES_AT_ONCE)
    head = [pipe.readline(MAX_RECORD_BYTES)]
    while head[-1].isspace():
        head.append(pipe.readline(MAX_RECORD_BYTES))
    if len(head[-1]) < MAX_RECORD_BYTES and _RECORD_LINE.fullmatch(head[-1]):
        batch = []
        for number, line in enumerate(chain(head, read_lines(pipe)), 1):
            if line is None or not line.isspace():
                batch.append(_read_line(number, line, options))
            if batch and number >= arrivals.n_lines:
                yield batch
                batch = []
        if batch:
            yield batch
    elif head[-1]:
        with TemporaryDirectory(prefix="corefine-") as folder:
            copy = Path(folder, "input")
            with copy.open("wb") as file:
                file.writelines(head)
                shutil.copyfileobj(pipe, file)
            yield from ([replace(record, source=_SOURCE)] for record in read_documents(copy, options, _NAME))


def _read_line(number: int, line: bytes | None, options: ReadOptions) -> Document | Unreadable:
    try:
        if line is None:
            raise ReadError(TOO_LARGE)
        return read_record(line, options, _SOURCE, f"{_NAME}:{number}")
    except ReadError as error:
        return Unreadable(_SOURCE, f"line {number}", str(error))
