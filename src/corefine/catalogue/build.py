"""Write the catalogue of a finished run. SQLite sorts on disk, so memory does not grow with the run."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby, islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from corefine.catalogue import store
from corefine.catalogue.collect import collect
from corefine.catalogue.join import join_entities, keep_key_phrases
from corefine.catalogue.store import Section
from corefine.errors import CorefineError
from corefine.tables.folder import open_results

_MAX_ALIASES = 20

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
_OCCURRENCES = """
SELECT id, doc_id, json_group_array(entity_id), sum(chains.n_mentions),
    round(1 / (1 + 1.2 * (0.25 + 0.75 * documents.n_mentions / ?) / sum(chains.n_mentions)), 6) AS score,
    part
FROM {chains} AS chains JOIN entries USING (key, class, scope) JOIN documents USING (doc)
GROUP BY id, doc ORDER BY id, score DESC, doc
"""


def write_catalogue(out: Path) -> None:
    results, folder = open_results(out), out / store.FOLDER
    store.remove_catalogue(out)
    folder.mkdir(exist_ok=True)
    try:
        # With no name, SQLite makes a file that vanishes even if this process is killed.
        with closing(sqlite3.connect("")) as database:
            database.executescript(
                "PRAGMA journal_mode = OFF; PRAGMA temp_store = FILE; PRAGMA cache_size = -8000"
            )
            collect(database, results)
            join_entities(database)
            keep_key_phrases(database)
            files = [
                file
                for section in (store.ENTITIES, store.PHRASES)
                for file in _write_section(database, section, folder)
            ]
    except sqlite3.OperationalError as error:
        raise CorefineError(
            f"The catalogue of {out} could not be made: {error}. Point TMPDIR at a disk with room."
        ) from error
    store.CATALOGUE_FORMAT.seal(folder, files, {})


def _write_section(database: sqlite3.Connection, section: Section, folder: Path) -> tuple[Path, Path]:
    database.executescript(_NUMBER_ENTRIES.format(chains=section.name))
    _write(folder / section.entries, store.ENTRY_SCHEMA, _entries(database.execute(_SPELLINGS[section])))
    mean_length = database.execute("SELECT avg(n_mentions) FROM documents").fetchone()
    occurrences = (
        (entry, doc_id, sorted(json.loads(entity_ids)), *rest)
        for entry, doc_id, entity_ids, *rest in database.execute(
            _OCCURRENCES.format(chains=section.name), mean_length
        )
    )
    _write(folder / section.occurrences, store.OCCURRENCE_SCHEMA, occurrences)
    return folder / section.entries, folder / section.occurrences


def _entries(spellings: Iterator[tuple]) -> Iterator[tuple]:
    for (entry, semantic_class, n_documents, n_mentions), group in groupby(spellings, lambda row: row[:4]):
        rows = list(group)
        name, *aliases = dict.fromkeys(spelling for *_, spelling, _ in rows)
        keys = store.join_keys(dict.fromkeys(key for *_, key in rows))
        yield entry, name, aliases[:_MAX_ALIASES], semantic_class, n_documents, n_mentions, keys


def _write(path: Path, schema: pa.Schema, rows: Iterator[tuple]) -> None:
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        while batch := list(islice(rows, store.ROW_GROUP_ROWS)):
            writer.write_table(pa.table(list(zip(*batch, strict=True)), schema=schema))
