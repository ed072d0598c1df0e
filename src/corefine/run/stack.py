"""The rows and exports of some documents, which can be picked out and reordered document by document."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from corefine.results import FINDING_TABLES
from corefine.tables.folder import SCHEMAS

STACKED_TABLES = ("documents", *FINDING_TABLES)


@dataclass(frozen=True)
class Stack:
    tables: dict[str, pa.Table]
    exports: dict[str, list[bytes]]
    """Each export's bytes for each document."""

    @classmethod
    def join(cls, stacks: Sequence["Stack"]) -> "Stack":
        return cls(
            {name: pa.concat_tables(stack.tables[name] for stack in stacks) for name in STACKED_TABLES},
            {name: [each for stack in stacks for each in stack.exports[name]] for name in stacks[0].exports},
        )

    def pick(self, places: Sequence[int], columns: Sequence[dict[str, Any]] = ()) -> "Stack":
        """The documents at `places`. `columns` are their new rows of `documents`, and may rename them."""
        chosen = np.array(places, dtype=np.int64)
        documents = (
            pa.Table.from_pylist(columns, SCHEMAS["documents"])
            if columns
            else self.tables["documents"].take(chosen)
        )
        tables = {"documents": documents}
        for name, sizes in self._sizes.items():
            owners = np.repeat(np.arange(len(chosen)), sizes[chosen])
            shifts = sizes.cumsum()[chosen] - sizes[chosen].cumsum()
            rows = self.tables[name].take(np.arange(len(owners)) + shifts[owners])
            tables[name] = rows.set_column(0, "doc_id", documents["doc_id"].take(owners))
        return Stack(tables, {name: [each[at] for at in places] for name, each in self.exports.items()})

    @cached_property
    def _sizes(self) -> dict[str, NDArray[np.int64]]:
        ids = self.tables["documents"]["doc_id"]
        return {
            name: np.bincount(pc.index_in(self.tables[name]["doc_id"], ids).to_numpy(), minlength=len(ids))
            for name in FINDING_TABLES
        }
