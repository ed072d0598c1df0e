"""Parquet, as in FineWeb, a few rows at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq

from corefine.read.archives import check_expansion
from corefine.read.items import Document, ReadError, Unreadable
from corefine.read.records import NESTED_COLUMNS, Columns, find_columns, make_document
from corefine.read.streams import OpenFile, decode

_BATCH_ROWS = 64
_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


def read_parquet(file: OpenFile) -> Iterator[Document | Unreadable]:
    with pq.ParquetFile(
        file.path, buffer_size=1 << 20, pre_buffer=False, page_checksum_verification=True
    ) as table:
        names, partition = table.schema_arrow.names, _partition(file.path)
        columns = find_columns([*names, *(key for key in partition if key not in names)], file.options)
        groups = [table.metadata.row_group(group) for group in range(table.num_row_groups)]
        check_expansion(sum(group.total_byte_size for group in groups), file.path.stat().st_size)
        last = 0
        for index, group in enumerate(groups):
            number, last = last, last + group.num_rows
            try:
                for row in _rows(table, index, columns):
                    number += 1
                    try:
                        yield make_document(file, number, partition | row, columns)
                    except ReadError as error:
                        yield Unreadable(file.source, f"row {number}", str(error))
            except (pa.ArrowException, OSError, UnicodeError) as error:
                yield Unreadable(file.source, f"rows {number + 1}-{last}", f"corrupt Parquet data ({error})")


def _partition(path: Path) -> dict[str, str | None]:
    """A partitioned table keeps some columns only in the names of its folders, as in `author=Ann/`."""
    values: dict[str, str | None] = {}
    for folder in path.absolute().parents:
        key, is_pair, value = folder.name.partition("=")
        if not (key and is_pair):
            break
        values.setdefault(unquote(key), None if value == _NO_VALUE else unquote(value))
    return values


def _rows(table: pq.ParquetFile, group: int, columns: Columns) -> Iterator[dict[Any, Any]]:
    wanted = [
        field.name
        for field in table.schema_arrow
        if field.name in (*columns, *NESTED_COLUMNS, "mentions") or _is_plain(field.type)
    ]
    for batch in table.iter_batches(_BATCH_ROWS, [group], wanted, use_threads=False):
        schema = pa.schema(map(_with_times_as_text, batch.schema))
        nested = [field for field in schema if _has_keys(field.type) and field.name not in columns]
        for row in (batch if schema == batch.schema else batch.cast(schema)).to_pylist():
            if isinstance(row.get(columns.text), bytes):
                row[columns.text] = decode(row[columns.text])
            for field in nested:
                entries = dict(_entries(row.pop(field.name), field.type))
                if field.name == "metadata":
                    row[field.name] = entries
                else:
                    row |= {f"{field.name}.{key}": value for key, value in entries.items()}
            yield row


def _with_times_as_text(field: pa.Field) -> pa.Field:
    """Python has no type for times in nanoseconds."""
    kind = field.type
    if pa.types.is_temporal(kind):
        kind = pa.string()
    elif pa.types.is_struct(kind):
        kind = pa.struct(map(_with_times_as_text, kind))
    elif pa.types.is_map(kind):
        kind = pa.map_(_with_times_as_text(kind.key_field), _with_times_as_text(kind.item_field))
    elif hasattr(kind, "value_field") and (item := _with_times_as_text(kind.value_field)) != kind.value_field:
        kind = pa.large_list(item)
    return field.with_type(kind)


def _has_keys(kind: pa.DataType) -> bool:
    return pa.types.is_map(kind) or pa.types.is_struct(kind)


def _entries(value: Any, kind: pa.DataType, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The values in a map or a struct, under names such as `author.name`."""
    is_map = pa.types.is_map(kind)
    for key, item in dict(value or ()).items():
        inner = kind.item_type if is_map else kind.field(key).type
        if _has_keys(inner):
            yield from _entries(item, inner, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", item


def _is_plain(kind: pa.DataType) -> bool:
    """Pictures and embeddings are not worth reading."""
    if pa.types.is_map(kind):
        return _is_plain(kind.item_type)
    if pa.types.is_struct(kind):
        return all(_is_plain(field.type) for field in kind)
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return pa.types.is_string(kind.value_type) or pa.types.is_large_string(kind.value_type)
    return not (pa.types.is_nested(kind) or pa.types.is_binary(kind) or pa.types.is_large_binary(kind))
