"""The stored model: a network, LightGBM trees on top of it and the encoder, and the rule's constants."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from corefine.it.encoded import ENCODER_FEATURES, Ask, Consulting
from corefine.it.evidence import COUNT_FEATURES, FLUENCY_FEATURES
from corefine.it.observation import VECTOR_WIDTH, Observations
from corefine.it.paper.rule import Constants
from corefine.it.trait_network import Network, TraitRows, log_softmax
from corefine.it.traits import MEASURES
from corefine.numeric.columns import Floats
from corefine.numeric.trees import Forest
from corefine.results import IT_LABELS
from corefine.storage.manifest import StoredFormat, write_json

EVIDENCE = ("rule_verdict", *COUNT_FEATURES, *FLUENCY_FEATURES)
IT_MODEL_FORMAT = StoredFormat("model of 'it'", "model.json", 3, "corefine train")

Calibration = list[tuple[int, Constants]]
"""The rule's constants for indexes of several sizes, in tokens."""

_MOST_INDICATORS = 10_000
_TREES, _FAST_TREES, _TRAITS = "trees.txt", "fast-trees.txt", "traits.json"


@dataclass(frozen=True, slots=True)
class ItModel:
    vocabulary: dict[str, int]
    network: Network
    n_indicators: int
    """How many of the commonest traits the trees read for themselves."""
    trees: str
    forest: Forest
    scaling: tuple[float, ...]
    """For true probabilities: the weights of the first stage and the trees, then each label's bias."""
    consulting: Consulting | None
    """None if the trees name no feature of the encoder."""

    def judge(self, observations: Observations, evidence: Floats, ask: Ask) -> tuple[Floats, Floats]:
        """The model's probabilities and the encoder's, which are NaN where it was not asked. Each has a
        column for each of IT_LABELS, and `evidence` for each of EVIDENCE."""
        traits = TraitRows.of(observations.traits, self.vocabulary)
        scores = self.network.scores(traits, observations.vectors)
        columns = [scores, observations.measures, traits.indicators(self.n_indicators), evidence]
        first, encoded = scores, np.full_like(scores, np.nan)
        if self.consulting:
            first, encoded = self.consulting.consult(scores, ask)
            columns.append(encoded)
        inputs = np.hstack(columns, dtype=np.float32)
        second = self.forest.predict(inputs[:, _places(self.forest, self.n_indicators)])
        return np.exp(combine(first, second, self.scaling)), np.exp(encoded)

    def save(
        self,
        folder: Path,
        calibration: Calibration,
        details: Mapping[str, Any],
        fast: "ItModel | None" = None,
    ) -> None:
        """`fast` has the same network, and trees that read no encoder."""
        folder.mkdir(parents=True, exist_ok=True)
        files = [folder / _TREES, folder / _TRAITS]
        files[0].write_text(self.trees, encoding="utf-8", newline="\n")
        write_json(files[1], list(self.vocabulary))
        if fast:
            files.append(folder / _FAST_TREES)
            files[-1].write_text(fast.trees, encoding="utf-8", newline="\n")
        for field in fields(Network):
            files.append(folder / f"{field.name}.npy")
            np.save(files[-1], getattr(self.network, field.name).astype("<f2"))
        described = {
            "labels": IT_LABELS,
            "measures": MEASURES,
            "evidence": EVIDENCE,
            "indicators": self.n_indicators,
            "scaling": self.scaling,
            "fast_scaling": fast and fast.scaling,
            "consulting": self.consulting and asdict(self.consulting),
            "rule": [{"tokens": size, "constants": asdict(constants)} for size, constants in calibration],
        }
        IT_MODEL_FORMAT.seal(folder, files, {**details, **described})

    @classmethod
    def load(cls, folder: Path, fast: bool = False) -> "ItModel":
        """With `fast`, the trees that read no encoder, if the folder has both kinds."""
        manifest = IT_MODEL_FORMAT.open(folder, checksums=True)
        try:
            names = json.loads((folder / _TRAITS).read_bytes())
            arrays = [np.load(folder / f"{field.name}.npy", allow_pickle=False) for field in fields(Network)]
            fast = fast and _FAST_TREES in manifest["files"]
            trees = (folder / (_FAST_TREES if fast else _TREES)).read_text(encoding="utf-8")
            scaling = tuple(map(float, manifest["fast_scaling" if fast else "scaling"]))
            forest, n_indicators = Forest(trees), int(manifest["indicators"])
            hidden = len(arrays[2])
            if (
                [array.shape for array in arrays]
                != [(len(names) + 1, hidden), (VECTOR_WIDTH, hidden), (hidden,), (hidden, len(IT_LABELS))]
                or not 0 <= n_indicators <= _MOST_INDICATORS
                or len(scaling) != 2 + len(IT_LABELS)
            ):
                raise ValueError("sizes differ")
            if unknown := set(forest.feature_names).difference(tree_input_names(n_indicators, True)):
                raise IT_MODEL_FORMAT.damaged(folder, f"its trees read the unknown feature {min(unknown)!r}")
            return cls(
                dict(zip(names, range(1, len(names) + 1), strict=True)),
                Network(*(array.astype(np.float32) for array in arrays)),
                n_indicators,
                trees,
                forest,
                scaling,
                Consulting(**_numbers(manifest["consulting"])) if forest.reads_encoder else None,
            )
        except (ValueError, KeyError, TypeError, AttributeError, OSError) as error:
            raise IT_MODEL_FORMAT.damaged(folder, "its files do not fit together") from error


def tree_input_names(n_indicators: int, with_encoder: bool) -> list[str]:
    traits = [f"trait_{number}" for number in range(1, n_indicators + 1)]
    encoded = ENCODER_FEATURES if with_encoder else ()
    return [*(f"network_{label}" for label in IT_LABELS), *MEASURES, *traits, *EVIDENCE, *encoded]


@cache
def _input_numbers(n_indicators: int) -> dict[str, int]:
    return {name: number for number, name in enumerate(tree_input_names(n_indicators, True))}


def _places(forest: Forest, n_indicators: int) -> list[int]:
    return list(map(_input_numbers(n_indicators).__getitem__, forest.feature_names))


def combine(first_scores: Floats, tree_scores: np.ndarray, scaling: Sequence[float]) -> Floats:
    return log_softmax(scaling[0] * first_scores + scaling[1] * tree_scores + np.array(scaling[2:]))


def _numbers(stored: Mapping[str, Any]) -> dict[str, float]:
    return {name: float(value) for name, value in stored.items()}


def load_calibration(folder: Path) -> Calibration:
    manifest = IT_MODEL_FORMAT.open(folder)
    try:
        return [
            (int(point["tokens"]), Constants(**_numbers(point["constants"]))) for point in manifest["rule"]
        ]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise IT_MODEL_FORMAT.damaged(folder, "the rule's constants cannot be read") from error
