"""The distinct sentences as text, for Lucene and KenLM. An index that has either keeps them for merges."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from corefine.index.building.scan import ScannedText
from corefine.index.building.sentences import KEPT, Sentences
from corefine.read.items import Document
from corefine.workers.batches import batched_by_size

_SCHEMA = pa.schema(
    [("hash", pa.uint64()), ("tokens", pa.string()), ("text", pa.string()), ("url", pa.string())]
)
_BATCH_ROWS = 20_000


def spell_sentences(documents: list[Document], scanned: ScannedText, found: Sentences) -> pa.RecordBatch:
    kept = found.verdicts == KEPT
    firsts, stops = found.firsts[kept], found.stops[kept]
    starts, ends = scanned.tokens.starts[firsts], scanned.tokens.ends[stops - 1]
    texts = [scanned.text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    urls = _strings([document.url or document.doc_id for document in documents])
    owners = scanned.text_ends.searchsorted(starts, side="right")
    columns = [found.hashes[kept], scanned.spell(firsts, stops), _strings(texts), urls.take(owners)]
    return pa.record_batch(columns, schema=_SCHEMA)


def _strings(texts: list[str]) -> pa.Array:
    return pa.array([text.encode(errors="replace") for text in texts], pa.string())


def write_sentences(path: Path, batches: Iterable[pa.RecordBatch]) -> None:
    with pq.ParquetWriter(path, _SCHEMA, compression="zstd", use_dictionary=["url"]) as writer:
        for group in batched_by_size(batches, len, _BATCH_ROWS):
            writer.write_table(pa.Table.from_batches(group))


def read_sentences(path: Path, skip: int = 0) -> Iterator[pa.RecordBatch]:
    """Batches with the columns hash, tokens (joined by spaces), text and url."""
    with pq.ParquetFile(path) as file:
        for group in range(file.num_row_groups):
            size = file.metadata.row_group(group).num_rows
            if skip < size:
                yield from file.read_row_group(group, use_threads=False).slice(skip).to_batches()
            skip = max(0, skip - size)


def first_occurrences(paths: list[Path], hashes: NDArray[np.uint64]) -> Iterator[pa.RecordBatch]:
    """The files' sentences without repeats. `hashes` holds those of them all, sorted."""
    seen = np.zeros(len(hashes) // 8 + 1, np.uint8)
    for path in paths:
        for batch in read_sentences(path):
            values, rows = np.unique(batch["hash"].to_numpy(), return_index=True)
            byte, bit = np.divmod(hashes.searchsorted(values), 8)
            mask = (1 << bit).astype(np.uint8)
            is_new = seen[byte] & mask == 0
            np.bitwise_or.at(seen, byte, mask)
            if is_new.any():
                yield batch.take(np.sort(rows[is_new]))
