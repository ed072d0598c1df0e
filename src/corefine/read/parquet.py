"""Parquet, as in FineWeb, a few rows at a time."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from corefine.read.archives import check_expansion
from corefine.read.items import Document, ReadError, Unreadable
from corefine.read.records import NESTED_COLUMNS, Columns, find_columns, make_document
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
                for row in _rows(table, index, columns):
                    number += 1
                    try:
                        yield make_document(file, number, row, columns)
                    except ReadError as error:
                        yield Unreadable(file.source, f"row {number}", str(error))
            except (pa.ArrowException, OSError, UnicodeError) as error:
                yield Unreadable(file.source, f"rows {number + 1}-{last}", f"corrupt Parquet data ({error})")


def _rows(table: pq.ParquetFile, group: int, columns: Columns) -> Iterator[dict[Any, Any]]:
    wanted = [
        field.name
        for field in table.schema_arrow
        if field.name in (*columns, *NESTED_COLUMNS) or _is_plain(field.type)
    ]
    for batch in table.iter_batches(_BATCH_ROWS, [group], wanted, use_threads=False):
        # Python has no type for times in nanoseconds.
        values = [
            column.cast(pa.string()) if pa.types.is_temporal(column.type) else column
            for column in batch.columns
        ]
        for row in pa.record_batch(values, batch.schema.names).to_pylist():
            if isinstance(row.get(columns.text), bytes):
                row[columns.text] = decode(row[columns.text])
            yield row


def _is_plain(kind: pa.DataType) -> bool:
    """Pictures and embeddings are not worth reading."""
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return pa.types.is_string(kind.value_type) or pa.types.is_large_string(kind.value_type)
    return not (pa.types.is_nested(kind) or pa.types.is_binary(kind) or pa.types.is_large_binary(kind))
