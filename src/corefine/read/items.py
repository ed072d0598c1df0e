"""What every reader yields."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Document:
    doc_id: str
    source: str
    text: str
    url: str = ""


@dataclass(frozen=True, slots=True)
class Unreadable:
    """Input that was not processed: a row of the `errors` table. `record` is empty for a whole file."""

    source: str
    record: str
    reason: str


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """Where JSONL, CSV and Parquet records keep their text and id."""

    text_column: str = "text"
    id_column: str = "id"


class ReadError(Exception):
    """Why a file or record cannot be read, in words fit for `Unreadable.reason`."""
