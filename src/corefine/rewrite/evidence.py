"""What tells whether a source mention names what a pronoun refers to.

A link's own score does not: a sure link may hang on a doubtful one, and a chain may change its subject.
"""

import numpy as np

from corefine.lexicon.word_lists import word_set
from corefine.link.encoded import EncodedMentions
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

RAISING = word_set(
    "carried carried_by_pronouns carried_by_nouns carried_by_repeats weakest_link target_score source_score "
    "anchor_score wording_share agreement names_speaker encoder_likeness encoder_score encoder_chance "
    "encoder_onto encoder_gum encoder_likeness_to_anchor encoder_lead_over_rival encoder_least_own_likeness "
    "speaker_confidence"
)
LOWERING = word_set("n_links tokens_after_head rivals_between rivals_near encoder_rival_likeness")
"""Features that may move the confidence in one direction only, which keeps it sound on unfamiliar text."""


def source_features(chains: Chains, pairs: Pairs) -> Features:
    target, source = pairs.anaphor, pairs.antecedent
    wording = numbered(
        (entity, markable.name or chains.syntax.lemmas[markable.head])
        for entity, markable in zip(chains.entity.tolist(), chains.markables, strict=True)
    )
    links = chains.linked.links
    parent = np.array([link.antecedent if link else -1 for link in links])
    score = np.array([link.score if link else np.nan for link in links])
    anchor = _anchors(chains, parent)[target]
    features = {
        **_placing(chains, target, source),
        **_agreement(chains, target, source),
        **_path(chains, parent, score, wording, pairs),
        "target_score": score[target],
        "source_score": score[source],
        "anchor_score": np.where(anchor < 0, np.nan, score[anchor]),
        "document_mentions": np.full(len(target), min(chains.size, _LONG_DOCUMENT_MENTIONS)),
        "document_participants": np.full(len(target), chains.is_participant.mean()),
        "wording_share": np.bincount(wording)[wording[source]] / chains.of_entity(chains.is_noun)[source],
    }
    if chains.encoded:
        features |= _encoder_features(chains, chains.encoded, pairs, anchor, wording)
    return features


def _anchors(chains: Chains, parent: Ints) -> Ints:
    """The first mention that is no pronoun on the way back along each mention's links, or -1."""
    anchors, is_pronoun = parent.tolist(), chains.is_pronoun.tolist()
    for number, antecedent in enumerate(anchors):
        if antecedent >= 0 and is_pronoun[antecedent]:
            anchors[number] = anchors[antecedent]
    return np.array(anchors)


def _path(chains: Chains, parent: Ints, score: np.ndarray, wording: Ints, pairs: Pairs) -> Features:
    """The links that join the two mentions. One that repeats its antecedent's words counts as sure."""
    kind = np.where(chains.is_pronoun, 0, np.where(wording == wording[parent], 2, 1))
    carried, n_links = np.ones((3, len(pairs.anaphor))), np.zeros(len(pairs.anaphor))
    weakest, ends = np.ones_like(n_links), np.sort([pairs.anaphor, pairs.antecedent], axis=0)
    apart = np.arange(len(n_links))
    for _ in range(_MAX_LINKS):
        later = ends[1, apart]
        carried[kind[later], apart] *= score[later]
        weakest[apart] = np.minimum(weakest[apart], np.where(kind[later] == 2, 1, score[later]))
        n_links[apart] += 1
        ends[:, apart] = np.sort([ends[0, apart], parent[later]], axis=0)
        apart = apart[ends[0, apart] != ends[1, apart]]
        if not len(apart):
            break
    return {
        "carried": carried[0] * carried[1],
        "carried_by_pronouns": carried[0],
        "carried_by_nouns": carried[1],
        "carried_by_repeats": carried[2],
        "weakest_link": weakest,
        "n_links": n_links,
    }


def _placing(chains: Chains, target: Ints, source: Ints) -> Features:
    syntax, here, there = chains.syntax, chains.head[target], chains.head[source]
    speaker = chains.speaker[target]
    return {
        "tokens_apart": here - there,
        "sentences_apart": syntax.sentence[here] - syntax.sentence[there],
        "nouns_apart": chains.nouns_so_far[target] - chains.nouns_so_far[source],
        "tokens_after_head": chains.stop[source] - there - 1,
        "short_of_parse": syntax.right_edge[there] + 1 - chains.stop[source],
        "speaker_confidence": np.array([said and said.confidence for said in chains.utterances], float)[
            target
        ],
        "names_speaker": np.where(speaker < 0, np.nan, chains.entity[speaker] == chains.entity[source]),
    }


def _agreement(chains: Chains, target: Ints, source: Ints) -> Features:
    """How well the source suits the pronoun, and how many mentions of other entities would too."""
    markables = chains.markables
    shares = gender_shares(markables)
    family = np.array([m.family_number for m in markables])[target]
    low, high = np.sort([target, source], axis=0)
    agreement, between, near = np.full((3, len(target)), np.nan)
    for column, name in enumerate(("he", "she", "it", "they")):
        rows, suits = family == FAMILIES[name], ~chains.is_participant & (shares[:, column] > _SUITS)
        own = target[rows]
        agreement[rows] = shares[source[rows], column]
        between[rows] = _others_between(chains, suits, low[rows] + 1, high[rows], own)
        near[rows] = _others_between(chains, suits, np.maximum(own - _NEAR_MENTIONS, 0), own, own)
    return {"family": family, "agreement": agreement, "rivals_between": between, "rivals_near": near}


def _others_between(chains: Chains, flags: Flags, start: Ints, stop: Ints, mention: Ints) -> Ints:
    """How many mentions from `start` up to `stop` are flagged and not in the chain of `mention`."""
    total, key = running_total(flags), chains.entity[mention] * chains.size
    own = np.sort(chains.entity[flags] * chains.size + np.flatnonzero(flags))
    return total[stop] - total[start] - (own.searchsorted(key + stop) - own.searchsorted(key + start))


def _encoder_features(
    chains: Chains, encoded: EncodedMentions, pairs: Pairs, anchor: Ints, wording: Ints
) -> Features:
    target, source = pairs.anaphor, pairs.antecedent
    asks = np.bincount(target, minlength=chains.size) > 0
    near = gather_pairs([(asks, ~chains.is_participant, _NEAR_MENTIONS)], chains.size)
    a, b = near.anaphor, near.antecedent
    compared = encoded.compare(np.concatenate([target, source, a]), np.concatenate([source, anchor, b]))
    (likeness, to_anchor, near_likeness), (score, _, _) = (
        np.split(values, [len(target), 2 * len(target)]) for values in compared
    )

    def highest(values: np.ndarray, among: Flags) -> np.ndarray:
        found = np.full(chains.size, np.nan)
        np.fmax.at(found, a[among], values[among])
        return found[target]

    own, traits = chains.entity[a] == chains.entity[b], encoded.traits()
    rival = highest(near_likeness, ~own & chains.is_noun[b])
    return {
        "encoder_likeness": likeness,
        "encoder_score": score,
        "encoder_likeness_to_anchor": np.where(wording[source] == wording[anchor], np.nan, to_anchor),
        "encoder_rival_likeness": rival,
        "encoder_lead_over_rival": likeness - rival,
        "encoder_least_own_likeness": -highest(-near_likeness, own),
        **{name: traits[name][source] for name in ("encoder_chance", "encoder_onto", "encoder_gum")},
    }
