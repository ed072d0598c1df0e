"""What each linker's forests read, and how they are grown. The lists of features are in `features.toml`."""

import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from corefine.link.candidates import GROUPS
from corefine.link.encoded.linker import EncoderLinker
from corefine.link.learned import MENTION_FORESTS, LearnedLinker
from corefine.link.model import ENCODER_LINKER, PARSER_LINKER
from corefine.link.parsed.linker import ParserLinker
from corefine.numeric.columns import Features
from corefine.numeric.trees import Forest
from corefine.train.boosting import Choices
from corefine.train.examples import FOLDS, Example
from corefine.train.link_network import fit_network
from corefine.train.probes import train_probes

Arrays = dict[str, NDArray]

_FEATURES = {
    section: {forest: names.split() for forest, names in forests.items()}
    for section, forests in tomllib.loads(Path(__file__).with_name("features.toml").read_text()).items()
}
_OF_FAST = re.compile("probe_|^[ab]_anaphoric")
REVISION_FEATURES = _FEATURES["taught"]["revision"]


@dataclass(frozen=True)
class Recipe:
    name: str
    linker: type[LearnedLinker]
    features: Mapping[str, list[str]]
    settings: Mapping[str, Mapping[str, Any]]
    ranks_edges: bool
    first_arrays: Callable[[Sequence[Example]], list[Arrays]] = lambda _: [{}] * (FOLDS + 1)
    """What is fitted before any forest: without each fold, then with all."""
    pair_arrays: Callable[[str, Choices, int], Arrays] = lambda *_: {}
    """What is fitted beside a group's ranker."""

    def chosen(self, forest: str, features: Features) -> Features:
        return {name: features[name] for name in self.features[forest]}

    def extending(self, earlier: Mapping[str, str]) -> "Recipe":
        """Trees that are added to a forest read what it reads."""
        own = {name: Forest(text).feature_names for name, text in earlier.items() if name in self.features}
        return replace(self, features={**self.features, **own})


# Trees that only correct another score do that best when they are small.
_CORRECTION = {
    "rounds": 200,
    "learning_rate": 0.05,
    "num_leaves": 15,
    "extra_trees": True,
    "min_data_in_leaf": 50,
}
_SHARED: dict[str, Mapping[str, Any]] = {
    "left": {"rounds": 100, "num_leaves": 15},
    "right": {"rounds": 200, "num_leaves": 24},
    **{f"{group}_chain": _CORRECTION | {"start_from": "log_odds"} for group in GROUPS},
    "score": {"rounds": 80, "learning_rate": 0.08, "num_leaves": 8, "min_data_in_leaf": 50},
}

WITH_ENCODER = Recipe(
    ENCODER_LINKER,
    EncoderLinker,
    _FEATURES[ENCODER_LINKER],
    {
        **_SHARED,
        **dict.fromkeys(MENTION_FORESTS, {"rounds": 80, "learning_rate": 0.08, "num_leaves": 15}),  # noqa: RUF024
        **dict.fromkeys(GROUPS, _CORRECTION | {"start_from": "encoder_score", "feature_fraction": 0.25}),
    },
    ranks_edges=False,
)
WIDE_FORESTS = {
    "in_chain": {"rounds": 150, "learning_rate": 0.07, "num_leaves": 24},
    "noun": {**WITH_ENCODER.settings["noun"], "rounds": 300, "learning_rate": 0.07, "num_leaves": 31},
}
WIDE = replace(
    WITH_ENCODER,
    features={
        **WITH_ENCODER.features,
        **{
            name: list(dict.fromkeys(feature for feature in features if not _OF_FAST.search(feature)))
            for name, features in (
                ("in_chain", _FEATURES[ENCODER_LINKER]["is_mention"]),
                ("noun", _FEATURES[ENCODER_LINKER]["noun"] + _FEATURES[PARSER_LINKER]["noun"]),
            )
        },
    },
    settings={**WITH_ENCODER.settings, **WIDE_FORESTS},
)
"""Where there is plenty to learn from, these two forests start anew, and read more than the shipped ones."""
WITH_PARSER = Recipe(
    PARSER_LINKER,
    ParserLinker,
    _FEATURES[PARSER_LINKER],
    {
        **_SHARED,
        **dict.fromkeys(MENTION_FORESTS, {"rounds": 200, "learning_rate": 0.07}),  # noqa: RUF024
        **{
            group: {"rounds": rounds, "feature_fraction": 0.25, "extra_trees": True}
            for group, rounds in zip(GROUPS, (400, 250, 400), strict=True)
        },
    },
    ranks_edges=True,
    first_arrays=lambda examples: [
        {"probes": each} for each in train_probes([e for e in examples if e.complete])
    ],
    pair_arrays=lambda group, choices, seed: fit_network(choices, seed).as_arrays(group),
)
