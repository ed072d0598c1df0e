"""Number, person, gender and semantic class: Table 1, and the morphological filter on pronouns."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corefine.mentions.markable import Markable
from corefine.mentions.pronouns import PRONOUNS, Person
from corefine.numeric.columns import Features, Flags, Ints
from corefine.parse.syntax import Syntax

UNKNOWN = "unknown"
_ANIMATE = ("person", "animal", UNKNOWN)


@dataclass(frozen=True, slots=True)
class Agreement:
    number: str
    person: int
    gender: str
    semantic_class: str

    @classmethod
    def of(cls, syntax: Syntax, markable: Markable) -> "Agreement":
        person = markable.person
        if markable.coordinated:
            # "Greta and I" is taken up by *we*.
            pronouns = (PRONOUNS.get(syntax.lowers[token]) for token in syntax.conjuncts(markable.head))
            person = min(pronoun.person if pronoun else Person.THIRD for pronoun in pronouns)
        return cls(markable.number, person, markable.gender, markable.semantic_class)

    def admits(self, pronoun: "Agreement") -> bool:
        """Whether the pronoun may refer to something with these features. Unknown values agree with all."""
        if self.person != pronoun.person or _differ(self.number, pronoun.number):
            return False
        if _differ(self.gender, pronoun.gender):
            return False
        if pronoun.gender == "neuter":
            return self.semantic_class != "person"
        return (
            pronoun.semantic_class != "person"
            or pronoun.person != Person.THIRD
            or self.semantic_class in _ANIMATE
        )

    def completed_by(self, other: "Agreement") -> "Agreement":
        """Once *she* has taken up "the pilot", *he* no longer can."""
        return Agreement(
            other.number if self.number == UNKNOWN else self.number,
            self.person,
            other.gender if self.gender == UNKNOWN else self.gender,
            other.semantic_class if self.semantic_class == UNKNOWN else self.semantic_class,
        )


def _differ(one: str, other: str) -> bool:
    return one != other and UNKNOWN not in (one, other)


def three_valued(values: Ints, x: Ints, y: Ints) -> NDArray[np.float64]:
    """1 for True, 0 for False, and NaN for Unknown: where either value is 0."""
    return np.where((values[x] == 0) | (values[y] == 0), np.nan, values[x] == values[y])


def passes_filters(attributes: Features, same_person: Flags) -> Flags:
    """Only a definite disagreement removes a pair."""
    return (
        (attributes["number_agreement"] != 0)
        & same_person
        & (attributes["gender_agreement"] != 0)
        & (attributes["semantic_class_agreement"] != 0)
    )
