"""The default method: filter the mentions, rank antecedents, then rank chains."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from corefine.link.candidates import GROUPS, candidate_pairs
from corefine.link.decoding import Scored, decode
from corefine.link.discourse import Discourse
from corefine.link.entity_features import Draft
from corefine.link.links import Link, Linked
from corefine.link.order import in_text_order
from corefine.link.pair_features import pair_features
from corefine.link.pair_network import PairNetwork
from corefine.link.pairs import Pairs
from corefine.link.probes import PROBES, probe_inputs
from corefine.mentions.finder import stands_alone
from corefine.numeric.columns import Features, as_matrix, logistic, softmax_with_none
from corefine.numeric.trees import Forest

# A mention that is less likely than this to be in any chain is compared with nothing.
_LEAST_FOR_NOUN, _LEAST_FOR_VERB = 0.02, 0.004
_NEGLIGIBLE = 0.001
_BLOCK_PAIRS = 30_000
_BLOCK_MENTIONS = 5_000


@dataclass(frozen=True)
class LearnedLinker:
    forests: Mapping[str, Forest]
    arrays: dict[str, NDArray]

    def link(self, discourse: Discourse) -> Linked:
        self.read_probes(discourse)
        self.judge_mentions(discourse)
        linked = Linked(discourse.markables, self.link_chains(discourse, self.rank_antecedents(discourse)))
        if "is_mention" in self.forests:
            keep = (self.probability("is_mention", discourse.traits) > 0.5).tolist()
        else:
            keep = [stands_alone(discourse.syntax, markable) for markable in discourse.markables]
        return in_text_order(linked.without_singletons_but(keep))

    def read_probes(self, discourse: Discourse) -> None:
        blocks = (
            slice(start, start + _BLOCK_MENTIONS) for start in range(0, discourse.size, _BLOCK_MENTIONS)
        )
        values = np.concatenate([probe_inputs(discourse, block) @ self.arrays["probes"] for block in blocks])
        discourse.traits |= {f"probe_{name}": column for name, column in zip(PROBES, values.T, strict=True)}

    def judge_mentions(self, discourse: Discourse) -> None:
        for name in ("in_chain", "anaphoric"):
            discourse.traits[name] = self.probability(name, discourse.traits)

    def probability(self, forest: str, features: Features) -> NDArray[np.float32]:
        return logistic(self.forests[forest].score(features)).astype(np.float32)

    def rank_antecedents(self, discourse: Discourse) -> dict[str, Scored]:
        ranked = {}
        for group in GROUPS:
            forest, network = self.forests[group], PairNetwork.from_arrays(group, self.arrays)
            candidates, parts = usable_pairs(discourse, group), []
            for pairs in map(candidates.only, _blocks(candidates)):
                rows = as_matrix(pair_features(discourse, group, pairs), forest.feature_names)
                probability = softmax_with_none(
                    (forest.predict(rows) + network.predict(rows)) / 2, pairs.anaphor
                )
                parts.append(Scored(pairs, probability).only(probability > _NEGLIGIBLE))
            ranked[group] = Scored.joined(parts)
        return ranked

    def link_chains(self, discourse: Discourse, ranked: dict[str, Scored]) -> list[Link | None]:
        parts = []
        for group, pairs, features in chain_options(discourse, ranked)[1]:
            scores = features["log_odds"] + self.forests[f"{group}_chain"].score(features)
            parts.append(Scored(pairs, softmax_with_none(scores, pairs.anaphor)))
        return decode(discourse, Scored.joined(parts))


def usable_pairs(discourse: Discourse, group: str) -> Pairs:
    least = np.where(discourse.is_verb, _LEAST_FOR_VERB, _LEAST_FOR_NOUN)
    return candidate_pairs(discourse, group, discourse.is_pronoun | (discourse.traits["in_chain"] > least))


def chain_options(
    discourse: Discourse, ranked: dict[str, Scored]
) -> tuple[Draft, Iterator[tuple[str, Pairs, Features]]]:
    draft = Draft(discourse, decode(discourse, Scored.joined(list(ranked.values()))))
    blocks = (
        (group, scored.only(block)) for group, scored in ranked.items() for block in _blocks(scored.pairs)
    )
    return draft, ((group, *draft.options(scored)) for group, scored in blocks)


def _blocks(pairs: Pairs) -> Iterator[slice]:
    """Bounds memory on a book. The pairs of one anaphor stay together."""
    cuts = pairs.anaphor.searchsorted(pairs.anaphor[_BLOCK_PAIRS::_BLOCK_PAIRS]).tolist()
    return (slice(*bounds) for bounds in pairwise([0, *cuts, len(pairs.anaphor)]))
