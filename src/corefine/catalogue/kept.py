"""What each document brings to the catalogue, kept so that an update works only on those that changed."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.compute as pc

from corefine.catalogue import store
from corefine.catalogue.bearers import Row
from corefine.catalogue.collect import COLUMNS, Names, collect
from corefine.catalogue.entity_keys import KEY_TABLE
from corefine.catalogue.judging import VERDICT_TABLES
from corefine.catalogue.key_phrases import Phrases
from corefine.errors import CorefineError
from corefine.tables.by_document import NO_ROWS, rows_by_document
from corefine.tables.folder import Results

_MARK_BYTES = 5
_TABLE = """
CREATE TABLE {schema}.collected (doc INTEGER PRIMARY KEY, fingerprint, names, phrase_keys, phrases);
CREATE INDEX {schema}.by_fingerprint ON collected (fingerprint);
"""
_EARLIER = "SELECT names, phrase_keys, phrases FROM earlier.collected WHERE fingerprint = ?"


@dataclass(frozen=True, slots=True)
class Collected:
    doc_id: str
    part: int
    n_mentions: int
    mark: int
    """The start of the fingerprint of its rows. Marks are added up, so they are short."""
    names: Names
    phrase_keys: list[str]


def attach_earlier(database: sqlite3.Connection, folder: Path) -> None:
    """As `earlier`. A catalogue that is missing, damaged or of an older format has nothing to give."""
    with suppress(CorefineError):
        if store.CATALOGUE_FORMAT.open(folder)["format_version"] == store.CATALOGUE_FORMAT.version:
            address = store.read_only_address(store.Catalogue.open(folder).path(store.KEPT).resolve())
            database.execute("ATTACH ? AS earlier", [address])
            return
    database.execute("ATTACH ':memory:' AS earlier")
    database.executescript((_TABLE + VERDICT_TABLES + KEY_TABLE).format(schema="earlier"))


def collect_documents(results: Results, database: sqlite3.Connection, model: str) -> Iterator[Collected]:
    """Fills `collected`, and copies what `earlier` has for the very same rows. `model` is a checksum."""
    database.executescript(_TABLE.format(schema="main"))
    release, doc = f"{metadata.version('corefine')} {model}".encode(), 0
    for part in range(results.n_parts):
        tables = {name: results.read_part(name, part, ["doc_id", *COLUMNS[name]]) for name in COLUMNS}
        held = {name: rows_by_document(table) for name, table in tables.items()}
        printed = [_printed(table, held[name]) for name, table in tables.items()]
        fingerprints = {
            doc_id: hashlib.sha256(
                b"\x1d".join([release, *(lines.get(doc_id, b"") for lines in printed)])
            ).digest()
            for doc_id in tables["documents"]["doc_id"].to_pylist()
        }
        known = {
            doc_id: database.execute(_EARLIER, [mark]).fetchone() for doc_id, mark in fingerprints.items()
        }
        new = _rows_of(tables, [doc_id for doc_id, packed in known.items() if not packed])
        for doc_id, fingerprint in fingerprints.items():
            if packed := known[doc_id]:
                names, phrase_keys = map(_unpack, packed[:2])
            else:
                names, phrases = collect({name: rows.pop(doc_id, []) for name, rows in new.items()})
                packed = tuple(map(_pack, (names, phrase_keys := list(phrases), phrases)))
            database.execute("INSERT INTO main.collected VALUES (?, ?, ?, ?, ?)", [doc, fingerprint, *packed])
            mentions, mark = held["mentions"].get(doc_id, NO_ROWS), int.from_bytes(fingerprint[:_MARK_BYTES])
            yield Collected(doc_id, part, mentions.stop - mentions.start, mark, names, phrase_keys)
            doc += 1


def keep_verdicts(database: sqlite3.Connection) -> None:
    """In one order, so that the file does not show which were copied."""
    database.executescript(
        VERDICT_TABLES.format(schema="main")
        + "INSERT INTO main.forms SELECT * FROM temp.forms ORDER BY form;"
        + "INSERT INTO main.verdicts SELECT * FROM temp.verdicts ORDER BY form;"
    )


def read_names(kept: sqlite3.Connection, doc: int) -> Names:
    return _unpack(kept.execute("SELECT names FROM main.collected WHERE doc = ?", [doc]).fetchone()[0])


def read_phrases(kept: sqlite3.Connection) -> Iterator[tuple[int, Phrases]]:
    rows = kept.execute("SELECT doc, phrases FROM main.collected ORDER BY doc")
    return ((doc, _unpack(phrases)) for doc, phrases in rows)


def _rows_of(tables: dict[str, pa.Table], doc_ids: list[str]) -> dict[str, dict[str, list[Row]]]:
    """For each table, the rows of each of these documents."""
    found = {}
    for name, table in tables.items():
        wanted = table.filter(pc.is_in(table["doc_id"], pa.array(doc_ids, pa.string())))
        rows = wanted.drop_columns("doc_id").to_pylist()
        found[name] = {doc_id: rows[held] for doc_id, held in rows_by_document(wanted).items()}
    return found


def _printed(table: pa.Table, held: dict[str, slice]) -> dict[str, bytes]:
    """Each document's rows as one string, made without a Python object for each cell."""
    cells = [
        pc.binary_join(column.cast(pa.list_(pa.string())), "\x1c")
        if pa.types.is_list(column.type)
        else column.cast(pa.string())
        for column in table.drop_columns("doc_id").columns
    ]
    lines = pc.binary_join_element_wise(*cells, "\x1f", null_handling="replace").combine_chunks()
    starts = pa.array([*(rows.start for rows in held.values()), len(table)], pa.int32())
    joined = pc.binary_join(pa.ListArray.from_arrays(starts, lines), "\x1e")
    return dict(zip(held, joined.cast(pa.binary()).to_pylist(), strict=True))


def _pack(value: Any) -> bytes:
    plain = orjson.dumps(value)
    return len(plain).to_bytes(8) + pa.compress(plain, "zstd", asbytes=True)


def _unpack(packed: bytes) -> Any:
    return orjson.loads(pa.decompress(packed[8:], int.from_bytes(packed[:8]), "zstd", asbytes=True))
