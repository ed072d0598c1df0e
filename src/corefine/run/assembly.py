"""Put what a worker found and what an update keeps back into the order of the input."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corefine.read.items import Document
from corefine.run.advice import Advice
from corefine.run.batching import Batch, Position
from corefine.run.earlier import EarlierResults
from corefine.run.entries import Kept
from corefine.run.ledger import LEDGER, LEDGER_SCHEMA
from corefine.run.stack import Stack
from corefine.run.worker import Processed


@dataclass(frozen=True, slots=True)
class Assembled:
    tables: dict[str, pa.Table]
    exports: dict[str, list[bytes]]
    end: Position
    texts: int
    """How many of the documents came from this run's inputs and are not blank."""
    unrenewed: int


def assemble(batch: Batch, processed: Processed, earlier: EarlierResults | None, advice: Advice) -> Assembled:
    numbers, stack = processed.numbers, processed.stack
    resolved = set(numbers)
    kept = {n: entry.record for n, entry in batch.entries.items() if isinstance(entry.record, Kept)}
    fallbacks = {
        n: entry.fallback
        for n, entry in batch.entries.items()
        if entry.fallback and n not in resolved and n not in kept
    }
    kept |= {number: document for number, (document, _) in fallbacks.items()}
    notes = {
        n: advice.notes_on(found) for n in numbers if isinstance(found := batch.entries[n].record, Document)
    }
    if earlier and kept:
        notes |= {number: earlier.notes(document) for number, document in kept.items()}
        groups = [(numbers, stack), *earlier.stacks(kept)]
        numbers = [number for group, _ in groups for number in group]
        stack = Stack.join([stack for _, stack in groups]).pick(np.argsort(numbers).tolist())
    sizes = {
        number: [len(contents[place]) for contents in stack.exports.values()]
        for place, number in enumerate(sorted(numbers))
    }
    ledger = []
    for number, entry in batch.entries.items():
        if number in fallbacks or number not in sizes:
            ledger.append(entry.origin._asdict() | {"text_key": None})
        if number in sizes:
            origin = fallbacks[number][1] if number in fallbacks else entry.origin
            ledger.append(origin._asdict() | notes[number]._asdict() | {"export_bytes": sizes[number]})
    have_text = pc.match_substring_regex(stack.tables["documents"]["text"], r"[\pL\pN]").to_pylist()
    texts = sum(
        has_text and batch.entries[number].is_given and number not in fallbacks
        for number, has_text in zip(sizes, have_text, strict=True)
    )
    others = {"errors": processed.errors, LEDGER: pa.Table.from_pylist(ledger, LEDGER_SCHEMA)}
    return Assembled(stack.tables | others, stack.exports, batch.end, texts, len(fallbacks))
