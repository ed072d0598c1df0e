"""Put what a worker found and what an update keeps back into the order of the input."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from corefine.run.batching import Batch, Position
from corefine.run.earlier import EarlierResults, Kept
from corefine.run.ledger import LEDGER, LEDGER_SCHEMA
from corefine.run.stack import Stack
from corefine.run.worker import Processed


@dataclass(frozen=True, slots=True)
class Assembled:
    tables: dict[str, pa.Table]
    exports: dict[str, list[bytes]]
    end: Position


def assemble(batch: Batch, processed: Processed, earlier: EarlierResults | None) -> Assembled:
    numbers, stack = processed.numbers, processed.stack
    kept = {number: record for number, record in batch.records.items() if isinstance(record, Kept)}
    if earlier and kept:
        groups = [(numbers, stack), *earlier.stacks(kept)]
        numbers = [number for group, _ in groups for number in group]
        stack = Stack.join([stack for _, stack in groups]).pick(np.argsort(numbers).tolist())
    sizes = {
        number: [len(contents[place]) for contents in stack.exports.values()]
        for place, number in enumerate(sorted(numbers))
    }
    ledger = [
        origin._asdict() | ({"export_bytes": sizes[number]} if number in sizes else {"text_key": None})
        for number, origin in zip(batch.records, batch.origins, strict=True)
    ]
    others = {"errors": processed.errors, LEDGER: pa.Table.from_pylist(ledger, LEDGER_SCHEMA)}
    return Assembled(stack.tables | others, stack.exports, batch.end)
