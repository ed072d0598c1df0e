"""Calibrate the constants of equation 3 to one index."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from corefine.it.paper.rule import PAPER_CONSTANTS, Constants, is_extraposition

_CHOICES = {
    "beta_step": (0.03, 0.1, 0.2, 0.5, 1, 2, 5, 10),
    "n_min": (1, 2, 3, 5, 10),
    "beta": (0.03, 0.1, 0.3, 1),
    "n_w": (0.5, 1, 2, 5, 10, 30, 100),
    "r_ext": (0.1, 0.15, 0.2, 0.3, 0.4, 0.5),
    "r_ref": (0.3, 0.5, 1),
}


def calibrate_rule(counts: Sequence[Mapping[str, int]], extraposed: NDArray[np.bool_]) -> Constants:
    """From the paper's constants, change one at a time for as long as F1 rises."""
    rows = [row for row, found in enumerate(counts) if "n_it" in found]
    table = {name: np.array([counts[row][name] for row in rows]) for name in ("n_w", "n_it", "n_others")}
    for name in ("n_it", "n_others"):
        table[f"{name}_step"] = np.array([counts[row].get(f"{name}_step", counts[row][name]) for row in rows])

    def f1(constants: Constants) -> float:
        found = is_extraposition(table, constants)
        return 2 * float((found & extraposed[rows]).sum()) / max(found.sum() + extraposed[rows].sum(), 1)

    best = PAPER_CONSTANTS
    while True:
        start = best
        for name, values in _CHOICES.items():
            best = max([best, *(replace(best, **{name: value}) for value in reversed(values))], key=f1)
        if best == start:
            return best
