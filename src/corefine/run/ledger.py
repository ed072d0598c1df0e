"""Where each record of a run came from: what lets an update tell that a file or a text is unchanged."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import orjson
import pyarrow as pa

from corefine.read.inputs import STANDARD_INPUT
from corefine.read.items import Document
from corefine.source.given import GivenLines, GivenSentence
from corefine.tables.folder import Results

LEDGER = "ledger"
LEDGER_SCHEMA = pa.schema(
    {
        "file_key": pa.binary(),
        "wanted_id": pa.string(),
        "chars": pa.int64(),
        "text_key": pa.binary(),
        "export_bytes": pa.list_(pa.int64()),
        # Older ledgers lack these three.
        "place": pa.binary(),
        "name": pa.binary(),
        "checksum": pa.string(),
        # And up to format version 3, these.
        "layout": pa.binary(),
        "corrections_key": pa.binary(),
        "names_key": pa.binary(),
    }
)
"""A row for each row of `documents` and of `errors`, in the order of the input."""

# What a record costs apart from its text; it keeps a batch of empty records small.
CHARS_PER_RECORD = 40
PIPES = os.fsencode(STANDARD_INPUT)
"""The place of all that came through a pipe."""


class Origin(NamedTuple):
    file_key: bytes | None
    """Stands for the name and content of the file. None if the file is not known to hold the record."""
    wanted_id: str
    """The id before it was made unique."""
    chars: int
    text_key: bytes | None
    """Stands for all that the engine is given. None for a record that was not processed."""
    place: bytes
    """The file's real path. Where an older ledger does not give it, the path as it was named."""
    name: bytes
    """What the file's ids are made from."""
    checksum: str | None


class Notes(NamedTuple):
    """What an update needs to tell if a stored text must be resolved again, and to do so without its file."""

    layout: bytes | None
    corrections_key: bytes | None
    names_key: bytes | None


@dataclass(frozen=True, slots=True)
class Input:
    path: Path
    name: str
    checksum: str | None
    """None for a pipe, and for a file that cannot be opened."""
    place: bytes

    @property
    def key(self) -> bytes | None:
        described = ascii([str(self.path), self.checksum, self.name])
        return hashlib.sha256(described.encode()).digest() if self.checksum else None

    def origin(self, wanted_id: str = "", chars: int = CHARS_PER_RECORD, text: bytes | None = None) -> Origin:
        return Origin(self.key, wanted_id, chars, text, self.place, os.fsencode(self.name), self.checksum)


def describe_inputs(names: Mapping[Path, str], checksums: Mapping[str, str | None]) -> list[Input]:
    return [
        Input(path, name, checksums[str(path)], PIPES if _is_pipe(path) else real_place(path))
        for path, name in names.items()
    ]


def real_place(path: Path | bytes) -> bytes:
    return os.path.realpath(os.fsencode(path))


def _is_pipe(path: Path) -> bool:
    try:
        return path == STANDARD_INPUT or path.is_fifo()
    except OSError:
        return False


def text_key(document: Document) -> bytes:
    layout = packed_layout(document) or b"[]"
    return hashlib.sha256(layout + document.text.encode(errors="surrogatepass")).digest()


def packed_layout(document: Document) -> bytes | None:
    """All that the engine and the exports take from a document's file, but its text."""
    layout = [document.speaker_labels, document.sentences, document.mentions, document.conllu]
    return orjson.dumps(layout) if any(layout) else None


def with_layout(document: Document, packed: bytes | None) -> Document:
    if packed is None:
        return document
    *spans, conllu = orjson.loads(packed)
    if conllu:
        given = (GivenSentence(each["sent_id"], _as_tuples(each["lines"])) for each in conllu["sentences"])
        conllu = GivenLines(tuple(given), conllu["is_nameless"])
    labels, sentences, mentions = map(_as_tuples, spans)
    return replace(document, speaker_labels=labels, sentences=sentences, mentions=mentions, conllu=conllu)


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value


class LedgerRow(NamedTuple):
    origin: Origin
    source: str
    doc_id: str | None
    """None for an error."""
    row: int
    """In the same part of `documents` or of `errors`."""


def read_ledger(results: Results, part: int) -> Iterator[LedgerRow]:
    documents = results.read_part("documents", part, ["source", "doc_id"]).to_pylist()
    errors = results.read_part("errors", part, ["source"]).to_pylist()
    rows: list[dict[str, Any]]
    if results.run["format_version"] == 1:
        rows = [{"text_key": b"?"}] * len(documents) + [{"text_key": None}] * len(errors)
    else:
        ledger = results.read_part(LEDGER, part)
        rows = ledger.select([name for name in ledger.column_names if name in Origin._fields]).to_pylist()
    document_rows, error_rows = count(), count()
    for row in rows:
        number = next(document_rows if row["text_key"] else error_rows)
        labels = (documents if row["text_key"] else errors)[number]
        if "place" not in row:
            row = row | _file_of_older_row(results, labels["source"], row.get("wanted_id", ""))
        origin = Origin._make(map(row.get, Origin._fields))
        yield LedgerRow(origin, labels["source"], labels.get("doc_id"), number)


def _file_of_older_row(results: Results, source: str, wanted_id: str) -> dict[str, bytes | str | None]:
    path, name = Path(source), re.sub(r":\d+$", "", wanted_id)
    return {
        "place": real_place(path) if path.is_absolute() else os.fsencode(path),
        "name": os.fsencode(name if name.rpartition("/")[2] == path.name else ""),
        "checksum": results.run["inputs"].get(source),
    }
