"""Merge, split, rename and drop entries, in the order in which the user said so."""

import hashlib
from collections import Counter
from dataclasses import dataclass

from corefine.catalogue.anchors import Chain
from corefine.corrections import Correction


@dataclass(eq=False)
class Entry:
    entity_key: str
    forms: dict[Chain, str]
    """Its chains, with the form of the name that each goes by."""
    name: str = ""
    """The user's own, if any."""
    is_dropped: bool = False


class Editor:
    def __init__(self, entries: list[Entry]) -> None:
        self._entry_of = {chain: entry for entry in entries for chain in entry.forms}

    def holds(self, chain: Chain) -> bool:
        return chain in self._entry_of

    def entries(self) -> list[Entry]:
        return [entry for entry in dict.fromkeys(self._entry_of.values()) if not entry.is_dropped]

    def apply(self, correction: Correction, chain: Chain, other: Chain | None = None) -> None:
        entry = self._entry_of[chain]
        if other is None:
            entry.name, entry.is_dropped = correction.name or entry.name, correction.kind == "drop"
        elif correction.kind == "merge_with":
            self._merge(entry, self._entry_of[other])
        elif entry is self._entry_of[other]:
            self._split(entry, chain, other)

    def _merge(self, entry: Entry, into: Entry) -> None:
        into.name, into.is_dropped = into.name or entry.name, into.is_dropped and entry.is_dropped
        self._move(entry, list(entry.forms), into)

    def _split(self, entry: Entry, chain: Chain, other: Chain) -> None:
        """A name of its own, as "Michelle Obama" among those of Barack, leaves with all that go by it."""
        names = {each: form.partition("|")[0] for each, form in entry.forms.items()}
        words, stays, uses, leaving = names[chain], names[other], Counter(names.values()), [chain]
        # Beside a bare surname, the entry's usual name may be a namesake's.
        if " " in words and words != stays and (" " in stays or uses[words] < max(uses.values())):
            leaving = [each for each, own in names.items() if own == words]
        mark = hashlib.sha256(f"split {entry.entity_key} {chain[0]} {words}".encode()).hexdigest()[:8]
        key = f"{words.replace(' ', '-')}.{mark}"
        taken = {each.entity_key for each in self._entry_of.values()}
        while key in taken:
            key += "0"
        self._move(entry, leaving, Entry(key, {}))

    def _move(self, source: Entry, chains: list[Chain], target: Entry) -> None:
        for chain in chains:
            target.forms[chain], self._entry_of[chain] = source.forms.pop(chain), target
