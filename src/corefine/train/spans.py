"""Learn the edges of mentions."""

import numpy as np

from corefine.mentions.heads import find_heads
from corefine.mentions.spans import left_edges, right_edges
from corefine.parse.syntax import Syntax
from corefine.train.alignment import GoldMention
from corefine.train.boosting import Booster, Choices
from corefine.train.recipes import Recipe


def train_edges(
    documents: list[tuple[Syntax, list[GoldMention]]], recipe: Recipe, booster: Booster
) -> dict[str, str]:
    examples: dict[str, list[Choices]] = {"left": [], "right": []}
    for syntax, mentions in documents:
        # Where nested mentions share a head, the widest stands for it.
        gold = {(m.head, m.coordinated): m for m in sorted(mentions, key=lambda m: m.stop - m.first)}
        heads = find_heads(syntax, ())
        found = [gold.get(key) for key in zip(heads.token.tolist(), heads.coordinated.tolist(), strict=True)]
        known = np.array([mention is not None for mention in found], dtype=bool)
        heads = heads.only(known)
        wanted = np.array([(m.first, m.stop - 1) for m in found if m], dtype=np.int64).reshape(-1, 2)
        for side, (name, options) in enumerate((("left", left_edges), ("right", right_edges))):
            edges = options(syntax, heads)
            right = edges.token == wanted[edges.owner, side]
            examples[name].append(Choices.of(recipe.chosen(name, edges), edges.owner, right))
    return {
        name: booster.rank(Choices.joined(parts), name=name, **recipe.settings[name])
        for name, parts in examples.items()
    }
