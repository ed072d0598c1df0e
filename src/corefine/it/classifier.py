"""Label every pronoun *it* of some parsed texts."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from corefine.encode.encoder import Encoder
from corefine.errors import CorefineError
from corefine.index.store import Index
from corefine.it.context import Context, find_contexts
from corefine.it.counts import Asker, all_queries, counts_of, evidence_table, fluency, paper_queries, verdicts
from corefine.it.encoded import Ask, read_sentences
from corefine.it.evidence import PAPER_COUNTS
from corefine.it.model import IT_MODEL_FORMAT, ItModel, load_calibration
from corefine.it.observation import Observations
from corefine.it.paper.candidates import Construction, read_it
from corefine.it.paper.paice_husk import paice_husk
from corefine.it.paper.rule import PAPER_CONSTANTS, constants_for
from corefine.it.reasons import counts_said, model_said, rule_reason
from corefine.numeric.columns import Floats, Ints
from corefine.parse.syntax import Syntax
from corefine.results import IT_LABELS, ItDecision, ItLabel, Query
from corefine.storage.shipped import encoder_beside, model_part, refusal_of_fast

METHODS = ("model", "rule", "paice-husk")
_BATCH = 1024


class Judgement(NamedTuple):
    label: ItLabel
    probability: float
    """That *it* refers to nothing."""
    by_encoder: float
    """The same by the encoder alone, or NaN."""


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
        still reads the calibrated rule's verdict, as it did in training. `fast` does without the encoder."""
        if method not in METHODS:
            raise CorefineError(f"There is no method {method!r} for 'it'. Choose {', '.join(METHODS)}.")
        folder = model_part(model_folder, "it")
        self._index, self._method = index, method
        self.counter = index.counter(backend)
        self._asker = Asker(self.counter)
        self._calibrated = constants_for(index.n_tokens, load_calibration(folder))
        self._model = ItModel.load(folder, fast) if method == "model" else None
        self.constants = PAPER_CONSTANTS if paper_constants else self._calibrated
        self.checksum = IT_MODEL_FORMAT.checksum(folder)
        self.encoder: Encoder | None = None
        if self._model and self._model.consulting:
            if fast:
                raise refusal_of_fast(model_folder)
            self.encoder = Encoder(encoder_beside(folder))

    def classify(
        self, texts: Sequence[Syntax], logits: Mapping[Syntax, Floats] | None = None
    ) -> list[dict[int, ItDecision]]:
        """For each text, the decisions by token index, in order. If the encoder has read the texts whole,
        `logits` are its scores for their tokens. Otherwise it reads the few sentences that need it."""
        results: list[dict[int, ItDecision]] = [{} for _ in texts]
        found = (
            (result, context)
            for result, syntax in zip(results, texts, strict=True)
            for context in find_contexts(syntax)
        )
        while batch := list(islice(found, _BATCH)):
            contexts = [context for _, context in batch]
            if self._method == "paice-husk":
                decisions = _decide_by_baseline(contexts)
            else:
                decisions = self._decide(contexts, partial(self._ask_encoder, contexts, logits))
            for (result, context), decision in zip(batch, decisions, strict=True):
                result[context.token] = decision
        return results

    def _ask_encoder(
        self, contexts: list[Context], logits: Mapping[Syntax, Floats] | None, rows: Ints
    ) -> Floats:
        asked = [contexts[row] for row in rows]
        if logits:
            return np.array([logits[context.syntax][context.token] for context in asked])
        assert self.encoder
        return read_sentences(self.encoder, asked)

    def _decide(self, contexts: list[Context], ask: Ask) -> Iterator[ItDecision]:
        readings = list(map(read_it, contexts))
        queries = list(map(all_queries if self._model else paper_queries, readings))
        answers = self._asker.ask(queries)
        counts = counts_of(queries, answers)
        ruled = verdicts(counts, self.constants)
        judged = self._judge(self._model, readings, counts, ask) if self._model else None
        for row, (reading, verdict) in enumerate(zip(readings, ruled, strict=True)):
            if judged:
                label, probability, by_encoder = judged[row]
                by_counts = counts_said(reading, counts[row], verdict, self.constants)
                reason = f"{by_counts} {model_said(label, probability, by_encoder, verdict)}"
            else:
                label, probability = ("extraposition", 1.0) if verdict else ("referential", 0.0)
                reason = rule_reason(reading, counts[row], verdict, self.constants)
            asked = tuple([Query(name, pattern, *answers[pattern]) for name, pattern in queries[row].items()])
            five: dict[str, Any] = {name: counts[row].get(name) for name in PAPER_COUNTS}
            yield ItDecision(
                *reading.context.place, label, probability, verdict, **five, queries=asked, reason=reason
            )

    def _judge(
        self, model: ItModel, readings: list[Construction], counts: list[dict[str, int]], ask: Ask
    ) -> list[Judgement]:
        fluent = fluency(readings, self._index.language_model)
        evidence = evidence_table(counts, verdicts(counts, self._calibrated), self._index.n_tokens, fluent)
        return choose_labels(*model.judge(Observations.of(readings), evidence, ask), readings)


def _decide_by_baseline(contexts: list[Context]) -> Iterator[ItDecision]:
    for context in contexts:
        label, cause = paice_husk(context)
        yield ItDecision(
            *context.place, label, float(label != "referential"), reason=f"Paice and Husk: {cause}."
        )


def choose_labels(
    probabilities: Floats, encoded: Floats, readings: Sequence[Construction]
) -> list[Judgement]:
    """First whether *it* refers to nothing, then in which way. Extraposition needs a clause, which the
    patterns or the encoder must have seen."""
    empty = 1 - probabilities[:, 0]
    kinds = probabilities[:, 1:].copy()
    has_clause = (encoded[:, 1] > 0.5) | [reading.extraposed is not None for reading in readings]
    kinds[~has_clause, 0] = -1
    chosen = np.where(empty > 0.5, 1 + kinds.argmax(axis=1), 0)
    return [
        Judgement(IT_LABELS[label], round(chance, 4), 1 - refers)
        for label, chance, refers in zip(chosen, empty.tolist(), encoded[:, 0].tolist(), strict=True)
    ]
