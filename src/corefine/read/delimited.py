"""CSV and TSV as spreadsheets save them: any usual delimiter, title rows, blank rows."""

import csv
from collections.abc import Iterator
from itertools import chain, islice

from corefine.read.items import Document, ReadError, Unreadable
from corefine.read.limits import MAX_RECORD_BYTES, TOO_LARGE
from corefine.read.records import find_column, find_columns, make_document, missing_column
from corefine.read.streams import OpenFile, decode, read_lines

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"
_LINES_TO_FIND_HEADER = 50


def read_delimited(file: OpenFile) -> Iterator[Document | Unreadable]:
    csv.field_size_limit(MAX_RECORD_BYTES)
    lines = _text_lines(file)
    head = list(islice(lines, _LINES_TO_FIND_HEADER))
    header_lines, delimiter, header = _find_header(head, file.options.text_column)
    columns = find_columns(header, file.options)
    number = 0
    for place, cells in _rows(
        chain(head[header_lines:], lines), delimiter, header_lines, ", " in head[header_lines - 1]
    ):
        if isinstance(cells, list) and (cells == header or not "".join(cells).strip()):
            continue
        number += 1
        if isinstance(cells, csv.Error):
            yield Unreadable(file.source, place, f"a quotation mark is not closed or not doubled ({cells})")
        elif "".join(cells[len(header) :]).strip():
            reason = f"{len(cells)} cells under {len(header)} columns; quote text that holds {delimiter!r}"
            yield Unreadable(file.source, place, reason)
        else:
            row: dict[str | None, str] = dict(zip(header, cells, strict=False))
            text, doc_id, url = (row.get(column, "").strip() for column in columns)
            if text:
                yield make_document(file, number, text, doc_id, url)
            else:
                yield Unreadable(file.source, place, f"the {columns[0]!r} cell is empty")


def _text_lines(file: OpenFile) -> Iterator[str]:
    for line in read_lines(file.stream):
        if line is None:
            raise ReadError(f"a line is {TOO_LARGE}")
        yield from (decode(part) + "\n" for part in line.removesuffix(b"\x1a").splitlines())


def _find_header(head: list[str], text_column: str) -> tuple[int, str, list[str]]:
    """The header is the first line with the text column in it: its number, delimiter and cells."""
    widest: list[str] = []
    for number, line in enumerate(head, 1):
        splits = {
            mark: next(csv.reader([line], delimiter=mark, skipinitialspace=True), []) for mark in _DELIMITERS
        }
        for delimiter, cells in sorted(splits.items(), key=lambda split: -len(split[1])):
            if find_column(cells, text_column) is not None:
                return number, delimiter if len(cells) > 1 else _NO_DELIMITER, cells
        if len(widest) < 2:
            widest = max(widest, *splits.values(), key=len)
    raise missing_column(widest, text_column, "--text-column")


def _rows(
    lines: Iterator[str], delimiter: str, lines_before: int, padded: bool
) -> Iterator[tuple[str, list[str] | csv.Error]]:
    last_line = ""

    def remembered() -> Iterator[str]:
        nonlocal last_line
        for line in lines:
            last_line = line
            yield line

    reader = csv.reader(remembered(), delimiter=delimiter, skipinitialspace=padded, strict=True)
    while True:
        first = lines_before + reader.line_num + 1
        cells: list[str] | csv.Error
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cells = error
        last = lines_before + reader.line_num
        if isinstance(cells, csv.Error) and first == last and delimiter in ("\t", _NO_DELIMITER):
            # Such files are often written without quoting, and a text may open with a quotation.
            cells = last_line.split(delimiter)
        yield f"line {first}" if first == last else f"lines {first}-{last}", cells
