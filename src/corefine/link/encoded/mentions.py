"""The encoder's view of a document's mentions: traits, candidates and features, all named `encoder_...`."""

from collections.abc import Iterator

import numpy as np

from corefine.encode.inputs import CLASSES, READ_SCHEMES, SCHEMES
from corefine.link.analysis import Encoding
from corefine.link.pairs import Pairs
from corefine.mentions.encoded_spans import LEAST_CHANCE
from corefine.mentions.markable import Markable
from corefine.numeric.columns import (
    Features,
    Flags,
    Floats,
    Ints,
    as_floats,
    expand_ranges,
    ranks_in_groups,
    softmax_with_none,
)

_NEAR_MENTIONS = 80
_BLOCK_MENTIONS = 2_000
# For what the encoder did not take for a mention at all.
_UNREAD = -12.0
_LIKELIEST, _LEAST_PROBABILITY = 8, 0.001
_LIKEST, _LEAST_LIKENESS = 3, -1.0
_NAMED_CLASSES = ("person", "organization", "place", "event", "abstract", "object", "time")


class EncodedMentions:
    def __init__(self, encoding: Encoding, markables: list[Markable]) -> None:
        self._encoding = encoding
        self._span = np.array([markable.span for markable in markables])
        self.chance = np.array([markable.chance for markable in markables], dtype=np.float32)
        """That the head is in a chain, with these edges or others."""
        self._log_chance = np.log(self.chance + np.float32(np.exp(_UNREAD)))

    def traits(self) -> Features:
        reading = self._encoding.reading
        logits = np.vstack([reading.logits, np.full(READ_SCHEMES, _UNREAD)])[self._span]
        weights = np.exp(np.vstack([reading.classes, np.zeros(len(CLASSES))])[self._span].clip(max=30))
        shares = weights / weights.sum(axis=1, keepdims=True)
        return as_floats(
            {
                "encoder_chance": self.chance,
                **{f"encoder_{name}": column for name, column in zip(SCHEMES, logits.T, strict=False)},
                **{f"encoder_{name}": shares[:, CLASSES.index(name)] for name in _NAMED_CLASSES},
            }
        )

    def with_near(self, pairs: Pairs, asks: Flags, usable: Flags) -> Iterator[Pairs]:
        """`pairs`, and each of `asks` with the likely mentions just before it. These are many, so they are
        made a block at a time."""
        size, likely = len(usable), np.flatnonzero(usable & (self.chance > LEAST_CHANCE))
        for start in range(0, size, _BLOCK_MENTIONS):
            bounds = [start, start + _BLOCK_MENTIONS]
            places = np.arange(*likely.searchsorted(bounds))
            places = places[asks[likely[places]]]
            owner, earlier = expand_ranges(np.maximum(places - _NEAR_MENTIONS, 0), places)
            near = Pairs(likely[places[owner]], likely[earlier])
            yield near.union(pairs.only(slice(*pairs.anaphor.searchsorted(bounds))), size)

    def compare(self, a: Ints, b: Ints) -> tuple[Floats, Floats]:
        """The logit that two mentions are one entity, and the score of `b` as the antecedent of `a`, against
        0 for having none. Either may come first in the text, and `b` may be -1."""
        read = np.flatnonzero((b >= 0) & (self._span[a] >= 0) & (self._span[b] >= 0))
        one, other = self._span[a[read]], self._span[b[read]]
        later, earlier = np.maximum(one, other), np.minimum(one, other)
        order = np.argsort(later, kind="stable")
        scores = np.full((2, len(a)), _UNREAD, dtype=np.float32)
        scores[:, read[order]] = self._encoding.encoder.compare(
            self._encoding.reading, later[order], earlier[order]
        )
        return scores[0], np.maximum(
            scores[1] + self._log_chance[a] + self._log_chance[b], np.float32(_UNREAD)
        )

    def shortlist(self, pairs: Pairs) -> tuple[Pairs, Features]:
        """The pairs that the encoder favours, with what it says of them."""
        anaphor = pairs.anaphor
        likeness, score = self.compare(anaphor, pairs.antecedent)
        probability = softmax_with_none(score, anaphor)
        rank, likeness_rank = ranks_in_groups(score, anaphor), ranks_in_groups(likeness, anaphor)
        keep = (rank < _LIKELIEST) & (probability > _LEAST_PROBABILITY)
        keep |= (likeness_rank < _LIKEST) & (likeness > _LEAST_LIKENESS)
        features: Features = {
            "encoder_score": score,
            "encoder_probability": probability,
            "encoder_likeness": likeness,
            "encoder_rank": rank,
            "encoder_likeness_rank": likeness_rank,
            "encoder_anaphoric": np.bincount(anaphor, probability)[anaphor],
        }
        return pairs.only(keep), {name: values[keep] for name, values in features.items()}
