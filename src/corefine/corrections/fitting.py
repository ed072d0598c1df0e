"""Which corrections are those of a document, and which of them still fit its text."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson

from corefine.corrections.file import read_corrections
from corefine.source import Span
from corefine.source.correction import SUBJECTS, Correction, Words

UNAPPLIED = "unapplied_corrections"
"""The key under which a catalogue's manifest and the service's answer list them."""


class Unapplied(NamedTuple):
    line: int
    reason: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.reason}"


class Corrections:
    """A file as it was at one moment: a reader may be adding to it."""

    def __init__(self, corrections: Sequence[Correction] = ()) -> None:
        self.of_catalogue = [each for each in corrections if each.is_of_catalogue]
        self.of_documents = [each for each in corrections if not each.is_of_catalogue]
        self._by_id: defaultdict[str, list[Correction]] = defaultdict(list)
        for each in self.of_documents:
            self._by_id[each.doc_id].append(each)

    @classmethod
    def read(cls, path: Path | None) -> "Corrections":
        return cls(read_corrections(path) if path else ())

    def of(self, doc_id: str) -> tuple[Correction, ...]:
        return tuple(self._by_id.get(doc_id, ()))

    def without_document(self, doc_ids: Iterable[str]) -> list[Unapplied]:
        lost = (each for doc_id in doc_ids for each in self.of(doc_id))
        return [Unapplied(each.line, misplacement(each.doc_id, each.subject, None)) for each in lost]

    def checksums(self) -> dict[str, str]:
        parts = {"corrections": self.of_documents, "catalogue_corrections": self.of_catalogue}
        return {name: digest(part).hex() for name, part in parts.items() if part}


def digest(corrections: Iterable[Correction]) -> bytes:
    """Of what they say, and not of where they stand in the file or how they were dealt."""
    return hashlib.sha256(orjson.dumps([replace(each, sample="").to_dict() for each in corrections])).digest()


def misplacement(doc_id: str, words: Words, text: str | None) -> str:
    """In what way words are not at their place. `text` is None if there is no such document."""
    if text is None:
        return f"there is no document {doc_id!r}"
    found = text[words.start : words.end]
    return f"the text at {words.start} to {words.end} of {doc_id!r} is {found!r:.60}, not {words.text!r:.60}"


def fit(corrections: Sequence[Correction], text: str) -> tuple[list[Correction], list[Unapplied]]:
    """Those of one document that stand, and those that cannot be applied. One that a later line overrules
    is neither. Mentions may only nest, so of two that cross, the later one stands."""
    usable: list[Correction] = []
    unapplied: list[Unapplied] = []
    settled: set[object] = set()
    taken, n_taken = np.zeros((2 * len(corrections), 2), np.int64), 0
    for each in reversed(corrections):
        if lost := next((place for place in each.places() if not place[1].are_in(text)), None):
            unapplied.append(Unapplied(each.line, misplacement(*lost, text)))
            continue
        spans = each.mention_spans()
        if not all(any(map(str.isalnum, text[start:end])) for start, end in spans):
            unapplied.append(Unapplied(each.line, "its mention holds no word"))
            continue
        taken[n_taken : n_taken + len(spans)] = np.reshape(spans, (-1, 2))
        if (questions := _questions(each)) & settled:
            settled |= questions
        elif any(crosses(span, taken[: n_taken + len(spans)]) for span in spans):
            unapplied.append(Unapplied(each.line, "its mention overlaps another that is corrected"))
        else:
            usable.append(each)
            settled |= questions
            n_taken += len(spans)
    return usable[::-1], unapplied[::-1]


def _questions(correction: Correction) -> set[object]:
    """What it settles. A mention has one link and a quotation one speaker, and a pair is right or wrong."""
    pair = SUBJECTS[correction.kind], frozenset((correction.subject, correction.other))
    return {pair} if correction.kind.startswith("not_") else {pair, (correction.kind, correction.subject)}


def crosses(span: Span, others: np.ndarray) -> bool:
    (start, end), (starts, ends) = span, others.T
    from_left = (starts < start) & (start < ends) & (ends < end)
    return bool((from_left | ((start < starts) & (starts < end) & (end < ends))).any())
