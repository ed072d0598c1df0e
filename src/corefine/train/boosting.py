"""LightGBM training, seeded, with the ranking loss that the coreference models share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

from corefine.numeric.columns import Features, as_matrix, softmax_with_none
from corefine.numeric.trees import Forest

# To learn how many trees to add, every third of these stretches of the data is set aside.
_STRETCHES = 12
_PATIENCE = 15


@dataclass(frozen=True)
class Choices:
    """Rows in groups. In each group some rows are right, or none is."""

    names: list[str]
    rows: NDArray[np.float32]
    group: NDArray[np.int64]
    right: NDArray[np.bool_]
    weight: NDArray[np.float32]
    kept: NDArray[np.float32]
    """NaN, but in a group of which nothing is known: there each row is to keep this probability."""

    @classmethod
    def of(cls, features: Features, group: NDArray, right: NDArray, weight: float = 1.0) -> "Choices":
        names = list(features)
        weights, kept = (np.full(len(group), value, np.float32) for value in (weight, np.nan))
        return cls(names, as_matrix(features, names), group, right, weights, kept)

    @classmethod
    def joined(cls, parts: list["Choices"]) -> "Choices":
        offsets = np.cumsum([0] + [part.group.max(initial=-1) + 1 for part in parts])
        return cls(
            parts[0].names,
            np.concatenate([part.rows for part in parts]),
            np.concatenate([part.group + offset for part, offset in zip(parts, offsets, strict=False)]),
            np.concatenate([part.right for part in parts]),
            np.concatenate([part.weight for part in parts]),
            np.concatenate([part.kept for part in parts]),
        )

    def column(self, name: str | None) -> NDArray[np.float32]:
        return self.rows[:, self.names.index(name)] if name else np.zeros(len(self.rows), np.float32)

    def with_columns(self, names: list[str]) -> "Choices":
        return replace(self, names=names, rows=self.rows[:, list(map(self.names.index, names))])

    def only(self, keep: NDArray[np.bool_]) -> "Choices":
        return replace(
            self,
            rows=self.rows[keep],
            group=self.group[keep],
            right=self.right[keep],
            weight=self.weight[keep],
            kept=self.kept[keep],
        )


def ranking_slopes(scores: NDArray, group: NDArray, right: NDArray) -> tuple[NDArray, NDArray]:
    """The first and second derivatives of the loss, which is the negative logarithm of the probability of
    the right rows together, or of "none" where no row is right."""
    predicted = softmax_with_none(scores, group)
    wanted = predicted * right
    wanted /= np.bincount(group, wanted)[group] + 1e-30
    return predicted - wanted, predicted * (1 - predicted) + 1e-6


def ranking_loss(scores: NDArray, choices: Choices) -> float:
    predicted = softmax_with_none(scores, choices.group)
    of_right, of_any = (np.bincount(choices.group, predicted * wanted) for wanted in (choices.right, 1))
    chance = np.where(np.bincount(choices.group, choices.right) > 0, of_right, 1 - of_any)
    weight = np.zeros(len(chance))
    weight[choices.group] = choices.weight
    loss = -np.log(chance.clip(min=1e-12))
    if (is_open := ~np.isnan(choices.kept)).any():
        kept = np.where(is_open, choices.kept, 0)
        # The cross-entropy. With no row right, `loss` holds that of "none".
        loss -= np.bincount(choices.group, kept * scores)
    return float(weight @ loss)


def set_aside(choices: Choices) -> NDArray[np.bool_]:
    """A third of the groups of which something is known, and a third of the others: a user's marks may
    all lie in one stretch."""
    aside, is_known = np.zeros(len(choices.group), dtype=bool), np.isnan(choices.kept)
    for rows in (is_known, ~is_known):
        groups, rank = np.unique(choices.group[rows], return_inverse=True)
        aside[rows] = rank * _STRETCHES // max(len(groups), 1) % 3 == 1
    return aside


def most_useful(model_text: str) -> list[int]:
    """The numbers of a model's features, from the one whose splits gain most."""
    gains = lightgbm.Booster(model_str=model_text).feature_importance("gain")
    return np.argsort(-gains, kind="stable").tolist()


def _objective(choices: Choices, start: NDArray) -> Callable[..., tuple[NDArray, NDArray]]:
    def gradients(scores: NDArray, _: lightgbm.Dataset) -> tuple[NDArray, NDArray]:
        slope, curvature = ranking_slopes(scores + start, choices.group, choices.right)
        slope -= np.nan_to_num(choices.kept)
        return slope * choices.weight, curvature * choices.weight

    return gradients


@dataclass(frozen=True)
class Booster:
    """Each method gives a model as text."""

    seed: int = 0
    threads: int = 0
    earlier: Mapping[str, str] = field(default_factory=dict)
    """Models by name. One that is trained under such a name adds its trees to that model."""

    def rank(
        self, choices: Choices, rounds: int, start_from: str | None = None, name: str = "", **settings: Any
    ) -> str:
        """With `start_from`, the model learns what to add to that feature."""
        start = choices.column(start_from)
        if name in self.earlier:
            return self._extend(self.earlier[name], choices, start, rounds, settings)
        objective = _objective(choices, start)
        return self.fit(choices.names, choices.rows, choices.right, rounds, objective=objective, **settings)

    def classify(self, choices: Choices, rounds: int, name: str = "", **settings: Any) -> str:
        """For groups of one row, where the ranking loss is the logistic loss."""
        if name in self.earlier:
            return self.rank(choices, rounds, name=name, **settings)
        return self.fit(choices.names, choices.rows, choices.right, rounds, **settings)

    def correct(self, choices: Choices, rounds: int, start_from: str, name: str, **settings: Any) -> str:
        """Like `rank`, but with only as many trees as help. The text is empty if there is no model."""
        start, text = choices.column(start_from), self.earlier.get(name, "")
        others = [column for column in choices.names if column != start_from]
        return self._extend(text, choices.with_columns(others), start, rounds, settings)

    def fit(self, names: list[str], rows: NDArray, labels: NDArray, rounds: int, **settings: Any) -> str:
        if not len(rows):
            rows, labels, rounds = np.zeros((2, len(names))), np.zeros(2), 1
            settings["objective"] = "binary"
        data = lightgbm.Dataset(rows, labels.astype(np.float32), feature_name=names)
        return lightgbm.train(self._parameters(settings), data, rounds).model_to_string()

    def _extend(
        self, text: str, choices: Choices, start: NDArray, rounds: int, settings: dict[str, Any]
    ) -> str:
        """Adds as many trees as help on rows that they did not learn from, which may be none."""
        scores = start
        if text:
            forest = Forest(text)
            choices = choices.with_columns(forest.feature_names)
            scores = start + forest.predict(choices.rows)
        aside = set_aside(choices)
        if aside.all() or not aside.any():
            return text
        seen, unseen = choices.only(~aside), choices.only(aside)
        data = lightgbm.Dataset(seen.rows, seen.right)
        trial = lightgbm.train(
            self._parameters(settings | {"objective": _objective(seen, scores[~aside]), "metric": "None"}),
            data,
            rounds,
            valid_sets=[data.create_valid(unseen.rows, unseen.right)],
            feval=lambda added, _: ("loss", ranking_loss(scores[aside] + added, unseen), False),
            callbacks=[lightgbm.early_stopping(_PATIENCE, verbose=False)],
        )
        if trial.best_score["valid_0"]["loss"] >= ranking_loss(scores[aside], unseen):
            return text
        return lightgbm.train(
            self._parameters(settings | {"objective": _objective(choices, start)}),
            lightgbm.Dataset(choices.rows, choices.right, feature_name=choices.names),
            trial.best_iteration,
            init_model=lightgbm.Booster(model_str=text) if text else None,
        ).model_to_string()

    def _parameters(self, settings: dict[str, Any]) -> dict[str, Any]:
        return {
            "objective": "binary",
            "learning_rate": 0.1,
            "num_leaves": 31,
            "min_data_in_leaf": 20,
            "lambda_l2": 10.0,
            "feature_fraction": 0.5,
            "max_bin": 63,
            "feature_pre_filter": False,
            "seed": self.seed,
            "num_threads": self.threads,
            "deterministic": True,
            "force_col_wise": True,
            "verbose": -1,
            **settings,
        }
