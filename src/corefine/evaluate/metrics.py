"""The standard coreference metrics, as defined in Pradhan et al. 2014 and, for LEA, Moosavi and Strube 2016.

Numerators and denominators add up over documents before they are divided, as in the official scorer.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field, fields

import numpy as np
from scipy.optimize import linear_sum_assignment

Clusters = Sequence[Collection[Hashable]]
_Overlaps = dict[tuple[int, int], int]
"""How many mentions a cluster of one side shares with a cluster of the other."""


@dataclass(frozen=True, slots=True)
class Tally:
    recall_hits: float = 0
    recall_total: float = 0
    precision_hits: float = 0
    precision_total: float = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.recall_hits + other.recall_hits,
            self.recall_total + other.recall_total,
            self.precision_hits + other.precision_hits,
            self.precision_total + other.precision_total,
        )

    @property
    def recall(self) -> float:
        return self.recall_hits / self.recall_total if self.recall_total else 0.0

    @property
    def precision(self) -> float:
        return self.precision_hits / self.precision_total if self.precision_total else 0.0

    @property
    def f1(self) -> float:
        total = self.recall + self.precision
        return 2 * self.recall * self.precision / total if total else 0.0


@dataclass(frozen=True, slots=True)
class Scores:
    """Every figure is a fraction from 0 to 1."""

    muc: Tally = field(default_factory=Tally)
    b_cubed: Tally = field(default_factory=Tally)
    ceaf_e: Tally = field(default_factory=Tally)
    lea: Tally = field(default_factory=Tally)
    mentions: Tally = field(default_factory=Tally)

    def __add__(self, other: "Scores") -> "Scores":
        return Scores(*(getattr(self, metric.name) + getattr(other, metric.name) for metric in fields(self)))

    @property
    def conll(self) -> float:
        return (self.muc.f1 + self.b_cubed.f1 + self.ceaf_e.f1) / 3


def score_document(gold: Clusters, predicted: Clusters, *, singletons: bool = False) -> Scores:
    """Without `singletons`, clusters of one mention are dropped from both sides."""
    key, key_sizes = _partition(gold, singletons)
    response, response_sizes = _partition(predicted, singletons)
    shared = Counter((cluster, response[mention]) for mention, cluster in key.items() if mention in response)
    mirrored = {(right, left): count for (left, right), count in shared.items()}
    n_shared = shared.total()
    # Each overlap of n mentions keeps n - 1 links, on both sides.
    links = n_shared - len(shared)
    aligned = _best_alignment(shared, key_sizes, response_sizes)
    return Scores(
        Tally(links, len(key) - len(key_sizes), links, len(response) - len(response_sizes)),
        Tally(_b_cubed(shared, key_sizes), len(key), _b_cubed(mirrored, response_sizes), len(response)),
        Tally(aligned, len(key_sizes), aligned, len(response_sizes)),
        Tally(
            _lea(shared, key_sizes, response_sizes),
            len(key),
            _lea(mirrored, response_sizes, key_sizes),
            len(response),
        ),
        Tally(n_shared, len(key), n_shared, len(response)),
    )


def _partition(clusters: Clusters, singletons: bool) -> tuple[dict[Hashable, int], list[int]]:
    """Each mention's cluster, and each cluster's size. A mention given twice counts where it stands first."""
    cluster_of: dict[Hashable, int] = {}
    sizes: list[int] = []
    for cluster in clusters:
        members = {mention: len(sizes) for mention in cluster if mention not in cluster_of}
        if len(members) >= (1 if singletons else 2):
            cluster_of.update(members)
            sizes.append(len(members))
    return cluster_of, sizes


def _b_cubed(shared: _Overlaps, sizes: list[int]) -> float:
    return sum(count * count / sizes[cluster] for (cluster, _), count in shared.items())


def _lea(shared: _Overlaps, sizes: list[int], other_sizes: list[int]) -> float:
    """A singleton has one link, to itself, which only another singleton has too."""
    return sum(
        count * (count - 1) / (sizes[cluster] - 1) if sizes[cluster] > 1 else other_sizes[other] == 1
        for (cluster, other), count in shared.items()
    )


def _best_alignment(shared: _Overlaps, key_sizes: list[int], response_sizes: list[int]) -> float:
    """CEAF's largest total of the similarity phi-4 over one-to-one pairings of clusters."""
    rows: dict[int, int] = {}
    columns: dict[int, int] = {}
    cells = [
        (rows.setdefault(left, len(rows)), columns.setdefault(right, len(columns))) for left, right in shared
    ]
    similarity = np.zeros((len(rows), len(columns)))
    for cell, ((left, right), count) in zip(cells, shared.items(), strict=True):
        similarity[cell] = 2 * count / (key_sizes[left] + response_sizes[right])
    return float(similarity[linear_sum_assignment(similarity, maximize=True)].sum())


def calibration_gap(outcomes: Sequence[bool], probabilities: Sequence[float]) -> float:
    """In percentage points: the mean gap between probability and outcome, over ten bins of probability."""
    chances = np.array(probabilities)
    gaps = np.bincount(np.minimum(chances * 10, 9).astype(int), chances - np.array(outcomes))
    return 100 * float(np.abs(gaps).sum()) / max(len(chances), 1)
