"""Find the documents and passages about an entity or key phrase, or that hold some words."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa
import pyarrow.compute as pc

from corefine.catalogue import store, words
from corefine.catalogue.lookup import look_up
from corefine.catalogue.passages import Passage, choose_passages, opening_passage
from corefine.catalogue.spellings import read_name
from corefine.errors import CorefineError
from corefine.names import fold
from corefine.tables.folder import Results, open_results

MAX_QUERY_CHARS = 1000


@dataclass(frozen=True, slots=True)
class Hit:
    """One entry of the catalogue in one document, or a document that holds the words of the query."""

    doc_id: str
    source: str
    name: str
    semantic_class: str | None
    """Only an entity has one."""
    n_mentions: int
    score: float
    passages: list[Passage]
    matched: Literal["entity", "phrase", "metadata", "text"]
    """With `metadata`, which includes the title, and `text`, `name` is the query."""
    title: str
    metadata: dict[str, str]


@dataclass(frozen=True, slots=True)
class Found:
    hits: list[Hit]
    n_hits: int
    n_documents: int
    """Both count what matches, shown or not."""
    suggestions: list[str] = field(default_factory=list)
    """Near names, if nothing in the catalogue matches."""


def find(out: Path, query: str, limit: int = 10, passages: int = 3) -> Found:
    """Documents with the query as their title or author come first, then the entries of the catalogue, then
    other titles and metadata. The words of the texts are searched if no entry matches."""
    results = open_results(out)
    catalogue = store.open_catalogue(results)
    query = _checked(query)
    entries = look_up(catalogue, query)
    with closing(_open_words(results, catalogue)) as database:
        about = words.match_about(database, query)
        texts = [] if entries else words.match_texts(database, query)

    rows, listed = entries, {row["doc_id"] for row in entries}
    for matched, matches in (("metadata", about), ("text", texts)):
        new = [match for match in matches if match.doc_id not in listed]
        rows += [{"doc_id": m.doc_id, "part": m.part, "score": m.score, "matched": matched} for m in new]
        listed.update(match.doc_id for match in new)
    first = {match.doc_id for match in about if match.is_known_as}
    best = sorted(rows, key=lambda row: row["doc_id"] not in first)[:limit]

    read_part = lru_cache(maxsize=2)(results.read_part)
    hits = [_hit(read_part, row, query, passages) for row in best]
    is_unknown = not first and not any("entity_ids" in row for row in rows)
    return Found(hits, len(rows), len(listed), _suggest(catalogue, query) if is_unknown else [])


def _checked(query: str) -> str:
    if len(query) > MAX_QUERY_CHARS:
        raise CorefineError(
            f"The query has {len(query):,} characters, and the limit is {MAX_QUERY_CHARS:,}. "
            "Give a name or a few words."
        )
    if not fold(query):
        raise CorefineError(f"The query {query!r} has no words. Give a name or a noun phrase.")
    # Bytes of a command line that are not UTF-8 arrive as lone surrogates.
    return query.encode(errors="replace").decode()


def _open_words(results: Results, catalogue: store.Catalogue) -> sqlite3.Connection:
    """A catalogue of format version 1 has no index of words, so one is made for this search."""
    database = catalogue.database(store.WORDS)
    if database is None:
        database = sqlite3.connect("")
        words.index_words(results, database)
    return database


def _suggest(catalogue: store.Catalogue, query: str) -> list[str]:
    from corefine.catalogue.suggestions import near_names

    entries = catalogue.table(store.ENTITIES.entries, ["name", "keys"])
    key = read_name(query, True).key
    return near_names(entries, key) if key else []


def _hit(read_part: Callable[..., pa.Table], row: dict[str, Any], query: str, passages: int) -> Hit:
    def rows_of(table: str, columns: list[str]) -> pa.Table:
        part = read_part(table, row["part"], ("doc_id", *columns))
        return part.filter(pc.equal(part["doc_id"], row["doc_id"]))

    (document,) = rows_of("documents", ["source", "title", "metadata", "text"]).to_pylist()
    text = document["text"]
    if "entity_ids" in row:
        mentions = rows_of("mentions", ["entity_id", "start", "end", "kind"])
        found = mentions.filter(pc.is_in(mentions["entity_id"], pa.array(row["entity_ids"]))).to_pylist()
    else:
        spans = words.matched_spans(text, query)
        found = [{"start": start, "end": end, "kind": "words"} for start, end in spans]
    return Hit(
        row["doc_id"],
        document["source"],
        row.get("name", query),
        row.get("semantic_class"),
        len(found),
        row["score"],
        choose_passages(text, found, passages) or [opening_passage(text)],
        row["matched"],
        document["title"],
        dict(document["metadata"]),
    )
