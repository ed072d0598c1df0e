"""Count patterns in the anchored n-gram table."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from corefine.errors import CorefineError
from corefine.index.counting import Counter, Estimate
from corefine.index.patterns import Form, PatternTooLargeError, parse_pattern, quoted, without_overlap
from corefine.index.table.layout import FIRST_TOKEN_ID, FROM_LEFT
from corefine.index.table.narrowing import compiled_narrow, narrow
from corefine.index.table.windows import Windows
from corefine.index.tokens import ANCHORS, token_hash

_UNKNOWN_TOKEN = 1 << 32
_INTERPRETED_STEPS = 50_000
"""Searches run uncompiled until they have taken about as long as loading Numba would."""
_SCAN_ROWS = 1 << 20


@dataclass
class _Searches:
    """The searches of a batch in one table."""

    program: list[int] = field(default_factory=list)
    owners: list[int] = field(default_factory=list)
    """The pattern that each search counts toward."""
    far_left: dict[int, Form] = field(default_factory=dict)
    """By search, the slots two and more before the anchor, nearest first. No table is sorted by them."""


class NgramCounter(Counter):
    def __init__(
        self,
        vocabulary: NDArray[np.uint64],
        tables: list[Windows],
        before: int,
        after: int,
        min_count: int,
    ) -> None:
        self._vocabulary = vocabulary
        self._tables = tables
        self._before, self._after, self._min_count = before, after, min_count
        self._encode = lru_cache(maxsize=1 << 16)(self._encode_slot)
        self._steps = 0

    def count_many(self, patterns: Sequence[str]) -> list[int]:
        counts, hidden, _ = self._count(patterns, shorten=False)
        for place, most in enumerate(hidden):
            if most:
                raise CorefineError(
                    f"The count of {quoted(patterns[place])} is between {counts[place]} and "
                    f"{counts[place] + most}: rare phrases were pruned away. "
                    "Shorten it or use an unpruned index."
                )
        return counts

    def estimate_many(self, patterns: Sequence[str]) -> list[Estimate]:
        counts, hidden, notes = self._count(patterns, shorten=True)
        for place, most in enumerate(hidden):
            if most:
                notes[place] += f"{'; ' if notes[place] else ''}up to {most} more pruned away"
        return list(map(Estimate, counts, notes))

    def _count(self, patterns: Sequence[str], shorten: bool) -> tuple[list[int], list[int], list[str]]:
        """For each pattern: the matches found, the most that pruning may hide, and how it was shortened."""
        batches = _Searches(), _Searches()
        notes = [""] * len(patterns)
        for owner, pattern in enumerate(patterns):
            try:
                forms = parse_pattern(pattern)
                anchors = list(map(self._anchor, forms))
                if None in anchors:
                    forms, notes[owner] = self._shorten(pattern, forms, shorten)
                    anchors = list(map(self._anchor, forms))
            except PatternTooLargeError:
                if not shorten:
                    raise
                notes[owner] = "too large to count"
                continue
            for form, anchor in zip(forms, anchors, strict=True):
                searches = batches[bool(anchor)]
                if anchor and anchor > 1:
                    searches.far_left[len(searches.owners)] = form[anchor - 2 :: -1]
                    form = form[anchor - 1 :]
                searches.owners.append(owner)
                program = searches.program
                program.append(len(form))
                for tokens in form:
                    program += self._encode(tokens)
        counts, hidden = np.zeros((2, len(patterns)), np.int64)
        for windows, searches in zip(self._tables, batches, strict=True):
            if searches.owners:
                self._search(windows, searches, counts, hidden)
        return counts.tolist(), hidden.tolist(), notes

    def _anchor(self, form: Form) -> int | None:
        """The first position around which the table's window holds the whole form."""
        for position, tokens in enumerate(form):
            if position > self._before:
                break
            if tokens <= ANCHORS and len(form) - position <= self._after:
                return position
        return None

    def _shorten(self, pattern: str, forms: list[Form], allowed: bool) -> tuple[list[Form], str]:
        window = f"{self._before} before the anchor and {self._after} from it on"
        shortened = []
        for form in forms:
            anchor = next((place for place, tokens in enumerate(form) if tokens <= ANCHORS), None)
            if anchor is None:
                raise CorefineError(
                    f"The n-gram table cannot count {quoted(pattern)}: it needs a slot of anchors alone "
                    f"({', '.join(sorted(ANCHORS))}). Add one, or use --backend lucene."
                )
            fits = self._anchor(form) is not None
            shortened.append(form if fits else form[max(0, anchor - self._before) : anchor + self._after])
        if not allowed:
            raise CorefineError(
                f"The n-gram table cannot count {quoted(pattern)}: of the tokens around an anchor, "
                f"this index keeps {window}. Shorten the pattern, or use --backend lucene."
            )
        return without_overlap(shortened, pattern), f"shortened to the index's window of tokens, {window}"

    def _encode_slot(self, tokens: frozenset[str]) -> list[int]:
        """The slot's size, then its token ids in ascending order."""
        ids = []
        for value in map(np.uint64, map(token_hash, tokens)):
            place = int(self._vocabulary.searchsorted(value))
            known = place < len(self._vocabulary) and self._vocabulary[place] == value
            ids.append(FIRST_TOKEN_ID + place if known else _UNKNOWN_TOKEN)
        return [len(ids), *sorted(ids)]

    def _search(self, windows: Windows, searches: _Searches, counts: NDArray, hidden: NDArray) -> None:
        self._steps += len(searches.program)
        # With Numba already loaded, only unpacking the table is left to pay for.
        if self._steps < _INTERPRETED_STEPS // (10 if "numba" in sys.modules else 1):
            found = narrow(windows.lazy_rows, searches.program)
        else:
            found = compiled_narrow()(windows.rows, np.array(searches.program, np.int64))
        numbers, starts, stops, lost = found.T
        sizes = windows.weigh(starts, stops)
        if searches.far_left:
            for place in np.flatnonzero(np.isin(numbers, list(searches.far_left))):
                rows = windows.rows[starts[place] : stops[place]]
                sizes[place] = self._scan_far_left(rows, searches.far_left[numbers[place]])
        owners = np.array(searches.owners)[numbers]
        np.add.at(counts, owners, np.where(lost, 0, sizes))
        np.add.at(hidden, owners, np.minimum(sizes, lost * (self._min_count - 1)))

    def _scan_far_left(self, rows: NDArray, slots: Form) -> int:
        total = 0
        for start in range(0, len(rows), _SCAN_ROWS):
            block = rows[start : start + _SCAN_ROWS]
            for column, tokens in enumerate(slots, FROM_LEFT.offsets.index(-2)):
                block = block[np.isin(block[:, column], self._encode(tokens)[1:])]
            total += len(block)
        return total
