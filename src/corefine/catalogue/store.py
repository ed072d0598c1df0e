"""The files of a catalogue."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from corefine.errors import CorefineError
from corefine.storage.manifest import StoredFormat
from corefine.tables.folder import Results

FOLDER = "catalogue"
CATALOGUE_FORMAT = StoredFormat("catalogue", "catalogue.json", 1, "corefine resolve")
ROW_GROUP_ROWS = 10_000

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


@dataclass(frozen=True)
class Section:
    """Entries, most widespread first, and the documents of each entry, best first."""

    name: str
    entries: str
    occurrences: str


ENTITIES = Section("entities", "entities.parquet", "entity_documents.parquet")
PHRASES = Section("phrases", "phrases.parquet", "phrase_documents.parquet")


def open_catalogue(results: Results) -> Path:
    if results.run["command"] != "resolve":
        raise CorefineError(
            f"{results.folder} was made by `corefine it`, which finds no entities. Run `corefine resolve`."
        )
    CATALOGUE_FORMAT.open(results.folder / FOLDER, checksums=True)
    return results.folder / FOLDER


def remove_catalogue(out: Path) -> None:
    """Remove the catalogue's own files, whole or not, and leave anything else."""
    folder = out / FOLDER
    (folder / CATALOGUE_FORMAT.manifest_name).unlink(missing_ok=True)
    for section in (ENTITIES, PHRASES):
        (folder / section.entries).unlink(missing_ok=True)
        (folder / section.occurrences).unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()


def read_rows(path: Path) -> Iterator[dict[str, Any]]:
    with pq.ParquetFile(path) as file:
        for group in range(file.num_row_groups):
            yield from file.read_row_group(group).to_pylist()


def join_keys(keys: Iterable[str]) -> str:
    """One string in which both " word " and "| whole key |" can be found as substrings."""
    return f"| {' | '.join(keys)} |"
