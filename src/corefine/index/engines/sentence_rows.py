"""Arrow batches as Python strings, a few at a time, which leaves the memory budget to Lucene and KenLM."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pyarrow

_ROWS = 1000


def column_slices(batches: Iterable["pyarrow.RecordBatch"], *names: str) -> Iterator[list[list[str]]]:
    """For each run of rows, one list for each named column."""
    import pyarrow

    for batch in batches:
        pyarrow.default_memory_pool().release_unused()
        for start in range(0, len(batch), _ROWS):
            yield [batch[name].slice(start, _ROWS).to_pylist() for name in names]
    pyarrow.default_memory_pool().release_unused()
