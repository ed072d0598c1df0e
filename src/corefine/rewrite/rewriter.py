"""Give each pronoun the best words that are sure enough. All else stays as it is."""

from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from corefine.index.counting import Counter
from corefine.link.analysis import Encoding
from corefine.link.links import DOUBTED_CONFIDENCE, Linked
from corefine.link.model import CorefModel
from corefine.link.pairs import Pairs
from corefine.numeric.columns import logistic
from corefine.numeric.trees import Forest
from corefine.parse.syntax import Syntax
from corefine.results import Resolution
from corefine.rewrite.chains import Chains
from corefine.rewrite.contractions import Contractions
from corefine.rewrite.edits import Edit, applied
from corefine.rewrite.evidence import source_features
from corefine.rewrite.grammar import Grammar
from corefine.rewrite.idioms import is_fixed_wording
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
    contractions: Contractions

    @classmethod
    def of(cls, model: CorefModel, has_encoder: bool, policy: Policy, counter: Counter) -> "Rewriter":
        """A shipped forest serves a model that has none, as one of format version 1, and the papers'
        methods, which run no encoder."""
        forest = model.forests.get(FOREST)
        if forest is None or (forest.reads_encoder and not has_encoder):
            forest = Forest.load(model_part(None, "coref", fast=not has_encoder) / f"{FOREST}.txt")
        return cls(forest, policy, Contractions(counter))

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
        features = source_features(chains, pairs, self.forest.feature_names)
        confidence = _as_stated(chains, pairs, logistic(self.forest.score(features)))
        if linked.doubted:
            is_doubted = np.isin(pairs.anaphor, linked.doubted)
            confidence[is_doubted] = confidence[is_doubted].clip(max=DOUBTED_CONFIDENCE)
        confidence[chains.vouched_noun[pairs.anaphor] == pairs.antecedent] = 1.0
        text, substitutions = applied(resolution.text, self._edits(chains, pairs, confidence.round(4)))
        return replace(resolution, resolved_text=text, substitutions=substitutions)

    def _edits(self, chains: Chains, pairs: Pairs, confidence: NDArray[np.float64]) -> list[Edit]:
        least, source = self.policy.min_confidence, pairs.antecedent
        order = np.lexsort((-confidence - _preference(chains, pairs), pairs.anaphor))
        order = order[confidence[order] >= least]
        options = zip(
            *(column[order].tolist() for column in (pairs.anaphor, source, confidence)), strict=True
        )
        phrases, grammar = Phrases(chains), Grammar(chains, self.contractions)
        inserted: dict[int, Inserted] = {}
        edits: list[Edit] = []
        for target, ranked in groupby(options, itemgetter(0)):
            if not grammar.has_room(target):
                continue
            for _, lender, chance in ranked:
                phrase = phrases.lent(lender, target, inserted)
                if phrase and chance * phrase.confidence < least:
                    phrase = phrases.lent(lender, target, {})
                words = phrase and grammar.words_for(target, phrase)
                if phrase and words and (changes := grammar.changes(target, words, phrase)):
                    sure = round(chance * phrase.confidence, 4)
                    inserted[chains.markables[target].head] = Inserted(words, sure)
                    edits.append(Edit(target, lender, *changes[0], sure))
                    edits += (Edit(target, None, *verb, sure) for verb in changes[1:])
                    break
        return _in_one_person(chains, edits)


def _in_one_person(chains: Chains, edits: list[Edit]) -> list[Edit]:
    """A sentence has all its *I* replaced or none, since "Rod thinks I erred" speaks of two people. So with
    *we* and *you*. A formula such as "I mean" or "thank you" does not count."""
    syntax, replaced = chains.syntax, {edit.mention_id for edit in edits}

    def place(mention: int) -> tuple[int, ...]:
        sentence = syntax.sentence[chains.head[mention]]
        return sentence, chains.quotation[mention], chains.markables[mention].family_number

    if not chains.is_participant[list(replaced)].any():
        return edits
    kept = {
        place(mention)
        for mention in np.flatnonzero(chains.is_participant).tolist()
        if mention not in replaced and not is_fixed_wording(syntax, chains.markables[mention].head)
    }
    return [edit for edit in edits if place(edit.mention_id) not in kept]


def _preference(chains: Chains, pairs: Pairs) -> NDArray[np.float64]:
    target, source = pairs.anaphor, pairs.antecedent
    nearer = np.minimum(np.abs(chains.nouns_so_far[target] - chains.nouns_so_far[source]), _MAX_NEARER_NOUNS)
    return (
        _WORTH_OF_NAME * chains.is_name[source]
        - _COST_OF_NEARER_NOUN * nearer
        - _COST_OF_FOLLOWING * (source > target)
    )


def _as_stated(chains: Chains, pairs: Pairs, confidence: NDArray[np.float64]) -> NDArray[np.float64]:
    """Where the document states who *I*, *we* or *you* is, that name is as sure as the link."""
    for row in np.flatnonzero(chains.is_stated[pairs.anaphor]).tolist():
        target, source = pairs.anaphor[row], pairs.antecedent[row]
        link, stated, said = (
            chains.linked.links[target],
            chains.stated_name[target],
            chains.utterances[target],
        )
        sure = link and link.score
        if said and not link and stated >= 0:
            # The first *I* of a letter has no link, since the signature follows it.
            sure = (
                said.confidence
                if stated == said.speaker
                else min(confidence[row], said.addressee_confidence or 0)
            )
        if sure is not None and stated >= 0:
            is_label = set(chains.markables[stated].name) <= set(chains.markables[source].name)
            confidence[row] = sure if is_label else min(sure, confidence[row])
    return confidence
