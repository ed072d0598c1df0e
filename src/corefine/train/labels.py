"""What an annotated text says about the markables that corefine finds in it."""

from dataclasses import dataclass

import numpy as np

from corefine.evaluate.gold_gap import PronounCase
from corefine.link.codes import Number
from corefine.link.discourse import Discourse
from corefine.link.pairs import Pairs
from corefine.mentions.markable import Markable
from corefine.numeric.columns import Flags, Ints
from corefine.train.alignment import GoldMention, place_clusters


@dataclass(frozen=True)
class Labels:
    cluster: Ints
    """-1 for a markable that is no annotated mention."""
    judged: Flags
    """The annotation settles which antecedent it has, if any."""
    uncertain: Flags
    """The annotation does not say whether it is an antecedent."""

    def right(self, pairs: Pairs) -> Flags:
        return corefer(pairs, self.cluster)


def corefer(pairs: Pairs, cluster: Ints) -> Flags:
    return (cluster[pairs.anaphor] == cluster[pairs.antecedent]) & (cluster[pairs.anaphor] >= 0)


def exact_clusters(markables: list[Markable], gold: list[GoldMention]) -> Ints:
    """By span alone: a mention with a wrong edge is in no cluster."""
    clusters = {(mention.first, mention.stop): mention.cluster for mention in gold}
    return np.array([clusters.get((m.first, m.stop), -1) for m in markables])


def gold_clusters(markables: list[Markable], gold: list[GoldMention]) -> Ints:
    """By span, or else by head: a mention with a wrong edge still teaches the right link."""
    by_span = {(m.first, m.stop): number for number, m in enumerate(markables)}
    by_head = {(m.head, m.coordinated): number for number, m in enumerate(markables)}
    cluster = np.full(len(markables), -1)
    for mention in sorted(gold, key=lambda m: ((m.first, m.stop) in by_span, m.stop - m.first)):
        number = by_span.get((mention.first, mention.stop), by_head.get((mention.head, mention.coordinated)))
        if number is not None:
            cluster[number] = mention.cluster
    return cluster


def complete_labels(discourse: Discourse, gold: list[GoldMention]) -> Labels:
    every = np.ones(discourse.size, dtype=bool)
    return Labels(gold_clusters(discourse.markables, gold), every, ~every)


def people_labels(discourse: Discourse, gold: list[GoldMention]) -> Labels:
    """For a set that marks people fully but things only in part, as LitBank does."""
    labels = complete_labels(discourse, gold)
    return Labels(labels.cluster, discourse.is_person & (labels.cluster >= 0), labels.uncertain)


def pronoun_labels(discourse: Discourse, case: PronounCase) -> Labels:
    """GAP says only whether one pronoun refers to each of two names. Cluster 0 is the pronoun's."""
    cluster, judged = np.full(discourse.size, -1), np.zeros(discourse.size, dtype=bool)
    pronoun, a, b = (_markable_at(discourse, span) for span in (case.pronoun, case.a, case.b))
    if min(pronoun, a, b) < 0:
        return Labels(cluster, judged, judged)
    names = [set(markable.name) for markable in discourse.markables]
    like_a, like_b = (np.array([bool(name & names[one]) for name in names]) for one in (a, b))
    a_cluster, b_cluster = (0 if case.a_coref else 1), (0 if case.b_coref else 2)
    for one, number, only_like in ((a, a_cluster, like_a & ~like_b), (b, b_cluster, like_b & ~like_a)):
        cluster[only_like & [name <= names[one] or name >= names[one] for name in names]] = number
    cluster[[pronoun, a, b]] = 0, a_cluster, b_cluster
    singular = discourse.is_person & (discourse.traits["number"] == Number.SINGULAR)
    possible = (cluster < 0) & singular & (discourse.gender != -discourse.gender[pronoun])
    named, judged[pronoun] = discourse.words.name > 0, True
    if not (case.a_coref or case.b_coref):
        # The antecedent is one of the other names, if there is one before.
        others = possible & named & ~like_a & ~like_b
        cluster[others], judged[pronoun] = 0, others[:pronoun].any()
    for name in (a, b):
        judged[name] = name > pronoun and not (cluster[:name] == cluster[name])[named[:name]].any()
    return Labels(cluster, judged, (cluster < 0) & possible & (~named | like_a | like_b))


def _markable_at(discourse: Discourse, span: tuple[int, int]) -> int:
    """The markable that the word or name at `span` heads or is apposed to, or -1."""
    for placed in place_clusters(discourse.syntax, [[span]]):
        for number, markable in enumerate(discourse.markables):
            if placed.head in (markable.head, markable.apposition) and not markable.coordinated:
                return number
    return -1
