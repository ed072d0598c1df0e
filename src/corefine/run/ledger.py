"""Where each record of a run came from: what lets an update tell that a file or a text is unchanged."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import orjson
import pyarrow as pa

from corefine.read.items import Document

LEDGER = "ledger"
LEDGER_SCHEMA = pa.schema(
    {
        "file_key": pa.binary(),
        "wanted_id": pa.string(),
        "chars": pa.int64(),
        "text_key": pa.binary(),
        "export_bytes": pa.list_(pa.int64()),
    }
)
"""A row for each row of `documents` and of `errors`, in the order of the input."""


class Origin(NamedTuple):
    file_key: bytes | None
    """Stands for the name and content of the file. None for a pipe."""
    wanted_id: str
    """The id before it was made unique."""
    chars: int
    text_key: bytes | None
    """Stands for all that the engine is given. None for a record that was not processed."""


def text_key(document: Document) -> bytes:
    known = orjson.dumps([document.speaker_labels, document.sentences, *filter(None, [document.conllu])])
    return hashlib.sha256(known + document.text.encode(errors="surrogatepass")).digest()


def file_keys(names: Mapping[Path, str], checksums: Mapping[str, str | None]) -> dict[Path, bytes | None]:
    """The names that ids are made from count too."""
    keys = {}
    for name, checksum in checksums.items():
        path = Path(name)
        described = ascii([name, checksum, names[path]])
        keys[path] = hashlib.sha256(described.encode()).digest() if checksum else None
    return keys
