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

# An array of objects or strings, or an object spread over lines.
_ONE_VALUE = re.compile(r'\s*(\[\s*[{"]|\{[ \t\r]*\n\s*")')
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_json(file: OpenFile) -> Iterator[Document | Unreadable]:
    """C4 names its JSON Lines `.json`, so the content decides."""
    if not _ONE_VALUE.match(decode(file.stream.peek(256)[:256])):
        return _documents(file, "line", _parsed_lines(file))
    value = parse_json(read_text(file.stream).encode())
    items = value if isinstance(value, list) else [value]
    rows = ({file.options.text_column: item} if isinstance(item, str) else item for item in items)
    return _documents(file, "record", enumerate(rows, 1))


def _parsed_lines(file: OpenFile) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(read_lines(file.stream), 1):
        if line is None:
            yield number, ReadError(TOO_LARGE)
        elif not line.isspace():
            try:
                yield number, parse_json(line)
            except ReadError as error:
                yield number, error


def parse_json(data: bytes) -> Any:
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        return _parse_leniently(data)


def _parse_leniently(data: bytes) -> Any:
    """Python writes NaN and halves of surrogate pairs, and Windows a byte order mark; orjson takes none."""
    try:
        return _without_surrogates(json.loads(decode(data), strict=False))
    except json.JSONDecodeError as error:
        raise ReadError(
            f"not valid JSON ({error.msg.removesuffix(' at')} at character {error.pos + 1})"
        ) from error
    except (ValueError, RecursionError) as error:
        raise ReadError("not valid JSON (nested too deeply, or a number too long)") from error


def _without_surrogates(value: Any) -> Any:
    """Parquet cannot store them. One character replaces one, so offsets hold."""
    if isinstance(value, dict):
        return {_without_surrogates(key): _without_surrogates(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_without_surrogates, value))
    return _SURROGATE.sub("\ufffd", value) if isinstance(value, str) else value


def _documents(file: OpenFile, unit: str, rows: Iterator[tuple[int, Any]]) -> Iterator[Document | Unreadable]:
    names: list[str] | None = None
    columns = Columns(None, None)
    for number, row in rows:
        try:
            if isinstance(row, ReadError):
                raise row
            if not isinstance(row, dict):
                raise ReadError('not a JSON object; write each record as {"text": "..."}')
            if names != list(row):
                columns, names = find_columns(list(row), file.options), list(row)
            yield make_document(file, number, row, columns)
        except ReadError as error:
            yield Unreadable(file.source, f"{unit} {number}", str(error))
