"""Lappin and Leass (1994): a pronoun takes the most salient candidate that the filters leave."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from corefine.link.paper.binding import bound_by, is_reciprocal, is_stressed_by, ruled_out_by
from corefine.link.paper.domains import Domains
from corefine.link.paper.filters import Agreement
from corefine.mentions.finder import stands_alone
from corefine.mentions.markable import Markable
from corefine.mentions.salience import CATAPHORA, PARALLELISM, salience_factors
from corefine.parse.syntax import Syntax

SENTENCES_KEPT = 4
# Only a list with no full stops comes near this; it keeps the cost of a pronoun constant.
_MAX_MENTIONS_APART = 80


@dataclass(slots=True, eq=False)
class EquivalenceClass:
    """The mentions of one referent so far."""

    agreement: Agreement
    sentence: int
    """That of its latest mention."""
    inherited: int = 0
    """What earlier sentences add to its weight, as of `sentence`."""
    factors: tuple[int, ...] = ()
    """The weight of each factor in `sentence`, where each counts once however many mentions have it."""

    def weight(self, sentence: int) -> int:
        """Halved for each sentence since."""
        return (self.inherited + sum(self.factors)) >> (sentence - self.sentence)

    def add(self, sentence: int, factors: tuple[int, ...], agreement: Agreement) -> None:
        if sentence == self.sentence and self.factors:
            self.factors = tuple(map(max, self.factors, factors))
        else:
            self.inherited, self.factors, self.sentence = self.weight(sentence), factors, sentence
        self.agreement = self.agreement.completed_by(agreement)


@dataclass(frozen=True, slots=True)
class Choice:
    """The antecedent of a pronoun. It follows the pronoun in a case of cataphora."""

    pronoun: int
    antecedent: int
    weight: int
    runner_up: int
    """The weight of the second candidate, or 0."""


class SalienceResolver:
    def __init__(self, syntax: Syntax, markables: list[Markable]) -> None:
        self._syntax, self._markables, self._domains = syntax, markables, Domains(syntax)
        self._agreements = [Agreement.of(syntax, markable) for markable in markables]
        self._heads = [markable.head for markable in markables]
        self._sentences: list[int] = syntax.sentence[[markable.first for markable in markables]].tolist()
        weights = np.stack([weights[self._heads] for weights in salience_factors(syntax).values()], axis=1)
        self._factors = list(map(tuple, weights.tolist()))
        self._refers = [stands_alone(syntax, markable) for markable in markables]
        self._classes: dict[int, EquivalenceClass] = {}

    def resolve(self) -> Iterator[Choice]:
        for _, group in groupby(range(len(self._markables)), self._sentences.__getitem__):
            anaphors = []
            # All other noun phrases of the sentence come first, since a pronoun may point forward.
            for number in group:
                if self._is_anaphor(number):
                    anaphors.append(number)
                else:
                    self._enter(number, None)
            for number in anaphors:
                choice = self._choose(number)
                self._enter(number, choice.antecedent if choice else None)
                if choice:
                    yield choice

    def _is_anaphor(self, number: int) -> bool:
        markable = self._markables[number]
        if markable.pronoun:
            return self._refers[number]
        if is_reciprocal(self._syntax, markable):
            self._agreements[number] = Agreement("plural", 0, "unknown", "unknown")
            return True
        return False

    def _enter(self, number: int, antecedent: int | None) -> None:
        sentence, agreement = self._sentences[number], self._agreements[number]
        joined = EquivalenceClass(agreement, sentence) if antecedent is None else self._classes[antecedent]
        joined.add(sentence, self._factors[number], agreement)
        self._classes[number] = joined

    def _choose(self, number: int) -> Choice | None:
        pronoun = self._markables[number].pronoun
        is_lexical_anaphor = pronoun is None or pronoun.reflexive
        candidates = self._binders(number) if is_lexical_anaphor else self._antecedents(number)
        # Of equal weights, the nearer wins.
        ranked = sorted((self._weight(number, other), -abs(number - other), other) for other in candidates)
        if not ranked or ranked[-1][0] <= 0:
            return None
        return Choice(number, ranked[-1][2], ranked[-1][0], ranked[-2][0] if len(ranked) > 1 else 0)

    def _weight(self, pronoun: int, candidate: int) -> int:
        weight = self._classes[candidate].weight(self._sentences[pronoun])
        slot, other_slot = (self._domains.argument_of(self._heads[n])[1] for n in (pronoun, candidate))
        return weight + CATAPHORA * (candidate > pronoun) + PARALLELISM * (slot == other_slot > 0)

    def _antecedents(self, number: int) -> list[int]:
        """The latest mention of each class that agrees and of which the syntactic filter forbids none."""
        head, sentence = self._heads[number], self._sentences[number]
        latest: dict[EquivalenceClass, int] = {}
        excluded = set()
        for other in self._agreeing(number, SENTENCES_KEPT):
            markable = self._markables[other]
            if self._sentences[other] == sentence and (
                ruled_out_by(self._domains, head, markable.head, markable.pronoun is not None)
                or self._encloses(markable, head)
            ):
                excluded.add(self._classes[other])
            else:
                latest.setdefault(self._classes[other], other)
        return [other for referent, other in latest.items() if referent not in excluded]

    def _encloses(self, markable: Markable, pronoun: int) -> bool:
        """Whether the pronoun is part of the phrase, but for a clause within it: "a man who lost his way"."""
        clause = self._syntax.clause
        return markable.first <= pronoun < markable.stop and clause[pronoun] == clause[markable.head]

    def _binders(self, number: int) -> list[int]:
        head = self._heads[number]
        return [
            other
            for other in self._agreeing(number, 1)
            if bound_by(self._domains, head, self._heads[other])
            or is_stressed_by(self._syntax, head, self._heads[other])
        ]

    def _agreeing(self, number: int, n_sentences: int) -> Iterator[int]:
        """Earlier mentions from the nearest back, then the later ones of the same sentence."""
        sentences, pronoun = self._sentences, self._agreements[number]
        earlier = range(number - 1, max(number - _MAX_MENTIONS_APART, 0) - 1, -1)
        later = range(number + 1, min(number + _MAX_MENTIONS_APART, len(sentences)))
        for others in (earlier, later):
            for other in others:
                if not 0 <= sentences[number] - sentences[other] < n_sentences:
                    break
                if self._refers[other] and (referent := self._classes.get(other)):
                    # A reciprocal has no person of its own.
                    wanted = pronoun if pronoun.person else replace(pronoun, person=referent.agreement.person)
                    if referent.agreement.admits(wanted):
                        yield other
