"""Whether two names can be one person or body.

Some pairs neither may be one nor must differ: only a text can say that Samuel Clemens is Mark Twain.
"""

import re

from corefine.lexicon.nicknames import full_names
from corefine.lexicon.word_lists import word_set
from corefine.names.parts import Name
from corefine.names.words import LINKS, acronyms

# One person does not go by two of these. An office, a doctorate or Ms goes with any.
_STATIONS = {
    title: station
    for station, titles in enumerate(
        ("mr mister monsieur herr signor", "mrs madame madam mme frau signora", "miss mlle mademoiselle",
         "sir", "lord", "lady", "master"), start=1
    )
    for title in titles.split()
}  # fmt: skip
_SHORTEST_CLIPPING = 3
# These make another person's name, and no longer form of the same: Paul, Paula and Pauline.
_FEMININE_ENDINGS = word_set("ia na ne la le ta te ina ine ette etta")
_LETTERS = re.compile(r"[^\W\d]+")


def may_be_one(one: Name, other: Name) -> bool:
    """By their words alone. "Lee", "Ann", "Annie Lee" and "A. M. Lee" may each be "Ann Mary Lee", and "WSC"
    and "World Seed" may be the "World Seed Council". The order of the two does not matter."""
    if not (one.words and other.words) or one.is_person != other.is_person or _marks_differ(one, other):
        return False
    fits = _fits_person if one.is_person else _fits_body
    return one.words == other.words or fits(one, other) or fits(other, one)


def must_differ(one: Name, other: Name) -> bool:
    """Whether the names themselves tell two bearers apart, whatever else suggests one: Mr and Mrs Vane,
    Jr. and Sr., Edith Vane and Clara Vane, the Dulver Trust and the Tudway Trust, Apollo 11 and 12."""
    if _marks_differ(one, other):
        return True
    if min(len(one.words), len(other.words)) < 2 or one.words[-1] != other.words[-1]:
        return False
    if one.is_person and other.is_person:
        return not may_be_one(one, other)
    return _has_own_word(one, other) and _has_own_word(other, one)


def is_short_for(short: Name, full: Name) -> bool:
    """Whether `short` may be `full` and says less: fewer words, or an initial or a familiar form for one."""

    def fullness(name: Name) -> tuple[int, bool, int]:
        is_familiar = name.is_person and bool(full_names(name.words[0]))
        return len(name.words), len(name.words[0]) > 1 and not is_familiar, sum(map(len, name.words))

    return may_be_one(short, full) and fullness(short) < fullness(full)


def is_acronym(short: Name, full: Name) -> bool:
    """For a person these are the initials, which `may_be_one` does not accept: "Al" is not Ann Lee."""
    spelled = acronyms(full.words) | (acronyms((*full.words, full.legal_form)) if full.legal_form else set())
    # "U.S." is only the first word of "U.S. Steel".
    is_letters = len(short.words) == 1 or all(len(word) == 1 for word in short.words)
    return is_letters and short.words != full.words[: len(short.words)] and "".join(short.words) in spelled


def given_forms(word: str) -> set[str]:
    """The word, and the names that it is a familiar form of."""
    return {word} | full_names(word)


def _has_own_word(one: Name, other: Name) -> bool:
    """One that `other` has in no form: not the "US" of "US Army", beside "United States Army"."""
    ours, theirs = (
        [word for word in name.words if word not in rest.words and word not in LINKS]
        for name, rest in ((one, other), (other, one))
    )
    if "".join(ours) in acronyms(theirs) or "".join(theirs) in acronyms(ours):
        return False
    return any(not any(_same_given(word, their) for their in theirs) for word in ours)


def _marks_differ(one: Name, other: Name) -> bool:
    def differ(first: object, second: object) -> bool:
        return bool(first and second) and first != second

    # A Jr. is also the second of his name.
    generations = ("jr" if name.generation == "ii" else name.generation for name in (one, other))
    return (
        one.gender * other.gender < 0
        or differ(_STATIONS.get(one.title), _STATIONS.get(other.title))
        or differ(*generations)
        or _numbers_differ(one, other)
    )


def _numbers_differ(one: Name, other: Name) -> bool:
    """Within one series: Flight 93 may well be a Boeing 757."""
    if not (one.numbers and other.numbers):
        return False
    if set(_LETTERS.findall(" ".join(one.words))).isdisjoint(_LETTERS.findall(" ".join(other.words))):
        return False
    if one.numbers != other.numbers:
        return True
    # What follows the number is part of it, as in "Pixel 8 Pro", unless the number leads: "2018 Tour".
    number = one.numbers[-1]
    if number not in one.words[1:] or number not in other.words[1:]:
        return False
    return one.words[one.words.index(number) :] != other.words[other.words.index(number) :]


def _fits_body(short: Name, long: Name) -> bool:
    """A body is shortened from the end. Its last words say only what kind it is: "Trust", "University"."""
    if len(short.words) < len(long.words) and short.words == long.words[: len(short.words)]:
        # "Bank" is not the Bank of Ghana.
        return long.words[len(short.words)] not in LINKS or len(short.words) > 1
    return is_acronym(short, long)


def _fits_person(short: Name, long: Name) -> bool:
    few, many = short.words, long.words
    if len(few) > len(many):
        return False
    if len(few) == 1:
        return few[0] in (many[0], many[-1], long.nickname) or _is_familiar(few[0], many[0])
    if few in (many[: len(few)], many[-len(few) :]):
        # "Hillary Rodham" and "Rodham Clinton".
        return True
    if few[-1] != many[-1] or not (short.given and long.given):
        return False
    if short.given == (long.nickname,) or long.given == (short.nickname,):
        return True
    # Some go by a middle name, but "Fred Vane" is not "John F. Vane".
    is_middle_name = len(few[0]) > 1 and few[0] in long.given
    return all(map(_same_given, short.given, long.given[long.given.index(few[0]) if is_middle_name else 0 :]))


def _is_familiar(one: str, other: str) -> bool:
    return one in full_names(other) or other in full_names(one)


def _same_given(one: str, other: str) -> bool:
    """Two letters say too little, so Jo is not John. Ed is Edward because the table of nicknames has him."""
    short, long = sorted((one, other), key=len)
    if not given_forms(one).isdisjoint(given_forms(other)):
        return True
    rest = long[len(short) :]
    is_clipped = len(short) >= _SHORTEST_CLIPPING and len(rest) > 1 and rest not in _FEMININE_ENDINGS
    return long.startswith(short) and (len(short) == 1 or is_clipped)
