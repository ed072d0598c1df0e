"""A results folder, one document at a time."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from corefine.tables.folder import Results


@dataclass(frozen=True, slots=True)
class DocumentRows:
    doc_id: str
    part: int
    rows: dict[str, list[dict[str, Any]]]
    """This document's rows of each table that was asked for."""


def read_document_rows(results: Results, columns: Mapping[str, list[str]]) -> Iterator[DocumentRows]:
    for part in range(results.n_parts):
        tables = {
            name: results.read_part(name, part, ["doc_id", *wanted]) for name, wanted in columns.items()
        }
        sizes = {
            name: {found["values"]: found["counts"] for found in table["doc_id"].value_counts().to_pylist()}
            for name, table in tables.items()
        }
        done = dict.fromkeys(tables, 0)
        for doc_id in results.read_part("documents", part, ["doc_id"])["doc_id"].to_pylist():
            rows = {}
            for name, table in tables.items():
                rows[name] = (
                    table.slice(done[name], sizes[name].get(doc_id, 0)).select(columns[name]).to_pylist()
                )
                done[name] += len(rows[name])
            yield DocumentRows(doc_id, part, rows)
