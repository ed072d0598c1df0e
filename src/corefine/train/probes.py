"""Fit the probes of `corefine.link.parsed.probes`, by ridge regression."""

from collections.abc import Sequence

import numpy as np

from corefine.link.codes import Kind
from corefine.link.parsed.probes import probe_inputs
from corefine.link.traits import DEFINITE_DETERMINERS
from corefine.numeric.columns import Floats
from corefine.train.examples import FOLDS, Example, mention_targets

_RIDGE = 10.0


def train_probes(examples: Sequence[Example]) -> list[Floats]:
    """Weights without each fold, then with all."""
    inputs = np.concatenate([probe_inputs(example.discourse, slice(None)) for example in examples])
    fold = np.concatenate([np.full(example.discourse.size, example.fold) for example in examples])
    targets = list(map(mention_targets, examples))

    def trait(name: str) -> np.ndarray:
        return np.concatenate([example.discourse.traits[name] for example in examples])

    noun, repeats = trait("kind") < Kind.PRONOUN, trait("head_before") > 0
    definite = np.isin(trait("determiner"), DEFINITE_DETERMINERS)
    problems = [
        (["in_chain", "anaphoric", "he", "it", "they", "participant"], np.ones_like(noun)),
        (["anaphoric"], noun & repeats),
        (["anaphoric"], noun & ~repeats & definite),
    ]
    weights = []
    for names, cases in problems:
        size = inputs.shape[1]
        wanted = [np.concatenate([each[name] for each in targets]) for name in names]
        data = np.hstack([inputs, np.array(wanted, dtype=np.float32).T])
        parts = (data[cases & (fold == number)] for number in range(FOLDS + 1))
        grams = np.array([part.T @ part for part in parts], dtype=float)[:, :size]
        grams = grams.sum(axis=0) - grams
        weights.append(np.linalg.solve(grams[:, :, :size] + _RIDGE * np.eye(size), grams[:, :, size:]))
    return list(np.concatenate(weights, axis=2).astype(np.float32))
