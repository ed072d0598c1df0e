"""Copy the names and noun phrases of each document into a scratch database, which holds them on disk."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from corefine.catalogue.key_phrases import core_phrase, phrase_key
from corefine.catalogue.spellings import (
    identifies,
    implied_forms,
    is_acronym,
    is_only_a_title,
    is_short_for,
    read_name,
)
from corefine.tables.by_document import DocumentRows, read_document_rows
from corefine.tables.folder import Results

_NOT_CATALOGUED = ("date", "time", "money", "quantity")
_MAX_NAME_CHARS = 120
_MAX_ALIASES = 20

_TABLES = """
CREATE TABLE documents (doc INTEGER PRIMARY KEY, doc_id, part, n_mentions);
-- A row for each chain. Rows with the same key, class and scope become one entry.
CREATE TABLE entities (key, class, scope, spelling, doc INTEGER, entity_id, n_mentions, gender);
CREATE TABLE phrases (key, class, scope, spelling, doc INTEGER, entity_id, n_mentions);
CREATE TABLE aliases (doc INTEGER, entity_id, key, spelling);
CREATE TABLE short_forms (short, class, full, doc, is_certain);
"""
_EVERYWHERE = ""
"""The scope of a name that means the same in every document. Any other scope lies within one document."""


def collect(database: sqlite3.Connection, results: Results) -> None:
    database.executescript(_TABLES)
    columns = {
        "mentions": ["entity_id", "text", "head", "kind", "gender"],
        "entities": ["entity_id", "name", "aliases", "semantic_class"],
    }
    for doc, document in enumerate(read_document_rows(results, columns)):
        found: dict[str, list[tuple]] = defaultdict(list)
        for table, row in _rows(doc, document):
            found[table].append(row)
        for table, rows in found.items():
            database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)


def _rows(doc: int, document: DocumentRows) -> Iterator[tuple[str, tuple]]:
    yield "documents", (doc, document.doc_id, document.part, len(document.rows["mentions"]))
    chains = defaultdict(list)
    for mention in document.rows["mentions"]:
        chains[mention["entity_id"]].append(mention)
    for entity in document.rows["entities"]:
        chain = chains[entity["entity_id"]]
        if entity["semantic_class"] in _NOT_CATALOGUED:
            continue
        if any(mention["kind"] == "name" for mention in chain):
            yield from _name_rows(doc, entity, chain)
            continue
        cores = [
            core_phrase(mention["text"], mention["head"]) for mention in chain if mention["kind"] == "nominal"
        ]
        if phrase := max(cores, key=lambda core: len(core.split()), default=""):
            yield (
                "phrases",
                (phrase_key(phrase), "", _EVERYWHERE, phrase, doc, entity["entity_id"], len(chain)),
            )


def _name_rows(doc: int, entity: dict[str, Any], chain: list[dict[str, Any]]) -> Iterator[tuple[str, tuple]]:
    entity_id, semantic_class = entity["entity_id"], entity["semantic_class"]
    is_person = semantic_class == "person"
    spellings = [
        text for text in [entity["name"], *entity["aliases"][:_MAX_ALIASES]] if len(text) <= _MAX_NAME_CHARS
    ]
    names = [name for text in spellings if not is_only_a_title(name := read_name(text, is_person))]
    if not names:
        return
    full = names[0]
    for name in names:
        if is_short_for(full.key, name.key, semantic_class):
            full = name
    is_surname = any(name.is_surname and name.key == full.key for name in names)
    scope = f"{doc}:{entity_id}" if is_surname else _EVERYWHERE
    genders = [mention["gender"] for mention in chain if mention["gender"] in ("masculine", "feminine")]
    gender = max(sorted(set(genders)), key=genders.count, default=None)
    yield "entities", (full.key, semantic_class, scope, full.spelling, doc, entity_id, len(chain), gender)

    # A name unlike the full one may come from a wrong link, and must not spread to other documents.
    aliases = [
        name for name in names if name.key == full.key or is_short_for(name.key, full.key, semantic_class)
    ]
    yield from (("aliases", (doc, entity_id, name.key, name.spelling)) for name in dict.fromkeys(aliases))
    forms = {alias.key for alias in aliases}
    if is_person:
        forms |= implied_forms(full.key, [mention["text"] for mention in chain if mention["kind"] == "name"])
    for short in sorted(form for form in forms if identifies(form, full.key, semantic_class)):
        yield "short_forms", (short, semantic_class, full.key, doc, is_person or is_acronym(short, full.key))
