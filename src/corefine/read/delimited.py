"""CSV and TSV as spreadsheets save them: any usual delimiter, title rows, blank rows."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice, pairwise, takewhile

from corefine.read.items import Document, Unreadable
from corefine.read.limits import MAX_RECORD_BYTES
from corefine.read.line_breaks import ends_sentence
from corefine.read.records import find_column, find_columns, make_document, missing_column
from corefine.read.streams import OpenFile, text_lines

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"
_LINES_TO_FIND_HEADER = 50
_MAX_TITLE_ROWS = 4
_VALUE = re.compile(r"^[\d\s.,:/-]*\d\s*$|[.!?:]\s*$")
"""A number, date, sentence or caption, which is seldom the name of a column."""


def read_delimited(file: OpenFile) -> Iterator[Document | Unreadable]:
    csv.field_size_limit(MAX_RECORD_BYTES)
    lines = (line + "\n" for line in text_lines(file.stream))
    head = list(islice(lines, _LINES_TO_FIND_HEADER))
    header_lines, delimiter, header = _find_header(head, file.options.text_column)
    columns = find_columns(header, file.options)
    number = 0
    body = chain(head[header_lines:], lines)
    padded = ", " in head[header_lines - 1]
    text_index = header.index(columns.text) if columns.text in header else -1
    for first, last, cells, written in _rows(body, delimiter, len(header), padded):
        place = (
            f"line {header_lines + first}"
            if first == last
            else f"lines {header_lines + first}-{header_lines + last}"
        )
        if isinstance(cells, list) and (cells == header or not "".join(cells).strip()):
            continue
        number += 1
        if isinstance(cells, csv.Error):
            yield Unreadable(file.source, place, f"a quotation mark is not closed or not doubled ({cells})")
        elif "".join(cells[len(header) :]).strip():
            reason = f"{len(cells)} cells under {len(header)} columns; quote text that holds {delimiter!r}"
            yield Unreadable(file.source, place, reason)
        elif rest := _cut_off(cells, written, delimiter, text_index):
            reason = (
                f"the {delimiter!r} before {rest[:30]!r} may end a cell or be part of a sentence; "
                f"quote text that holds {delimiter!r}"
            )
            yield Unreadable(file.source, place, reason)
        else:
            row = {name: cell.strip() for name, cell in zip(header, cells, strict=False) if name.strip()}
            if row.get(columns.text or ""):
                yield make_document(file, number, row, columns)
            else:
                yield Unreadable(file.source, place, f"the {columns.text!r} cell is empty")


def _cut_off(cells: list[str], written: str, delimiter: str, text_index: int) -> str:
    """A cell that reads as the rest of the sentence in the cell before it, where neither is quoted."""
    if delimiter not in ",;":
        return ""
    for index, (cell, rest) in enumerate(pairwise(cells)):
        is_prose = index == text_index or " " in cell.strip()
        if not is_prose and index == 0 and all(later[:1] in ("", " ") for later in cells[1:]):
            # The row has a space after every delimiter.
            break
        runs_on = rest[:1] == " " and rest.lstrip()[:1].islower()
        if runs_on and is_prose and not ends_sentence(cell) and f"{cell}{delimiter}{rest}" in written:
            return rest.strip()
    return ""


def _find_header(head: list[str], text_column: str) -> tuple[int, str, list[str]]:
    """The header is the first line with the text column in it: its number, delimiter and cells."""
    widest: list[str] = []
    for number, line in enumerate(head, 1):
        splits = {mark: _split(line, mark) for mark in _DELIMITERS}
        for delimiter, cells in sorted(splits.items(), key=lambda split: -len(split[1])):
            if find_column(cells, text_column) is not None:
                if _is_data(cells, [_split(earlier, delimiter) for earlier in head[: number - 1]]):
                    raise missing_column(widest, text_column, "--text-column")
                return number, delimiter if len(cells) > 1 else _NO_DELIMITER, cells
        if len(widest) < 2:
            widest = max(widest, *splits.values(), key=len)
    raise missing_column(widest, text_column, "--text-column")


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _is_data(cells: list[str], rows_above: list[list[str]]) -> bool:
    """Whether a row that has the text column's name in a cell stands under the true header, not a title."""
    above = [[cell.strip() for cell in row if cell.strip()] for row in rows_above]
    width = sum(1 for cell in cells if cell.strip())
    if width == 1:
        return sum(map(bool, above)) > _MAX_TITLE_ROWS
    has_values = any(map(_VALUE.search, cells))
    # A blank row parts a title from the header.
    table = above if has_values else takewhile(bool, reversed(above))
    return any(len(row) >= width and not any(map(_VALUE.search, row)) for row in table)


def _rows(
    lines: Iterator[str], delimiter: str, width: int, padded: bool
) -> Iterator[tuple[int, int, list[str] | csv.Error, str]]:
    """Each row's first and last line, its cells and its text. A stray quotation mark costs no other row."""
    again: deque[str] = deque()
    taken: list[str] = []

    def take() -> str:
        if taken and again:
            # These lines were found to be a row each, and scanning them again would take quadratic time.
            return ""
        taken.append(again.popleft() if again else next(lines, ""))
        return taken[-1] or taken.pop()

    # Such files are often written without quoting, and a text may open with a quotation.
    may_be_unquoted = delimiter in ("\t", _NO_DELIMITER)
    last = 0
    while True:
        taken.clear()
        cells: list[str] | csv.Error
        try:
            cells = next(
                csv.reader(iter(take, ""), delimiter=delimiter, skipinitialspace=padded, strict=True)
            )
        except StopIteration:
            return
        except csv.Error as error:
            cells = error
        doubtful = isinstance(cells, csv.Error) or (delimiter == "\t" and len(taken) > 1)
        if doubtful and _are_rows(taken, delimiter, width):
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = taken[0].split(delimiter) if may_be_unquoted else cells
        first, last = last + 1, last + len(taken)
        yield first, last, cells, "".join(taken)


def _are_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """Whether lines that a quotation mark holds together are better taken as a row each."""
    counts = [line.count(delimiter) + 1 for line in lines if line.strip()]
    return len(lines) == 1 or (counts[0] >= width and 2 * sum(n >= width for n in counts[1:]) >= len(counts))
