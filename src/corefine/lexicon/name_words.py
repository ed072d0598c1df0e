"""What the shipped tables say of one word of a name, in lower case."""

from functools import cache

from corefine.lexicon.lexicon import load_lexicon
from corefine.lexicon.titles import TITLES

_MOSTLY_ALONE, _MOSTLY_WITH_AITCH = 5, 50

_lexicon = cache(load_lexicon)


def _as_person(phrase: str) -> int:
    """How often *he* or *she* takes the phrase up."""
    return sum(_lexicon().gender_counts(phrase)[:2])


def _as_thing(phrase: str) -> int:
    return sum(_lexicon().gender_counts(phrase)[2:])


def is_personal_name(word: str) -> bool:
    return _as_person(f"{word} !") > 2 * _as_thing(f"{word} !")


def is_given_name(word: str) -> bool:
    """It opens people's names more often than it ends them. Mark is a noun too, but it is often *he*."""
    is_borne = is_personal_name(word) and 3 * _as_person(word) > _as_thing(word)
    opens = _as_person(f"{word} !") > 2 * _as_person(f"! {word}")
    return opens and word not in TITLES and (is_borne or not is_noun(word))


def gender_lean(word: str) -> int:
    """Above 0 for a given name that is more often a man's, and below for a woman's."""
    masculine, feminine, *_ = _lexicon().gender_counts(f"{word} !")
    return masculine - feminine


def noun_class(word: str) -> str | None:
    """The semantic class of its first sense in the dictionary."""
    sense = _lexicon().noun(word)
    return sense.semantic_class if sense else None


def is_noun(word: str) -> bool:
    """Not if the dictionary has it for a thing and people bear it, as with Rosa."""
    found = noun_class(word) or noun_class(word.removesuffix("s"))
    return found is not None and (found == "person" or _as_person(word) <= 2 * _as_thing(word))


def is_common_noun(word: str) -> bool:
    """Not one that the dictionary has as a name, such as Virginia."""
    sense = _lexicon().noun(word) or _lexicon().noun(word.removesuffix("s"))
    return len(word) > 2 and sense is not None and not sense.is_instance


def is_occupation(word: str) -> bool:
    """As is "treasurer". "Baker" often follows a given name, so it may be a surname."""
    sense = _lexicon().noun(word)
    is_common = sense is not None and sense.semantic_class == "person" and not sense.is_instance
    in_names = _as_person(f"! {word}") + 2 * _as_person(f"{word} !")
    return is_common and _as_person(word) > _MOSTLY_ALONE * in_names


def has_dropped_aitch(word: str) -> bool:
    """As have 'Arry and 'Iggins, whose apostrophe is no quotation mark."""
    own = sum(_as_person(phrase) + _as_thing(phrase) for phrase in (word, f"{word} !"))
    return _as_person(f"h{word}") > _MOSTLY_WITH_AITCH * (own + 1) and len(word) > 2
