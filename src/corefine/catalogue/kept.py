"""What each document brings to the catalogue, kept so that an update works only on those that changed."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.compute as pc

from corefine.catalogue import store
from corefine.catalogue.collect import COLUMNS, Names, collect
from corefine.catalogue.key_phrases import Phrases
from corefine.errors import CorefineError
from corefine.tables.by_document import NO_ROWS, rows_by_document
from corefine.tables.folder import Results

_TABLE = """
CREATE TABLE collected (doc INTEGER PRIMARY KEY, fingerprint, names, phrase_keys, phrases);
CREATE INDEX by_fingerprint ON collected (fingerprint);
"""


@dataclass(frozen=True, slots=True)
class Collected:
    doc_id: str
    part: int
    n_mentions: int
    names: Names
    phrase_keys: list[str]


def collect_documents(results: Results, kept: sqlite3.Connection, previous: Path) -> Iterator[Collected]:
    """Fills `kept`, and copies what the catalogue in the folder `previous` has for the very same rows."""
    kept.executescript(_TABLE)
    release, doc = metadata.version("corefine").encode(), 0
    with _open_earlier(previous) as earlier:
        for part in range(results.n_parts):
            tables = {name: results.read_part(name, part, ["doc_id", *COLUMNS[name]]) for name in COLUMNS}
            held = {name: rows_by_document(table) for name, table in tables.items()}
            printed = [_printed(table, held[name]) for name, table in tables.items()]
            for doc_id in results.read_part("documents", part, ["doc_id"])["doc_id"].to_pylist():
                content = b"\x1d".join([release, *(lines.get(doc_id, b"") for lines in printed)])
                fingerprint = hashlib.sha256(content).digest()
                packed = earlier.execute(
                    "SELECT names, phrase_keys, phrases FROM collected WHERE fingerprint = ?", [fingerprint]
                ).fetchone()
                if not packed:
                    names, phrases = collect(
                        {
                            name: table[held[name].get(doc_id, NO_ROWS)].to_pylist()
                            for name, table in tables.items()
                        }
                    )
                    packed = tuple(map(_pack, (names, list(phrases), phrases)))
                kept.execute("INSERT INTO collected VALUES (?, ?, ?, ?, ?)", [doc, fingerprint, *packed])
                mentions = held["mentions"].get(doc_id, NO_ROWS)
                yield Collected(doc_id, part, mentions.stop - mentions.start, *map(_unpack, packed[:2]))
                doc += 1
    kept.commit()


def read_phrases(kept: sqlite3.Connection) -> Iterator[tuple[int, Phrases]]:
    rows = kept.execute("SELECT doc, phrases FROM collected ORDER BY doc")
    return ((doc, _unpack(phrases)) for doc, phrases in rows)


@contextmanager
def _open_earlier(folder: Path) -> Iterator[sqlite3.Connection]:
    """A catalogue that is missing, damaged or of format version 1 has nothing to give."""
    try:
        database = store.Catalogue.open(folder).database(store.KEPT)
    except CorefineError:
        database = None
    if database is None:
        database = sqlite3.connect(":memory:")
        database.executescript(_TABLE)
    with closing(database):
        yield database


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
