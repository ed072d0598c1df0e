"""Trees averaged with a small network, over the parse and linear probes of the parser's vectors."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from corefine.link.analysis import Analysis
from corefine.link.candidates import GROUPS, candidate_pairs, with_other_heads
from corefine.link.discourse import Discourse
from corefine.link.learned import LearnedLinker, blocks_of, usable
from corefine.link.pair_features import PairFeatures
from corefine.link.parsed.network import PairNetwork
from corefine.link.parsed.probes import probe_agreement, read_probes
from corefine.mentions.events import event_markables
from corefine.mentions.markable import Markable
from corefine.numeric.columns import Doubles, Floats

# A pair that the trees score lower is not worth the network's time.
_HOPELESS = -5.0


class ParsedDiscourse(Discourse):
    own_features = {"probe_agreement": probe_agreement}  # noqa: RUF012


class ParserLinker(LearnedLinker[ParsedDiscourse]):
    def find_markables(self, analyses: Sequence[Analysis]) -> list[list[Markable]]:
        found = self.finder.find([(each.syntax, each.it) for each in analyses])
        return [
            sorted(markables + event_markables(each.syntax, self.lexicon, markables), key=lambda m: m.first)
            if markables
            else []
            for each, markables in zip(analyses, found, strict=True)
        ]

    def view(self, analysis: Analysis, markables: list[Markable]) -> ParsedDiscourse:
        return ParsedDiscourse(analysis, self.lexicon, markables)

    def judge_mentions(self, discourses: Sequence[ParsedDiscourse]) -> None:
        for discourse in discourses:
            discourse.traits.update(read_probes(discourse, self.arrays["probes"]))
        super().judge_mentions(discourses)

    def candidates(self, discourse: ParsedDiscourse, group: str) -> Iterator[PairFeatures]:
        pairs = with_other_heads(discourse, candidate_pairs(discourse, group, usable(discourse)))
        return (PairFeatures(discourse, pairs.only(rows)) for rows in blocks_of(pairs))

    def pair_scores(self, group: str, features: PairFeatures, rows: Floats, by_trees: Doubles) -> Doubles:
        hopeful, scores = np.flatnonzero(by_trees > _HOPELESS), by_trees.copy()
        scores[hopeful] = (scores[hopeful] + self._networks[group].predict(rows.T[:, hopeful].T)) / 2
        return scores

    @cached_property
    def _networks(self) -> dict[str, PairNetwork]:
        held = (group for group in GROUPS if group in self.forests)
        return {group: PairNetwork.from_arrays(group, self.arrays) for group in held}
