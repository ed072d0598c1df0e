"""Search the titles, metadata and texts of documents, with SQLite's FTS5."""

import re
import sqlite3
from contextlib import closing
from dataclasses import dataclass

from corefine.catalogue.store import join_keys
from corefine.names import fold
from corefine.read.gutenberg import LICENCE_FIELD
from corefine.source import Span
from corefine.tables.folder import Results

_TOKENIZER = "tokenize = 'porter unicode61 remove_diacritics 2'"
# With no content, an FTS5 table holds only the index: the texts stay in the results.
_TABLES = f"""
CREATE TABLE documents (doc INTEGER PRIMARY KEY, doc_id, part, known_as);
CREATE VIRTUAL TABLE about USING fts5(words, content = '', {_TOKENIZER});
CREATE VIRTUAL TABLE texts USING fts5(words, content = '', {_TOKENIZER});
"""
_NAMING_FIELDS = ("author", "authors", "creator")
# FTS5 ends a query at NUL, and the next two characters mark the matches.
_RESERVED = re.compile("[\0\1\2]")
_MARKED = re.compile("\1([^\2]*)\2")


@dataclass(frozen=True, slots=True)
class WordMatch:
    doc_id: str
    part: int
    score: float
    is_known_as: bool
    """Whether the query is the document's whole title or author."""


def index_words(results: Results, database: sqlite3.Connection) -> None:
    database.executescript(_TABLES)
    doc = 0
    for part, documents in enumerate(results.parts("documents", ["doc_id", "title", "metadata", "text"])):
        for document in documents.to_pylist():
            title, fields = document["title"], document["metadata"]
            names = [title, *(value for field, value in fields if field.lower() in _NAMING_FIELDS)]
            known_as = join_keys(_unordered(name) for name in names)
            about = "\n".join([title, *(value for field, value in fields if field != LICENCE_FIELD)])
            database.execute(
                "INSERT INTO documents VALUES (?, ?, ?, ?)", [doc, document["doc_id"], part, known_as]
            )
            database.execute("INSERT INTO about (rowid, words) VALUES (?, ?)", [doc, about])
            database.execute("INSERT INTO texts (rowid, words) VALUES (?, ?)", [doc, document["text"]])
            doc += 1
    database.commit()


def match_about(database: sqlite3.Connection, query: str) -> list[WordMatch]:
    """The documents whose title and metadata hold all the words, the best first."""
    return _match(database, "about", _every_word(query), query)


def match_texts(database: sqlite3.Connection, query: str) -> list[WordMatch]:
    """The documents that have the words as a phrase, and then those that have them anywhere."""
    phrase = _quoted(query)
    apart = f"({_every_word(query)}) NOT {phrase}"
    return _match(database, "texts", phrase, query) + _match(database, "texts", apart, query)


def matched_spans(text: str, query: str) -> list[Span]:
    """Where the phrase stands or, if nowhere, its words. FTS5 marks them, so they are what it matched."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE VIRTUAL TABLE one USING fts5(words, {_TOKENIZER})")
        database.execute("INSERT INTO one VALUES (?)", [_RESERVED.sub(" ", text)])
        for expression in (_quoted(query), _every_word(query)):
            found = database.execute("SELECT highlight(one, 0, char(1), char(2)) FROM one(?)", [expression])
            for (marked,) in found:
                matches = enumerate(_MARKED.finditer(marked))
                return [(match.start() - 2 * n, match.end() - 2 * n - 2) for n, match in matches]
    return []


def _match(database: sqlite3.Connection, table: str, expression: str, query: str) -> list[WordMatch]:
    # FTS5's rank is BM25, negated.
    rows = database.execute(
        f"SELECT doc_id, part, round(rank / (rank - 1), 6), instr(known_as, ?) > 0 "
        f"FROM {table}(?) AS found JOIN documents ON doc = found.rowid ORDER BY rank, doc",
        [join_keys([_unordered(query)]), expression],
    )
    return [WordMatch(*row) for row in rows]


def _unordered(name: str) -> str:
    """Alike for "Jane Austen" and "Austen, Jane"."""
    return " ".join(sorted(fold(name)))


def _every_word(query: str) -> str:
    return " ".join(map(_quoted, query.split()))


def _quoted(text: str) -> str:
    """A string of FTS5's query syntax, in which nothing is an operator."""
    return '"{}"'.format(_RESERVED.sub(" ", text).replace('"', '""'))
