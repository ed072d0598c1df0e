"""Trees that rank the encoder's shortlist, and learn what to add to its scores."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from corefine.lexicon import Lexicon
from corefine.link.analysis import Analysis
from corefine.link.candidates import candidate_pairs, members_of, with_other_heads
from corefine.link.discourse import Discourse
from corefine.link.encoded.mentions import EncodedMentions
from corefine.link.learned import LearnedLinker, usable
from corefine.link.pair_features import PairFeatures
from corefine.mentions.markable import Markable
from corefine.numeric.columns import Doubles, Floats


def _likeness_to(member: str, features: Any) -> Floats:
    return features.discourse.encoded.compare(features.a, features[f"_{member}"])[0]


class EncodedDiscourse(Discourse):
    own_features = {  # noqa: RUF012
        "encoder_likeness": lambda pairs: pairs.discourse.encoded.compare(pairs.a, pairs.b)[0],
        **{f"encoder_like_{name}": partial(_likeness_to, name) for name in ("best", "last", "noun", "first")},
    }

    def __init__(self, analysis: Analysis, lexicon: Lexicon, markables: list[Markable]) -> None:
        super().__init__(analysis, lexicon, markables)
        assert analysis.encoding
        self.encoded = EncodedMentions(analysis.encoding, markables)
        self.traits.update(self.encoded.traits())


class EncoderLinker(LearnedLinker[EncodedDiscourse]):
    def find_markables(self, analyses: Sequence[Analysis]) -> list[list[Markable]]:
        """A text without a token has no reading."""
        read = [(each.syntax, each.it, each.encoding.reading) for each in analyses if each.encoding]
        found = iter(self.finder.find_in_readings(read))
        return [next(found) if each.encoding else [] for each in analyses]

    def view(self, analysis: Analysis, markables: list[Markable]) -> EncodedDiscourse:
        return EncodedDiscourse(analysis, self.lexicon, markables)

    def candidates(self, discourse: EncodedDiscourse, group: str) -> Iterator[PairFeatures]:
        likely, encoded = usable(discourse), discourse.encoded
        by_rule = candidate_pairs(discourse, group, likely)
        for block in encoded.with_near(by_rule, members_of(discourse, group), likely):
            pairs, read = encoded.shortlist(with_other_heads(discourse, block))
            features = PairFeatures(discourse, pairs)
            features.update(read)
            yield features

    def pair_scores(self, group: str, features: PairFeatures, rows: Floats, by_trees: Doubles) -> Doubles:
        return by_trees + features["encoder_score"]
