"""The people of a document, with their names, mentions and quotations."""

import re
from collections import Counter, defaultdict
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
    "mentions": ["entity_id", "start", "end", "text", "kind", "gender", "number"],
    "quotations": ["speaker_id", "start", "end"],
}
_INDEFINITE = re.compile(r"[Aa]n? ")
_CLEAR_SHARE = 2 / 3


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
    gender: str = "unknown"
    """`masculine`, `feminine`, `nonbinary`, `neuter` or `unknown`."""


@dataclass(frozen=True, slots=True)
class Cast:
    doc_id: str
    title: str
    people: list[Person]
    """The most mentioned first."""


def read_casts(out: Path, doc_id: str | None = None, min_mentions: int = 1) -> Iterator[Cast]:
    """The cast of each document in turn, or of the one that is named."""
    results = open_results(out)
    require_entities(results)
    if doc_id is None:
        documents = read_document_rows(results, _COLUMNS)
        return (cast_of(document.doc_id, document.rows, min_mentions) for document in documents)
    return iter([cast_of(doc_id, document_rows(results, doc_id), min_mentions)])


def document_rows(results: Results, doc_id: str) -> dict[str, list[dict[str, Any]]]:
    """What `cast_of` needs, and every column that the quotations were stored with."""
    part = _part_that_holds(results, doc_id)
    tables = {
        name: results.read_part(name, part, None if name == "quotations" else ["doc_id", *columns])
        for name, columns in _COLUMNS.items()
    }
    return {
        name: table.filter(pc.equal(table["doc_id"], doc_id)).to_pylist() for name, table in tables.items()
    }


def cast_members(rows: Mapping[str, list[dict[str, Any]]]) -> list[dict[str, Any]]:
    """Of one document's entities, each person who has a name, and each speaker who is alive or has a name."""
    mentions = _grouped(rows["mentions"], "entity_id")
    speakers = {quotation["speaker_id"] for quotation in rows["quotations"]}

    def belongs(entity: dict[str, Any]) -> bool:
        own = mentions[entity["entity_id"]]
        # "An Italian" is not what anyone is called.
        is_named = any(m["kind"] == "name" and not _INDEFINITE.match(m["text"]) for m in own)
        is_alive = entity["semantic_class"] in ("person", "animal")
        is_group = entity["members"] or 2 * sum(m.get("number") == "plural" for m in own) > len(own)
        if is_alive and is_group:
            return False
        if entity["entity_id"] in speakers:
            is_told = entity["name"] == "I" or any(mention["kind"] != "pronoun" for mention in own)
            return is_named or (is_alive and is_told)
        return is_named and entity["semantic_class"] == "person"

    members = [entity for entity in rows["entities"] if belongs(entity) and fold(entity["name"])]
    # In "my name is Ann", the name is in no chain, and is no second Ann.
    lone = {e["entity_id"] for e in members if len(mentions[e["entity_id"]]) == 1} - speakers
    taken = {name for e in members if e["entity_id"] not in lone for name in (e["name"], *e["aliases"])}
    kept = []
    for entity in members:
        if entity["entity_id"] not in lone or entity["name"] not in taken:
            kept.append(entity)
            taken.add(entity["name"])
    return kept


def cast_of(doc_id: str, rows: Mapping[str, list[dict[str, Any]]], min_mentions: int = 1) -> Cast:
    mentions, quotations = _grouped(rows["mentions"], "entity_id"), _grouped(rows["quotations"], "speaker_id")
    people = []
    for entity in cast_members(rows):
        said_of, said = mentions[entity["entity_id"]], quotations[entity["entity_id"]]
        if len(said_of) >= min_mentions:
            aliases = [alias for alias in entity["aliases"] if fold(alias)]
            person = Person(
                entity["entity_id"],
                entity["name"],
                aliases,
                len(said_of),
                len(said),
                _spans(said_of),
                _spans(said),
                _gender(said_of),
            )
            people.append(person)
    return Cast(doc_id, rows["documents"][0]["title"], sorted(people, key=lambda person: -person.n_mentions))


def _gender(mentions: list[dict[str, Any]]) -> str:
    """By the pronouns or, if there are none that show it, by the names and nouns."""
    telling = [mention for mention in mentions if mention["gender"] != "unknown"]
    pronouns = [mention for mention in telling if mention["kind"] == "pronoun"]
    votes = Counter(m["gender"] for m in pronouns or telling if pronouns or m["gender"] != "neuter")
    return next((gender for gender, n in votes.items() if n >= _CLEAR_SHARE * votes.total()), "unknown")


def _grouped(rows: list[dict[str, Any]], owner: str) -> dict[int, list[dict[str, Any]]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[owner]].append(row)
    return groups


def _spans(rows: list[dict[str, Any]]) -> list[Span]:
    return [(row["start"], row["end"]) for row in rows]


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
