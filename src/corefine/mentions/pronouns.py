"""The pronouns of English."""

from dataclasses import dataclass
from enum import IntEnum

from corefine.lexicon.word_lists import numbering


class Person(IntEnum):
    FIRST = 1
    SECOND = 2
    THIRD = 3


@dataclass(frozen=True, slots=True)
class Pronoun:
    family: str
    """The subject form: *he* for *him*, *his* and *himself*."""
    person: Person
    gender: str
    number: str
    reflexive: bool


_PARADIGMS = [
    ("i me my mine myself", Person.FIRST, "unknown", "singular"),
    ("we us our ours ourselves ourself 's", Person.FIRST, "unknown", "plural"),
    (
        "you your yours yourself yourselves ya thou thee thy thine thyself ye",
        Person.SECOND,
        "unknown",
        "unknown",
    ),
    ("he him his himself", Person.THIRD, "masculine", "singular"),
    ("she her hers herself", Person.THIRD, "feminine", "singular"),
    (
        "ze zie zir zirs hir hirs xe xem xyr xyrs ey eir eirs zirself hirself xemself",
        Person.THIRD,
        "unknown",
        "singular",
    ),
    ("they them their theirs themselves themself 'em em", Person.THIRD, "unknown", "plural"),
    ("it its itself", Person.THIRD, "neuter", "singular"),
    ("this that", Person.THIRD, "neuter", "singular"),
    ("these those", Person.THIRD, "unknown", "plural"),
]
PRONOUNS = {
    form: Pronoun(forms.split()[0], person, gender, number, form.endswith(("self", "selves")))
    for forms, person, gender, number in _PARADIGMS
    for form in forms.split()
}
FAMILIES = numbering(" ".join(forms.split()[0] for forms, *_ in _PARADIGMS))
DEMONSTRATIVES = frozenset(["this", "that", "these", "those"])
# These are pronouns only where the tagger says so: "let's", "em dash".
DOUBTFUL_FORMS = frozenset(["'s", "em", "mine", "us", "i", "ya", "ye"])
