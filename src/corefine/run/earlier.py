"""The finished results that an update draws on. They are only read."""

from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from itertools import groupby
from typing import Any

import pyarrow.compute as pc

from corefine.read.items import Document, Unreadable
from corefine.run.entries import Kept
from corefine.run.exports import EXPORTS
from corefine.run.ledger import LEDGER, Notes, with_layout
from corefine.run.stack import STACKED_TABLES, Stack
from corefine.tables.folder import SCHEMAS, Results

_PARTS_IN_MEMORY = 4


class EarlierResults:
    def __init__(self, results: Results) -> None:
        self.results = results
        self._exports = results.run["settings"]["exports"]
        self._export_starts = [[0] * len(self._exports)]
        for part in range(results.n_parts):
            sizes = [self._export_starts[-1], *self._export_sizes(part)]
            self._export_starts.append(list(map(sum, zip(*sizes, strict=True))))
        self._part = lru_cache(_PARTS_IN_MEMORY)(self._read_part)
        self._errors = lru_cache(1)(partial(results.read_part, "errors"))
        self._notes = lru_cache(_PARTS_IN_MEMORY)(self._read_notes)
        self._documents = lru_cache(_PARTS_IN_MEMORY)(partial(results.read_part, "documents"))

    def notes(self, kept: Kept) -> Notes:
        return self._notes(kept.part)[kept.row]

    def document(self, kept: Kept) -> Document:
        """As its file gave it, under its new labels."""
        [row] = self._documents(kept.part).slice(kept.row, 1).to_pylist()
        labels = {"source": row["source"], "title": row["title"], "metadata": dict(row["metadata"])}
        plain = Document(kept.doc_id, text=row["text"], **labels | kept.labels)
        return with_layout(plain, self.notes(kept).layout)

    def error(self, part: int, row: int) -> Unreadable:
        return Unreadable(**self._errors(part).slice(row, 1).to_pylist()[0])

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

    def _read_notes(self, part: int) -> list[Notes]:
        ledger = self.results.read_part(LEDGER, part, ["text_key", *Notes._fields])
        of_documents = ledger.filter(pc.is_valid(ledger["text_key"])).select(Notes._fields)
        return list(map(Notes, *of_documents.to_pydict().values()))

    def _export_sizes(self, part: int) -> list[list[int]]:
        return self.results.read_part(LEDGER, part, ["export_bytes"])["export_bytes"].drop_null().to_pylist()

    def _read_part(self, part: int) -> tuple[Stack, list[dict[str, Any]]]:
        tables = {name: self.results.read_part(name, part).cast(SCHEMAS[name]) for name in STACKED_TABLES}
        sizes, exports = self._export_sizes(part), {}
        for column, name in enumerate(self._exports):
            with (self.results.folder / EXPORTS[name].file_name).open("rb") as file:
                file.seek(self._export_starts[part][column])
                exports[name] = [file.read(size[column]) for size in sizes]
        rows = [row | {"metadata": dict(row["metadata"])} for row in tables["documents"].to_pylist()]
        return Stack(tables, exports), rows
