import numpy as np
import pytest

from corefine.it.classifier import ItClassifier
from corefine.it.paper.rule import (
    PAPER_CONSTANTS,
    Constants,
    constants_for,
    explain_rule,
    is_extraposition,
    ratios,
)
from corefine.train.it_rule import calibrate_rule

NAMES = ("n_w", "n_it", "n_others", "n_it_step", "n_others_step")


def counts(*values):
    return dict(zip(NAMES, values, strict=False))


def test_the_papers_constants():
    assert Constants(n_min=10, n_w=100, beta=1, beta_step=10, r_ext=0.15, r_ref=1) == PAPER_CONSTANTS


@pytest.mark.parametrize(
    ("values", "verdict"),
    [
        ((0, 99, 13, 500, 400), True),  # r = 0.14
        ((999, 99, 14, 500, 0), False),  # r = 0.15, and with enough hits n_w is not asked
        ((0, 99, 0, 500, 500), False),  # r' = 1
        ((0, 10, 0, 10, 0), True),  # just enough hits
        ((0, 9, 0, 9, 0), False),  # too few, and r' = 10/19
        ((101, 0, 9, 0, 50), True),  # too few, but the what-cleft is common
        ((100, 0, 9, 0, 50), False),
        ((0, 1, 1, 90, 4), True),  # too few, but r' = 0.14
        ((0, 1, 1, 90, 5), False),
    ],
)
def test_equation_3(values, verdict):
    assert is_extraposition(counts(*values), PAPER_CONSTANTS) is verdict


def test_without_stepped_down_queries_the_full_ones_give_r_prime():
    assert ratios(counts(0, 90, 0), PAPER_CONSTANTS) == (1 / 91, 10 / 100)
    assert is_extraposition(counts(0, 90, 0), PAPER_CONSTANTS)


def test_the_explanation_follows_the_branch_taken():
    assert "r = 0.14 < 0.15 and r' = 0.80 < 1" in explain_rule(counts(0, 99, 13, 500, 400), PAPER_CONSTANTS)
    assert "other counts decide: n_w = 101 > 100" in explain_rule(counts(101, 0, 9), PAPER_CONSTANTS)


def test_constants_run_from_the_calibrated_ones_to_the_papers():
    small = Constants(n_min=1, n_w=1, beta=0.1, beta_step=0.1, r_ext=0.6, r_ref=1)
    calibration = [(10**8, small)]
    assert constants_for(0, calibration) == constants_for(10**8, calibration) == small
    assert constants_for(10**10, calibration) == Constants(3.16, 10, 0.316, 1, 0.3, 1)
    assert constants_for(10**13, calibration) == PAPER_CONSTANTS


def test_calibration_fits_sparse_counts():
    rows = [counts(0, 0, 0, 4, 0), counts(0, 2, 0), counts(0, 0, 0, 2, 3), counts(0, 0, 1), {}]
    constants = calibrate_rule(rows, np.array([True, True, False, False, False]))
    assert not any(is_extraposition(row, PAPER_CONSTANTS) for row in rows[:4])
    assert [is_extraposition(row, constants) for row in rows[:4]] == [True, True, False, False]


@pytest.mark.parametrize("backend", ["ngram", "lucene"])
def test_the_rule_decides_by_real_counts(decide, small_index, backend):
    classifier = ItClassifier(small_index, method="rule", backend=backend, paper_constants=True)
    clear, said, last = decide("It is clear that we won. It said that we won. We like it.", classifier)
    assert (clear.label, clear.probability, clear.n_it, clear.n_others) == ("referential", 0, 12, 1)
    assert "r = 0.15 >= 0.15" in clear.reason
    assert (said.rule_verdict, said.n_it, said.n_others, said.n_it_step) == (False, 1, 12, None)
    assert (last.rule_verdict, last.n_it, last.queries) == (None, None, ())

    calibrated = ItClassifier(small_index, method="rule", backend=backend)
    labels = [d.label for d in decide("It is clear that we won. It said that we won.", calibrated)]
    assert labels == ["extraposition", "referential"]
