"""Parquet, as in FineWeb, a few rows at a time."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from corefine.read.archives import check_expansion
from corefine.read.items import Document, ReadError, Unreadable
from corefine.read.records import Columns, find_columns, make_document
from corefine.read.streams import OpenFile, decode

_BATCH_ROWS = 64


def read_parquet(file: OpenFile) -> Iterator[Document | Unreadable]:
    with pq.ParquetFile(
        file.path, buffer_size=1 << 20, pre_buffer=False, page_checksum_verification=True
    ) as table:
        columns = find_columns(table.schema_arrow.names, file.options)
        groups = [table.metadata.row_group(group) for group in range(table.num_row_groups)]
        check_expansion(sum(group.total_byte_size for group in groups), file.path.stat().st_size)
        last = 0
        for index, group in enumerate(groups):
            number, last = last, last + group.num_rows
            try:
                for text, doc_id, url in _rows(table, index, columns):
                    number += 1
                    try:
                        yield make_document(
                            file, number, decode(text) if isinstance(text, bytes) else text, doc_id, url
                        )
                    except ReadError as error:
                        yield Unreadable(file.source, f"row {number}", str(error))
            except (pa.ArrowException, OSError, UnicodeError) as error:
                yield Unreadable(file.source, f"rows {number + 1}-{last}", f"corrupt Parquet data ({error})")


def _rows(table: pq.ParquetFile, group: int, columns: Columns) -> Iterator[tuple[object, ...]]:
    present = [column for column in dict.fromkeys(columns) if column is not None]
    for batch in table.iter_batches(_BATCH_ROWS, [group], present, use_threads=False):
        for row in batch.to_pylist():
            yield tuple(row.get(column) for column in columns)
