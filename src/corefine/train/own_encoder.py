"""The encoder that a user's model carries: a copy of the shipped one, or that one fine-tuned."""

from collections.abc import Sequence
from importlib.util import find_spec

import numpy as np

from corefine.encode.encoder import Encoder
from corefine.encode.inputs import READ_SCHEMES
from corefine.evaluate.gold import GoldDocument
from corefine.parse.syntax import Syntax
from corefine.train.alignment import place_clusters

_SAMPLE_TOKENS = 10_000


def can_fine_tune() -> bool:
    return all(map(find_spec, ("torch", "transformers", "onnx")))


def fitting_scheme(encoder: Encoder, documents: Sequence[GoldDocument], parses: Sequence[Syntax]) -> int:
    """The scheme under which the encoder finds the annotated mentions best, by F1 on the first documents."""
    right, total, tokens = np.zeros(READ_SCHEMES), np.ones(READ_SCHEMES), 0
    for document, syntax in zip(documents, parses, strict=False):
        if syntax.size and tokens < _SAMPLE_TOKENS:
            reading, tokens = encoder.read(syntax), tokens + syntax.size
            gold = [m.first * syntax.size + m.stop for m in place_clusters(syntax, document.clusters)]
            found = reading.logits > 0
            right += found[np.isin(reading.first * syntax.size + reading.stop, gold)].sum(axis=0)
            total += found.sum(axis=0) + len(gold)
    return encoder.schemes[(right / total).argmax()]
