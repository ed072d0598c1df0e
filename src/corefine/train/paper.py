"""Train the classifiers of the methods `paper` and `tree`, on the pairs of section 2.2.1 of the paper."""

from collections import defaultdict

import numpy as np

from corefine.lexicon import Lexicon
from corefine.link.pairs import Pairs
from corefine.link.paper.attributes import NounPhrases
from corefine.link.paper.linker import SALIENCE, Decisions, link_noun_phrases, link_pronouns
from corefine.link.paper.pleonastic import pleonastic_decisions
from corefine.mentions.finder import MarkableFinder
from corefine.mentions.markable import Markable
from corefine.numeric.columns import Features, Flags, Ints, as_matrix
from corefine.numeric.trees import Forest
from corefine.parse.syntax import Syntax
from corefine.train.alignment import GoldMention
from corefine.train.boosting import Booster
from corefine.train.labels import corefer, gold_clusters

# The paper sets no limits. These keep the number of pairs linear in the length of a book.
_MAX_POSITIVE = 20
_MAX_NEGATIVE = 500
_BOOSTED = {"rounds": 100, "num_leaves": 15, "feature_fraction": 1.0}
# Least squares on 0 and 1 splits by Gini impurity, and leaves the share of positive pairs in each leaf.
_ONE_TREE = {
    "rounds": 1,
    "objective": "regression",
    "learning_rate": 1.0,
    "lambda_l2": 0.0,
    "feature_fraction": 1.0,
    "num_leaves": 63,
}
_CALIBRATION = {"rounds": 60, "num_leaves": 6, "feature_fraction": 1.0}

Samples = tuple[Features, Flags]
PaperDocument = tuple[Syntax, list[Markable], Ints]
"""With the gold cluster of each markable, or -1."""


def paper_document(syntax: Syntax, gold: list[GoldMention], finder: MarkableFinder) -> PaperDocument:
    """The markables as this method sees them, with every *it* that its own test lets through."""
    [markables] = finder.find([(syntax, pleonastic_decisions(syntax))])
    return syntax, markables, gold_clusters(markables, gold)


def train_paper(documents: list[PaperDocument], lexicon: Lexicon, booster: Booster) -> dict[str, str]:
    """LightGBM text by name.

    The training pairs are no fair sample of the candidates, so a classifier's output is no probability. Each
    kind of link has a second model, `NAME_score`, fitted to the links that are made in these documents.
    """
    documents = [document for document in documents if document[1]]
    texts = [NounPhrases(syntax, lexicon, markables) for syntax, markables, _ in documents]
    clusters = [cluster for *_, cluster in documents]
    samples = []
    for phrases, cluster in zip(texts, clusters, strict=True):
        pairs = phrases.without_nested(training_pairs(phrases.is_noun_phrase, cluster))
        samples.append((phrases.attributes(pairs), corefer(pairs, cluster)))
    models = {}
    for method, settings in (("paper", _BOOSTED), ("tree", _ONE_TREE)):
        models[method] = _fit(booster, samples, settings)
        classifier = Forest(models[method])
        nouns = [link_noun_phrases(phrases, classifier, method) for phrases in texts]
        models[f"{method}_score"] = _calibrate(booster, nouns, clusters)
    pronouns = [link_pronouns(syntax, markables) for syntax, markables, _ in documents]
    return models | {f"{SALIENCE}_score": _calibrate(booster, pronouns, clusters)}


def training_pairs(is_noun_phrase: Flags, cluster: Ints) -> Pairs:
    """Positive: every two non-pronouns of a chain. Negative: an anaphor with each non-pronoun that stands
    between it and its nearest such antecedent."""
    phrases = np.flatnonzero(is_noun_phrase).tolist()
    chains: defaultdict[int, list[int]] = defaultdict(list)
    anaphors: list[int] = []
    antecedents: list[int] = []
    for place, anaphor in enumerate(phrases):
        if cluster[anaphor] < 0:
            continue
        chain = chains[cluster[anaphor]]
        if chain:
            between = phrases[max(chain[-1] + 1, place - _MAX_NEGATIVE) : place]
            others = [phrases[earlier] for earlier in chain[-_MAX_POSITIVE:]] + between
            anaphors += [anaphor] * len(others)
            antecedents += reversed(others)
        chain.append(place)
    return Pairs(np.array(anaphors, dtype=np.int64), np.array(antecedents, dtype=np.int64))


def _calibrate(booster: Booster, decisions: list[Decisions], clusters: list[Ints]) -> str:
    samples = [
        (made.evidence, corefer(made.pairs, cluster))
        for made, cluster in zip(decisions, clusters, strict=True)
    ]
    return _fit(booster, samples, _CALIBRATION)


def _fit(booster: Booster, samples: list[Samples], settings: dict) -> str:
    names = list(samples[0][0])
    rows = np.concatenate([as_matrix(features, names) for features, _ in samples])
    return booster.fit(names, rows, np.concatenate([right for _, right in samples]), **settings)
