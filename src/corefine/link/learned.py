"""The default method: filter the mentions, rank antecedents, then rank chains.

A model decides by what it holds which evidence is gathered. One that names the encoder's features ranks the
encoder's shortlist, and learns what to add to its scores. One that does not holds probes and a network.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from corefine.link.candidates import GROUPS, candidate_pairs, members_of, with_other_heads
from corefine.link.characters import Characters
from corefine.link.decoding import decode
from corefine.link.discourse import Discourse
from corefine.link.entity_features import Draft
from corefine.link.links import Link, Linked
from corefine.link.order import in_text_order
from corefine.link.pair_features import pair_features
from corefine.link.pair_network import PairNetwork
from corefine.link.pairs import Pairs, Scored, same
from corefine.link.probes import PROBES, probe_inputs
from corefine.link.score_features import score_features
from corefine.mentions.finder import stands_alone
from corefine.numeric.columns import Features, as_matrix, logistic, softmax_with_none, total_before
from corefine.numeric.trees import Forest

# A mention that is less likely than this to be in any chain is compared with nothing.
_LEAST_FOR_NOUN, _LEAST_FOR_VERB = 0.02, 0.004
# A pair that the trees score lower is not worth the network's time.
_HOPELESS = -5.0
_NEGLIGIBLE = 0.001
_BLOCK_PAIRS = 30_000
_BLOCK_MENTIONS = 5_000

Candidates = tuple[Pairs, Features]


@dataclass(frozen=True)
class LearnedLinker:
    forests: Mapping[str, Forest]
    arrays: dict[str, NDArray]

    def link(self, discourse: Discourse) -> Linked:
        self.read_probes(discourse)
        self.judge_mentions(discourse)
        # A short text often has no anaphor of some group, and features cost nearly as much for none.
        usable = _usable(discourse)
        groups = [group for group in GROUPS if (members_of(discourse, group) & usable)[1:].any()]
        ranked = {group: self.rank(group, candidates(discourse, group)) for group in groups}
        discourse.forget_vectors()
        return self.finish(discourse, self.link_chains(discourse, ranked))

    def read_probes(self, discourse: Discourse) -> None:
        if "probes" not in self.arrays:
            return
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

    def rank(self, group: str, blocks: Iterable[Candidates]) -> Scored:
        forest, parts = self.forests[group], []
        for pairs, features in blocks:
            rows = as_matrix(features, forest.feature_names)
            scores = forest.predict(rows)
            if "encoder_score" in features:
                scores += features["encoder_score"]
            else:
                hopeful = scores > _HOPELESS
                network = PairNetwork.from_arrays(group, self.arrays)
                scores[hopeful] = (scores[hopeful] + network.predict(rows.T[:, hopeful].T)) / 2
            probability = softmax_with_none(scores, pairs.anaphor)
            parts.append(Scored(pairs, probability).only(probability > _NEGLIGIBLE))
        return Scored.joined(parts)

    def link_chains(self, discourse: Discourse, ranked: dict[str, Scored]) -> list[Link | None]:
        draft = first_draft(discourse, ranked)
        return self.choose_chains(draft, chain_options(draft, ranked))

    def choose_chains(
        self, draft: Draft, options: Iterable[tuple[str, Pairs, Features]]
    ) -> list[Link | None]:
        parts = []
        for group, pairs, features in options:
            scores = features["log_odds"] + self.forests[f"{group}_chain"].score(features)
            parts.append(Scored(pairs, softmax_with_none(scores, pairs.anaphor)))
        return decode(draft.discourse, Scored.joined(parts), draft.cast)

    def finish(self, discourse: Discourse, links: list[Link | None]) -> Linked:
        if "score" in self.forests and any(links):
            links = list(links)
            pairs, features = score_features(discourse, links)
            for anaphor, score in zip(
                pairs.anaphor.tolist(), self.probability("score", features).tolist(), strict=True
            ):
                if link := links[anaphor]:
                    links[anaphor] = replace(link, score=round(score, 4))
        if "is_mention" in self.forests:
            keep = (self.probability("is_mention", discourse.traits) > 0.5).tolist()
        else:
            keep = [stands_alone(discourse.syntax, markable) for markable in discourse.markables]
        return in_text_order(Linked(discourse.markables, links).without_singletons_but(keep))


def _usable(discourse: Discourse) -> NDArray[np.bool_]:
    least = np.where(discourse.is_verb, _LEAST_FOR_VERB, _LEAST_FOR_NOUN)
    return discourse.is_pronoun | (discourse.traits["in_chain"] > least)


def candidates(discourse: Discourse, group: str) -> Iterator[Candidates]:
    """The pairs whose anaphor is in `group`, with their features, a block at a time."""
    usable = _usable(discourse)
    every = candidate_pairs(discourse, group, usable)
    if discourse.encoded is None:
        for rows in _blocks(every):
            pairs = with_other_heads(discourse, every.only(rows))
            yield pairs, pair_features(discourse, group, pairs)
        return
    for block in discourse.encoded.with_near(every, members_of(discourse, group), usable):
        pairs = with_other_heads(discourse, block)
        pairs, read = discourse.encoded.shortlist(pairs, _nearest_alike(discourse, pairs))
        yield pairs, pair_features(discourse, group, pairs) | read


def _nearest_alike(discourse: Discourse, pairs: Pairs) -> NDArray[np.bool_]:
    """The nearest mentions with the same words, which may lie beyond the encoder's sight."""
    words, wanted = discourse.words, np.zeros(len(pairs.anaphor), dtype=bool)
    for keys in (words.name, words.last_name, words.core):
        alike = same(keys, pairs.anaphor, pairs.antecedent)
        wanted |= alike & (total_before(alike, pairs.anaphor) == 0)
    return wanted


def first_draft(discourse: Discourse, ranked: dict[str, Scored]) -> Draft:
    scored = Scored.joined(list(ranked.values()))
    cast = Characters(discourse, scored)
    return Draft(discourse, cast, decode(discourse, scored, cast))


def chain_options(draft: Draft, ranked: dict[str, Scored]) -> Iterator[tuple[str, Pairs, Features]]:
    for group, scored in ranked.items():
        for block in _blocks(scored.pairs):
            yield group, *draft.options(scored.only(block))


def _blocks(pairs: Pairs) -> Iterator[slice]:
    """Bounds memory on a book. The pairs of one anaphor stay together."""
    cuts = pairs.anaphor.searchsorted(pairs.anaphor[_BLOCK_PAIRS::_BLOCK_PAIRS]).tolist()
    return (slice(*bounds) for bounds in pairwise([0, *cuts, len(pairs.anaphor)]))
