"""What tells whether a source mention names what a pronoun refers to.

A link's own score does not: a sure link may hang on a doubtful one, and a chain may change its subject.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefine.errors import CorefineError
from corefine.link.pairs import Pairs, gather_pairs
from corefine.link.traits import gender_shares
from corefine.mentions.pronouns import FAMILIES
from corefine.numeric.columns import Features, Flags, Ints, numbered, running_total
from corefine.rewrite.chains import Chains

_MAX_LINKS = 40
_NEAR_MENTIONS = 20
_LONG_DOCUMENT_MENTIONS = 200
# The least share of a phrase's pronouns, in the gender counts, that makes it a rival for that pronoun.
_SUITS = 0.3
_GENDER_COLUMNS = [FAMILIES[name] for name in ("he", "she", "it", "they")]


class _Path(NamedTuple):
    """The links between two mentions: the product of each kind's scores, and the least but for repeats."""

    by_pronouns: NDArray
    by_nouns: NDArray
    by_repeats: NDArray
    weakest: NDArray
    length: NDArray


class _Compared(NamedTuple):
    likeness: NDArray
    score: NDArray
    to_anchor: NDArray
    near: Pairs
    near_likeness: NDArray


class _Evidence:
    """What several features share. Each part is worked out when first asked for."""

    def __init__(self, chains: Chains, pairs: Pairs) -> None:
        self.chains, self.syntax = chains, chains.syntax
        self.target, self.source = pairs.anaphor, pairs.antecedent
        self.here, self.there = chains.head[self.target], chains.head[self.source]
        self.score = np.array([link.score if link else np.nan for link in chains.linked.links])

    def apart(self, places: Ints) -> Ints:
        return places[self.here] - places[self.there]

    def of_document(self, value: float) -> NDArray:
        return np.full(len(self.target), value)

    def of_chain(self, values: NDArray) -> NDArray:
        return self.chains.of_entity(values)[self.target]

    def of_mention(self, values: NDArray, mentions: Ints) -> NDArray:
        return np.where(mentions < 0, np.nan, values[mentions])

    @cached_property
    def wording(self) -> Ints:
        """Mentions of one entity have one number if they have one name or head."""
        chains, lemmas = self.chains, self.syntax.lemmas
        mentions = zip(chains.entity.tolist(), chains.markables, strict=True)
        return numbered((entity, markable.name or lemmas[markable.head]) for entity, markable in mentions)

    @cached_property
    def path(self) -> _Path:
        chains, size = self.chains, len(self.target)
        parent = np.array([link.antecedent if link else -1 for link in chains.linked.links])
        kind = np.where(chains.is_pronoun, 0, np.where(self.wording == self.wording[parent], 2, 1))
        carried, weakest, length = np.ones((3, size)), np.ones(size), np.zeros(size)
        ends, apart = np.sort([self.target, self.source], axis=0), np.arange(size)
        for _ in range(_MAX_LINKS):
            later = ends[1, apart]
            carried[kind[later], apart] *= self.score[later]
            weakest[apart] = np.minimum(weakest[apart], np.where(kind[later] == 2, 1, self.score[later]))
            length[apart] += 1
            ends[:, apart] = np.sort([ends[0, apart], parent[later]], axis=0)
            apart = apart[ends[0, apart] != ends[1, apart]]
            if not len(apart):
                break
        return _Path(carried[0], carried[1], carried[2], weakest, length)

    @cached_property
    def family(self) -> Ints:
        return np.array([markable.family_number for markable in self.chains.markables])[self.target]

    @cached_property
    def gender_shares(self) -> NDArray:
        return gender_shares(self.chains.markables)

    def agreement(self) -> NDArray:
        """How well the source suits the pronoun."""
        shares = self.gender_shares[self.source].T
        return np.select([self.family == family for family in _GENDER_COLUMNS], list(shares), np.nan)

    def rivals(self, start: Ints, stop: Ints) -> NDArray:
        """How many mentions of other entities, from `start` up to `stop`, would suit the pronoun."""
        chains, counts = self.chains, self.of_document(np.nan)
        for shares, family in zip(self.gender_shares.T, _GENDER_COLUMNS, strict=True):
            if (rows := self.family == family).any():
                suits = ~chains.is_participant & (shares > _SUITS)
                total, key = running_total(suits), chains.entity[self.target[rows]] * chains.size
                own = np.sort(chains.entity[suits] * chains.size + np.flatnonzero(suits))
                n_own = own.searchsorted(key + stop[rows]) - own.searchsorted(key + start[rows])
                counts[rows] = total[stop[rows]] - total[start[rows]] - n_own
        return counts

    def names_speaker(self) -> NDArray:
        speaker, entity = self.chains.speaker[self.target], self.chains.entity
        return np.where(speaker < 0, np.nan, entity[speaker] == entity[self.source])

    @cached_property
    def traits(self) -> Features:
        assert self.chains.encoded
        return self.chains.encoded.traits()

    @cached_property
    def compared(self) -> _Compared:
        """In one call of the encoder, each of which has its own cost."""
        chains, target, source = self.chains, self.target, self.source
        assert chains.encoded
        asks = np.bincount(target, minlength=chains.size) > 0
        near = gather_pairs([(asks, ~chains.is_participant, _NEAR_MENTIONS)], chains.size)
        compared = chains.encoded.compare(
            np.concatenate([target, source, near.anaphor]),
            np.concatenate([source, chains.anchor[target], near.antecedent]),
        )
        (likeness, to_anchor, near_likeness), (score, _, _) = (
            np.split(values, [len(target), 2 * len(target)]) for values in compared
        )
        is_anchor = self.wording[source] == self.wording[chains.anchor[target]]
        return _Compared(likeness, score, np.where(is_anchor, np.nan, to_anchor), near, near_likeness)

    def wording_likeness(self) -> NDArray:
        """The most, among the sources that have the same name or head."""
        _, group = np.unique(self.target * self.chains.size + self.wording[self.source], return_inverse=True)
        return _highest(self.compared.likeness, group, len(group))[group]

    @cached_property
    def near_is_own(self) -> Flags:
        return (
            self.chains.entity[self.compared.near.anaphor]
            == self.chains.entity[self.compared.near.antecedent]
        )

    def near_likeness(self, among: Flags, sign: int) -> NDArray:
        """The most or, with a `sign` of -1, the least among some of the mentions just before the pronoun."""
        *_, near, likeness = self.compared
        return sign * _highest(sign * likeness[among], near.anaphor[among], self.chains.size)[self.target]

    def rival_likeness(self) -> NDArray:
        return self.near_likeness(~self.near_is_own & self.chains.is_noun[self.compared.near.antecedent], 1)


def _highest(values: NDArray, groups: Ints, n_groups: int) -> NDArray:
    found = np.full(n_groups, np.nan)
    np.fmax.at(found, groups, values)
    return found


class Feature(NamedTuple):
    compute: Callable[[_Evidence], NDArray]
    direction: int = 0
    """1 if it may only raise the confidence, -1 if only lower it. That keeps it sound on unfamiliar text."""


FEATURES: dict[str, Feature] = {
    "tokens_apart": Feature(lambda e: e.here - e.there),
    "paragraphs_apart": Feature(lambda e: e.apart(e.syntax.paragraph)),
    "nouns_apart": Feature(lambda e: e.chains.nouns_so_far[e.target] - e.chains.nouns_so_far[e.source]),
    "source_tokens": Feature(lambda e: (e.chains.stop - e.chains.first)[e.source]),
    "tokens_after_head": Feature(lambda e: e.chains.stop[e.source] - e.there - 1, -1),
    "speaker_confidence": Feature(
        lambda e: np.array([said and said.confidence for said in e.chains.utterances], float)[e.target], 1
    ),
    "names_speaker": Feature(_Evidence.names_speaker, 1),
    "family": Feature(lambda e: e.family),
    "agreement": Feature(_Evidence.agreement, 1),
    "rivals_between": Feature(
        lambda e: e.rivals(np.minimum(e.target, e.source) + 1, np.maximum(e.target, e.source)), -1
    ),
    "carried": Feature(lambda e: e.path.by_pronouns * e.path.by_nouns, 1),
    "carried_by_pronouns": Feature(lambda e: e.path.by_pronouns, 1),
    "carried_by_repeats": Feature(lambda e: e.path.by_repeats, 1),
    "weakest_link": Feature(lambda e: e.path.weakest, 1),
    "target_score": Feature(lambda e: e.score[e.target], 1),
    "source_score": Feature(lambda e: e.score[e.source], 1),
    "anchor_score": Feature(lambda e: e.of_mention(e.score, e.chains.anchor[e.target]), 1),
    "chain_mentions": Feature(lambda e: e.of_chain(np.ones(e.chains.size))),
    "chain_nouns": Feature(lambda e: e.of_chain(e.chains.is_noun)),
    "chain_pronoun_score": Feature(
        lambda e: (
            e.of_chain(np.nan_to_num(e.score) * e.chains.is_pronoun) / e.of_chain(e.chains.is_pronoun).clip(1)
        ),
        1,
    ),
    "wording_share": Feature(
        lambda e: np.bincount(e.wording)[e.wording[e.source]] / e.of_chain(e.chains.is_noun), 1
    ),
    "document_participants": Feature(lambda e: e.of_document(e.chains.is_participant.mean())),
    "encoder_likeness": Feature(lambda e: e.compared.likeness, 1),
    "encoder_score": Feature(lambda e: e.compared.score, 1),
    "encoder_likeness_to_anchor": Feature(lambda e: e.compared.to_anchor, 1),
    "encoder_wording_likeness": Feature(_Evidence.wording_likeness, 1),
    "encoder_lead_over_rival": Feature(lambda e: e.compared.likeness - e.rival_likeness(), 1),
    "encoder_least_own_likeness": Feature(lambda e: e.near_likeness(e.near_is_own, -1), 1),
    "encoder_chance": Feature(lambda e: e.traits["encoder_chance"][e.source], 1),
    "encoder_onto": Feature(lambda e: e.traits["encoder_onto"][e.source], 1),
    "encoder_gum": Feature(lambda e: e.traits["encoder_gum"][e.source], 1),
}
"""What a new forest learns from. Without an encoder, it does without those that are named so."""

_OF_STORED_MODELS: dict[str, Feature] = {
    "sentences_apart": Feature(lambda e: e.apart(e.syntax.sentence)),
    "short_of_parse": Feature(lambda e: e.syntax.right_edge[e.there] + 1 - e.chains.stop[e.source]),
    "rivals_near": Feature(lambda e: e.rivals(np.maximum(e.target - _NEAR_MENTIONS, 0), e.target)),
    "carried_by_nouns": Feature(lambda e: e.path.by_nouns),
    "n_links": Feature(lambda e: e.path.length),
    "document_mentions": Feature(lambda e: e.of_document(min(e.chains.size, _LONG_DOCUMENT_MENTIONS))),
    "encoder_rival_likeness": Feature(_Evidence.rival_likeness),
}
_KNOWN = FEATURES | _OF_STORED_MODELS


def source_features(chains: Chains, pairs: Pairs, names: Iterable[str]) -> Features:
    evidence, features = _Evidence(chains, pairs), {}
    for name in names:
        if name not in _KNOWN:
            raise CorefineError(f"The model asks for the unknown feature {name!r}. Upgrade corefine.")
        features[name] = _KNOWN[name].compute(evidence)
    return features
