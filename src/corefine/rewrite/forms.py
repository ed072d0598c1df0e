"""A phrase that may stand for a pronoun, and its possessive."""

from dataclasses import dataclass

from corefine.lexicon.titles import GENDERED_TITLES, GENERATIONS, SAINTS, TITLES
from corefine.lexicon.word_lists import word_set
from corefine.names import bare, count_titles
from corefine.names.words import LINKS

ALWAYS_POSSESSIVE = word_set(
    "my mine our ours your yours his hers its their theirs thy thine zirs hirs xyr xyrs"
)
ENDINGS = ("'s", "’s")
MODIFIERS = ("compound", "nmod", "amod")
AGENTS = ("person", "organisation", "place")
"""The classes of which a single one may be called *they*."""
OFFICES = TITLES - GENDERED_TITLES - SAINTS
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


def personal_name(name: str) -> str:
    """The capitals of a speaker's label or a byline are no part of it, though "JFK" keeps its own. "Senator
    Ann Lee" is "Ann Lee", but "Senator Lee", "Mrs John Lee" and "Leader of the House" need their titles."""
    words = (name.title() if name.isupper() and len(bare(name)) > _MAX_INITIALS else name).split()
    # A comma before "Jr." would need a second one after it.
    if len(words) > 1 and bare(words[-1]).lower() in GENERATIONS:
        words[-2] = words[-2].removesuffix(",")
    name_words = words[count_titles(words) :]
    is_whole = len(name_words) > 1 and name_words[0] not in LINKS
    return " ".join(words[count_titles(words, OFFICES) if is_whole else 0 :])


def fitted(words: str, opens_sentence: bool, following: str) -> str:
    """With a capital where one is due, though not in "eBay", and with no second full stop after "Ltd."."""
    if opens_sentence and words.split()[0].islower():
        words = words[0].upper() + words[1:]
    return words.removesuffix(".") if following.startswith(".") else words


def possessive_of(phrase: str, plural: bool, apostrophe: str) -> str:
    if phrase.endswith(ENDINGS):
        return phrase
    return phrase + apostrophe + ("" if plural and phrase.endswith("s") else "s")
