"""Fit the network of `corefine.it.trait_network` by AdaGrad, with dropout."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from corefine.it.trait_network import Network, TraitRows, log_softmax
from corefine.numeric.columns import Floats
from corefine.train.backpropagation import AdaGrad, backpropagate, dropout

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
    of_traits, of_vectors = AdaGrad(network.trait_weights, RATE), AdaGrad(network.vector_weights, VECTOR_RATE)
    of_bias, of_output = AdaGrad(network.hidden_bias, RATE), AdaGrad(network.output_weights, RATE)
    for _ in range(EPOCHS):
        for rows in np.array_split(random.permutation(len(vectors)), -(-len(vectors) // BATCH)):
            batch = known[rows]
            used, columns = np.unique(batch.indices, return_inverse=True)
            values = batch.data * dropout(batch.data.shape, TRAIT_DROPOUT, random)
            sparse = csr_array((values, columns, batch.indptr), (len(rows), len(used)))
            dense = vectors[rows] * dropout((len(rows), vectors.shape[1]), VECTOR_DROPOUT, random)
            slopes = backpropagate(
                [(sparse, network.trait_weights[used]), (dense, network.vector_weights)],
                network.hidden_bias,
                network.output_weights,
                partial(_loss_slope, allowed[rows]),
                dropout((len(rows), HIDDEN), HIDDEN_DROPOUT, random),
            )
            of_traits.step(slopes.inputs[0], used)
            of_vectors.step(slopes.inputs[1])
            of_bias.step(slopes.bias)
            of_output.step(slopes.output)
    return network


def _loss_slope(allowed: NDArray[np.bool_], scores: Floats) -> Floats:
    probabilities = np.exp(log_softmax(scores))
    target = (probabilities + 1e-9) * allowed
    return probabilities - target / target.sum(axis=1, keepdims=True)
