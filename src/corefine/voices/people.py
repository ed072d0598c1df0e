"""The people that the layout of one text names."""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from corefine.lexicon.name_words import gender_lean
from corefine.names import Name, NameIndex, initials
from corefine.parse.syntax import Syntax
from corefine.source import Span
from corefine.voices.nameplates import UNNAMED, Nameplate, nameplate
from corefine.voices.sureness import Sign


class Party(NamedTuple):
    person: int
    sign: Sign
    """What shows that it is this person."""
    plate: Nameplate | None = None


class People:
    """Gives each a number, and keeps the places that name them."""

    def __init__(self, syntax: Syntax) -> None:
        self._syntax, self.text = syntax, syntax.parsed.text
        self.plates: dict[int, Nameplate] = {}
        """By their first tokens."""
        self._numbers: dict[Hashable, int] = {}
        self._index: NameIndex[Name] = NameIndex()
        self._by_initials: defaultdict[str, list[Name]] = defaultdict(list)

    def at(self, span: Span, person: int, sign: Sign, is_name: bool = True) -> Party:
        """Note that these characters name the person."""
        plate = nameplate(self._syntax, span, person, sign.chance, is_name)
        return Party(person, sign, plate and self.plates.setdefault(plate.first, plate))

    def exactly(self, key: Hashable) -> int:
        return self._numbers.setdefault(key, len(self._numbers))

    def someone(self) -> int:
        return self.exactly(object())

    def named(self, name: Name) -> int:
        """After its first use, "Ann Lee" is often "Lee", "Ann" or "AL"."""
        if name not in self._numbers and not UNNAMED.issuperset(name.words) and not name.numbers:
            fuller = [other for other in self._index.bearers(name) if _is_called(other, name)]
            fuller = fuller or self._by_initials["".join(name.words)]
            if len(fuller) == 1:
                self._numbers[name] = self._numbers[fuller[0]]
            else:
                self._index.add(name, name)
                self._by_initials[initials(name.words)].append(name)
        return self.exactly(name)


def _is_called(bearer: Name, name: Name) -> bool:
    """Mr Lee is not Ann Lee."""
    lean = gender_lean(bearer.words[0]) if bearer.given else 0
    return len(name.words) <= len(bearer.words) and name.gender * lean >= 0
