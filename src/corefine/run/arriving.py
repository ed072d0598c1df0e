"""Records that arrive one at a time: a line through a pipe, or the body of a request."""

import io
import re
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from corefine.read.inputs import STANDARD_INPUT
from corefine.read.items import Document, ReadError, ReadOptions, Unreadable
from corefine.read.jsonl import parse_json
from corefine.read.limits import MAX_RECORD_BYTES, TOO_LARGE
from corefine.read.reader import read_documents
from corefine.read.records import find_columns, make_document
from corefine.read.streams import OpenFile, read_lines

_NAME, _SOURCE = "stdin", str(STANDARD_INPUT)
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


def read_pipe(pipe: io.BufferedReader, options: ReadOptions) -> Iterator[Document | Unreadable]:
    """JSON lines are given as they come. Any other format is read when the pipe is closed."""
    head = [pipe.readline(MAX_RECORD_BYTES)]
    while head[-1].isspace():
        head.append(pipe.readline(MAX_RECORD_BYTES))
    if len(head[-1]) < MAX_RECORD_BYTES and _RECORD_LINE.fullmatch(head[-1]):
        yield from _read_records(chain(head, read_lines(pipe)), options)
    elif head[-1]:
        with TemporaryDirectory(prefix="corefine-") as folder:
            copy = Path(folder, "input")
            with copy.open("wb") as file:
                file.writelines(head)
                shutil.copyfileobj(pipe, file)
            yield from (replace(record, source=_SOURCE) for record in read_documents(copy, options, _NAME))


def _read_records(lines: Iterable[bytes | None], options: ReadOptions) -> Iterator[Document | Unreadable]:
    for number, line in enumerate(lines, 1):
        try:
            if line is None:
                raise ReadError(TOO_LARGE)
            if not line.isspace():
                yield read_record(line, options, _SOURCE, f"{_NAME}:{number}")
        except ReadError as error:
            yield Unreadable(_SOURCE, f"line {number}", str(error))
