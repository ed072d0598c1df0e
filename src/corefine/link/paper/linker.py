"""Figure 1 of the paper: noun phrases go to the filters and the classifier, pronouns to Lappin and Leass."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from corefine.errors import CorefineError
from corefine.lexicon import Lexicon
from corefine.link.links import Link, Linked
from corefine.link.pairs import Pairs
from corefine.link.paper.attributes import NounPhrases
from corefine.link.paper.pronouns import SalienceResolver
from corefine.mentions.finder import stands_alone
from corefine.mentions.markable import Markable
from corefine.numeric.columns import Features, best_of_groups, logistic
from corefine.numeric.trees import Forest
from corefine.parse.syntax import Syntax

SALIENCE = "salience"


@dataclass(frozen=True, slots=True)
class Decisions:
    """Links, with the evidence from which a small model tells how often such a link is right."""

    pairs: Pairs
    evidence: Features


class PaperLinker:
    def __init__(self, forests: Mapping[str, Forest], method: str, lexicon: Lexicon) -> None:
        """`forests` holds what `train_paper` returns; `method` is `paper` or `tree`."""
        if not {method, f"{method}_score", f"{SALIENCE}_score"} <= forests.keys():
            raise CorefineError(f"The model has no part for the method {method!r}. Train it again.")
        self._forests, self._method, self._lexicon = forests, method, lexicon

    def link(self, syntax: Syntax, markables: list[Markable]) -> Linked:
        if not markables:
            return Linked([], [])
        phrases = NounPhrases(syntax, self._lexicon, markables)
        nouns = link_noun_phrases(phrases, self._forests[self._method], self._method)
        pronouns = link_pronouns(syntax, markables)
        links: list[Link | None] = [None] * len(markables)
        for method, decisions in ((self._method, nouns), (SALIENCE, pronouns)):
            scores = logistic(self._forests[f"{method}_score"].score(decisions.evidence))
            columns = decisions.pairs.anaphor, decisions.pairs.antecedent, scores
            for anaphor, antecedent, score in zip(*(column.tolist() for column in columns), strict=True):
                _store(links, anaphor, antecedent, round(score, 4), method)
        return Linked(markables, links).without_singletons_but([stands_alone(syntax, m) for m in markables])


def link_noun_phrases(phrases: NounPhrases, classifier: Forest, method: str) -> Decisions:
    """Each takes the likeliest candidate that the classifier accepts, the nearest among equals."""
    pairs, attributes = phrases.filtered_candidates()
    output = classifier.score(attributes)
    # A leaf of the single tree holds its share of positive pairs, as in J48.
    probability = output if method == "tree" else logistic(output)
    best = best_of_groups(probability, pairs.anaphor)
    best = best[probability[best] > 0.5]
    evidence = {name: values[best] for name, values in attributes.items()}
    return Decisions(pairs.only(best), {"probability": probability[best], **evidence})


def link_pronouns(syntax: Syntax, markables: list[Markable]) -> Decisions:
    choices = SalienceResolver(syntax, markables).resolve()
    rows = [(choice.pronoun, choice.antecedent, choice.weight, choice.runner_up) for choice in choices]
    pronoun, antecedent, weight, runner_up = np.array(rows, dtype=np.int64).reshape(-1, 4).T
    family = np.array([m.family_number for m in markables])
    head = np.array([markable.head for markable in markables])
    evidence = {
        "weight": weight,
        "lead": weight - runner_up,
        "runner_up": runner_up,
        "mentions_apart": pronoun - antecedent,
        "sentences_apart": syntax.sentence[head[pronoun]] - syntax.sentence[head[antecedent]],
        "family": family[pronoun],
        "antecedent_family": family[antecedent],
    }
    return Decisions(Pairs(pronoun, antecedent), evidence)


def _store(links: list[Link | None], anaphor: int, antecedent: int, score: float, method: str) -> None:
    """Links point backward. A pronoun that points forward takes over the link that leaps over it, or else
    becomes the antecedent of the first mention of the chain."""
    while antecedent > anaphor and (link := links[antecedent]):
        antecedent = link.antecedent
    links[max(anaphor, antecedent)] = Link(min(anaphor, antecedent), score, method)
