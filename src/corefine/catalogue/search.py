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
from corefine.catalogue.excerpts import Excerpt, choose_excerpts, opening_excerpt
from corefine.catalogue.lookup import look_up
from corefine.catalogue.spellings import read_name
from corefine.catalogue.wording import find_words, wordings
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
    passages: list[Excerpt]
    matched: Literal["entity", "phrase", "metadata", "text"]
    """With `metadata`, which includes the title, and `text`, `name` is the query."""
    title: str
    metadata: dict[str, str]
    words_apart: bool = False
    """The text has the words, but not as a phrase. `passages` then show where they come closest."""


@dataclass(frozen=True, slots=True)
class Found:
    hits: list[Hit]
    n_hits: int
    n_documents: int
    """Both count what matches, shown or not."""
    suggestions: list[str] = field(default_factory=list)
    """Near names, if nothing in the catalogue matches."""


def find(out: Path, query: str, limit: int = 10, passages: int = 3) -> Found:
    """Documents with the query as their title or author come first, then the entries that it names, then
    the documents that have it as a phrase, and last whatever has its words apart."""
    results = open_results(out)
    catalogue = store.open_catalogue(results)
    query = _checked(query)
    entries = look_up(catalogue, query)
    with closing(_open_words(results, catalogue)) as database:
        known = _rows("metadata", words.match_known_as(database, query))
        phrases, apart = _with_the_words(database, query, bool(entries))

    # The report's search.js ranks alike.
    named = [row for row in entries if row["is_named"]]
    loose = [row for row in entries if not row["is_named"]]
    rows = _as_shown([*known, *named, *phrases, *loose, *apart], entries)
    read_part = lru_cache(maxsize=2)(results.read_part)
    hits = [_hit(read_part, row, query, passages) for row in rows[:limit]]
    suggestions = [] if known or entries else _suggest(catalogue, query)
    return Found(hits, len(rows), len({row["doc_id"] for row in rows}), suggestions)


def _as_shown(ranked: list[dict[str, Any]], entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A document stands at its best rank, under its best entry if it has one. Its other entries follow."""
    best_entries = {row["doc_id"]: row for row in reversed(entries)}
    first_rows: dict[str, dict[str, Any]] = {}
    rows = []
    for row in ranked:
        if row["doc_id"] not in first_rows:
            rows.append(first_rows.setdefault(row["doc_id"], best_entries.get(row["doc_id"], row)))
        elif "entity_ids" in row and row is not first_rows[row["doc_id"]]:
            rows.append(row)
    return rows


def _with_the_words(
    database: sqlite3.Connection, query: str, is_catalogued: bool
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The documents that have the query as a phrase, and those that have its words apart."""
    phrases: list[dict[str, Any]] = []
    apart: list[dict[str, Any]] = []
    for wording in wordings(query):
        found = phrases if len(wording.parts) == 1 else apart
        if wording.is_close or not is_catalogued or found is apart:
            found += _rows("metadata", words.match(database, "about", wording))
        if wording.is_close or not is_catalogued:
            found += _rows("text", words.match(database, "texts", wording))
    return phrases, apart


def _rows(matched: str, matches: list[words.WordMatch]) -> list[dict[str, Any]]:
    return [{"doc_id": m.doc_id, "part": m.part, "score": m.score, "matched": matched} for m in matches]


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
    text, words_apart = document["text"], False
    if "entity_ids" in row:
        mentions = rows_of("mentions", ["entity_id", "start", "end", "kind"])
        found = mentions.filter(pc.is_in(mentions["entity_id"], pa.array(row["entity_ids"]))).to_pylist()
    else:
        spans, is_phrase = find_words(text, query)
        words_apart = bool(spans) and not is_phrase
        found = [{"start": start, "end": end, "kind": "words"} for start, end in spans]
    return Hit(
        row["doc_id"],
        document["source"],
        row.get("name", query),
        row.get("semantic_class"),
        len(found),
        row["score"],
        choose_excerpts(text, found, passages) or [opening_excerpt(text)],
        row["matched"],
        document["title"],
        dict(document["metadata"]),
        words_apart,
    )
