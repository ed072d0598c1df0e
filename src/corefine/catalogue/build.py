"""Write the catalogue of a finished run. SQLite sorts on disk, so little stays in memory."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pyarrow as pa

from corefine.catalogue import store
from corefine.catalogue.collect import NAME_TABLES, add_names
from corefine.catalogue.corrected import correct_catalogue
from corefine.catalogue.entity_keys import give_keys
from corefine.catalogue.entry_tables import other_name_rows, section_rows
from corefine.catalogue.join import join_entities
from corefine.catalogue.kept import attach_earlier, collect_documents, keep_verdicts, read_phrases
from corefine.catalogue.key_phrases import choose_key_phrases
from corefine.catalogue.model import load_model
from corefine.catalogue.words import index_words
from corefine.corrections import Corrections
from corefine.errors import CorefineError
from corefine.storage.files import published
from corefine.tables.folder import Results, open_results
from corefine.workers.batches import batched

_TABLES = """
CREATE TABLE main.documents (doc INTEGER PRIMARY KEY, doc_id, part, n_mentions);
CREATE TEMP TABLE phrases (doc INTEGER, key, scope, spelling, entity_id, n_mentions);
"""


def write_catalogue(out: Path, previous: Path | None = None, corrections: Corrections | None = None) -> None:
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
            store.remove_uncorrected(folder)
            _write_tables(database, folder)
        with _new_database(folder / store.WORDS) as words:
            index_words(results, words)
    except sqlite3.OperationalError as error:
        raise CorefineError(
            f"The catalogue of {out} could not be made: {error}. "
            "Make room on that disk, or point TMPDIR at a disk with room."
        ) from error
    correct_catalogue(out, corrections or Corrections())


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
    for section in (store.ENTITIES, store.PHRASES):
        entries, occurrences = section_rows(database, section)
        _write(folder / section.entries, section.schema, entries)
        _write(folder / section.occurrences, store.OCCURRENCE_SCHEMA, occurrences)
    _write(folder / store.OTHER_NAMES, store.OTHER_NAME_SCHEMA, other_name_rows(database))


def _write(path: Path, schema: pa.Schema, rows: Iterator[tuple]) -> None:
    batches = batched(rows, store.ROW_GROUP_ROWS)
    store.write_table(path, schema, (store.table_of(batch, schema) for batch in batches))
