"""Chunks from a results folder, and into a file."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from corefine.chunks.first_mentions import FirstMentions
from corefine.chunks.passages import Chunk, check_options, cut
from corefine.errors import CorefineError
from corefine.read.gutenberg import LICENCE_FIELD
from corefine.results import Entity, Mention, Quotation, Resolution, Substitution
from corefine.rewrite.policy import CHUNK_CHARS, MIN_CONFIDENCE
from corefine.storage.files import published
from corefine.tables.by_document import read_document_rows
from corefine.tables.folder import SCHEMAS, Results, open_results
from corefine.workers.batches import batched_by_size
from corefine.workers.progress import SILENT, Progress

_ROW_GROUP_CHARS = 4_000_000
_ROW_TYPES = {"mentions": Mention, "entities": Entity, "quotations": Quotation, "substitutions": Substitution}
_LABELS = ("doc_id", "source", "title", "metadata")
_SCHEMA = pa.schema(
    [
        *((name, pa.int64()) for name in ("chunk_id", "start", "end")),
        ("text", pa.string()),
        (
            "entities",
            pa.list_(pa.struct(map(SCHEMAS["entities"].field, ("entity_id", "name", "semantic_class")))),
        ),
        ("substitutions", pa.list_(pa.struct(SCHEMAS["substitutions"].remove(0)))),
        *map(SCHEMAS["documents"].field, _LABELS),
        ("search_text", pa.string()),
        ("uuid", pa.string()),
    ]
)


def read_chunks(
    folder: str | os.PathLike[str],
    size: int = CHUNK_CHARS,
    *,
    min_confidence: float = MIN_CONFIDENCE,
    progress: Progress = SILENT,
) -> Iterator[Chunk]:
    """The chunks of every document that `corefine resolve` wrote to `folder`, in order."""
    check_options(size, min_confidence)
    results = open_results(Path(folder))
    if results.run["command"] != "resolve":
        raise CorefineError(
            f"{folder} holds only the labels of `corefine it`. Run `corefine resolve` to get chunks."
        )
    return _chunks(results, size, min_confidence, progress)


def _chunks(results: Results, size: int, min_confidence: float, progress: Progress) -> Iterator[Chunk]:
    progress.start("Cutting", results.run["rows"]["documents"], "documents")
    columns = {table: SCHEMAS[table].names[1:] for table in _ROW_TYPES}
    for found in read_document_rows(results, columns | {"documents": ["text", *_LABELS[1:]]}):
        [document] = found.rows["documents"]
        text, metadata = document.pop("text"), document.pop("metadata")
        metadata = [(key, value) for key, value in metadata if key != LICENCE_FIELD]
        rows = {table: tuple(kind(**row) for row in found.rows[table]) for table, kind in _ROW_TYPES.items()}
        resolution = Resolution(text, text, it=(), **rows)
        first_mentions = FirstMentions(resolution, min_confidence, results.run["format_version"] > 1)
        for passage in cut(resolution, size, first_mentions, found.doc_id, document["title"]):
            yield replace(passage, source=document["source"], metadata=dict(metadata))
        progress.advance(1)


def write_chunks(chunks: Iterable[Chunk], path: str | os.PathLike[str], *, force: bool = False) -> int:
    """As JSON lines or Parquet, by the ending of `path`. Returns how many there were."""
    path = Path(path)
    write = _WRITERS.get(path.suffix.lower())
    if write is None:
        raise CorefineError(f"{path} names no format for chunks. End the name in .jsonl or .parquet.")
    if path.is_dir() or (path.exists() and not force):
        fix = (
            "Give the name of a file" if path.is_dir() else "Choose another name, or replace it with --force"
        )
        raise CorefineError(f"{path} exists. {fix}.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with published(path) as partial:
        return write(chunks, partial)


def _write_jsonl(chunks: Iterable[Chunk], path: Path) -> int:
    with path.open("wb") as file:
        return sum(
            bool(file.write(orjson.dumps(passage, option=orjson.OPT_APPEND_NEWLINE))) for passage in chunks
        )


def _write_parquet(chunks: Iterable[Chunk], path: Path) -> int:
    written = 0
    with pq.ParquetWriter(path, _SCHEMA) as writer:
        for batch in batched_by_size(chunks, lambda passage: len(passage.text), _ROW_GROUP_CHARS):
            writer.write_table(pa.Table.from_pylist(orjson.loads(orjson.dumps(batch)), _SCHEMA))
            written += len(batch)
    return written


_WRITERS: dict[str, Callable[[Iterable[Chunk], Path], int]] = {
    ".jsonl": _write_jsonl,
    ".parquet": _write_parquet,
}
