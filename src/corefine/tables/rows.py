"""From what the pipeline says about documents to rows of the tables."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import pyarrow as pa

from corefine.read.items import Document, Unreadable
from corefine.results import FINDING_TABLES, Entity, ItDecision, Mention, Quotation, Resolution, Substitution
from corefine.tables.folder import SCHEMAS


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


def record_of(document: Document, answer: Resolution | Sequence[ItDecision]) -> dict[str, Any]:
    """The document as one JSON object."""
    if isinstance(answer, Resolution):
        return answer.to_dict(doc_id=document.doc_id, **labels_of(document))
    only_it = Resolution(document.text, document.text, (), (), tuple(answer))
    return record_of(document, only_it) | {"resolved_text": None}


def labels_of(document: Document) -> dict[str, Any]:
    """The columns that describe a document and play no part in resolving it."""
    return {"source": document.source, "title": document.title, "metadata": document.metadata}


def make_tables(found: Sequence[Findings], errors: Sequence[Unreadable] = ()) -> dict[str, pa.Table]:
    documents = [
        {"doc_id": each.document.doc_id, "text": each.document.text, "resolved_text": each.resolved_text}
        | labels_of(each.document)
        for each in found
    ]
    tables = {
        "documents": pa.Table.from_pylist(documents, SCHEMAS["documents"]),
        "errors": pa.Table.from_pylist([asdict(error) for error in errors], SCHEMAS["errors"]),
    }
    for name in FINDING_TABLES:
        rows = [row for each in found for row in getattr(each, name)]
        columns = {column: [getattr(row, column) for row in rows] for column in SCHEMAS[name].names[1:]}
        columns["doc_id"] = [each.document.doc_id for each in found for _ in getattr(each, name)]
        if name == "it":
            columns["queries"] = [list(map(asdict, queries)) for queries in columns["queries"]]
        tables[name] = pa.table(columns, SCHEMAS[name])
    return tables
