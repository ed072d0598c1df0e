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
from corefine.catalogue.collect import NAME_TABLES, add_names
from corefine.catalogue.entity_keys import give_keys
from corefine.catalogue.join import join_entities
from corefine.catalogue.kept import attach_earlier, collect_documents, keep_verdicts, read_phrases
from corefine.catalogue.key_phrases import choose_key_phrases
from corefine.catalogue.model import load_model
from corefine.catalogue.store import Section
from corefine.catalogue.words import index_words
from corefine.errors import CorefineError
from corefine.storage.files import published
from corefine.tables.folder import Results, open_results

_TABLES = """
CREATE TEMP TABLE documents (doc INTEGER PRIMARY KEY, doc_id, part, n_mentions);
CREATE TEMP TABLE phrases (doc INTEGER, key, scope, spelling, entity_id, n_mentions);
"""

_NUMBER_ENTRIES = """
DROP TABLE IF EXISTS entries;
CREATE TEMP TABLE entries AS
    SELECT
        row_number() OVER (ORDER BY count(DISTINCT doc) DESC, sum(n_mentions) DESC, key, scope) - 1 AS entry,
        key, scope, count(DISTINCT doc) AS n_documents, sum(n_mentions) AS n_mentions
    FROM {chains} GROUP BY key, scope;
CREATE UNIQUE INDEX temp.entries_by_key ON entries (key, scope);
"""

# Every mention has a vote for the class, but one long text cannot outvote the collection. A vague class
# comes last, and a person of one word with no gender counts less: the parser takes "Twitter" for one.
_CLASSES = """
CREATE TEMP TABLE classes (entry INTEGER PRIMARY KEY, class);
INSERT OR IGNORE INTO classes
    SELECT entry, class FROM entities JOIN entries USING (key, scope) GROUP BY entry, class
    ORDER BY entry, class IN ('unknown', 'abstract'),
        sum(min(entities.n_mentions, 10) * iif(form GLOB '*|[pP]|*', 1, 3)) DESC, class DESC;
"""

# The first spelling is the entry's name: a person's full name, and else the one that most chains go by.
_SPELLINGS = {
    store.ENTITIES: """
        SELECT entry, classes.class, n_documents, entries.n_mentions, entity_key, alias.key, alias.value
        FROM entities CROSS JOIN json_each(aliases) AS alias
            CROSS JOIN entries ON (entries.key, entries.scope) = (entities.key, entities.scope)
            CROSS JOIN given ON (given.key, given.scope) = (entities.key, entities.scope)
            CROSS JOIN classes USING (entry)
        GROUP BY entry, alias.key, alias.value
        ORDER BY entry, min(is_misspelt),
            max(alias.key = spelling AND is_full AND classes.class = 'person') DESC,
            sum(alias.key = spelling) DESC, count(*) DESC, length(alias.value) DESC,
            min(doc), min(entity_id), alias.key
    """,
    store.PHRASES: """
        SELECT entry, NULL, n_documents, entries.n_mentions, NULL, spelling, key
        FROM phrases JOIN entries USING (key, scope)
        GROUP BY entry, spelling ORDER BY entry, count(*) DESC, spelling DESC
    """,
}

# The term weight of BM25, with mentions for words: each further mention counts less, as does a long text.
_SCORE = "round(1 / (1 + 1.2 * (0.25 + 0.75 * documents.n_mentions / ?) / {mentions}), 6)"

_OCCURRENCES = f"""
SELECT entry, doc_id, json_group_array(entity_id), sum(chains.n_mentions),
    {_SCORE.format(mentions="sum(chains.n_mentions)")} AS score, part
FROM {{chains}} AS chains JOIN entries USING (key, scope) JOIN documents USING (doc)
GROUP BY entry, doc ORDER BY entry, score DESC, doc
"""

_OTHER_NAMES = f"""
SELECT doc_id, entity_id, name, class, keys, {_SCORE.format(mentions="other_names.n_mentions")}, part
FROM other_names JOIN documents USING (doc) ORDER BY doc, entity_id, keys
"""


def write_catalogue(out: Path, previous: Path | None = None) -> None:
    """Documents that the results in `previous` also have cost little. By default that is `out` itself.

    `previous` is only read. Nothing that is written depends on it, except that its entities keep their keys.
    """
    results, folder, model = open_results(out), out / store.FOLDER, load_model()
    folder.mkdir(exist_ok=True)
    try:
        with _new_database(folder / store.KEPT) as database:
            attach_earlier(database, (previous or out) / store.FOLDER)
            _gather(results, database, model.checksum)
            join_entities(database, model)
            keep_verdicts(database)
            give_keys(database)
            (folder / store.CATALOGUE_FORMAT.manifest_name).unlink(missing_ok=True)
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
def _new_database(path: Path) -> Iterator[sqlite3.Connection]:
    """Its temporary tables are in a file that vanishes even if this process is killed."""
    with published(path) as partial:
        partial.unlink(missing_ok=True)
        with closing(sqlite3.connect(partial.absolute(), uri=True)) as database:
            database.executescript(
                "PRAGMA temp_store = FILE; PRAGMA journal_mode = OFF; PRAGMA temp.journal_mode = OFF; "
                "PRAGMA synchronous = OFF; PRAGMA cache_size = -16000; PRAGMA temp.cache_size = -16000"
            )
            yield database


def _gather(results: Results, database: sqlite3.Connection, model: str) -> None:
    database.executescript(_TABLES + NAME_TABLES)
    spread: Counter[str] = Counter()
    sizes = []
    for doc, found in enumerate(collect_documents(results, database, model)):
        database.execute(
            "INSERT INTO documents VALUES (?, ?, ?, ?)", [doc, found.doc_id, found.part, found.n_mentions]
        )
        add_names(database, doc, found.mark, found.names)
        spread.update(found.phrase_keys)
        sizes.append(found.n_mentions)
    database.executemany(
        "INSERT INTO phrases VALUES (?, ?, -1, ?, ?, ?)",
        (
            (doc, key, *chain)
            for doc, phrases in read_phrases(database)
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
    schema = store.ENTRY_SCHEMA
    if section is store.ENTITIES:
        schema = store.ENTITY_SCHEMA
        database.executescript(_CLASSES)
    entries = _entries(database.execute(_SPELLINGS[section]))
    _write(folder / section.entries, schema, (entry[: len(schema)] for entry in entries))
    occurrences = (
        (entry, doc_id, sorted(orjson.loads(entity_ids)), *rest)
        for entry, doc_id, entity_ids, *rest in database.execute(
            _OCCURRENCES.format(chains=section.name), mean_length
        )
    )
    _write(folder / section.occurrences, store.OCCURRENCE_SCHEMA, occurrences)


def _entries(spellings: Iterator[tuple]) -> Iterator[tuple]:
    for (entry, semantic_class, *counts, entity_key), group in groupby(spellings, lambda row: row[:5]):
        rows = list(group)
        name, *aliases = dict.fromkeys(spelling for *_, spelling, _ in rows)
        keys = store.join_keys(dict.fromkeys(key for *_, key in rows))
        yield entry, name, aliases[: store.MAX_ALIASES], semantic_class, *counts, keys, entity_key


def _write(path: Path, schema: pa.Schema, rows: Iterator[tuple]) -> None:
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        while batch := list(islice(rows, store.ROW_GROUP_ROWS)):
            writer.write_table(pa.table(list(zip(*batch, strict=True)), schema=schema))
