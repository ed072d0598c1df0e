"""The tables of a results folder, and how to read them.

Part N of every table covers the same documents, and rows keep the order of the input.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from corefine.storage.manifest import StoredFormat
from corefine.tables.replacement import FINISHED, Version, staging_of

RESULTS_FORMAT = StoredFormat("results folder", FINISHED, 4, "corefine resolve")
_ERRORS_SHOWN = 5

_TEXT, _INT, _FLOAT = pa.string(), pa.int64(), pa.float64()
_QUERY = pa.struct({"name": _TEXT, "pattern": _TEXT, "count": _INT, "note": _TEXT})

SCHEMAS = {
    "documents": pa.schema(
        {
            "doc_id": _TEXT,
            "source": _TEXT,
            "text": _TEXT,
            "resolved_text": _TEXT,
            "title": _TEXT,
            "metadata": pa.map_(_TEXT, _TEXT),
        }
    ),
    "mentions": pa.schema(
        {
            "doc_id": _TEXT,
            "mention_id": _INT,
            "entity_id": _INT,
            "start": _INT,
            "end": _INT,
            "text": _TEXT,
            "head": _TEXT,
            "kind": _TEXT,
            "semantic_class": _TEXT,
            "gender": _TEXT,
            "number": _TEXT,
            "antecedent_id": _INT,
            "score": _FLOAT,
            "method": _TEXT,
        }
    ),
    "entities": pa.schema(
        {
            "doc_id": _TEXT,
            "entity_id": _INT,
            "name": _TEXT,
            "aliases": pa.list_(_TEXT),
            "semantic_class": _TEXT,
            "n_mentions": _INT,
            "members": pa.list_(_INT),
        }
    ),
    "it": pa.schema(
        {
            "doc_id": _TEXT,
            "start": _INT,
            "end": _INT,
            "label": _TEXT,
            "probability": _FLOAT,
            "rule_verdict": pa.bool_(),
            "n_w": _INT,
            "n_it": _INT,
            "n_others": _INT,
            "n_it_step": _INT,
            "n_others_step": _INT,
            "queries": pa.list_(_QUERY),
            "reason": _TEXT,
        }
    ),
    "quotations": pa.schema(
        {
            "doc_id": _TEXT,
            "start": _INT,
            "end": _INT,
            "speaker_id": _INT,
            "addressee_id": _INT,
            "confidence": _FLOAT,
            "addressee_confidence": _FLOAT,
        }
    ),
    "substitutions": pa.schema(
        {
            "doc_id": _TEXT,
            "mention_id": _INT,
            "source_id": _INT,
            "start": _INT,
            "end": _INT,
            "resolved_start": _INT,
            "resolved_end": _INT,
            "replacement": _TEXT,
            "confidence": _FLOAT,
        }
    ),
    "errors": pa.schema({"source": _TEXT, "record": _TEXT, "reason": _TEXT}),
}

_TABLES_SINCE_VERSION_2 = ("quotations", "substitutions")
_LATER_COLUMNS = {"title": (2, ""), "metadata": (2, []), "addressee_confidence": (3, None)}
"""The format version that first had each, and its value in results from before."""


def part_path(folder: Path, table: str, number: int) -> Path:
    return folder / table / f"part-{number:06}.parquet"


@dataclass(frozen=True)
class Results:
    folder: Path
    run: dict[str, Any]
    """The content of run.json: `command` is "resolve" or "it", and `rows` has each table's length."""
    version: Version | None = None

    @contextmanager
    def unchanged(self) -> Iterator[None]:
        """Open each file of the folder within this. It raises if the results have been replaced."""
        with self.version.held() if self.version else nullcontext():
            yield

    @property
    def n_parts(self) -> int:
        return self.run["parts"]

    def read_part(self, table: str, number: int, columns: Sequence[str] | None = None) -> pa.Table:
        """What an earlier format version lacks is read as empty."""
        version, schema = self.run["format_version"], SCHEMAS.get(table)
        if version == RESULTS_FORMAT.version or schema is None:
            return self._read_stored(table, number, columns)
        wanted = list(schema.names if columns is None else columns)
        if version < 2 and table in _TABLES_SINCE_VERSION_2:
            return schema.empty_table().select(wanted)
        lacking = {name: value for name, (since, value) in _LATER_COLUMNS.items() if version < since}
        stored = [name for name in wanted if name not in lacking]
        rows = self._read_stored(table, number, stored or ["doc_id"])
        for name in lacking.keys() & wanted:
            empty = pa.array([lacking[name]] * len(rows), schema.field(name).type)
            rows = rows.append_column(name, empty)
        return rows.select(wanted)

    def _read_stored(self, table: str, number: int, columns: Sequence[str] | None) -> pa.Table:
        path = part_path(self.folder, table, number)
        with self.unchanged():
            try:
                with pq.ParquetFile(path, page_checksum_verification=True) as file:
                    return file.read(columns, use_threads=False).replace_schema_metadata()
            except (pa.ArrowException, OSError) as error:
                raise RESULTS_FORMAT.damaged(self.folder, f"{table}/{path.name} cannot be read") from error

    def parts(self, table: str, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        return (self.read_part(table, number, columns) for number in range(self.n_parts))

    def read(self, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        return pa.concat_tables(self.parts(table, columns))

    def first_errors(self) -> list[str]:
        """Indented lines for a summary."""
        errors = (row for part in self.parts("errors") for row in part[:_ERRORS_SHOWN].to_pylist())
        lines = [
            f"  {', '.join(filter(None, (error['source'], error['record'])))}: {error['reason']}"
            for error in islice(errors, _ERRORS_SHOWN)
        ]
        more = self.run["rows"]["errors"] - len(lines)
        return lines + [f"  and {more:,} more"] * (more > 0)


def open_results(folder: Path, *, checksums: bool = False) -> Results:
    """Refuses a folder that is missing, unfinished, damaged or from a later release."""
    staging_of(folder).recover()
    version = Version.of(folder)
    with version.held():
        run = RESULTS_FORMAT.open(folder, checksums=checksums)
    return Results(folder, run | {"rows": dict.fromkeys(SCHEMAS, 0) | run["rows"]}, version)
