"""Learn the default linker, stage by stage.

Each stage feeds the next. So that the next one learns how far to trust it, it gets that input from
models that never saw the document: one for each fold.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from corefine.link.candidates import GROUPS
from corefine.link.codes import Kind
from corefine.link.decoding import Scored
from corefine.link.discourse import Discourse
from corefine.link.learned import LearnedLinker, chain_options, usable_pairs
from corefine.link.pair_features import pair_features
from corefine.link.pairs import Pairs
from corefine.link.probes import probe_inputs
from corefine.link.traits import DEFINITE_DETERMINERS
from corefine.mentions.pronouns import FAMILIES
from corefine.numeric.columns import Features, total_before
from corefine.numeric.trees import Forest
from corefine.train.boosting import Booster, Choices
from corefine.train.labels import Labels
from corefine.train.link_network import fit_network
from corefine.workers.progress import Progress

FOLDS = 3
_RIDGE = 10.0
_PAIR_ROUNDS = {"pronoun": 400, "participant": 250, "noun": 400}


@dataclass(frozen=True)
class Example:
    discourse: Discourse
    labels: Labels
    fold: int
    complete: bool = True
    """Every chain is marked, so it can teach which mentions are in one."""
    weight: float = 1.0


@dataclass
class TrainedLinker:
    arrays: dict[str, NDArray]
    models: dict[str, str] = field(default_factory=dict)

    def load(self) -> LearnedLinker:
        return LearnedLinker({name: Forest(text) for name, text in self.models.items()}, self.arrays)


def train_linker(
    examples: list[Example], singletons: bool, booster: Booster, progress: Progress
) -> TrainedLinker:
    """With `singletons`, the annotation marks them, and one more model learns what counts as a mention."""
    progress.start("Training", (len(GROUPS) + 2) * (FOLDS + 1), "models")
    complete = [example for example in examples if example.complete]
    # The last of these sees every fold.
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

    def classify(choices: Choices) -> str:
        return booster.fit(choices.names, choices.rows, choices.right, 200, learning_rate=0.07)

    for linker, example in held_out():
        linker.read_probes(example.discourse)
    for name in ("in_chain", "anaphoric"):
        for trained, choices in each_fold([(e.fold, _mention_choices(e, name)) for e in complete]):
            trained.models[name] = classify(choices)
    if singletons:
        final.models["is_mention"] = classify(
            Choices.joined([_mention_choices(e, "is_mention") for e in complete])
        )
    for linker, example in held_out():
        linker.judge_mentions(example.discourse)
    for group in GROUPS:
        for trained, choices in each_fold([(e.fold, pair_choices(e, group)) for e in examples]):
            rounds = _PAIR_ROUNDS[group]
            trained.models[group] = booster.rank(choices, rounds, feature_fraction=0.25, extra_trees=True)
            trained.arrays |= fit_network(choices, booster.seed).as_arrays(group)
    ranked = [(example, linker.rank_antecedents(example.discourse)) for linker, example in held_out()]
    final.models |= train_chain_rankers(ranked, booster)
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


def pair_choices(example: Example, group: str) -> Choices:
    pairs = usable_pairs(example.discourse, group)
    pairs = pairs.only(example.labels.judged[pairs.anaphor])
    features = pair_features(example.discourse, group, pairs)
    choices = Choices.of(features, pairs.anaphor, example.labels.right(pairs), example.weight)
    return choices.only(~example.labels.uncertain[pairs.antecedent])


def train_chain_rankers(ranked: list[tuple[Example, dict[str, Scored]]], booster: Booster) -> dict[str, str]:
    parts: dict[str, list[Choices]] = {group: [] for group in GROUPS}
    for example, scored in ranked:
        draft, options = chain_options(example.discourse, scored)
        for group, pairs, features in options:
            # A chain is right if a candidate in it is. Its last certain member speaks for uncertain ones.
            labels, candidates = example.labels, scored[group].pairs
            right = np.isin(draft.keys(pairs), draft.keys(candidates)[labels.right(candidates)])
            certain = draft.latest(draft.chain[pairs.antecedent], pairs.anaphor, ~labels.uncertain)
            right |= labels.uncertain[pairs.antecedent] & labels.right(Pairs(pairs.anaphor, certain))
            choices = Choices.of(features, pairs.anaphor, right, example.weight)
            parts[group].append(choices.only(labels.judged[pairs.anaphor] & (certain >= 0)))
    return {
        f"{group}_chain": booster.rank(
            Choices.joined(choices), 150, start_from="log_odds", learning_rate=0.05, num_leaves=15
        )
        for group, choices in parts.items()
    }
