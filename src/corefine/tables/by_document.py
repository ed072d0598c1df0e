"""A results folder, one document at a time."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from corefine.tables.folder import Results

NO_ROWS = slice(0, 0)


@dataclass(frozen=True, slots=True)
class DocumentRows:
    doc_id: str
    rows: dict[str, list[dict[str, Any]]]
    """This document's rows of each table that was asked for."""


class PartRows:
    """Some columns of one part's tables."""

    def __init__(self, results: Results, part: int, columns: Mapping[str, list[str]]) -> None:
        tables = {
            name: results.read_part(name, part, ["doc_id", *wanted]) for name, wanted in columns.items()
        }
        self._held = {name: rows_by_document(table) for name, table in tables.items()}
        self._tables = {name: table.select(columns[name]) for name, table in tables.items()}

    def table(self, name: str, doc_id: str) -> pa.Table:
        return self._tables[name][self._held[name].get(doc_id, NO_ROWS)]

    def of(self, doc_id: str) -> DocumentRows:
        return DocumentRows(doc_id, {name: self.table(name, doc_id).to_pylist() for name in self._tables})


def read_document_rows(results: Results, columns: Mapping[str, list[str]]) -> Iterator[DocumentRows]:
    for part in range(results.n_parts):
        rows = PartRows(results, part, columns)
        yield from map(rows.of, results.read_part("documents", part, ["doc_id"])["doc_id"].to_pylist())


def rows_by_document(table: pa.Table) -> dict[str, slice]:
    """A document that has no rows is left out."""
    runs = pc.run_end_encode(table["doc_id"].combine_chunks())
    limits = pairwise([0, *runs.run_ends.to_pylist()])
    return {doc_id: slice(*rows) for doc_id, rows in zip(runs.values.to_pylist(), limits, strict=True)}
