"""The files of a catalogue."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path, PurePath
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from corefine.errors import CorefineError
from corefine.storage.files import partial_path
from corefine.storage.manifest import StoredFormat, sha256_of
from corefine.tables.folder import Results
from corefine.tables.replacement import CATALOGUE

FOLDER = CATALOGUE
CATALOGUE_FORMAT = StoredFormat("catalogue", "catalogue.json", 3, "corefine resolve")
ROW_GROUP_ROWS = 10_000
MAX_ALIASES = 20

ENTRY_SCHEMA = pa.schema(
    [
        ("catalogue_id", pa.int64()),
        ("name", pa.string()),
        ("aliases", pa.list_(pa.string())),
        ("semantic_class", pa.string()),
        ("n_documents", pa.int64()),
        ("n_mentions", pa.int64()),
        ("keys", pa.string()),
    ]
)
ENTITY_SCHEMA = ENTRY_SCHEMA.append(pa.field("entity_key", pa.string()))
"""Format versions 1 and 2 have no `entity_key`."""
OCCURRENCE_SCHEMA = pa.schema(
    [
        ("catalogue_id", pa.int64()),
        ("doc_id", pa.string()),
        ("entity_ids", pa.list_(pa.int64())),
        ("n_mentions", pa.int64()),
        ("score", pa.float64()),
        ("part", pa.int64()),
    ]
)
OTHER_NAME_SCHEMA = pa.schema(
    [
        ("doc_id", pa.string()),
        ("entity_id", pa.int64()),
        ("name", pa.string()),
        ("semantic_class", pa.string()),
        ("keys", pa.string()),
        ("score", pa.float64()),
        ("part", pa.int64()),
    ]
)


@dataclass(frozen=True)
class Section:
    """Entries, most widespread first, and the documents of each entry, best first."""

    name: str
    entries: str
    occurrences: str
    schema: pa.Schema = field(compare=False)
    """Of the entries."""


ENTITIES = Section("entities", "entities.parquet", "entity_documents.parquet", ENTITY_SCHEMA)
PHRASES = Section("phrases", "phrases.parquet", "phrase_documents.parquet", ENTRY_SCHEMA)
# Format version 1 has none of these three.
OTHER_NAMES = "other_names.parquet"
WORDS = "words.sqlite"
KEPT = "kept.sqlite"
FILES = (
    ENTITIES.entries,
    ENTITIES.occurrences,
    PHRASES.entries,
    PHRASES.occurrences,
    OTHER_NAMES,
    WORDS,
    KEPT,
)
UNCORRECTED = {name: f"uncorrected_{name}" for name in (ENTITIES.entries, ENTITIES.occurrences)}
"""Where a corrected catalogue keeps the two tables as the trees made them."""


@dataclass(frozen=True)
class Catalogue:
    folder: Path
    files: dict[str, dict[str, Any]]
    unchanged: Callable[[], AbstractContextManager] = nullcontext
    """Holds each file to the version of the results that the catalogue was opened with."""

    @classmethod
    def open(cls, folder: Path, unchanged: Callable[[], AbstractContextManager] = nullcontext) -> "Catalogue":
        with unchanged():
            return cls(folder, CATALOGUE_FORMAT.open(folder)["files"], unchanged)

    def path(self, name: str) -> Path:
        """A file is held to its checksum when it is wanted, since no command reads them all."""
        if name not in self.files or sha256_of(self.folder / name) != self.files[name]["sha256"]:
            raise CATALOGUE_FORMAT.damaged(self.folder, f"{name} does not match its checksum")
        return self.folder / name

    def parquet(self, name: str) -> pq.ParquetFile:
        with self.unchanged():
            return pq.ParquetFile(self.path(name))

    def table(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        with self.parquet(name) as file:
            return file.read(columns)

    def rows(self, name: str) -> Iterator[dict[str, Any]]:
        with self.parquet(name) as file:
            for group in range(file.num_row_groups):
                yield from file.read_row_group(group).to_pylist()

    def database(self, name: str) -> sqlite3.Connection | None:
        if name not in self.files:
            return None
        with self.unchanged():
            return sqlite3.connect(read_only_address(self.path(name).resolve()), uri=True)


def read_only_address(path: PurePath) -> str:
    """SQLite refuses a host in an address, so the server of a Windows share goes into the path."""
    address = path.as_uri().removeprefix("file://")
    return f"file://{'' if address.startswith('/') else '//'}{address}?immutable=1"


def require_entities(results: Results) -> None:
    if results.run["command"] != "resolve":
        raise CorefineError(
            f"{results.folder} was made by `corefine it`, which finds no entities. Run `corefine resolve`."
        )


def open_catalogue(results: Results) -> Catalogue:
    require_entities(results)
    return Catalogue.open(results.folder / FOLDER, results.unchanged)


def remove_catalogue(out: Path) -> None:
    """Remove the catalogue's own files, whole or not, and leave anything else."""
    folder = out / FOLDER
    for name in (CATALOGUE_FORMAT.manifest_name, *FILES, *UNCORRECTED.values()):
        (folder / name).unlink(missing_ok=True)
        partial_path(folder / name).unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()


def remove_uncorrected(folder: Path) -> None:
    for name in UNCORRECTED.values():
        (folder / name).unlink(missing_ok=True)


def table_of(rows: Sequence[tuple], schema: pa.Schema) -> pa.Table:
    return pa.table(list(zip(*rows, strict=True)), schema=schema) if rows else schema.empty_table()


def write_table(path: Path, schema: pa.Schema, batches: Iterable[pa.Table]) -> None:
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        for batch in batches:
            writer.write_table(batch, ROW_GROUP_ROWS)


def split_keys(joined: str) -> list[str]:
    return joined[2:-2].split(" | ")


def join_keys(keys: Iterable[str]) -> str:
    """One string in which both " word " and "| whole key |" can be found as substrings."""
    return f"| {' | '.join(keys)} |"


def has_words(joined_keys: pa.ChunkedArray, key: str) -> pa.ChunkedArray:
    return reduce(pc.and_, (pc.match_substring(joined_keys, f" {word} ") for word in key.split()))
