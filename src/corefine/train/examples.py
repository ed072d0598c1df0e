"""Annotated documents as a linker sees them."""

from dataclasses import dataclass

import numpy as np

from corefine.link.analysis import Analysis
from corefine.link.discourse import Discourse
from corefine.mentions.pronouns import FAMILIES
from corefine.numeric.columns import Features, total_before
from corefine.train.alignment import GoldMention
from corefine.train.labels import Labels

FOLDS = 3


@dataclass(frozen=True, eq=False)
class Example:
    analysis: Analysis
    discourse: Discourse
    labels: Labels
    fold: int
    gold: list[GoldMention] | None = None
    """None for a text with one marked pronoun."""
    complete: bool = False
    """Every chain is marked. Only such a document can teach which mentions are in one."""
    weight: float = 1.0


def mention_targets(example: Example) -> Features:
    cluster, discourse = example.labels.cluster, example.discourse
    marked = cluster >= 0
    order = np.argsort(cluster, kind="stable")
    earlier = np.empty_like(cluster)
    earlier[order] = total_before(np.ones_like(cluster), cluster[order])

    def others(flags: np.ndarray) -> np.ndarray:
        return marked & (np.bincount(cluster + 1, flags)[cluster + 1] > flags)

    def pronouns(*families: str) -> np.ndarray:
        return others(np.isin(discourse.family, [FAMILIES[family] for family in families]))

    return {
        "in_chain": others(marked),
        "anaphoric": marked & (earlier > 0),
        "he": pronouns("he", "she"),
        "it": pronouns("it"),
        "they": pronouns("they"),
        "participant": pronouns("i", "we", "you"),
        "is_mention": marked,
    }
