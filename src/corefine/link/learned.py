"""What the two learned linkers share: filter the mentions, rank antecedents, and draw chains.

Each step takes several documents at once. Short ones then share a pass through the trees, and the processor's
caches, while no number in one document's result depends on another.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from corefine.link.analysis import Analysis
from corefine.link.candidates import GROUPS, members_of
from corefine.link.chain_features import ChainFeatures, Draft
from corefine.link.characters import Characters
from corefine.link.decoding import decode
from corefine.link.discourse import Discourse
from corefine.link.links import Link, Linked
from corefine.link.order import in_text_order, resolution_order
from corefine.link.pair_features import PairFeatures
from corefine.link.pairs import Pairs, Scored
from corefine.mentions.finder import MarkableFinder, stands_alone
from corefine.mentions.markable import Markable
from corefine.numeric.columns import Doubles, Flags, Floats, logistic, softmax_with_none
from corefine.numeric.trees import Forest

# A mention that is less likely than this to be in any chain is compared with nothing.
_LEAST_FOR_NOUN, _LEAST_FOR_VERB = 0.02, 0.004
_NEGLIGIBLE = 0.001
_BLOCK_PAIRS = 30_000
MENTION_FORESTS = ("in_chain", "anaphoric", "is_mention")

Ranked = dict[str, Scored]
"""The likely antecedents of each group of anaphors."""
Links = list[Link | None]
View = TypeVar("View", bound=Discourse)


class LearnedLinker(ABC, Generic[View]):
    """It needs the forest `in_chain` and one for each group. Others are optional."""

    def __init__(
        self, forests: Mapping[str, Forest], arrays: Mapping[str, NDArray], finder: MarkableFinder
    ) -> None:
        self.forests, self.arrays, self.finder, self.lexicon = forests, arrays, finder, finder.lexicon

    @abstractmethod
    def find_markables(self, analyses: Sequence[Analysis]) -> list[list[Markable]]: ...

    @abstractmethod
    def view(self, analysis: Analysis, markables: list[Markable]) -> View:
        """The mentions as this linker's models read them."""

    @abstractmethod
    def candidates(self, discourse: View, group: str) -> Iterator[PairFeatures]:
        """The pairs whose anaphor is in `group`, a block at a time."""

    @abstractmethod
    def pair_scores(self, group: str, features: PairFeatures, rows: Floats, by_trees: Doubles) -> Doubles:
        """The trees' scores for `rows`, joined with this linker's other evidence."""

    def link(self, analyses: Sequence[Analysis]) -> list[Linked]:
        """The scores are the rankers' own: `calibration` makes them probabilities."""
        found = self.discourses(analyses)
        discourses = [discourse for discourse in found if discourse]
        self.judge_mentions(discourses)
        by_group = {group: self.rank(group, discourses) for group in GROUPS}
        ranked = [{group: by_group[group][n] for group in GROUPS} for n in range(len(discourses))]
        linked = map(self.finish, discourses, self.link_chains(discourses, ranked))
        return [next(linked) if discourse else Linked([], []) for discourse in found]

    def discourses(self, analyses: Sequence[Analysis]) -> list[View | None]:
        """None for a text without a mention."""
        return [
            self.view(each, resolution_order(each.syntax, each.voices, markables)) if markables else None
            for each, markables in zip(analyses, self.find_markables(analyses), strict=True)
        ]

    def judge_mentions(self, discourses: Sequence[View]) -> None:
        for name in (name for name in MENTION_FORESTS if name in self.forests):
            for traits, _, scores in self.forests[name].score_each(each.traits for each in discourses):
                traits[name] = logistic(scores).astype(np.float32)

    def rank(self, group: str, discourses: Sequence[View]) -> list[Scored]:
        # A short text often has no anaphor of some group, and features cost nearly as much for none.
        asking = (each for each in discourses if (members_of(each, group) & usable(each))[1:].any())
        blocks = (block for each in asking for block in self.candidates(each, group) if len(block.a))
        return self.rank_blocks(group, discourses, blocks)

    def rank_blocks(
        self, group: str, discourses: Sequence[View], blocks: Iterable[PairFeatures]
    ) -> list[Scored]:
        parts: dict[Discourse, list[Scored]] = {discourse: [] for discourse in discourses}
        for block, rows, scores in self.forests[group].score_each(blocks):
            probability = softmax_with_none(self.pair_scores(group, block, rows, scores), block.a)
            parts[block.discourse].append(Scored(block.pairs, probability).only(probability > _NEGLIGIBLE))
        return list(map(Scored.joined, parts.values()))

    def link_chains(self, discourses: Sequence[View], ranked: Sequence[Ranked]) -> list[Links]:
        """Draw the chains. If the model has rankers of chains, rank each mention against those and draw
        them again."""
        characters, links = first_drafts(discourses, ranked)
        if not any(f"{group}_chain" in self.forests for group in GROUPS):
            return links
        in_doubt = [n for n, each in enumerate(ranked) if any(len(s.probability) for s in each.values())]
        drafts = [Draft(discourses[number], links[number]) for number in in_doubt]
        second = self.rank_chains(drafts, [ranked[number] for number in in_doubt])
        for number, scored in zip(in_doubt, second, strict=True):
            links[number] = decode(discourses[number], scored, characters[number])
        return links

    def rank_chains(self, drafts: Sequence[Draft], ranked: Sequence[Ranked]) -> list[Scored]:
        parts: dict[Draft, list[Scored]] = {draft: [] for draft in drafts}
        for group in GROUPS:
            offered = zip(drafts, (each[group] for each in ranked), strict=True)
            if f"{group}_chain" not in self.forests:
                for draft, scored in offered:
                    parts[draft].append(scored)
                continue
            blocks = (block for draft, scored in offered for block in chain_options(draft, scored))
            for block, _, scores in self.forests[f"{group}_chain"].score_each(blocks):
                probability = softmax_with_none(block["log_odds"] + scores, block.a)
                parts[block.draft].append(Scored(block.pairs, probability))
        return list(map(Scored.joined, parts.values()))

    def finish(self, discourse: View, links: Links) -> Linked:
        markables, traits = discourse.markables, discourse.traits
        judged = zip(markables, traits["in_chain"].tolist(), traits["anaphoric"].tolist(), strict=True)
        for markable, in_chain, anaphoric in judged:
            markable.in_chain, markable.anaphoric = in_chain, anaphoric
        if "is_mention" in self.forests:
            keep = (traits["is_mention"] > 0.5).tolist()
        else:
            keep = [stands_alone(discourse.syntax, markable) for markable in markables]
        return in_text_order(Linked(markables, links).without_singletons_but(keep))


def first_drafts(
    discourses: Sequence[Discourse], ranked: Sequence[Ranked]
) -> tuple[list[Characters], list[Links]]:
    scored = [Scored.joined(list(each.values())) for each in ranked]
    characters = list(map(Characters, discourses, scored))
    return characters, list(map(decode, discourses, scored, characters))


def usable(discourse: Discourse) -> Flags:
    least = np.where(discourse.is_verb, _LEAST_FOR_VERB, _LEAST_FOR_NOUN)
    return discourse.is_pronoun | (discourse.traits["in_chain"] > least)


def chain_options(draft: Draft, scored: Scored) -> Iterator[ChainFeatures]:
    options = (draft.options(scored.only(block)) for block in blocks_of(scored.pairs))
    return (block for block in options if len(block.a))


def blocks_of(pairs: Pairs) -> Iterator[slice]:
    """Bounds memory on a book. The pairs of one anaphor stay together."""
    cuts = pairs.anaphor.searchsorted(pairs.anaphor[::_BLOCK_PAIRS]).tolist()
    return (slice(*bounds) for bounds in pairwise([*cuts, len(pairs.anaphor)]))
