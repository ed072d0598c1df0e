"""Learn how likely the words of a source mention are to name what a pronoun refers to."""

from collections.abc import Iterable
from typing import Any

from corefine.entities.resolution import build_resolution
from corefine.link.analysis import Analysis
from corefine.link.links import Linked
from corefine.rewrite.chains import Chains
from corefine.rewrite.evidence import LOWERING, RAISING, source_features
from corefine.rewrite.policy import REPLACEABLE, Policy
from corefine.rewrite.rewriter import FOREST
from corefine.rewrite.sources import find_targets, source_pairs
from corefine.speakers.assignment import with_speakers
from corefine.train.alignment import GoldMention
from corefine.train.boosting import Booster, Choices
from corefine.train.labels import corefer, exact_clusters
from corefine.train.linker import Example

_SETTINGS: dict[str, Any] = {"rounds": 300, "learning_rate": 0.05, "num_leaves": 4, "min_data_in_leaf": 80}
_LEAST_PAIRS = 2000


def train_sources(
    unseen: Iterable[tuple[Example, Linked]], analyses: Iterable[Analysis], booster: Booster
) -> dict[str, str]:
    """`unseen` was linked by models that never saw it. Too few examples cannot calibrate a confidence: then
    there is no forest, and the shipped one serves."""
    analysis_of = {analysis.syntax: analysis for analysis in analyses}
    parts = [
        choices
        for example, linked in unseen
        if (choices := _choices(analysis_of[example.discourse.syntax], linked, example.gold or []))
    ]
    if sum(len(part.rows) for part in parts) < _LEAST_PAIRS:
        return {}
    every = Choices.joined(parts)
    directions = [(name in RAISING) - (name in LOWERING) for name in every.names]
    return {
        FOREST: booster.fit(
            every.names, every.rows, every.right, monotone_constraints=directions, **_SETTINGS
        )
    }


def _choices(analysis: Analysis, linked: Linked, gold: list[GoldMention]) -> Choices | None:
    if not any(linked.links):
        return None
    syntax, linked = analysis.syntax, with_speakers(analysis.syntax, analysis.voices, linked)
    chains = Chains(syntax, analysis.voices, linked, build_resolution(syntax, linked, ()), analysis.encoding)
    pairs = source_pairs(chains, find_targets(chains, Policy.of(0, REPLACEABLE)))
    if not len(pairs.anaphor):
        return None
    right = corefer(pairs, exact_clusters(linked.markables, gold))
    return Choices.of(source_features(chains, pairs), pairs.anaphor, right)
