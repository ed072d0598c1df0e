"""The pronouns of English."""

from dataclasses import dataclass

from corefine.lexicon.word_lists import numbering


@dataclass(frozen=True, slots=True)
class Pronoun:
    family: str
    """The subject form: *he* for *him*, *his* and *himself*."""
    person: int
    gender: str
    number: str
    reflexive: bool


_PARADIGMS = [
    ("i me my mine myself", 1, "unknown", "singular"),
    ("we us our ours ourselves ourself 's", 1, "unknown", "plural"),
    ("you your yours yourself yourselves ya thou thee thy thine thyself ye", 2, "unknown", "unknown"),
    ("he him his himself", 3, "masculine", "singular"),
    ("she her hers herself", 3, "feminine", "singular"),
    (
        "ze zie zir zirs hir hirs xe xem xyr xyrs ey eir eirs zirself hirself xemself",
        3,
        "unknown",
        "singular",
    ),
    ("they them their theirs themselves themself 'em em", 3, "unknown", "plural"),
    ("it its itself", 3, "neuter", "singular"),
    ("this that", 3, "neuter", "singular"),
    ("these those", 3, "unknown", "plural"),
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
