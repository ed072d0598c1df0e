"""The one logic of names: what a written name consists of, and whether two can be one person or body.

    robert, bob = read_name("Dr Robert J. Vane", is_person=True), read_name("Vane, Bob", is_person=True)
    may_be_one(robert, bob)  # True

It knows only the words. Whether two names that may be one are one is for the caller's evidence to say.
"""

from corefine.names.blocking import NameIndex, filing_keys, search_keys
from corefine.names.matching import is_acronym, is_short_for, may_be_one, must_differ
from corefine.names.parts import Name, read_name
from corefine.names.words import bare, count_titles, fold, initials, without_titles

__all__ = [
    "Name",
    "NameIndex",
    "bare",
    "count_titles",
    "filing_keys",
    "fold",
    "initials",
    "is_acronym",
    "is_short_for",
    "may_be_one",
    "must_differ",
    "read_name",
    "search_keys",
    "without_titles",
]
