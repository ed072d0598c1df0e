"""Write the tables part by part. A part counts once its `documents` file, renamed last, is in place.

That file's metadata says how far the run had come, so there is no checkpoint to fall out of step.
"""

import json
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from corefine.run.assembly import Assembled
from corefine.run.batching import Position
from corefine.run.exports import EXPORTS
from corefine.run.ledger import LEDGER
from corefine.storage.files import flush_to_disk, partial_path, published
from corefine.tables.folder import SCHEMAS, part_path

# Parts grow with the run, up to a size that keeps memory flat: a kill costs little, and files stay few.
MIN_PART_CHARS = 100_000
MAX_PART_CHARS = 500_000
_GROWTH = 8
_METADATA_KEY = b"corefine"
PARTED = (*SCHEMAS, LEDGER)


@dataclass(frozen=True)
class Checkpoint:
    parts: int = 0
    position: Position = field(default_factory=Position)
    rows: dict[str, int] = field(default_factory=lambda: dict.fromkeys(SCHEMAS, 0))
    export_bytes: dict[str, int] = field(default_factory=dict)
    texts: int = 0


def find_checkpoint(folder: Path) -> Checkpoint:
    """The state after the last of the parts that are whole."""
    checkpoint = Checkpoint()
    for number in count():
        try:
            footers = {table: pq.read_metadata(part_path(folder, table, number)) for table in PARTED}
            state = json.loads(footers["documents"].metadata[_METADATA_KEY])
        except (FileNotFoundError, pa.ArrowInvalid):
            break
        if any(_export_size(folder, name) < size for name, size in state["export_bytes"].items()):
            break
        checkpoint = Checkpoint(**state | {"position": Position(**state["position"])})
    return checkpoint


def _export_size(folder: Path, name: str) -> int:
    path = folder / EXPORTS[name].file_name
    return next((file.stat().st_size for file in (path, partial_path(path)) if file.exists()), 0)


class PartWriter:
    """Continues from `checkpoint`, and discards whatever was written after it."""

    def __init__(self, folder: Path, checkpoint: Checkpoint, exports: tuple[str, ...]) -> None:
        self.checkpoint = checkpoint
        self._folder = folder
        self._exports = {name: folder / EXPORTS[name].file_name for name in exports}
        self._waiting: list[Assembled] = []
        remove_parts(folder, checkpoint.parts)
        for table in PARTED:
            (folder / table).mkdir(exist_ok=True)
        for name, path in self._exports.items():
            if path.exists():
                path.replace(partial_path(path))
            with partial_path(path).open("ab") as file:
                file.truncate(checkpoint.export_bytes.get(name, 0))

    def add(self, batch: Assembled) -> None:
        self._waiting.append(batch)
        written = self.checkpoint.position.chars
        if batch.end.chars - written >= min(max(written // _GROWTH, MIN_PART_CHARS), MAX_PART_CHARS):
            self._write_part()

    def finish(self) -> list[Path]:
        """Every file of the tables and exports."""
        if self._waiting:
            self._write_part()
        for path in self._exports.values():
            partial_path(path).replace(path)
        numbers = range(self.checkpoint.parts)
        return [
            *(part_path(self._folder, table, n) for table in PARTED for n in numbers),
            *self._exports.values(),
        ]

    def _write_part(self) -> None:
        before = self.checkpoint
        tables = {
            name: pa.concat_tables(batch.tables[name] for batch in self._waiting).combine_chunks()
            for name in PARTED
        }
        after = Checkpoint(
            before.parts + 1,
            self._waiting[-1].end,
            {name: before.rows[name] + len(tables[name]) for name in SCHEMAS},
            {name: self._append_export(name) for name in self._exports},
            before.texts + sum(batch.texts for batch in self._waiting),
        )
        documents = tables.pop("documents")
        for name, table in tables.items():
            self._write_table(name, table, {})
        self._write_table("documents", documents, {_METADATA_KEY: json.dumps(asdict(after), sort_keys=True)})
        self.checkpoint, self._waiting = after, []

    def _append_export(self, name: str) -> int:
        partial = partial_path(self._exports[name])
        with partial.open("ab") as file:
            file.writelines(each for batch in self._waiting for each in batch.exports[name])
        flush_to_disk(partial)
        return partial.stat().st_size

    def _write_table(self, name: str, table: pa.Table, metadata: dict[bytes, str]) -> None:
        path = part_path(self._folder, name, self.checkpoint.parts)
        with (
            published(path) as partial,
            partial.open("wb") as file,
            pq.ParquetWriter(file, table.schema, compression="zstd", write_page_checksum=True) as writer,
        ):
            writer.write_table(table)
            writer.add_key_value_metadata(metadata)


def remove_parts(folder: Path, first: int) -> None:
    """Remove the parts from number `first` on, whole or not, and no file with another name."""
    for table in PARTED:
        for path in list((folder / table).glob("*part-*")):
            name = path.name.removeprefix(".").removesuffix(".partial")
            digits = name.removeprefix("part-").removesuffix(".parquet")
            if (
                digits.isdecimal()
                and name == part_path(folder, table, int(digits)).name
                and int(digits) >= first
            ):
                path.unlink()
