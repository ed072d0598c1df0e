"""Linear read-outs of the parser's own vectors, which trees cannot use well one number at a time."""

import numpy as np

from corefine.link.discourse import Discourse
from corefine.link.pair_features import PairFeatures
from corefine.numeric.columns import Features, Floats

PROBES = ("chain", "anaphor", "he", "it", "they", "participant", "repeat", "renaming")
"""Whether a mention is in a chain; has an antecedent; shares a chain with each kind of pronoun; and, for a
noun, has an antecedent if its head has occurred before, and if it has not."""
_BLOCK_MENTIONS = 5_000


def read_probes(discourse: Discourse, weights: Floats) -> Features:
    blocks = (slice(start, start + _BLOCK_MENTIONS) for start in range(0, discourse.size, _BLOCK_MENTIONS))
    values = np.concatenate([probe_inputs(discourse, block) @ weights for block in blocks])
    return {f"probe_{name}": column for name, column in zip(PROBES, values.T, strict=True)}


def probe_agreement(pairs: PairFeatures) -> Floats:
    """The antecedent's probe for the anaphor's kind of pronoun."""
    probes = np.array([pairs.discourse.traits[f"probe_{name}"] for name in ("he", "he", "it", "they")])
    return probes[pairs["_share"], pairs.b]


def probe_inputs(discourse: Discourse, block: slice) -> Floats:
    head, first = discourse.head[block], discourse.first[block]
    tensor, vectors, word = discourse.syntax.contexts, discourse.word_vectors, discourse.word
    # A noun speaks for itself; of a pronoun, the predicate says more.
    pronoun = discourse.is_pronoun[block, None]
    predicate = vectors[word[discourse.predicate[block]]]
    return np.concatenate(
        [
            tensor[head] * np.float32(0.1),
            tensor[first] * np.float32(0.1),
            vectors[word[head]],
            predicate * pronoun,
            np.ones((len(head), 1), dtype=np.float32),
        ],
        axis=1,
    )
