"""Search the titles, metadata and texts of documents, with SQLite's FTS5."""

import sqlite3
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from corefine.catalogue.store import join_keys
from corefine.catalogue.wording import Wording, terms_of
from corefine.names import fold
from corefine.read.gutenberg import LICENCE_FIELD
from corefine.tables.folder import Results

# With no content, an FTS5 table holds only the index: the texts stay in the results. The terms come cut and
# folded, and the `ascii` tokenizer leaves them so. An index from an earlier release takes the same queries.
_TABLES = """
CREATE TABLE documents (doc INTEGER PRIMARY KEY, doc_id, part, known_as);
CREATE VIRTUAL TABLE about USING fts5(words, content = '', tokenize = 'ascii');
CREATE VIRTUAL TABLE texts USING fts5(words, content = '', tokenize = 'ascii');
"""
_NAMING_FIELDS = ("author", "authors", "creator")


@dataclass(frozen=True, slots=True)
class WordMatch:
    doc_id: str
    part: int
    score: float


def index_words(results: Results, database: sqlite3.Connection) -> None:
    database.executescript(_TABLES)
    doc = 0
    for part, documents in enumerate(results.parts("documents", ["doc_id", "title", "metadata", "text"])):
        for document in documents.to_pylist():
            database.execute(
                "INSERT INTO documents VALUES (?, ?, ?, ?)",
                [doc, document["doc_id"], part, known_as(document)],
            )
            for table, terms in searched_terms(document).items():
                database.execute(f"INSERT INTO {table} (rowid, words) VALUES (?, ?)", [doc, " ".join(terms)])
            doc += 1
    database.commit()


def searched_terms(document: dict[str, Any]) -> dict[str, list[str]]:
    """Of a row of the `documents` table: `about` has those of its title and metadata."""
    values = (value for field, value in document["metadata"] if field != LICENCE_FIELD)
    return {"about": terms_of("\n".join([document["title"], *values])), "texts": terms_of(document["text"])}


def known_as(document: dict[str, Any]) -> str:
    """The queries that mean this very document: its title, its author, its id and its file's name."""
    authors = (value for field, value in document["metadata"] if field.lower() in _NAMING_FIELDS)
    names = [document["title"], *authors, document["doc_id"], PurePosixPath(document["doc_id"]).name]
    return join_keys(dict.fromkeys(map(_unordered, names)))


def match_known_as(database: sqlite3.Connection, query: str) -> list[WordMatch]:
    rows = database.execute(
        "SELECT doc_id, part, 1.0 FROM documents WHERE instr(known_as, ?) ORDER BY doc",
        [join_keys([_unordered(query)])],
    )
    return [WordMatch(*row) for row in rows]


def match(database: sqlite3.Connection, table: str, wording: Wording) -> list[WordMatch]:
    """The best first. `table` is `about` or `texts`."""
    # A term has no quotation mark, so nothing in the query is an operator.
    parts = (" OR ".join(f'"{" ".join(phrase)}"' for phrase in part) for part in wording.parts)
    # FTS5's rank is BM25, negated.
    rows = database.execute(
        f"SELECT doc_id, part, round(rank / (rank - 1), 6) "
        f"FROM {table}(?) AS found JOIN documents ON doc = found.rowid ORDER BY rank, doc",
        [" AND ".join(f"({part})" for part in parts)],
    )
    return [WordMatch(*row) for row in rows]


def _unordered(name: str) -> str:
    """Alike for "Jane Austen" and "Austen, Jane"."""
    return " ".join(sorted(fold(name)))
