"""Cut the input into batches. They depend on nothing but the input, so any number of workers agree."""

import hashlib
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from corefine.read.items import Document, ReadOptions, Unreadable
from corefine.read.reader import read_documents
from corefine.run.earlier import EarlierResults, Kept
from corefine.run.ledger import Origin, text_key
from corefine.workers.batches import batched_by_size

BATCH_CHARS = 40_000
# What a record costs apart from its text; it keeps a batch of empty records small.
_CHARS_PER_RECORD = 40
_TYPICAL_EXPANSION = 3

Record = Document | Unreadable | Kept


@dataclass(frozen=True, slots=True)
class Position:
    """How far into the input a batch ends."""

    batches: int = 0
    records: int = 0
    chars: int = 0
    renamed_ids: int = 0
    sha256: str = ""
    """Of all records so far, which tells a resumed run whether even standard input is the same."""
    approximate_bytes: int = 0


@dataclass(frozen=True, slots=True)
class Batch:
    records: dict[int, Record]
    """By their number in the input, from 1."""
    origins: list[Origin]
    end: Position

    @property
    def work(self) -> dict[int, Document | Unreadable]:
        return {number: record for number, record in self.records.items() if not isinstance(record, Kept)}

    @property
    def chars_of_work(self) -> int:
        pairs = zip(self.records.values(), self.origins, strict=True)
        return sum(origin.chars for record, origin in pairs if not isinstance(record, Kept))


def approximate_size(path: Path) -> int:
    """Only for showing progress."""
    packed = path.suffix.lower() in (".gz", ".zst", ".parquet")
    return path.stat().st_size * (_TYPICAL_EXPANSION if packed else 1) if path.is_file() else 0


def read_batches(
    file_keys: Mapping[Path, bytes | None],
    names: Mapping[Path, str],
    options: ReadOptions,
    earlier: EarlierResults | None,
) -> Iterator[Batch]:
    """What `earlier` holds counts as if it had been read, so an update is cut just as a fresh run is."""
    digest = hashlib.sha256()
    n_records = n_chars = 0
    with closing(_UniqueIds()) as ids:
        batches = batched_by_size(
            _read(file_keys, names, options, earlier), lambda read: read[1].chars, BATCH_CHARS
        )
        for number, batch in enumerate(batches, 1):
            records: dict[int, Record] = {}
            for record, origin, _ in batch:
                n_records, n_chars = n_records + 1, n_chars + origin.chars
                if not isinstance(record, Unreadable):
                    record = replace(record, doc_id=ids.claim(record.doc_id))
                    digest.update(repr((record.doc_id, origin.text_key)).encode())
                records[n_records] = record
            end = Position(number, n_records, n_chars, ids.renamed, digest.hexdigest(), batch[-1][2])
            yield Batch(records, [origin for _, origin, _ in batch], end)


def _read(
    file_keys: Mapping[Path, bytes | None],
    names: Mapping[Path, str],
    options: ReadOptions,
    earlier: EarlierResults | None,
) -> Iterator[tuple[Record, Origin, int]]:
    """Each record, with about how many bytes of the input end with it."""
    file_end = 0
    for path, key in file_keys.items():
        done, file_end = file_end, file_end + approximate_size(path)
        unchanged = earlier and earlier.whole_file(key)
        for record, origin in unchanged or _read_file(path, names[path], key, options, earlier):
            done = min(done + origin.chars, file_end)
            yield record, origin, done


def _read_file(
    path: Path, name: str, file_key: bytes | None, options: ReadOptions, earlier: EarlierResults | None
) -> Iterator[tuple[Record, Origin]]:
    for record in read_documents(path, options, name):
        if isinstance(record, Unreadable):
            yield record, Origin(file_key, "", _CHARS_PER_RECORD, None)
        else:
            key = text_key(record)
            kept = earlier.same_text(record, key) if earlier else None
            yield kept or record, Origin(file_key, record.doc_id, _CHARS_PER_RECORD + len(record.text), key)


class _UniqueIds:
    """The second `a` becomes `a#2`. The ids live in a temporary database, so memory stays flat."""

    def __init__(self) -> None:
        self.renamed = 0
        # After an error, the garbage collector may close this from any thread.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE ids (id TEXT PRIMARY KEY, uses INTEGER) WITHOUT ROWID")

    def claim(self, wanted: str) -> str:
        unique, uses = wanted, self._use(wanted)
        self.renamed += uses > 1
        while uses > 1:
            unique = f"{unique}#{uses}"
            uses = self._use(unique)
        return unique

    def close(self) -> None:
        self._database.close()

    def _use(self, doc_id: str) -> int:
        self._database.execute(
            "INSERT INTO ids VALUES (?, 1) ON CONFLICT (id) DO UPDATE SET uses = uses + 1", [doc_id]
        )
        return self._database.execute("SELECT uses FROM ids WHERE id = ?", [doc_id]).fetchone()[0]
