"""Learn the default linker, stage by stage.

Each stage feeds the next. So that the next one learns how far to trust it, it gets that input from
models that never saw the document: one for each fold.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corefine.link.candidates import GROUPS
from corefine.link.codes import Kind
from corefine.link.discourse import Discourse
from corefine.link.entity_features import Draft
from corefine.link.learned import LearnedLinker, candidates, chain_options, first_draft
from corefine.link.links import Link, Linked
from corefine.link.pairs import Pairs, Scored
from corefine.link.probes import probe_inputs
from corefine.link.score_features import score_features
from corefine.link.traits import DEFINITE_DETERMINERS
from corefine.mentions.pronouns import FAMILIES
from corefine.numeric.columns import Features, total_before
from corefine.numeric.trees import Forest
from corefine.train.alignment import GoldMention
from corefine.train.boosting import Booster, Choices
from corefine.train.labels import Labels, corefer, exact_clusters
from corefine.train.link_network import fit_network
from corefine.workers.progress import Progress

FOLDS = 3
_RIDGE = 10.0
_PAIR_ROUNDS = {"pronoun": 400, "participant": 250, "noun": 400}
# By whether the model reads the encoder. Then the trees only correct it, and small ones do that best.
_MENTION_SETTINGS: dict[bool, dict[str, Any]] = {
    False: {"rounds": 200, "learning_rate": 0.07},
    True: {"rounds": 80, "learning_rate": 0.08, "num_leaves": 15},
}
_CORRECTION: dict[str, Any] = {
    "rounds": 200,
    "learning_rate": 0.05,
    "num_leaves": 15,
    "extra_trees": True,
    "min_data_in_leaf": 50,
}
# The encoder is better on what its teachers saw. This brings the odds of a link to those on dev.
_ODDS_ON_NEW_TEXT = 0.7
_SCORE_SETTINGS: dict[str, Any] = {
    "rounds": 80,
    "learning_rate": 0.08,
    "num_leaves": 8,
    "min_data_in_leaf": 50,
}


@dataclass(frozen=True)
class Example:
    discourse: Discourse
    labels: Labels
    fold: int
    gold: list[GoldMention] | None = None
    """Given where every chain is marked. Only such a document can teach which mentions are in one."""
    weight: float = 1.0

    @property
    def complete(self) -> bool:
        return self.gold is not None


@dataclass
class TrainedLinker:
    arrays: dict[str, NDArray]
    models: dict[str, str] = field(default_factory=dict)
    unseen: list[tuple[Example, Linked]] = field(default_factory=list)
    """The complete examples, each as linked by models that never saw it."""

    def load(self) -> LearnedLinker:
        return LearnedLinker({name: Forest(text) for name, text in self.models.items()}, self.arrays)


def train_linker(
    examples: list[Example],
    singletons: bool,
    booster: Booster,
    progress: Progress,
    arrays: Mapping[str, NDArray] | None = None,
    seen_by_teachers: bool = False,
) -> TrainedLinker:
    """With `singletons`, the annotation marks them, and one more model learns what counts as a mention.

    `arrays` are the probes and networks that go with the trees that `booster` extends. They stay as they are.
    """
    progress.start("Training", (2 * len(GROUPS) + 2) * (FOLDS + 1), "models")
    complete = [example for example in examples if example.complete]
    # The last of these sees every fold.
    linkers = [TrainedLinker(dict(arrays or {})) for _ in range(FOLDS + 1)]
    reads_encoder = examples[0].discourse.encoded is not None
    if not (reads_encoder or arrays):
        linkers = [TrainedLinker({"probes": probes}) for probes in _train_probes(complete)]
    final = linkers[-1]

    def held_out() -> Iterator[tuple[LearnedLinker, Example]]:
        loaded = [linker.load() for linker in linkers[:FOLDS]]
        return ((loaded[example.fold], example) for example in examples)

    def each_fold(parts: list[tuple[int, Choices]]) -> Iterator[tuple[TrainedLinker, Choices]]:
        for fold, linker in enumerate(linkers):
            others = [choices for own, choices in parts if own != fold]
            yield linker, Choices.joined(others or [choices for _, choices in parts])
            progress.advance(1)

    for linker, example in held_out():
        linker.read_probes(example.discourse)
    for name in ("in_chain", "anaphoric"):
        for trained, choices in each_fold([(e.fold, _mention_choices(e, name)) for e in complete]):
            trained.models[name] = booster.classify(choices, name=name, **_MENTION_SETTINGS[reads_encoder])
    if singletons:
        final.models["is_mention"] = booster.classify(
            Choices.joined([_mention_choices(e, "is_mention") for e in complete]),
            **_MENTION_SETTINGS[reads_encoder],
        )
    for linker, example in held_out():
        linker.judge_mentions(example.discourse)
    ranked: list[dict[str, Scored]] = [{} for _ in examples]
    for group in GROUPS:
        offered = [list(candidates(example.discourse, group)) for example in examples]
        parts = [
            (e.fold, _pair_choices(e, *block))
            for e, blocks in zip(examples, offered, strict=True)
            for block in blocks
        ]
        for trained, choices in each_fold(parts):
            if reads_encoder:
                trained.models[group] = booster.rank(
                    choices, start_from="encoder_score", name=group, feature_fraction=0.25, **_CORRECTION
                )
            else:
                rounds = _PAIR_ROUNDS[group]
                trained.models[group] = booster.rank(
                    choices, rounds, name=group, feature_fraction=0.25, extra_trees=True
                )
                if not arrays:
                    trained.arrays |= fit_network(choices, booster.seed).as_arrays(group)
        for (linker, _), blocks, scored in zip(held_out(), offered, ranked, strict=True):
            scored[group] = linker.rank(group, blocks)
    drafts = [
        first_draft(example.discourse, scored) for example, scored in zip(examples, ranked, strict=True)
    ]
    options = [list(chain_options(*each)) for each in zip(drafts, ranked, strict=True)]
    for group in GROUPS:
        parts = [
            (
                example.fold,
                _chain_choices(example.labels, draft, scored[group].pairs, pairs, features, example.weight),
            )
            for example, draft, scored, blocks in zip(examples, drafts, ranked, options, strict=True)
            for own, pairs, features in blocks
            if own == group
        ]
        name = f"{group}_chain"
        for trained, choices in each_fold(parts):
            trained.models[name] = booster.rank(choices, start_from="log_odds", name=name, **_CORRECTION)
    linked = [
        (example, linker.choose_chains(draft, blocks))
        for (linker, example), draft, blocks in zip(held_out(), drafts, options, strict=True)
        if example.complete
    ]
    scores = Choices.joined([_score_choices(*each) for each in linked])
    odds = _ODDS_ON_NEW_TEXT if reads_encoder and seen_by_teachers else 1.0
    final.models["score"] = booster.classify(scores, name="score", scale_pos_weight=odds, **_SCORE_SETTINGS)
    finisher = final.load()
    final.unseen = [(example, finisher.finish(example.discourse, links)) for example, links in linked]
    return final


def _targets(example: Example) -> Features:
    cluster, discourse = example.labels.cluster, example.discourse
    marked = cluster >= 0
    order = np.argsort(cluster, kind="stable")
    earlier = np.empty_like(cluster)
    earlier[order] = total_before(np.ones_like(cluster), cluster[order])

    def others(flags: np.ndarray) -> np.ndarray:
        return marked & (np.bincount(cluster + 1, flags)[cluster + 1] > flags)

    def pronouns(*families: str) -> np.ndarray:
        return others(np.isin(discourse.family, [FAMILIES[family] for family in families]))

    return {
        "in_chain": others(marked),
        "anaphoric": marked & (earlier > 0),
        "he": pronouns("he", "she"),
        "it": pronouns("it"),
        "they": pronouns("they"),
        "participant": pronouns("i", "we", "you"),
        "is_mention": marked,
    }


def _train_probes(examples: list[Example]) -> list[NDArray[np.float32]]:
    """Weights from ridge regression without each fold, then with all."""
    inputs = np.concatenate([probe_inputs(example.discourse, slice(None)) for example in examples])
    fold = np.concatenate([np.full(example.discourse.size, example.fold) for example in examples])
    per_example = [example.discourse.traits | _targets(example) for example in examples]

    def column(name: str) -> np.ndarray:
        return np.concatenate([columns[name] for columns in per_example])

    noun, repeats = column("kind") < Kind.PRONOUN, column("head_before") > 0
    definite = np.isin(column("determiner"), DEFINITE_DETERMINERS)
    problems = [
        (["in_chain", "anaphoric", "he", "it", "they", "participant"], np.ones_like(noun)),
        (["anaphoric"], noun & repeats),
        (["anaphoric"], noun & ~repeats & definite),
    ]
    weights = []
    for names, cases in problems:
        size = inputs.shape[1]
        data = np.hstack([inputs, np.array([column(name) for name in names], dtype=np.float32).T])
        parts = (data[cases & (fold == number)] for number in range(FOLDS + 1))
        grams = np.array([part.T @ part for part in parts], dtype=float)[:, :size]
        grams = grams.sum(axis=0) - grams
        weights.append(np.linalg.solve(grams[:, :, :size] + _RIDGE * np.eye(size), grams[:, :, size:]))
    return list(np.concatenate(weights, axis=2).astype(np.float32))


def _mention_choices(example: Example, target: str) -> Choices:
    return Choices.of(example.discourse.traits, np.arange(example.discourse.size), _targets(example)[target])


def _pair_choices(example: Example, pairs: Pairs, features: Features) -> Choices:
    labels = example.labels
    choices = Choices.of(features, pairs.anaphor, labels.right(pairs), example.weight)
    return choices.only(labels.judged[pairs.anaphor] & ~labels.uncertain[pairs.antecedent])


def _chain_choices(
    labels: Labels, draft: Draft, ranked: Pairs, pairs: Pairs, features: Features, weight: float
) -> Choices:
    """A chain is right if a candidate in it is. Its last certain member speaks for uncertain ones."""
    right = np.isin(draft.keys(pairs), draft.keys(ranked)[labels.right(ranked)])
    certain = draft.latest(draft.chain[pairs.antecedent], pairs.anaphor, ~labels.uncertain)
    right |= labels.uncertain[pairs.antecedent] & labels.right(Pairs(pairs.anaphor, certain))
    return Choices.of(features, pairs.anaphor, right, weight).only(
        labels.judged[pairs.anaphor] & (certain >= 0)
    )


def _score_choices(example: Example, links: list[Link | None]) -> Choices:
    """Here a link is right only if both mentions have the annotated edges."""
    cluster = exact_clusters(example.discourse.markables, example.gold or [])
    pairs, features = score_features(example.discourse, links)
    return Choices.of(features, pairs.anaphor, corefer(pairs, cluster))
