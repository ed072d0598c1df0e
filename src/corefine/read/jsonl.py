"""JSON Lines, as in C4 and Dolma, and plain JSON that holds such records."""

import json
import re
from collections.abc import Iterator
from typing import Any

import orjson

from corefine.read.items import Document, ReadError, Unreadable
from corefine.read.limits import TOO_LARGE
from corefine.read.records import Columns, find_columns, make_document
from corefine.read.streams import OpenFile, decode, read_lines, read_text

# An array of objects, or an object spread over lines.
_ONE_VALUE = re.compile(r'\s*(\[\s*\{|\{[ \t\r]*\n\s*")')
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_json(file: OpenFile) -> Iterator[Document | Unreadable]:
    """C4 names its JSON Lines `.json`, so the content decides."""
    if not _ONE_VALUE.match(decode(file.stream.peek(256)[:256])):
        return _documents(file, "line", _parsed_lines(file))
    value = _parse(read_text(file.stream).encode())
    return _documents(file, "record", enumerate(value if isinstance(value, list) else [value], 1))


def _parsed_lines(file: OpenFile) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(read_lines(file.stream), 1):
        if line is None:
            yield number, ReadError(TOO_LARGE)
        elif not line.isspace():
            try:
                yield number, _parse(line)
            except ReadError as error:
                yield number, error


def _parse(data: bytes) -> Any:
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        return _parse_leniently(data)


def _parse_leniently(data: bytes) -> Any:
    """Python writes NaN and halves of surrogate pairs, and Windows a byte order mark; orjson takes none."""
    try:
        return json.loads(decode(data), strict=False, object_hook=_without_surrogates)
    except json.JSONDecodeError as error:
        raise ReadError(
            f"not valid JSON ({error.msg.removesuffix(' at')} at character {error.pos + 1})"
        ) from error
    except (ValueError, RecursionError) as error:
        raise ReadError("not valid JSON (nested too deeply, or a number too long)") from error


def _without_surrogates(row: dict[str, Any]) -> dict[str, Any]:
    """Parquet cannot store them. One character replaces one, so offsets hold."""
    return {
        key: _SURROGATE.sub("\ufffd", value) if isinstance(value, str) else value
        for key, value in row.items()
    }


def _documents(file: OpenFile, unit: str, rows: Iterator[tuple[int, Any]]) -> Iterator[Document | Unreadable]:
    names: list[str] | None = None
    columns: Columns = ("", None, None)
    for number, row in rows:
        try:
            if isinstance(row, ReadError):
                raise row
            if not isinstance(row, dict):
                raise ReadError('not a JSON object; write each record as {"text": "..."}')
            if names != list(row):
                columns, names = find_columns(list(row), file.options), list(row)
            text, doc_id, url = columns
            yield make_document(file, number, row[text], row.get(doc_id), row.get(url))
        except ReadError as error:
            yield Unreadable(file.source, f"{unit} {number}", str(error))
