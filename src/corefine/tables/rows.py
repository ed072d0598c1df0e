"""From what the pipeline says about documents to rows of the tables."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import pyarrow as pa

from corefine.read.items import Document, Unreadable
from corefine.results import Entity, ItDecision, Mention, Quotation, Resolution, Substitution
from corefine.tables.folder import FINDING_TABLES, SCHEMAS


@dataclass(frozen=True, slots=True)
class Findings:
    """`corefine it` fills only `it`."""

    document: Document
    it: Sequence[ItDecision]
    resolved_text: str | None = None
    mentions: Sequence[Mention] = ()
    entities: Sequence[Entity] = ()
    quotations: Sequence[Quotation] = ()
    substitutions: Sequence[Substitution] = ()

    @classmethod
    def of(cls, document: Document, answer: Resolution | Sequence[ItDecision]) -> "Findings":
        if not isinstance(answer, Resolution):
            return cls(document, answer)
        rows = {name: getattr(answer, name) for name in FINDING_TABLES}
        return cls(document, resolved_text=answer.resolved_text, **rows)

    def as_record(self) -> dict[str, Any]:
        """The document's row, with the rows of the other tables inside it."""
        return {
            "doc_id": self.document.doc_id,
            **labels_of(self.document),
            "text": self.document.text,
            "resolved_text": self.resolved_text,
            **{name: getattr(self, name) for name in FINDING_TABLES},
        }


def labels_of(document: Document) -> dict[str, Any]:
    """The columns that describe a document and play no part in resolving it."""
    return {"source": document.source, "title": document.title, "metadata": document.metadata}


def make_tables(found: Sequence[Findings], errors: Sequence[Unreadable] = ()) -> dict[str, pa.Table]:
    records = [findings.as_record() for findings in found]
    tables = {
        "documents": pa.Table.from_pylist(records, SCHEMAS["documents"]),
        "errors": pa.Table.from_pylist([asdict(error) for error in errors], SCHEMAS["errors"]),
    }
    for name in FINDING_TABLES:
        rows = [row for record in records for row in record[name]]
        columns = {column: [getattr(row, column) for row in rows] for column in SCHEMAS[name].names[1:]}
        columns["doc_id"] = [record["doc_id"] for record in records for _ in record[name]]
        if name == "it":
            columns["queries"] = [list(map(asdict, queries)) for queries in columns["queries"]]
        tables[name] = pa.table(columns, SCHEMAS[name])
    return tables
