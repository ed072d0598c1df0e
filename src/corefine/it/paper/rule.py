"""Equation 3 of the paper, and its constants for an index of any size."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

WEB_TOKENS = 1e12
"""The size at which the paper's constants are taken to hold."""


@dataclass(frozen=True, slots=True)
class Constants:
    """Section 4. The defaults are the paper's."""

    n_min: float = 10
    n_w: float = 100
    beta: float = 1
    beta_step: float = 10
    r_ext: float = 0.15
    r_ref: float = 1


PAPER_CONSTANTS = Constants()


def constants_for(n_tokens: int, calibration: Sequence[tuple[int, Constants]]) -> Constants:
    """Interpolate, in logarithms, between the sizes that were calibrated and the paper's web."""
    points = [*sorted(calibration, key=lambda point: point[0]), (WEB_TOKENS, PAPER_CONSTANTS)]
    sizes = np.log([size for size, _ in points])
    values = np.log([astuple(constants) for _, constants in points])
    at = math.log(max(n_tokens, 1))
    return Constants(*(float(f"{math.exp(np.interp(at, sizes, column)):.3g}") for column in values.T))


def ratios(counts: Mapping[str, Any], constants: Constants) -> tuple[Any, Any]:
    """r and r'. Where there are no stepped-down queries, r' comes from the full ones."""
    n_it, n_others = counts["n_it"], counts["n_others"]
    n_it_step, n_others_step = counts.get("n_it_step", n_it), counts.get("n_others_step", n_others)
    return (
        (n_others + constants.beta) / (n_it + constants.beta),
        (n_others_step + constants.beta_step) / (n_it_step + constants.beta_step),
    )


def is_extraposition(counts: Mapping[str, Any], constants: Constants) -> Any:
    """Equation 3, for one candidate's counts or for arrays of them."""
    r, r_step = ratios(counts, constants)
    enough = (counts["n_it"] >= constants.n_min) | (counts["n_others"] >= constants.n_min)
    too_few = (counts["n_it"] < constants.n_min) & (counts["n_others"] < constants.n_min)
    return (enough & (r < constants.r_ext) & (r_step < constants.r_ref)) | (
        too_few & ((counts["n_w"] > constants.n_w) | (r_step < constants.r_ext))
    )


def deciding_counts(counts: Mapping[str, int], constants: Constants) -> tuple[str, ...]:
    """The names of the counts on which equation 3 turned."""
    r, r_step = ratios(counts, constants)
    whole = ("n_it", "n_others")
    stepped_down = ("n_it_step", "n_others_step") if "n_it_step" in counts else whole
    if max(counts["n_it"], counts["n_others"]) >= constants.n_min:
        return stepped_down if r < constants.r_ext and r_step >= constants.r_ref else whole
    return ("n_w",) if counts["n_w"] > constants.n_w and r_step >= constants.r_ext else stepped_down


def explain_rule(counts: Mapping[str, int], constants: Constants) -> str:
    r, r_step = ratios(counts, constants)
    hits = max(counts["n_it"], counts["n_others"])
    if hits >= constants.n_min:
        return (
            f"{hits} hits are enough (N_min = {constants.n_min:g}); "
            f"r = {r:.2f} {'<' if r < constants.r_ext else '>='} {constants.r_ext:g} and "
            f"r' = {r_step:.2f} {'<' if r_step < constants.r_ref else '>='} {constants.r_ref:g}"
        )
    return (
        f"{hits} hits are too few for r (N_min = {constants.n_min:g}), so the other counts decide: "
        f"n_w = {counts['n_w']} {'>' if counts['n_w'] > constants.n_w else '<='} {constants.n_w:g}, "
        f"r' = {r_step:.2f} {'<' if r_step < constants.r_ext else '>='} {constants.r_ext:g}"
    )
