"""The finished results that an update draws on. They are only read."""

import sqlite3
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, groupby
from typing import Any

import pyarrow.compute as pc

from corefine.read.items import Document
from corefine.run.exports import EXPORTS
from corefine.run.ledger import LEDGER, Origin
from corefine.run.stack import STACKED_TABLES, Stack
from corefine.tables.folder import SCHEMAS, Results
from corefine.tables.rows import labels_of

_PARTS_IN_MEMORY = 4


@dataclass(frozen=True, slots=True)
class Kept:
    """A document whose rows the earlier results hold."""

    doc_id: str
    part: int
    row: int
    labels: dict[str, Any]
    """Its source, title and metadata, if its file was read again."""


class EarlierResults:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.n_kept = 0
        self._exports = results.run["settings"]["exports"]
        self._export_starts = [[0] * len(self._exports)]
        self._part = lru_cache(_PARTS_IN_MEMORY)(self._read_part)
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE records (file_key, wanted_id, chars, text_key, part, row)")
        for part in range(results.n_parts):
            self._database.executemany("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?)", self._records(part))
        self._database.executescript(
            "CREATE INDEX by_file ON records (file_key); CREATE INDEX by_text ON records (text_key)"
        )

    def close(self) -> None:
        self._database.close()

    def whole_file(self, key: bytes | None) -> Iterator[tuple[Kept, Origin]] | None:
        """None if the file is new or changed, or had an error, which may have passed."""
        query = "SELECT min(text_key IS NOT NULL) FROM records WHERE file_key = ?"
        if not self._database.execute(query, [key]).fetchone()[0]:
            return None
        rows = self._database.execute("SELECT * FROM records WHERE file_key = ? ORDER BY rowid", [key])
        return ((self._keep(row[1], row[4], row[5], {}), Origin(*row[:4])) for row in rows)

    def same_text(self, document: Document, key: bytes) -> Kept | None:
        found = self._database.execute("SELECT part, row FROM records WHERE text_key = ?", [key]).fetchone()
        return self._keep(document.doc_id, found[0], found[1], labels_of(document)) if found else None

    def stacks(self, kept: Mapping[int, Kept]) -> Iterator[tuple[list[int], Stack]]:
        """The rows of `kept` under their new labels, with the numbers of the records in each stack."""
        by_part = sorted(kept, key=lambda number: kept[number].part)
        for part, group in groupby(by_part, lambda number: kept[number].part):
            numbers, (stack, old_rows) = list(group), self._part(part)
            rows, changes = [], []
            for document in (kept[number] for number in numbers):
                old = old_rows[document.row]
                labels = {"doc_id": document.doc_id, **document.labels}
                rows.append(old | labels)
                changes.append({name: new for name, new in labels.items() if repr(new) != repr(old[name])})
            stack = stack.pick([kept[number].row for number in numbers], rows)
            for name, contents in stack.exports.items():
                contents[:] = map(EXPORTS[name].relabel, contents, changes, numbers)
            yield numbers, stack

    def n_dropped(self, now: Results) -> int:
        old_ids, ids = (results.read("documents", ["doc_id"])["doc_id"] for results in (self.results, now))
        return len(old_ids) - pc.sum(pc.is_in(old_ids, ids)).as_py()

    def _keep(self, doc_id: str, part: int, row: int, labels: dict[str, Any]) -> Kept:
        self.n_kept += 1
        return Kept(doc_id, part, row, labels)

    def _records(self, part: int) -> Iterator[tuple]:
        ledger, rows = self.results.read_part(LEDGER, part).to_pydict(), count()
        sizes = [self._export_starts[-1], *filter(None, ledger["export_bytes"])]
        self._export_starts.append(list(map(sum, zip(*sizes, strict=True))))
        for *origin, key in zip(*(ledger[name] for name in Origin._fields), strict=True):
            yield *origin, key, part, key and next(rows)

    def _read_part(self, part: int) -> tuple[Stack, list[dict[str, Any]]]:
        tables = {name: self.results.read_part(name, part).cast(SCHEMAS[name]) for name in STACKED_TABLES}
        sizes = self.results.read_part(LEDGER, part, ["export_bytes"])["export_bytes"].drop_null().to_pylist()
        exports = {}
        for column, name in enumerate(self._exports):
            with (self.results.folder / EXPORTS[name].file_name).open("rb") as file:
                file.seek(self._export_starts[part][column])
                exports[name] = [file.read(size[column]) for size in sizes]
        rows = [row | {"metadata": dict(row["metadata"])} for row in tables["documents"].to_pylist()]
        return Stack(tables, exports), rows
