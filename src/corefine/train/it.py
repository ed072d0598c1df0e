"""Train the model of *it* from labelled examples and one or more indexes."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from corefine.encode.encoder import Encoder
from corefine.errors import CorefineError
from corefine.evaluate.it_gold import GoldIt
from corefine.index.store import Index
from corefine.it.context import find_contexts
from corefine.it.counts import Asker, all_queries, counts_of, evidence_table, fluency, verdicts
from corefine.it.encoded import Ask, Consulting, read_sentences
from corefine.it.model import Calibration, ItModel, combine, tree_input_names
from corefine.it.observation import Observations
from corefine.it.paper.candidates import Construction, read_it
from corefine.it.paper.rule import constants_for
from corefine.it.trait_network import Network, TraitRows
from corefine.numeric.columns import Floats, Ints
from corefine.numeric.trees import Forest
from corefine.parse.parser import load_parser
from corefine.parse.syntax import Syntax
from corefine.results import IT_LABELS
from corefine.train.boosting import Booster, most_useful
from corefine.train.it_network import choose_vocabulary, fit_network
from corefine.train.it_rule import calibrate_rule
from corefine.workers.progress import SILENT, Progress

FOLDS = 5
MIN_EXAMPLES = 50
INDICATORS = 150
FEATURES_WITH_ENCODER = 35
"""Beside the encoder, the trees gain next to nothing from the others."""
ROUNDS = 70
COPIES = 2
"""The trees see each example with this many of the indexes."""
TREE_SETTINGS = {
    "objective": "multiclass",
    "num_class": len(IT_LABELS),
    "num_leaves": 12,
    "min_data_in_leaf": 30,
    "feature_fraction": 0.4,
}


@dataclass(frozen=True, slots=True)
class TrainingSet:
    examples: list[GoldIt]
    readings: list[Construction]
    observations: Observations
    allowed: NDArray[np.bool_]
    """For each example and label, whether the example may have it."""
    groups: Ints
    """A number for each example's document."""

    @property
    def representative(self) -> NDArray[np.bool_]:
        return np.array([example.representative for example in self.examples])

    def read(self, encoder: Encoder, rows: Ints) -> Floats:
        return read_sentences(encoder, [self.readings[row].context for row in rows])

    @classmethod
    def of(cls, examples: Sequence[GoldIt]) -> "TrainingSet":
        """Examples whose *it* the tokenizer does not find, such as "sinceit", are left out."""
        texts = list(dict.fromkeys(example.text for example in examples))
        contexts = {
            (parsed.text, context.place[0]): context
            for parsed in load_parser().parse(texts, entities=False)
            for context in find_contexts(Syntax(parsed))
        }
        kept = [example for example in examples if (example.text, example.start) in contexts]
        referential = sum(example.label == "referential" for example in kept)
        if len(kept) < MIN_EXAMPLES or referential in (0, len(kept)):
            raise CorefineError(
                f"{len(kept)} examples of 'it', {referential} of them referential, are too few to train on. "
                f"Give at least {MIN_EXAMPLES}, of both kinds."
            )
        readings = [read_it(contexts[example.text, example.start]) for example in kept]
        return cls(
            kept,
            readings,
            Observations.of(readings),
            np.array([example.allowed for example in kept]),
            np.array([zlib.crc32((e.document or e.text).encode(errors="replace")) for e in kept]),
        )


@dataclass(frozen=True, slots=True)
class Answers:
    """What one index says of each example."""

    n_tokens: int
    counts: list[dict[str, int]]
    fluent: Floats

    @classmethod
    def of(cls, index: Index, readings: Sequence[Construction]) -> "Answers":
        queries = list(map(all_queries, readings))
        counts = counts_of(queries, Asker(index.counter()).ask(queries))
        return cls(index.n_tokens, counts, fluency(readings, index.language_model))

    def evidence(self, calibration: Calibration) -> Floats:
        ruled = verdicts(self.counts, constants_for(self.n_tokens, calibration))
        return evidence_table(self.counts, ruled, self.n_tokens, self.fluent)


def train_it(
    examples: Sequence[GoldIt],
    indexes: Sequence[Index],
    folder: Path,
    progress: Progress = SILENT,
    encoder: Encoder | None = None,
) -> int:
    """Write the model to `folder`, the `it` part of a model folder. Returns the number of examples used.

    With indexes of several sizes, some with a language model, the model serves any index. They should
    not hold the examples' own sentences. Without `encoder`, the model serves only `--fast`.
    """
    groundwork = Groundwork.of(examples, indexes, progress)
    groundwork.write_model(folder, encoder, progress)
    return len(groundwork.data.examples)


@dataclass(frozen=True, slots=True)
class Groundwork:
    """What a model with the encoder and one without have in common."""

    data: TrainingSet
    calibration: Calibration
    evidence: list[Floats]
    first: "FirstStage"

    @classmethod
    def of(cls, examples: Sequence[GoldIt], indexes: Sequence[Index], progress: Progress) -> "Groundwork":
        progress.start("Reading the examples of 'it'", 2 + len(indexes), "steps")
        data = TrainingSet.of(examples)
        progress.advance(1)
        answers = []
        for index in indexes:
            answers.append(Answers.of(index, data.readings))
            progress.advance(1)
        rows = np.arange(len(data.examples))
        calibration, first = calibrate(data, answers, rows), FirstStage.fit(data, rows)
        progress.advance(1)
        return cls(data, calibration, [each.evidence(calibration) for each in answers], first)

    def write_model(self, folder: Path, encoder: Encoder | None, progress: Progress) -> None:
        progress.start("Training the model of 'it'", 1, "steps")
        examples = self.data.examples
        details = {
            "examples": len(examples),
            "sources": sorted({example.source for example in examples}),
            "commercial_ok": all(example.commercial_ok for example in examples),
        }
        fast = fit_model(self.data, self.first, self.evidence, None)
        if encoder:
            model = fit_model(self.data, self.first, self.evidence, partial(self.data.read, encoder))
            model.save(folder, self.calibration, details, fast)
        else:
            fast.save(folder, self.calibration, details)
        progress.advance(1)


def calibrate(data: TrainingSet, answers: Sequence[Answers], rows: Ints) -> Calibration:
    """The rule's constants for each size of index, where a non-referential candidate of unknown
    kind counts as extraposition."""
    rows = rows[data.representative[rows]]
    extraposed = data.allowed[rows, IT_LABELS.index("extraposition")]
    by_size = {each.n_tokens: each for each in answers if each.n_tokens}
    return [
        (size, calibrate_rule([by_size[size].counts[row] for row in rows], extraposed))
        for size in sorted(by_size)
    ]


@dataclass(frozen=True, slots=True)
class FirstStage:
    """The network, and what the trees learn from: its scores for examples that it had not seen."""

    rows: Ints
    folds: Ints
    vocabulary: dict[str, int]
    network: Network
    scores: Floats

    @classmethod
    @threadpool_limits.wrap(limits=1)
    def fit(cls, data: TrainingSet, rows: Ints) -> "FirstStage":
        """One network for each fold. Side by side they are one wider network, which gives their mean."""
        folds = assign_folds(data.groups[rows])
        vocabulary = choose_vocabulary([data.observations.traits[row] for row in rows])
        scores = np.zeros((len(rows), len(IT_LABELS)), dtype=np.float32)
        networks = []
        for fold in range(FOLDS):
            inside = rows[folds != fold]
            seen, unseen = data.observations.select(inside), data.observations.select(rows[folds == fold])
            traits = TraitRows.of(seen.traits, vocabulary)
            networks.append(fit_network(traits, len(vocabulary), seen.vectors, data.allowed[inside], fold))
            scores[folds == fold] = networks[-1].scores(
                TraitRows.of(unseen.traits, vocabulary), unseen.vectors
            )
        *inner, output = ([getattr(network, field.name) for network in networks] for field in fields(Network))
        traits_side, vectors_side, bias = map(np.hstack, inner)
        network = Network(traits_side, vectors_side, bias, np.vstack(output) / np.float32(FOLDS))
        return cls(rows, folds, vocabulary, network, scores)


@threadpool_limits.wrap(limits=1)
def fit_model(data: TrainingSet, first: FirstStage, evidence: Sequence[Floats], ask: Ask | None) -> ItModel:
    """`evidence` has a table for each index, and the examples take turns with them. `ask` takes rows of
    `data`."""
    observations = data.observations.select(first.rows)
    indicators = TraitRows.of(observations.traits, first.vocabulary).indicators(INDICATORS)
    copies = min(COPIES, len(evidence))
    copy, source = np.divmod(np.arange(copies * len(first.rows)), len(first.rows))
    which = (source + copy * (len(evidence) // copies)) % len(evidence)
    scores, asked = first.scores[source], np.stack(evidence)[which, first.rows[source]]
    columns = [scores, observations.measures[source], indicators[source], asked]
    consulting = None
    if ask:
        consulting = Consulting()
        blended, encoded = consulting.consult(first.scores, lambda rows: ask(first.rows[rows]))
        scores = blended[source]
        columns.append(encoded[source])
    names, inputs = tree_input_names(INDICATORS, bool(ask)), np.hstack(columns, dtype=np.float32)
    labels = np.where(data.allowed[first.rows[source]], scores, -np.inf).argmax(axis=1)

    if ask:
        kept = sorted(most_useful(_fit_trees(names, inputs, labels))[:FEATURES_WITH_ENCODER])
        names, inputs = [names[column] for column in kept], inputs[:, kept]
    held_out = first.folds[source] < 2
    trial = Forest(_fit_trees(names, inputs[~held_out], labels[~held_out]))
    held_out &= data.representative[first.rows[source]]
    scaling = _fit_scaling(scores[held_out], trial.predict(inputs[held_out]), labels[held_out])
    trees = _fit_trees(names, inputs, labels)
    return ItModel(first.vocabulary, first.network, INDICATORS, trees, Forest(trees), scaling, consulting)


def assign_folds(groups: Ints) -> Ints:
    """Whole documents, unless there are too few of them."""
    distinct, ranks = np.unique(groups, return_inverse=True)
    return (ranks if len(distinct) >= 4 * FOLDS else np.arange(len(groups))) % FOLDS


def _fit_trees(names: list[str], inputs: Floats, labels: Ints) -> str:
    return Booster(threads=1).fit(names, inputs, labels, ROUNDS, **TREE_SETTINGS)


def _fit_scaling(first: Floats, second: NDArray[np.float64], labels: Ints) -> tuple[float, ...]:
    """Choose the weights that make the probabilities of held-out examples truest."""
    start = np.array([0.5, 0.5, *[0] * len(IT_LABELS)])
    truth = np.eye(len(IT_LABELS))[labels]

    def loss(scaling: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = combine(first, second, scaling.tolist())
        error = np.exp(scores) - truth
        slope = np.array([(error * first).sum(), (error * second).sum(), *error.sum(axis=0)])
        # The pull toward `start` matters only for a label with hardly any examples.
        return -(scores * truth).sum() + ((scaling - start) ** 2).sum(), slope + 2 * (scaling - start)

    return tuple(round(weight, 3) for weight in minimize(loss, start, jac=True, method="L-BFGS-B").x.tolist())
