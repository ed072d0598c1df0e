from dataclasses import replace

import numpy as np
import pytest

from corefine.numeric.trees import Forest
from corefine.train.boosting import Booster, Choices, ranking_loss, ranking_slopes, set_aside


def sample(size, sign, seed):
    """`x` tells the answer, with some noise."""
    x, noise, other = np.random.default_rng(seed).normal(size=(3, size))
    return Choices.of({"other": other, "x": x}, np.arange(size), sign * x + noise / 2 > 0)


def loss(text, choices):
    return ranking_loss(Forest(text).predict(choices.rows), choices) / len(choices.rows)


@pytest.fixture(scope="module")
def earlier():
    return Booster(threads=1).classify(sample(5000, 1, 0), 100, num_leaves=4)


def extended(earlier, choices):
    return Booster(threads=1, earlier={"a": earlier}).classify(
        choices.with_columns(["x", "other"]), 100, name="a"
    )


def test_a_little_more_of_the_same_data_does_no_harm(earlier):
    unseen, few = sample(5000, 1, 1), sample(150, 1, 2)
    assert loss(extended(earlier, few), unseen) < loss(earlier, unseen) + 0.01
    assert loss(Booster(threads=1).classify(few, 100), unseen) > loss(earlier, unseen) + 0.01


def test_other_conventions_are_learned(earlier):
    unseen = sample(5000, -1, 1)
    assert loss(extended(earlier, sample(600, -1, 2)), unseen) < 0.45 < loss(earlier, unseen)


def test_the_slopes_are_those_of_the_loss():
    scores, group = np.random.default_rng(0).normal(size=6), np.array([0, 0, 0, 2, 2, 3])
    choices = Choices.of({"x": scores}, group, np.array([1, 0, 1, 0, 0, 1], dtype=bool))
    measured = [
        (ranking_loss(scores + step, choices) - ranking_loss(scores, choices)) / 1e-6
        for step in np.eye(6) * 1e-6
    ]
    assert ranking_slopes(scores, group, choices.right)[0] == pytest.approx(measured, abs=1e-4)


def test_marks_that_lie_together_are_shared_between_learning_and_checking():
    choices = sample(1200, 1, 0)
    is_marked = choices.group < 24
    aside = set_aside(replace(choices, kept=np.where(is_marked, np.nan, 0.5).astype(np.float32)))
    assert len(set(choices.group[aside & is_marked])) == 8
    assert aside[~is_marked].mean() == pytest.approx(1 / 3, abs=0.01)
