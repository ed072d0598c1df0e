"""A mention as the resolvers see it: in tokens, with what agreement and matching need."""

from dataclasses import dataclass

from corefine.lexicon import NounSense
from corefine.lexicon.gender import GenderCounts
from corefine.mentions.pronouns import FAMILIES, Person, Pronoun
from corefine.source import Span


@dataclass(slots=True)
class Markable:
    first: int
    stop: int
    head: int
    coordinated: bool
    kind: str
    """`name`, `nominal`, `pronoun` or `verb`."""
    pronoun: Pronoun | None = None
    semantic_class: str = "unknown"
    gender: str = "unknown"
    number: str = "unknown"
    gender_counts: GenderCounts = (0, 0, 0, 0)
    """How often the phrase is taken up by *he*, *she*, *it* and *they*."""
    sense: NounSense | None = None
    name: tuple[str, ...] = ()
    """The words of its own name or of one in apposition, in lower case and without titles."""
    name_tokens: tuple[int, int] = (0, 0)
    """Where that name stands, titles included."""
    title: str = ""
    listed_name: str = ""
    """The name under which the user's list of names knows it."""
    role: int = -1
    """The token that says what a named thing is: *mayor* in "Mayor Lee" or "Lee, the mayor"."""
    apposition: int = -1
    """The head of a name that is apposed to this noun, or of a noun that is apposed to this name."""
    span: int = -1
    """Its number among the encoder's spans, if it is one."""
    chance: float = 0.0
    """The encoder's probability that its head is in a chain."""
    unparsed: bool = False
    """Only the encoder takes it for a phrase, and not surely."""
    read_class: str = ""
    """The class that the encoder is sure of."""
    given: Span | None = None
    """Its characters, if the user gave it."""
    in_chain: float = 1.0
    """The linker's probability that it is in a chain."""
    anaphoric: float = 1.0
    """The linker's probability that it has an antecedent."""

    @property
    def person(self) -> Person:
        return self.pronoun.person if self.pronoun else Person.THIRD

    @property
    def is_participant(self) -> bool:
        """Does it stand for a speaker or a hearer?"""
        return self.pronoun is not None and self.pronoun.person != Person.THIRD

    @property
    def family_number(self) -> int:
        """0 unless it is a pronoun."""
        return FAMILIES[self.pronoun.family] if self.pronoun else 0

    @property
    def gender_sign(self) -> int:
        """1 for masculine, -1 for feminine, and else 0."""
        return (self.gender == "masculine") - (self.gender == "feminine")
