"""LightGBM training, seeded, with the ranking loss that the coreference models share."""

from dataclasses import dataclass, replace
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

from corefine.numeric.columns import Features, as_matrix, softmax_with_none


@dataclass(frozen=True)
class Choices:
    """Rows in groups. In each group some rows are right, or none is."""

    names: list[str]
    rows: NDArray[np.float32]
    group: NDArray[np.int64]
    right: NDArray[np.bool_]
    weight: NDArray[np.float32]

    @classmethod
    def of(cls, features: Features, group: NDArray, right: NDArray, weight: float = 1.0) -> "Choices":
        names = list(features)
        return cls(names, as_matrix(features, names), group, right, np.full(len(group), weight, np.float32))

    @classmethod
    def joined(cls, parts: list["Choices"]) -> "Choices":
        offsets = np.cumsum([0] + [part.group.max(initial=-1) + 1 for part in parts])
        return cls(
            parts[0].names,
            np.concatenate([part.rows for part in parts]),
            np.concatenate([part.group + offset for part, offset in zip(parts, offsets, strict=False)]),
            np.concatenate([part.right for part in parts]),
            np.concatenate([part.weight for part in parts]),
        )

    def only(self, keep: NDArray[np.bool_]) -> "Choices":
        return replace(
            self,
            rows=self.rows[keep],
            group=self.group[keep],
            right=self.right[keep],
            weight=self.weight[keep],
        )


def ranking_slopes(scores: NDArray, group: NDArray, right: NDArray) -> tuple[NDArray, NDArray]:
    """The first and second derivatives of the loss, which is the negative logarithm of the probability of
    the right rows together, or of "none" where no row is right."""
    predicted = softmax_with_none(scores, group)
    wanted = predicted * right
    wanted /= np.bincount(group, wanted)[group] + 1e-30
    return predicted - wanted, predicted * (1 - predicted) + 1e-6


@dataclass(frozen=True)
class Booster:
    seed: int = 0
    threads: int = 0

    def rank(self, choices: Choices, rounds: int, start_from: str | None = None, **settings: Any) -> str:
        """With `start_from`, the model learns what to add to that feature."""
        start = choices.rows[:, choices.names.index(start_from)] if start_from else 0

        def gradients(scores: NDArray, _: lightgbm.Dataset) -> tuple[NDArray, NDArray]:
            slope, curvature = ranking_slopes(scores + start, choices.group, choices.right)
            return slope * choices.weight, curvature * choices.weight

        return self.fit(choices.names, choices.rows, choices.right, rounds, objective=gradients, **settings)

    def fit(self, names: list[str], rows: NDArray, labels: NDArray, rounds: int, **settings: Any) -> str:
        """The model as text."""
        if not len(rows):
            rows, labels, rounds = np.zeros((2, len(names))), np.zeros(2), 1
            settings["objective"] = "binary"
        parameters = {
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
        data = lightgbm.Dataset(rows, labels.astype(np.float32), feature_name=names)
        return lightgbm.train(parameters, data, rounds).model_to_string()
