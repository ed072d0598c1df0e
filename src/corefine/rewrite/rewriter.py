"""Give each pronoun the best words that are sure enough. All else stays as it is."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from corefine.link.encoded import Encoding
from corefine.link.links import Linked
from corefine.link.model import CorefModel
from corefine.link.pairs import Pairs
from corefine.numeric.columns import logistic
from corefine.numeric.trees import Forest
from corefine.parse.syntax import Syntax
from corefine.results import Resolution
from corefine.rewrite.chains import Chains
from corefine.rewrite.edits import Edit, applied
from corefine.rewrite.evidence import source_features
from corefine.rewrite.grammar import Grammar
from corefine.rewrite.lending import Inserted, Phrases
from corefine.rewrite.policy import Policy
from corefine.rewrite.sources import find_targets, source_pairs
from corefine.storage.shipped import model_part
from corefine.voices.layout import Voices

FOREST = "source"
# In the choice among sources, as confidence. A name says more than a description. The best of many guesses
# is too good, so a source pays for each noun of its chain that is nearer, and for following the pronoun.
_WORTH_OF_NAME, _COST_OF_NEARER_NOUN, _COST_OF_FOLLOWING = 0.04, 0.02, 0.1
_MAX_NEARER_NOUNS = 4


@dataclass(frozen=True)
class Rewriter:
    forest: Forest
    policy: Policy

    @classmethod
    def of(cls, model: CorefModel, has_encoder: bool, policy: Policy) -> "Rewriter":
        """A shipped forest serves a model that has none, as one of format version 1, and the papers'
        methods, which run no encoder."""
        forest = model.forests.get(FOREST)
        if forest is None or (forest.reads_encoder and not has_encoder):
            forest = Forest.load(model_part(None, "coref", fast=not has_encoder) / f"{FOREST}.txt")
        return cls(forest, policy)

    def rewrite(
        self,
        resolution: Resolution,
        syntax: Syntax,
        voices: Voices,
        linked: Linked,
        encoding: Encoding | None = None,
    ) -> Resolution:
        if not any(linked.links):
            return resolution
        chains = Chains(syntax, voices, linked, resolution, encoding if self.forest.reads_encoder else None)
        pairs = source_pairs(chains, find_targets(chains, self.policy))
        if not len(pairs.anaphor):
            return resolution
        confidence = _with_labels(chains, pairs, logistic(self.forest.score(source_features(chains, pairs))))
        text, substitutions = applied(resolution.text, self._edits(chains, pairs, confidence.round(4)))
        return replace(resolution, resolved_text=text, substitutions=substitutions)

    def _edits(self, chains: Chains, pairs: Pairs, confidence: NDArray[np.float64]) -> Iterator[Edit]:
        least, source = self.policy.min_confidence, pairs.antecedent
        order = np.lexsort((-confidence - _preference(chains, pairs), pairs.anaphor))
        order = order[confidence[order] >= least]
        options = zip(
            *(column[order].tolist() for column in (pairs.anaphor, source, confidence)), strict=True
        )
        phrases, grammar = Phrases(chains), Grammar(chains)
        inserted: dict[int, Inserted] = {}
        for target, ranked in groupby(options, itemgetter(0)):
            if not grammar.has_room(target):
                continue
            for _, lender, chance in ranked:
                phrase = phrases.lent(lender, target, inserted)
                if phrase and chance * phrase.confidence < least:
                    phrase = phrases.lent(lender, target, {})
                if phrase and (words := grammar.words_for(target, phrase)):
                    sure = round(chance * phrase.confidence, 4)
                    inserted[chains.markables[target].head] = Inserted(words, sure)
                    own, *verbs = grammar.changes(target, words, phrase.plural)
                    yield Edit(target, lender, *own, sure)
                    yield from (Edit(target, None, *verb, sure) for verb in verbs)
                    break


def _preference(chains: Chains, pairs: Pairs) -> NDArray[np.float64]:
    target, source = pairs.anaphor, pairs.antecedent
    nearer = np.minimum(np.abs(chains.nouns_so_far[target] - chains.nouns_so_far[source]), _MAX_NEARER_NOUNS)
    return (
        _WORTH_OF_NAME * chains.is_name[source]
        - _COST_OF_NEARER_NOUN * nearer
        - _COST_OF_FOLLOWING * (source > target)
    )


def _with_labels(chains: Chains, pairs: Pairs, confidence: NDArray[np.float64]) -> NDArray[np.float64]:
    """In a labelled turn, the labels link *I* and *you*, so a label's name is as sure as the link."""
    for row in np.flatnonzero(chains.is_participant[pairs.anaphor]).tolist():
        target, source = pairs.anaphor[row], pairs.antecedent[row]
        said, link = chains.utterances[target], chains.linked.links[target]
        if not (said and said.labelled and link):
            continue
        for label in (said.speaker, said.addressee):
            is_same = label is not None and chains.entity[label] == chains.entity[source]
            if label is not None and is_same and chains.markables[target].number != "plural":
                name = set(chains.markables[label].name)
                if name and name <= set(chains.markables[source].name):
                    confidence[row] = link.score
    return confidence
