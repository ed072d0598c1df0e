"""From what a page points at to the places by which a correction names it, and back."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice

import pyarrow.compute as pc

from corefine.catalogue.anchors import Chain, anchor
from corefine.catalogue.store import ENTITIES
from corefine.corrections import Correction, Corrections, Words
from corefine.report.data import ReportData

Place = tuple[str, Words]
_CHAINS_TRIED = 10


class Places:
    def __init__(self, data: ReportData) -> None:
        self._data = data
        self._anchored: dict[Correction, list[Chain]] = {}

    def text_of(self, doc_id: str) -> str:
        return self._data.table("documents", doc_id)["text"][0].as_py()

    def at(self, doc_id: str, start: int, end: int) -> Place:
        return doc_id, Words(start, end, self.text_of(doc_id)[start:end])

    def of_chain(self, chain: Chain) -> Place:
        """The first mention that spells its name."""
        (doc_id, entity_id), name = chain, self._name_of(chain)
        mentions = self._data.table("mentions", doc_id).filter(pc.field("entity_id") == entity_id).to_pylist()
        best = min(mentions, key=lambda m: (m["kind"] != "name", name not in m["text"], name != m["text"]))
        return self.at(doc_id, best["start"], best["end"])

    def chief_chain(self, entry: int, apart_from: Collection[Chain] = ()) -> Chain | None:
        """The one that stands for an entry: of its first chains, one that goes by the entry's name."""
        chains = islice((chain for chain in self._chains_of(entry) if chain not in apart_from), _CHAINS_TRIED)
        first = None
        for chain in chains:
            if self._name_of(chain) == self._data.entity_names[entry].as_py():
                return chain
            first = first or chain
        return first

    def entry_of(self, chain: Chain) -> int | None:
        return self._data.occurrences(ENTITIES.name).entries_in(self._data.numbers[chain[0]]).get(chain[1])

    def chains_in(self, corrections: Iterable[Correction]) -> dict[Correction, list[Chain]]:
        """The chain at each place of those that correct the catalogue, or none if one of them is lost."""
        wanted = [each for each in corrections if each.is_of_catalogue]
        if new := [each for each in wanted if each not in self._anchored]:
            found = dict(anchor(self._data.results, Corrections(new))[0])
            self._anchored |= {each: found.get(each, []) for each in new}
        return {each: self._anchored[each] for each in wanted}

    def _chains_of(self, entry: int) -> Iterator[Chain]:
        rows = self._data.occurrences(ENTITIES.name).of_entries(entry, entry + 1)
        for doc, entity_ids in zip(rows["doc"], rows["entity_ids"], strict=True):
            doc_id = self._data.documents["doc_id"][doc.as_py()].as_py()
            yield from ((doc_id, entity_id) for entity_id in entity_ids.as_py())

    def _name_of(self, chain: Chain) -> str:
        return self._data.table("entities", chain[0])["name"][chain[1]].as_py()
