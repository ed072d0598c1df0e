"""A phrase that may stand for a pronoun, and its possessive."""

from dataclasses import dataclass

from corefine.lexicon.word_lists import word_set

ALWAYS_POSSESSIVE = word_set(
    "my mine our ours your yours his hers its their theirs thy thine zirs hirs xyr xyrs"
)
ENDINGS = ("'s", "’s")
MODIFIERS = ("compound", "nmod", "amod")
AGENTS = ("person", "organisation", "place")
"""The classes of which a single one may be called *they*."""
_MAX_INITIALS = 3


@dataclass(frozen=True, slots=True)
class Phrase:
    text: str
    """As it would stand in the middle of a sentence."""
    possessive: str | None
    """None if it cannot take the ending."""
    plural: bool
    either_number: bool = False
    """A name such as "the Studio Headphones", of which the text does not show how its verbs agree."""
    confidence: float = 1.0
    """That the pronouns inside it were rightly replaced."""


def apostrophe_of(text: str) -> str:
    return "’" if text.count("’") > text.count("'") else "'"


def ends_like_plural(name: str) -> bool:
    return name.lower().endswith("s") and not name.lower().endswith(("ss", "us", "is", *ENDINGS))


def without_label_capitals(name: str) -> str:
    """Those of a speaker's label or a byline are no part of a person's name. "JFK" keeps its own."""
    return name.title() if name.isupper() and len(name.replace(".", "")) > _MAX_INITIALS else name


def fitted(words: str, opens_sentence: bool, following: str) -> str:
    """With a capital where one is due, though not in "eBay", and with no second full stop after "Ltd."."""
    if opens_sentence and words.split()[0].islower():
        words = words[0].upper() + words[1:]
    return words.removesuffix(".") if following.startswith(".") else words


def possessive_of(phrase: str, plural: bool, apostrophe: str) -> str:
    if phrase.endswith(ENDINGS):
        return phrase
    return phrase + apostrophe + ("" if plural and phrase.endswith("s") else "s")
