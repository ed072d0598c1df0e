"""Write the catalogue of a finished run. SQLite sorts on disk, so little stays in memory."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import groupby, islice
from pathlib import Path

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from corefine.catalogue import store
from corefine.catalogue.join import NAME_TABLES, add_names, join_entities
from corefine.catalogue.kept import collect_documents, read_phrases
from corefine.catalogue.key_phrases import choose_key_phrases
from corefine.catalogue.store import Section
from corefine.catalogue.words import index_words
from corefine.errors import CorefineError
from corefine.storage.files import published
from corefine.tables.folder import Results, open_results

_TABLES = """
CREATE TABLE documents (doc INTEGER PRIMARY KEY, doc_id, part, n_mentions);
CREATE TABLE phrases (doc INTEGER, key, class, scope, spelling, entity_id, n_mentions);
"""

_NUMBER_ENTRIES = """
DROP TABLE IF EXISTS entries;
CREATE TABLE entries AS
    SELECT
        row_number() OVER (ORDER BY count(DISTINCT doc) DESC, sum(n_mentions) DESC, key, class, scope) - 1
            AS id,
        key, class, scope, count(DISTINCT doc) AS n_documents, sum(n_mentions) AS n_mentions
    FROM {chains} GROUP BY key, class, scope;
CREATE UNIQUE INDEX entries_by_key ON entries (key, class, scope);
"""

_SPELLINGS = {
    store.ENTITIES: """
        SELECT id, class, n_documents, entries.n_mentions, aliases.spelling, aliases.key
        FROM aliases JOIN entities USING (doc, entity_id)
            JOIN entries USING (class, scope) WHERE entries.key = entities.key
        GROUP BY id, aliases.spelling, aliases.key
        ORDER BY id, sum(aliases.spelling = entities.spelling) DESC, count(*) DESC, aliases.spelling
    """,
    store.PHRASES: """
        SELECT id, NULL, n_documents, entries.n_mentions, spelling, key
        FROM phrases JOIN entries USING (key, class, scope)
        GROUP BY id, spelling ORDER BY id, count(*) DESC, spelling DESC
    """,
}

# The term weight of BM25, with mentions for words: each further mention counts less, as does a long text.
_SCORE = "round(1 / (1 + 1.2 * (0.25 + 0.75 * documents.n_mentions / ?) / {mentions}), 6)"

_OCCURRENCES = f"""
SELECT id, doc_id, json_group_array(entity_id), sum(chains.n_mentions),
    {_SCORE.format(mentions="sum(chains.n_mentions)")} AS score, part
FROM {{chains}} AS chains JOIN entries USING (key, class, scope) JOIN documents USING (doc)
GROUP BY id, doc ORDER BY id, score DESC, doc
"""

_OTHER_NAMES = f"""
SELECT doc_id, entity_id, name, class, keys, {_SCORE.format(mentions="other_names.n_mentions")}, part
FROM other_names JOIN documents USING (doc) ORDER BY doc, entity_id
"""


def write_catalogue(out: Path, previous: Path | None = None) -> None:
    """Documents that the results in `previous` also have cost little. By default that is `out` itself.

    What is written does not depend on `previous`, which is only read.
    """
    results, folder = open_results(out), out / store.FOLDER
    folder.mkdir(exist_ok=True)
    try:
        with _connect("") as database:
            with _new_database(folder / store.KEPT) as kept:
                _gather(results, database, kept, (previous or out) / store.FOLDER)
                (folder / store.CATALOGUE_FORMAT.manifest_name).unlink(missing_ok=True)
            join_entities(database)
            _write_tables(database, folder)
        with _new_database(folder / store.WORDS) as words:
            index_words(results, words)
    except sqlite3.OperationalError as error:
        raise CorefineError(
            f"The catalogue of {out} could not be made: {error}. "
            "Make room on that disk, or point TMPDIR at a disk with room."
        ) from error
    store.CATALOGUE_FORMAT.seal(folder, [folder / name for name in store.FILES], {})


@contextmanager
def _connect(path: Path | str) -> Iterator[sqlite3.Connection]:
    """With no name, SQLite makes a file that vanishes even if this process is killed."""
    with closing(sqlite3.connect(path)) as database:
        database.executescript(
            "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA temp_store = FILE; "
            "PRAGMA cache_size = -16000"
        )
        yield database


@contextmanager
def _new_database(path: Path) -> Iterator[sqlite3.Connection]:
    with published(path) as partial:
        partial.unlink(missing_ok=True)
        with _connect(partial) as database:
            yield database


def _gather(results: Results, database: sqlite3.Connection, kept: sqlite3.Connection, previous: Path) -> None:
    database.executescript(_TABLES + NAME_TABLES)
    spread: Counter[str] = Counter()
    sizes = []
    for doc, found in enumerate(collect_documents(results, kept, previous)):
        database.execute(
            "INSERT INTO documents VALUES (?, ?, ?, ?)", [doc, found.doc_id, found.part, found.n_mentions]
        )
        add_names(database, doc, found.names)
        spread.update(found.phrase_keys)
        sizes.append(found.n_mentions)
    database.executemany(
        "INSERT INTO phrases VALUES (?, ?, '', '', ?, ?, ?)",
        (
            (doc, key, *chain)
            for doc, phrases in read_phrases(kept)
            for key in choose_key_phrases(phrases, sizes[doc], spread, len(sizes))
            for chain in phrases[key]
        ),
    )


def _write_tables(database: sqlite3.Connection, folder: Path) -> None:
    mean_length = database.execute("SELECT avg(n_mentions) FROM documents").fetchone()
    for section in (store.ENTITIES, store.PHRASES):
        _write_section(database, section, mean_length, folder)
    _write(folder / store.OTHER_NAMES, store.OTHER_NAME_SCHEMA, database.execute(_OTHER_NAMES, mean_length))


def _write_section(database: sqlite3.Connection, section: Section, mean_length: tuple, folder: Path) -> None:
    database.executescript(_NUMBER_ENTRIES.format(chains=section.name))
    _write(folder / section.entries, store.ENTRY_SCHEMA, _entries(database.execute(_SPELLINGS[section])))
    occurrences = (
        (entry, doc_id, sorted(orjson.loads(entity_ids)), *rest)
        for entry, doc_id, entity_ids, *rest in database.execute(
            _OCCURRENCES.format(chains=section.name), mean_length
        )
    )
    _write(folder / section.occurrences, store.OCCURRENCE_SCHEMA, occurrences)


def _entries(spellings: Iterator[tuple]) -> Iterator[tuple]:
    for (entry, semantic_class, n_documents, n_mentions), group in groupby(spellings, lambda row: row[:4]):
        rows = list(group)
        name, *aliases = dict.fromkeys(spelling for *_, spelling, _ in rows)
        keys = store.join_keys(dict.fromkeys(key for *_, key in rows))
        yield entry, name, aliases[: store.MAX_ALIASES], semantic_class, n_documents, n_mentions, keys


def _write(path: Path, schema: pa.Schema, rows: Iterator[tuple]) -> None:
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        while batch := list(islice(rows, store.ROW_GROUP_ROWS)):
            writer.write_table(pa.table(list(zip(*batch, strict=True)), schema=schema))
