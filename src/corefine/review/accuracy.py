"""How often corefine was right, among the cases that were dealt at random."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

from corefine.corrections import Correction

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Accuracy:
    right: int
    judged: int
    interval: tuple[float, float] | None
    """Of 95%."""


def accuracy_of(corrections: Iterable[Correction], sample: str) -> Accuracy:
    """Of two verdicts on one case, as in a file that two readers have pooled, the later one counts."""
    verdicts = {(each.doc_id, each.subject): each.confirms for each in corrections if each.sample == sample}
    right, judged = sum(verdicts.values()), len(verdicts)
    return Accuracy(right, judged, wilson_interval(right, judged) if judged else None)


def wilson_interval(right: int, judged: int) -> tuple[float, float]:
    """Wilson 1927. It holds up with few cases, and where all are right."""
    middle = (right + _Z**2 / 2) / (judged + _Z**2)
    reach = _Z * sqrt(right * (judged - right) / judged + _Z**2 / 4) / (judged + _Z**2)
    return max(0.0, middle - reach), min(1.0, middle + reach)
