"""Fit the network of `corefine.it.trait_network` by AdaGrad, with dropout."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from corefine.it.trait_network import Floats, Network, TraitRows, log_softmax

HIDDEN = 32
EPOCHS = 8
BATCH = 64
RATE = 0.05
VECTOR_RATE = 0.012
TRAIT_DROPOUT = 0.45
VECTOR_DROPOUT = 0.3
HIDDEN_DROPOUT = 0.3
MIN_TRAIT_COUNT = 3
_PREDICATES = ("verb_link=", "head_link=", "verb_head=")
"""One example of a predicate says much about it."""


def choose_vocabulary(traits: Sequence[Sequence[str]]) -> dict[str, int]:
    """Number the traits worth a weight, from 1, commonest first."""
    counts = Counter(trait for row in traits for trait in row)
    kept = [trait for trait, n in counts.items() if n >= MIN_TRAIT_COUNT or trait.startswith(_PREDICATES)]
    kept.sort(key=lambda trait: (-counts[trait], trait))
    return {trait: number for number, trait in enumerate(kept, 1)}


def fit_network(
    traits: TraitRows, n_traits: int, vectors: Floats, allowed: NDArray[np.bool_], seed: int = 0
) -> Network:
    """`allowed` marks each example's right labels: several, where its source does not tell them apart."""
    random = np.random.default_rng(seed)
    shape = (len(vectors), n_traits + 1)
    known = csr_array(((traits.numbers > 0).astype(np.float32), traits.numbers, traits.starts), shape)
    network = Network(
        np.zeros((n_traits + 1, HIDDEN), dtype=np.float32),
        random.normal(0, 0.02, (vectors.shape[1], HIDDEN)).astype(np.float32),
        np.full(HIDDEN, 0.1, dtype=np.float32),
        random.normal(0, 0.2, (HIDDEN, allowed.shape[1])).astype(np.float32),
    )
    weights = (network.trait_weights, network.vector_weights, network.hidden_bias, network.output_weights)
    squares = [np.full_like(array, 0.1) for array in weights]
    for _ in range(EPOCHS):
        for rows in np.array_split(random.permutation(len(vectors)), -(-len(vectors) // BATCH)):
            batch = known[rows]
            used, columns = np.unique(batch.indices, return_inverse=True)
            values = _drop(batch.data, TRAIT_DROPOUT, random)
            sparse = csr_array((values, columns, batch.indptr), (len(rows), len(used)))
            dense = _drop(vectors[rows], VECTOR_DROPOUT, random)

            summed = sparse @ network.trait_weights[used] + dense @ network.vector_weights
            gate = _drop((summed + network.hidden_bias > 0).astype(np.float32), HIDDEN_DROPOUT, random)
            hidden = (summed + network.hidden_bias) * gate
            probabilities = np.exp(log_softmax(hidden @ network.output_weights))
            target = (probabilities + 1e-9) * allowed[rows]
            error = probabilities - target / target.sum(axis=1, keepdims=True)
            back = (error @ network.output_weights.T) * gate

            _step(weights[0], squares[0], used, sparse.T @ back, RATE)
            _step(weights[1], squares[1], slice(None), dense.T @ back, VECTOR_RATE)
            _step(weights[2], squares[2], slice(None), back.sum(axis=0), RATE)
            _step(weights[3], squares[3], slice(None), hidden.T @ error, RATE)
    return network


def _drop(values: Floats, share: float, random: np.random.Generator) -> Floats:
    return values * (random.random(values.shape, dtype=np.float32) >= share) / np.float32(1 - share)


def _step(
    weights: Floats, squares: Floats, rows: slice | NDArray[np.int64], slope: Floats, rate: float
) -> None:
    squares[rows] = total = squares[rows] + slope * slope
    weights[rows] -= rate * slope / np.sqrt(total)
