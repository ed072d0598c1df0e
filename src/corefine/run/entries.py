"""What a run is made of: records that were read, and documents that an update keeps."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corefine.read.items import Document, ReadOptions, Unreadable
from corefine.read.reader import read_documents
from corefine.run.ledger import CHARS_PER_RECORD, Input, Origin, text_key

_TYPICAL_EXPANSION = 3


@dataclass(frozen=True, slots=True)
class Kept:
    """A document whose rows the earlier results hold."""

    doc_id: str
    part: int
    row: int
    labels: dict[str, Any]
    """Its source, title and metadata, if its file was read again."""


@dataclass(frozen=True, slots=True)
class Entry:
    record: Document | Unreadable | Kept
    origin: Origin
    is_stored: bool = False
    """Whether its id is that of a stored document, and so is settled."""
    is_given: bool = True
    """False for what an update keeps although this run's inputs do not hold it."""
    fallback: tuple[Kept, Origin] | None = None
    """The stored document that it renews, which stays if the new text cannot be processed."""


def read_entries(given: Input, options: ReadOptions) -> Iterator[Entry]:
    for record in read_documents(given.path, options, given.name):
        if isinstance(record, Unreadable):
            yield Entry(record, given.origin())
        else:
            chars = CHARS_PER_RECORD + len(record.text)
            yield Entry(record, given.origin(record.doc_id, chars, text_key(record)))


def approximate_size(given: Input) -> int:
    """Only for showing progress."""
    packed = given.path.suffix.lower() in (".gz", ".zst", ".parquet")
    return _size(given.path) * (_TYPICAL_EXPANSION if packed else 1) if given.checksum else 0


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0
