"""The encoder's opinion of an *it*, which is asked only where the network is in doubt."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from corefine.encode.encoder import Encoder
from corefine.it.context import Context
from corefine.it.trait_network import log_softmax
from corefine.numeric.columns import Floats, Ints
from corefine.results import IT_LABELS

ENCODER_FEATURES = tuple(f"encoder_{label}" for label in IT_LABELS)

Ask = Callable[[Ints], Floats]
"""The encoder's logits for these rows of a batch."""


@dataclass(frozen=True, slots=True)
class Consulting:
    doubt: float = 0.01
    """The encoder is not asked where the network is within this of sure of reference or extraposition."""
    share: float = 0.65
    """Its weight against the network's. Fixed, not fitted: its teachers have seen the training examples."""

    def consult(self, network_scores: Floats, ask: Ask) -> tuple[Floats, Floats]:
        """The logarithm of each label's probability by both together, and by the encoder, or NaN."""
        blended, encoded = network_scores.copy(), np.full_like(network_scores, np.nan)
        rows = np.flatnonzero(np.exp(network_scores[:, :2]).max(axis=1) < 1 - self.doubt)
        if len(rows):
            encoded[rows] = log_softmax(ask(rows))
            blended[rows] = log_softmax(self.share * encoded[rows] + (1 - self.share) * network_scores[rows])
        return blended, encoded


def read_sentences(encoder: Encoder, contexts: Sequence[Context]) -> Floats:
    """The logits of each *it*. A sentence is read alone, so no other text can change them."""
    read = lru_cache(maxsize=1)(encoder.read_it)
    logits = []
    for context in contexts:
        syntax, token = context.syntax, context.token
        sentence = syntax.sentence[token]
        first, stop = syntax.sentence_starts[sentence : sentence + 2].tolist()
        logits.append(read(syntax, first, stop)[token - first])
    return np.array(logits)
