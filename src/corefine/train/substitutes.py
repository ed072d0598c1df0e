"""Learn how likely the words of a source mention are to name what a pronoun refers to."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from corefine.entities.resolution import build_resolution
from corefine.link.analysis import Analysis
from corefine.link.links import Linked
from corefine.rewrite.chains import Chains
from corefine.rewrite.evidence import FEATURES, source_features
from corefine.rewrite.lending import Phrases
from corefine.rewrite.policy import REPLACEABLE, Policy
from corefine.rewrite.rewriter import FOREST
from corefine.rewrite.sources import find_targets, source_pairs
from corefine.train.alignment import GoldMention
from corefine.train.boosting import Booster, Choices
from corefine.train.calibration import Marked
from corefine.train.labels import corefer, exact_clusters, gold_clusters

_SETTINGS: dict[str, Any] = {"rounds": 300, "learning_rate": 0.05, "num_leaves": 4, "min_data_in_leaf": 80}
_LEAST_PAIRS = 2000


def train_sources(
    unseen: Iterable[Marked], booster: Booster, other_conventions: Iterable[Marked] = (), odds: float = 1.0
) -> dict[str, str]:
    """Each document has its final links, speakers' too, from models that never saw it.

    `other_conventions` add kinds of text. They may mark only people, as LitBank does, or draw other edges.
    The odds of being right are multiplied by `odds`.
    Too few examples cannot calibrate a confidence: then there is no forest, and the earlier one serves.
    """
    parts = [
        choices
        for documents, is_exact in ((unseen, True), (other_conventions, False))
        for document in documents
        if (choices := _choices(*document, is_exact))
    ]
    if sum(len(part.rows) for part in parts) < _LEAST_PAIRS:
        return {}
    every = Choices.joined(parts)
    directions = [FEATURES[name].direction for name in every.names]
    return {
        FOREST: booster.fit(
            every.names,
            every.rows,
            every.right,
            monotone_constraints=directions,
            scale_pos_weight=odds,
            **_SETTINGS,
        )
    }


def _choices(analysis: Analysis, linked: Linked, gold: list[GoldMention], is_exact: bool) -> Choices | None:
    if not any(linked.links):
        return None
    syntax = analysis.syntax
    chains = Chains(syntax, analysis.voices, linked, build_resolution(syntax, linked, ()), analysis.encoding)
    targets = find_targets(chains, Policy.of(0, REPLACEABLE))
    # Only a source that has words to lend is ever chosen.
    pairs, phrases = (
        source_pairs(chains, targets if is_exact else targets & chains.is_pronoun),
        Phrases(chains),
    )
    both = zip(pairs.antecedent.tolist(), pairs.anaphor.tolist(), strict=True)
    is_judged = np.array([phrases.lent(source, target, {}) is not None for source, target in both], bool)
    cluster = (exact_clusters if is_exact else gold_clusters)(linked.markables, gold)
    if not is_exact:
        is_judged &= np.maximum(cluster[pairs.anaphor], cluster[pairs.antecedent]) >= 0
    if not is_judged.any():
        return None
    names = [name for name in FEATURES if chains.encoded or not name.startswith("encoder_")]
    features = source_features(chains, pairs, names)
    return Choices.of(features, pairs.anaphor, corefer(pairs, cluster)).only(is_judged)
