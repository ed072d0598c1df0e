"""Find the names that may be one with a name, without comparing it with them all.

If `may_be_one(a, b)`, then a key in `search_keys(a)` is in `filing_keys(b)`. Names that share only a
last word, such as all the Trusts, do not meet.
"""

from collections import defaultdict
from collections.abc import Hashable
from itertools import islice
from typing import Generic, TypeVar

from corefine.names.matching import given_forms, may_be_one
from corefine.names.parts import Name
from corefine.names.words import acronyms

Bearer = TypeVar("Bearer", bound=Hashable)

_MOST_RIVALS = 50
_LONGEST_NAME = 12


def filing_keys(name: Name) -> list[str]:
    own, shorter = _forms(name)
    return [*(f"={form}" for form in own), *(f"<{form}" for form in shorter)]


def search_keys(name: Name) -> list[str]:
    own, shorter = _forms(name)
    return [*(f"={form}" for form in (*own, *shorter)), *(f"<{form}" for form in own)]


def _forms(name: Name) -> tuple[list[str], list[str]]:
    """What the name is, and what it may be shortened to."""
    words = name.words
    if not words:
        return [], []
    lengths = range(1, min(len(words), _LONGEST_NAME + 1))
    own, shorter = {" ".join(words[:_LONGEST_NAME])}, {" ".join(words[:length]) for length in lengths}
    if name.is_person:
        shorter |= {" ".join(words[-length:][:_LONGEST_NAME]) for length in lengths}
        (shorter if len(words) > 1 else own).update(given_forms(words[0]))
        shorter |= {name.nickname} - {""}
        given = (*name.given[:_LONGEST_NAME], name.nickname) if name.given else ()
        own |= {f"{form[0]}. {words[-1]}" for word in given if word for form in given_forms(word)}
    else:
        shorter |= acronyms(words) | acronyms((*words, name.legal_form))
        own |= {"".join(words)} if all(len(word) == 1 for word in words) else set()
    return sorted(own), sorted(shorter)


class NameIndex(Generic[Bearer]):
    """Names with their bearers. A look-up reads the first 50 names under each key, so its cost is bounded."""

    def __init__(self) -> None:
        self._filed: defaultdict[str, dict[tuple[Name, Bearer], None]] = defaultdict(dict)

    def add(self, name: Name, bearer: Bearer) -> None:
        for key in filing_keys(name):
            self._filed[key][name, bearer] = None

    def bearers(self, name: Name) -> list[Bearer]:
        """Each that has a name which may be one with `name`."""
        filed = (islice(self._filed.get(key, ()), _MOST_RIVALS) for key in search_keys(name))
        near = dict.fromkeys(entry for entries in filed for entry in entries)
        return list(dict.fromkeys(bearer for other, bearer in near if may_be_one(name, other)))
