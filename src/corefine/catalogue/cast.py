"""The people of a document, with their names, mentions and quotations."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from corefine.catalogue.store import require_entities
from corefine.errors import CorefineError
from corefine.names import fold
from corefine.source import Span
from corefine.tables.by_document import read_document_rows
from corefine.tables.folder import Results, open_results

_COLUMNS = {
    "documents": ["title"],
    "entities": ["entity_id", "name", "aliases", "semantic_class", "members"],
    "mentions": ["entity_id", "start", "end", "kind"],
    "quotations": ["speaker_id", "start", "end"],
}


@dataclass(frozen=True, slots=True)
class Person:
    """Offsets count code points in the document. `quotations` are those that this person speaks."""

    entity_id: int
    name: str
    aliases: list[str]
    n_mentions: int
    n_quotations: int
    mentions: list[Span]
    quotations: list[Span]


@dataclass(frozen=True, slots=True)
class Cast:
    doc_id: str
    title: str
    people: list[Person]
    """The most mentioned first."""


def read_casts(out: Path, doc_id: str | None = None) -> Iterator[Cast]:
    """The cast of each document in turn, or of the one that is named."""
    results = open_results(out)
    require_entities(results)
    if doc_id is None:
        return (_cast(document.doc_id, document.rows) for document in read_document_rows(results, _COLUMNS))
    part = _part_that_holds(results, doc_id)
    tables = {name: results.read_part(name, part, ["doc_id", *columns]) for name, columns in _COLUMNS.items()}
    rows = {
        name: table.filter(pc.equal(table["doc_id"], doc_id)).to_pylist() for name, table in tables.items()
    }
    return iter([_cast(doc_id, rows)])


def cast_members(rows: Mapping[str, list[dict[str, Any]]]) -> list[dict[str, Any]]:
    """Of one document's entities, each person who has a name, and each speaker who is alive or has a name."""
    named = {mention["entity_id"] for mention in rows["mentions"] if mention["kind"] == "name"}
    speakers = {quotation["speaker_id"] for quotation in rows["quotations"]}

    def belongs(entity: dict[str, Any]) -> bool:
        is_named = entity["entity_id"] in named
        if entity["entity_id"] in speakers:
            return is_named or entity["semantic_class"] in ("person", "animal")
        return is_named and entity["semantic_class"] == "person" and not entity["members"]

    return [entity for entity in rows["entities"] if belongs(entity) and fold(entity["name"])]


def _cast(doc_id: str, rows: Mapping[str, list[dict[str, Any]]]) -> Cast:
    mentions, quotations = _spans(rows["mentions"], "entity_id"), _spans(rows["quotations"], "speaker_id")
    people = []
    for entity in cast_members(rows):
        said_of, said = mentions[entity["entity_id"]], quotations[entity["entity_id"]]
        aliases = [alias for alias in entity["aliases"] if fold(alias)]
        people.append(
            Person(entity["entity_id"], entity["name"], aliases, len(said_of), len(said), said_of, said)
        )
    return Cast(doc_id, rows["documents"][0]["title"], sorted(people, key=lambda person: -person.n_mentions))


def _spans(rows: list[dict[str, Any]], owner: str) -> dict[int, list[Span]]:
    spans = defaultdict(list)
    for row in rows:
        spans[row[owner]].append((row["start"], row["end"]))
    return spans


def _part_that_holds(results: Results, doc_id: str) -> int:
    from rapidfuzz import process

    known: list[str] = []
    for part, documents in enumerate(results.parts("documents", ["doc_id"])):
        if doc_id in (ids := documents["doc_id"].to_pylist()):
            return part
        known += ids
    nearest = ", ".join(repr(near) for near, *_ in process.extract(doc_id, known, limit=3))
    raise CorefineError(
        f"{results.folder} has no document {doc_id!r}. Give an id from its `documents` table"
        + (f", such as {nearest}." if nearest else ".")
    )
