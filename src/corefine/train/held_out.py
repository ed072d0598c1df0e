"""Set some of the training data aside, and score the new and the earlier model on it."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from corefine.errors import CorefineError
from corefine.evaluate.chain_scores import annotatable, clusters_of, score_chains
from corefine.evaluate.gold import GoldDocument
from corefine.evaluate.it_gold import GoldIt
from corefine.evaluate.it_scores import ANY, decide_all, score_labels
from corefine.pipeline import Resolver, load_it_finder
from corefine.train.coref import TrainingData
from corefine.train.excerpts import excerpts
from corefine.train.it import MIN_EXAMPLES
from corefine.workers.progress import Progress

MIN_LINKS = 50
_SHARE, _FEWEST, _MOST = 10, 2, 100
_PARTS = 6
"""Fewer documents than this are cut up, so that some text can be held out."""


@dataclass(frozen=True)
class Comparison:
    measure: str
    count: int
    unit: str
    new: float
    earlier: float
    """Of the model that the training began with."""
    needs_gain: bool = False
    """Marks are mostly errors of the earlier model, so that to match it is to have learned nothing."""

    @property
    def is_worse(self) -> bool:
        return round(self.new, 1) < round(self.earlier, 1)

    @property
    def is_in_vain(self) -> bool:
        return self.needs_gain and self.new == self.earlier


def split_documents(documents: Sequence[GoldDocument]) -> tuple[list[GoldDocument], list[GoldDocument]]:
    """Those to train on, shuffled, and those to hold out. The split is the same under any `--seed`."""
    n_links = TrainingData(documents).n_links
    if n_links < MIN_LINKS:
        raise CorefineError(
            f"The training files are too small to learn from: they link {n_links} of their mentions to an "
            f"earlier one, and at least {MIN_LINKS} are needed. Annotate more text, or use the shipped model."
        )
    parts = [document for document in documents if document.text.strip()]
    if len(parts) < _PARTS:
        size = sum(len(document.text) for document in parts) // _PARTS
        parts = [part for document in parts for part in excerpts(document, size)]
    random.Random(0).shuffle(parts)
    linked = [number for number, part in enumerate(parts) if TrainingData([part]).n_links]
    if len(linked) <= _FEWEST:
        raise CorefineError(
            f"Only {len(linked)} of the {len(parts)} training documents have a chain, so none can be held "
            "out. Check their annotation."
        )
    held = linked[: min(max(len(linked) // _SHARE, _FEWEST), _MOST)]
    return [part for number, part in enumerate(parts) if number not in held], [parts[n] for n in held]


def split_its(examples: Sequence[GoldIt]) -> tuple[list[GoldIt], list[GoldIt]]:
    """By document. Nothing is held out where too little would remain."""
    documents = list(dict.fromkeys(example.document or example.text for example in examples))
    held = set(random.Random(0).sample(documents, len(documents) // _SHARE))
    sides: tuple[list[GoldIt], list[GoldIt]] = [], []
    for example in examples:
        sides[(example.document or example.text) in held].append(example)
    return sides if len(sides[0]) >= 2 * MIN_EXAMPLES else (list(examples), [])


def compare_chains(
    documents: Sequence[GoldDocument],
    new: Resolver,
    earlier: Resolver,
    progress: Progress,
    *,
    singletons: bool,
) -> Comparison:
    """Through every stage, as `corefine score` does."""
    progress.start("Scoring", 2 * len(documents), "documents")

    def score(resolver: Resolver) -> float:
        predicted = []
        for resolution in resolver.stream([document.source for document in documents]):
            predicted.append(clusters_of(resolution))
            progress.advance(1)
        return score_chains(
            documents, list(map(annotatable, documents, predicted)), singletons=singletons, by_genre=False
        )["CoNLL F1"]

    measure = "CoNLL F1 with singletons" if singletons else "CoNLL F1"
    return Comparison(measure, len(documents), "document", score(new), score(earlier))


def compare_its(
    examples: Sequence[GoldIt],
    model: Path,
    start: Path | None,
    index: Path | None,
    progress: Progress,
    *,
    fast: bool,
) -> Comparison:
    folders = {"new": model, "earlier": start}
    classifiers = {name: load_it_finder(index, at, fast=fast).classifier for name, at in folders.items()}
    gold = [example.label for example in examples]
    new, earlier = (
        score_labels(gold, [decision.label for decision in decisions])[ANY].f1.value
        for decisions in decide_all(examples, classifiers, progress).values()
    )
    return Comparison("F1 of non-referential 'it'", len(examples), "example", new, earlier)
