"""Learn a linker, stage by stage.

Each stage feeds the next. So that the next one learns how far to trust it, it gets that input from
models that never saw the document: one for each fold.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from corefine.lexicon import load_lexicon
from corefine.link.candidates import GROUPS
from corefine.link.chain_features import ChainFeatures, Draft
from corefine.link.learned import MENTION_FORESTS, LearnedLinker, Ranked, chain_options, first_drafts
from corefine.link.links import Linked
from corefine.link.pair_features import PairFeatures
from corefine.link.pairs import Pairs
from corefine.mentions.finder import MarkableFinder, parsed_edges, ranked_edges
from corefine.numeric.trees import Forest
from corefine.train.boosting import Booster, Choices
from corefine.train.examples import FOLDS, Example, mention_targets
from corefine.train.recipes import Recipe
from corefine.workers.progress import Progress


@dataclass
class Weights:
    """A linker as far as it is trained."""

    forests: dict[str, str]
    arrays: dict[str, NDArray] = field(default_factory=dict)

    def load(self, recipe: Recipe) -> LearnedLinker:
        forests = {name: Forest(text) for name, text in self.forests.items()}
        finder = MarkableFinder(ranked_edges(forests) if recipe.ranks_edges else parsed_edges, load_lexicon())
        return recipe.linker(forests, self.arrays, finder)


class LinkerTrainer:
    """`start` holds the rankers of edges and, if `booster` extends a model, its arrays. Both stay."""

    def __init__(
        self,
        recipe: Recipe,
        start: Weights,
        examples: Sequence[Example],
        booster: Booster,
        progress: Progress,
    ) -> None:
        self._recipe, self._examples, self._booster, self._progress = recipe, examples, booster, progress
        self._has_arrays = bool(start.arrays)
        arrays = [start.arrays] * (FOLDS + 1) if start.arrays else recipe.first_arrays(examples)
        edges = {name: start.forests[name] for name in ("left", "right")}
        self._weights = [Weights(dict(edges), dict(own)) for own in arrays]
        """One without each fold, then one with all."""

    def train(self, singletons: bool) -> tuple[Weights, list[tuple[Example, Linked]]]:
        """The linker, and each annotated document as linked by models that never saw it. With `singletons`,
        the annotation marks them, and one more forest learns what counts as a mention."""
        names = [name for name in MENTION_FORESTS if name in self._recipe.features]
        if not singletons:
            names.remove("is_mention")
        rankers = sum(name.startswith(GROUPS) for name in self._recipe.features)
        self._progress.start("Training", (len(names) + rankers) * (FOLDS + 1), "models")
        self._train_mentions(names)
        ranked: dict[Example, Ranked] = {example: {} for example in self._examples}
        for group in GROUPS:
            self._train_pairs(group, ranked)
        self._train_chains(ranked)
        unseen: dict[Example, Linked] = {}
        for linker, examples in self._held_out():
            marked = [example for example in examples if example.gold is not None]
            discourses = [example.discourse for example in marked]
            links = linker.link_chains(discourses, [ranked[example] for example in marked])
            unseen.update(zip(marked, map(linker.finish, discourses, links), strict=True))
        return self._weights[-1], [(each, unseen[each]) for each in self._examples if each in unseen]

    def without_each_fold(self) -> list[Weights]:
        return self._weights[:FOLDS]

    def _train_mentions(self, names: list[str]) -> None:
        for linker, examples in self._held_out():
            linker.judge_mentions([example.discourse for example in examples])
        for name in names:
            parts = [(e.fold, self._mention_choices(e, name)) for e in self._examples if e.complete]
            for weights, choices in self._each_fold(parts):
                weights.forests[name] = self._booster.classify(
                    choices, name=name, **self._recipe.settings[name]
                )
        for linker, examples in self._held_out():
            linker.judge_mentions([example.discourse for example in examples])

    def _train_pairs(self, group: str, ranked: Mapping[Example, Ranked]) -> None:
        linker = self._weights[-1].load(self._recipe)
        offered = {example: list(linker.candidates(example.discourse, group)) for example in self._examples}
        parts = [
            (example.fold, self._pair_choices(example, block, group))
            for example, blocks in offered.items()
            for block in blocks
        ]
        for weights, choices in self._each_fold(parts or self._no_choices(group)):
            weights.forests[group] = self._booster.rank(choices, name=group, **self._recipe.settings[group])
            if not self._has_arrays:
                weights.arrays |= self._recipe.pair_arrays(group, choices, self._booster.seed)
        for linker, examples in self._held_out():
            blocks = (block for example in examples for block in offered.pop(example))
            scored = linker.rank_blocks(group, [example.discourse for example in examples], blocks)
            for example, own in zip(examples, scored, strict=True):
                ranked[example][group] = own

    def _train_chains(self, ranked: Mapping[Example, Ranked]) -> None:
        groups = [group for group in GROUPS if f"{group}_chain" in self._recipe.features]
        if not groups:
            return
        discourses = [example.discourse for example in ranked]
        drafts = list(map(Draft, discourses, first_drafts(discourses, list(ranked.values()))[1]))
        for group in groups:
            name = f"{group}_chain"
            parts = [
                (example.fold, self._chain_choices(example, scored[group].pairs, block, name))
                for (example, scored), draft in zip(ranked.items(), drafts, strict=True)
                for block in chain_options(draft, scored[group])
            ]
            for weights, choices in self._each_fold(parts or self._no_choices(name)):
                weights.forests[name] = self._booster.rank(choices, name=name, **self._recipe.settings[name])

    def _held_out(self) -> Iterator[tuple[LearnedLinker, list[Example]]]:
        for fold, weights in enumerate(self._weights[:FOLDS]):
            yield weights.load(self._recipe), [example for example in self._examples if example.fold == fold]

    def _each_fold(self, parts: list[tuple[int, Choices]]) -> Iterator[tuple[Weights, Choices]]:
        for fold, weights in enumerate(self._weights):
            others = [choices for own, choices in parts if own != fold]
            yield weights, Choices.joined(others or [choices for _, choices in parts])
            self._progress.advance(1)

    def _no_choices(self, name: str) -> list[tuple[int, Choices]]:
        """For data without an anaphor of some group."""
        nothing = np.zeros(0, dtype=np.int64)
        return [(0, Choices.of(dict.fromkeys(self._recipe.features[name], nothing), nothing, nothing > 0))]

    def _mention_choices(self, example: Example, name: str) -> Choices:
        features = self._recipe.chosen(name, example.discourse.traits)
        return Choices.of(features, np.arange(example.discourse.size), mention_targets(example)[name])

    def _pair_choices(self, example: Example, block: PairFeatures, name: str) -> Choices:
        labels = example.labels
        choices = Choices.of(
            self._recipe.chosen(name, block), block.a, labels.right(block.pairs), example.weight
        )
        return choices.only(labels.judged[block.a] & ~labels.uncertain[block.b])

    def _chain_choices(self, example: Example, ranked: Pairs, block: ChainFeatures, name: str) -> Choices:
        """A chain is right if a candidate in it is. Its last certain member speaks for uncertain ones."""
        labels, draft = example.labels, block.draft
        right = np.isin(draft.keys(block.pairs), draft.keys(ranked)[labels.right(ranked)])
        certain = draft.latest(draft.chain[block.b], block.a, ~labels.uncertain)
        right |= labels.uncertain[block.b] & labels.right(Pairs(block.a, certain))
        choices = Choices.of(self._recipe.chosen(name, block), block.a, right, example.weight)
        return choices.only(labels.judged[block.a] & (certain >= 0))
