"""Learn how often a link is right, from links that the models made in documents that were new to them."""

from collections.abc import Iterable

from corefine.calibration import FOREST, link_features
from corefine.link.analysis import Analysis
from corefine.link.learned import LearnedLinker
from corefine.link.links import Linked
from corefine.train.alignment import GoldMention
from corefine.train.boosting import Booster, Choices
from corefine.train.labels import corefer, exact_clusters
from corefine.train.recipes import Recipe

Marked = tuple[Analysis, Linked, list[GoldMention]]


def train_calibrator(
    recipe: Recipe, linker: LearnedLinker, documents: Iterable[Marked], booster: Booster, odds: float
) -> dict[str, str]:
    """A link is right only if both mentions have the annotated edges. Its odds are multiplied by `odds`."""
    parts = [
        Choices.of(
            recipe.chosen(FOREST, links),
            links.a,
            corefer(links.pairs, exact_clusters(linked.markables, gold)),
        )
        for analysis, linked, gold in documents
        if (links := link_features(linker, analysis, linked)) is not None
    ]
    if not parts:
        return {}
    settings = recipe.settings[FOREST]
    return {FOREST: booster.classify(Choices.joined(parts), name=FOREST, scale_pos_weight=odds, **settings)}
