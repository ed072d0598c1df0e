"""The files of a catalogue."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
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
CATALOGUE_FORMAT = StoredFormat("catalogue", "catalogue.json", 2, "corefine resolve")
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


ENTITIES = Section("entities", "entities.parquet", "entity_documents.parquet")
PHRASES = Section("phrases", "phrases.parquet", "phrase_documents.parquet")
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


@dataclass(frozen=True)
class Catalogue:
    folder: Path
    files: dict[str, dict[str, Any]]

    @classmethod
    def open(cls, folder: Path) -> "Catalogue":
        return cls(folder, CATALOGUE_FORMAT.open(folder)["files"])

    def path(self, name: str) -> Path:
        """A file is held to its checksum when it is wanted, since no command reads them all."""
        if name not in self.files or sha256_of(self.folder / name) != self.files[name]["sha256"]:
            raise CATALOGUE_FORMAT.damaged(self.folder, f"{name} does not match its checksum")
        return self.folder / name

    def table(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        with pq.ParquetFile(self.path(name)) as file:
            return file.read(columns)

    def rows(self, name: str) -> Iterator[dict[str, Any]]:
        with pq.ParquetFile(self.path(name)) as file:
            for group in range(file.num_row_groups):
                yield from file.read_row_group(group).to_pylist()

    def database(self, name: str) -> sqlite3.Connection | None:
        if name not in self.files:
            return None
        return sqlite3.connect(f"{self.path(name).resolve().as_uri()}?immutable=1", uri=True)


def require_entities(results: Results) -> None:
    if results.run["command"] != "resolve":
        raise CorefineError(
            f"{results.folder} was made by `corefine it`, which finds no entities. Run `corefine resolve`."
        )


def open_catalogue(results: Results) -> Catalogue:
    require_entities(results)
    return Catalogue.open(results.folder / FOLDER)


def remove_catalogue(out: Path) -> None:
    """Remove the catalogue's own files, whole or not, and leave anything else."""
    folder = out / FOLDER
    for name in (CATALOGUE_FORMAT.manifest_name, *FILES):
        (folder / name).unlink(missing_ok=True)
        partial_path(folder / name).unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()


def join_keys(keys: Iterable[str]) -> str:
    """One string in which both " word " and "| whole key |" can be found as substrings."""
    return f"| {' | '.join(keys)} |"


def has_words(joined_keys: pa.ChunkedArray, key: str) -> pa.ChunkedArray:
    return reduce(pc.and_, (pc.match_substring(joined_keys, f" {word} ") for word in key.split()))
