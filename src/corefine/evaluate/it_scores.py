"""Precision, recall and F1 for each kind of *it*, with bootstrap intervals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from corefine.evaluate.it_gold import GoldIt
from corefine.evaluate.markdown import markdown_table
from corefine.evaluate.metrics import calibration_gap
from corefine.it.classifier import ItClassifier
from corefine.parse.parser import load_parser
from corefine.parse.syntax import Syntax
from corefine.results import IT_LABELS, ItDecision
from corefine.workers.batches import batched_by_size
from corefine.workers.progress import SILENT, Progress

KINDS = IT_LABELS[1:]
ANY = "any non-referential"
RESAMPLES = 2000
_BATCH_CHARS = 100_000


@dataclass(frozen=True, slots=True)
class Figure:
    """A percentage, and its 95% interval over resamples of the examples."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1f} ({self.low:.1f}-{self.high:.1f})"


@dataclass(frozen=True, slots=True)
class KindScore:
    gold: int
    found: int
    correct: int
    precision: Figure
    recall: Figure
    f1: Figure


def decide_all(
    examples: Sequence[GoldIt], classifiers: Mapping[str, ItClassifier], progress: Progress = SILENT
) -> dict[str, list[ItDecision]]:
    """Each classifier's decisions from the raw text. An *it* that is not found counts as referential."""
    texts = list(dict.fromkeys(example.text for example in examples))
    found: dict[tuple[str, str, int], ItDecision] = {}
    progress.start("Classifying", len(texts), "texts")
    for batch in batched_by_size(texts, len, _BATCH_CHARS):
        parsed = list(map(Syntax, load_parser().parse(batch, entities=False)))
        for name, classifier in classifiers.items():
            for text, decisions in zip(batch, classifier.classify(parsed), strict=True):
                found.update({(name, text, decision.start): decision for decision in decisions.values()})
        progress.advance(len(batch))
    return {
        name: [
            found.get((name, e.text, e.start), ItDecision(e.start, e.end, "referential", 0)) for e in examples
        ]
        for name in classifiers
    }


def score_labels(gold: Sequence[str], predicted: Sequence[str]) -> dict[str, KindScore]:
    """The kinds are scored only if every gold label tells them apart."""
    truth, guess = np.array(gold), np.array(predicted)
    kinds = () if "nonreferential" in gold else KINDS
    scores = {kind: _score(truth == kind, guess == kind) for kind in kinds}
    return scores | {ANY: _score(truth != "referential", guess != "referential")}


def _score(truth: np.ndarray, guess: np.ndarray) -> KindScore:
    cells = np.bincount(2 * truth + guess, minlength=4)
    # Resampling the examples is the same as drawing the four cells of the confusion table.
    draws = np.random.default_rng(0).multinomial(len(truth), cells / len(truth), RESAMPLES)
    _, wrong, missed, right = np.vstack([cells, draws]).T

    def figure(above: np.ndarray, below: np.ndarray) -> Figure:
        shares = 100 * above / np.maximum(below, 1)
        low, high = np.percentile(shares[1:], [2.5, 97.5])
        return Figure(float(shares[0]), float(low), float(high))

    return KindScore(
        int(truth.sum()),
        int(guess.sum()),
        int(right[0]),
        figure(right, right + wrong),
        figure(right, right + missed),
        figure(2 * right, 2 * right + wrong + missed),
    )


def candidate_recall(gold: Sequence[str], decisions: Sequence[ItDecision]) -> float | None:
    """The percentage of extrapositions that pass the syntactic filter."""
    passed = [
        d.rule_verdict is not None for label, d in zip(gold, decisions, strict=True) if label == KINDS[0]
    ]
    return 100 * sum(passed) / len(passed) if passed else None


def calibration_error(gold: Sequence[str], probabilities: Sequence[float]) -> float:
    return calibration_gap([label != "referential" for label in gold], probabilities)


def as_markdown(scores: Mapping[str, Mapping[str, KindScore]]) -> str:
    """One row for each method and kind."""
    rows = (
        (method, kind, s.gold, s.found, s.precision, s.recall, s.f1)
        for method, by_kind in scores.items()
        for kind, s in by_kind.items()
        if s.gold or s.found
    )
    return markdown_table(("Method", "Kind", "Gold", "Found", "Precision", "Recall", "F1"), rows, 2)
