"""Put a batch's queries to an index, and turn the answers into the model's evidence."""

import threading
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from corefine.index.counting import Counter, Estimate
from corefine.it.evidence import FLUENCY_FEATURES, back_off_queries, count_features, fluency_phrases
from corefine.it.paper.candidates import Construction
from corefine.it.paper.queries import build_queries
from corefine.it.paper.rule import Constants, is_extraposition
from corefine.numeric.columns import Floats

if TYPE_CHECKING:
    from corefine.index.engines.lm import LanguageModel

_REMEMBERED_PATTERNS = 200_000


class Asker:
    """Asks for each pattern once: most recur."""

    def __init__(self, counter: Counter) -> None:
        self._counter, self._lock = counter, threading.Lock()
        self._known: dict[str, Estimate] = {}

    def ask(self, queries: Sequence[Mapping[str, str]]) -> Mapping[str, Estimate]:
        """An answer for each of these patterns. Threads take turns."""
        with self._lock:
            if len(self._known) > _REMEMBERED_PATTERNS:
                # Another thread may still be reading the old answers.
                self._known = {}
            known = self._known
            new = list({pattern: None for row in queries for pattern in row.values() if pattern not in known})
            if new:
                known.update(zip(new, self._counter.estimate_many(new), strict=True))
            return known


def paper_queries(reading: Construction) -> dict[str, str]:
    return build_queries(reading, reading.extraposed) if reading.extraposed else {}


def all_queries(reading: Construction) -> dict[str, str]:
    return paper_queries(reading) | back_off_queries(reading)


def counts_of(queries: Sequence[Mapping[str, str]], answers: Mapping[str, Estimate]) -> list[dict[str, int]]:
    return [{name: answers[pattern].count for name, pattern in row.items()} for row in queries]


def verdicts(counts: Sequence[Mapping[str, int]], constants: Constants) -> list[bool | None]:
    """None for an *it* that is no candidate."""
    return [is_extraposition(row, constants) if "n_it" in row else None for row in counts]


def fluency(readings: Sequence[Construction], language_model: "LanguageModel | None") -> Floats:
    """How much better the text reads than each altered form of it, in log10."""
    table = np.full((len(readings), len(FLUENCY_FEATURES)), np.nan, dtype=np.float32)
    if language_model:
        for row, reading in zip(table, readings, strict=True):
            if scores := list(map(language_model.score, fluency_phrases(reading))):
                row[:] = [scores[0] - score for score in scores[1:]]
    return table


def evidence_table(
    counts: Sequence[Mapping[str, int]], ruled: Sequence[bool | None], n_tokens: int, fluent: Floats
) -> Floats:
    verdict = np.array(ruled, dtype=np.float32)[:, None]
    return np.hstack([verdict, count_features(counts, n_tokens), fluent], dtype=np.float32)
