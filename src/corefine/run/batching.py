"""Cut the input into batches. They depend on nothing but the input, so any number of workers agree."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from corefine.errors import CorefineError
from corefine.read.items import Document, ReadOptions, Unreadable
from corefine.read.reader import read_documents
from corefine.workers.batches import batched_by_size

BATCH_CHARS = 40_000
# What a record costs apart from its text; it keeps a batch of empty records small.
_CHARS_PER_RECORD = 40
_TYPICAL_EXPANSION = 3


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
    records: list[Document | Unreadable]
    chars: int
    end: Position


def approximate_size(path: Path) -> int:
    """Only for showing progress."""
    packed = path.suffix.lower() in (".gz", ".zst", ".parquet")
    return path.stat().st_size * (_TYPICAL_EXPANSION if packed else 1) if path.is_file() else 0


def read_batches(files: Sequence[Path], options: ReadOptions) -> Iterator[Batch]:
    digest = hashlib.sha256()
    n_records = n_chars = 0
    with closing(_UniqueIds()) as ids:
        batches = batched_by_size(_records(files, options), lambda pair: _chars(pair[0]), BATCH_CHARS)
        for number, pairs in enumerate(batches, 1):
            records = [record for record, _ in pairs]
            for place, record in enumerate(records):
                if isinstance(record, Document):
                    records[place] = replace(record, doc_id=ids.claim(record.doc_id))
                    digest.update(f"{record.doc_id}\0{record.text}\0".encode(errors="surrogatepass"))
            chars = sum(map(_chars, records))
            n_records, n_chars = n_records + len(records), n_chars + chars
            end = Position(number, n_records, n_chars, ids.renamed, digest.hexdigest(), pairs[-1][1])
            yield Batch(records, chars, end)


def _chars(record: Document | Unreadable) -> int:
    return _CHARS_PER_RECORD + (len(record.text) if isinstance(record, Document) else 0)


def _records(files: Sequence[Path], options: ReadOptions) -> Iterator[tuple[Document | Unreadable, int]]:
    """Each record, with about how many bytes of the input end with it."""
    file_end = 0
    for path in files:
        done, file_end = file_end, file_end + approximate_size(path)
        for record in read_documents(path, options):
            done = min(done + _chars(record), file_end)
            yield record, done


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
        try:
            self._database.execute(
                "INSERT INTO ids VALUES (?, 1) ON CONFLICT (id) DO UPDATE SET uses = uses + 1", [doc_id]
            )
        except sqlite3.OperationalError as error:
            raise CorefineError(
                f"The ids cannot be stored: {error}. Point TMPDIR at a disk with room."
            ) from error
        return self._database.execute("SELECT uses FROM ids WHERE id = ?", [doc_id]).fetchone()[0]
