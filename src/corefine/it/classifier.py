"""Label every pronoun *it* of some parsed texts."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from corefine.errors import CorefineError
from corefine.index.store import Index
from corefine.it.context import Context, find_contexts
from corefine.it.counts import Asker, all_queries, counts_of, evidence_table, fluency, paper_queries, verdicts
from corefine.it.evidence import PAPER_COUNTS
from corefine.it.model import IT_MODEL_FORMAT, LABELS, ItModel, load_calibration
from corefine.it.observation import Observations
from corefine.it.paper.candidates import Reading, read_it
from corefine.it.paper.paice_husk import paice_husk
from corefine.it.paper.rule import PAPER_CONSTANTS, constants_for
from corefine.it.reasons import model_reason, rule_reason
from corefine.it.trait_network import Floats
from corefine.parse.syntax import Syntax
from corefine.results import ItDecision, ItLabel, Query
from corefine.storage.shipped import model_part

METHODS = ("model", "rule", "paice-husk")
_BATCH = 1024


class ItClassifier:
    def __init__(
        self,
        index: Index,
        model_folder: Path | None = None,
        method: str = "model",
        backend: str = "ngram",
        *,
        paper_constants: bool = False,
        fast: bool = False,
    ) -> None:
        """`paper_constants` gives equation 3 the paper's constants, which assume the whole web. The model
        still reads the calibrated rule's verdict, as it did in training."""
        if method not in METHODS:
            raise CorefineError(f"There is no method {method!r} for 'it'. Choose {', '.join(METHODS)}.")
        folder = model_part(model_folder, "it", fast)
        self._index, self._method = index, method
        self._asker = Asker(index.counter(backend))
        self._calibrated = constants_for(index.n_tokens, load_calibration(folder))
        self._model = ItModel.load(folder) if method == "model" else None
        self.constants = PAPER_CONSTANTS if paper_constants else self._calibrated
        self.checksum = IT_MODEL_FORMAT.checksum(folder)

    def classify(self, texts: Sequence[Syntax]) -> list[dict[int, ItDecision]]:
        """For each text, the decisions by token index, in order."""
        results: list[dict[int, ItDecision]] = [{} for _ in texts]
        found = (
            (result, context)
            for result, syntax in zip(results, texts, strict=True)
            for context in find_contexts(syntax)
        )
        decide = _decide_by_baseline if self._method == "paice-husk" else self._decide
        while batch := list(islice(found, _BATCH)):
            decisions = decide([context for _, context in batch])
            for (result, context), decision in zip(batch, decisions, strict=True):
                result[context.tokens[context.it]] = decision
        return results

    def _decide(self, contexts: list[Context]) -> Iterator[ItDecision]:
        readings = list(map(read_it, contexts))
        queries = list(map(all_queries if self._model else paper_queries, readings))
        answers = self._asker.ask(queries)
        counts = counts_of(queries, answers)
        ruled = verdicts(counts, self.constants)
        judged = self._judge(self._model, readings, counts) if self._model else None
        for row, (reading, verdict) in enumerate(zip(readings, ruled, strict=True)):
            label: ItLabel = "extraposition" if verdict else "referential"
            probability = float(bool(verdict))
            reason = rule_reason(reading, counts[row], verdict, self.constants)
            if judged:
                label, probability = judged[row]
                reason = model_reason(reason, label, probability)
            asked = tuple([Query(name, pattern, *answers[pattern]) for name, pattern in queries[row].items()])
            five: dict[str, Any] = {name: counts[row].get(name) for name in PAPER_COUNTS}
            yield ItDecision(
                *reading.context.place, label, probability, verdict, **five, queries=asked, reason=reason
            )

    def _judge(
        self, model: ItModel, readings: list[Reading], counts: list[dict[str, int]]
    ) -> list[tuple[ItLabel, float]]:
        fluent = fluency(readings, self._index.language_model)
        evidence = evidence_table(counts, verdicts(counts, self._calibrated), self._index.n_tokens, fluent)
        return choose_labels(model.probabilities(Observations.of(readings), evidence), readings)


def _decide_by_baseline(contexts: list[Context]) -> Iterator[ItDecision]:
    for context in contexts:
        label, cause = paice_husk(context)
        yield ItDecision(
            *context.place, label, float(label != "referential"), reason=f"Paice and Husk: {cause}."
        )


def choose_labels(probabilities: Floats, readings: Sequence[Reading]) -> list[tuple[ItLabel, float]]:
    """First whether *it* refers to nothing, then in which way. Only a candidate can be extraposition."""
    empty = 1 - probabilities[:, 0]
    kinds = probabilities[:, 1:].copy()
    kinds[[reading.extraposed is None for reading in readings], 0] = -1
    chosen = np.where(empty > 0.5, 1 + kinds.argmax(axis=1), 0)
    return [(LABELS[label], round(chance, 4)) for label, chance in zip(chosen, empty.tolist(), strict=True)]
