"""Deal replacements, speakers and joins at random. Each one in the collection is as likely as any other."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import count

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corefine.catalogue import store
from corefine.catalogue.anchors import Chain
from corefine.corrections import SUBJECTS, Correction, Words
from corefine.link.links import CORRECTED
from corefine.report.data import ReportData
from corefine.report.occurrences import Occurrences
from corefine.review.places import Place, Places

_CORE = re.compile(r"[^\W_](.*[^\W_])?", re.DOTALL)
_SUBJECTS = {"replacement": "mention", "speaker": "quotation"}


@dataclass(frozen=True)
class Case:
    subject: Place
    other: Place | None = None
    """What corefine took it for. The page chooses a mention of a quotation's speaker."""
    chains: tuple[Chain, ...] = ()
    """Of a join: those at the two places."""


class Deck:
    """Its order is drawn once, so a case stays on top until it is judged, and comes back after an undo."""

    def __init__(self, size: int, case_at: Callable[[int], Case | None]) -> None:
        self._unseen = filter(None, (case_at(int(n)) for n in np.random.default_rng().permutation(size)))
        self._seen: list[Case] = []

    def first(self, is_open: Callable[[Case], bool]) -> Case | None:
        for number in count():
            if number == len(self._seen):
                if not (case := next(self._unseen, None)):
                    break
                self._seen.append(case)
            if is_open(self._seen[number]):
                return self._seen[number]
        return None


class Dealer:
    def __init__(self, data: ReportData, places: Places) -> None:
        self._data, self._places = data, places
        self._decks: dict[str, Deck] = {}

    def deal(self, sample: str, said: list[Correction], skipped: Iterable[Place]) -> Case | None:
        """A case about which nothing has been said. None when all are used up."""
        if sample not in self._decks:
            make = {"replacement": self._replacements, "speaker": self._speakers, "join": self._joins}[sample]
            self._decks[sample] = make()
        about = [(each.doc_id, each.subject) for each in said if SUBJECTS[each.kind] == _SUBJECTS.get(sample)]
        closed = {_key(*place) for place in (*about, *skipped)}
        pairs = {tuple(chains) for chains in self._places.chains_in(said).values() if len(chains) == 2}
        moved = {subject for subject, _ in pairs}

        def is_open(case: Case) -> bool:
            is_judged_join = case.chains and (case.chains[0] in moved or case.chains[::-1] in pairs)
            return not is_judged_join and _key(*case.subject) not in closed

        return self._decks[sample].first(is_open)

    def _rows_with(self, table: str, columns: list[str], case_of: Callable[..., Case | None]) -> Deck:
        """Those whose last column is not null."""
        rows = self._data.results.read(table, columns).filter(pc.field(columns[-1]).is_valid())
        return Deck(len(rows), lambda number: case_of(*(column[number].as_py() for column in rows.columns)))

    def _replacements(self) -> Deck:
        return self._rows_with("substitutions", ["doc_id", "mention_id", "source_id"], self._replacement)

    def _replacement(self, doc_id: str, *pair: int) -> Case | None:
        mentions = self._data.table("mentions", doc_id)
        if _rests_on_a_correction(mentions, *pair):
            return None
        rows = mentions.take(pair).to_pylist()
        replaced, source = (self._places.at(doc_id, row["start"], row["end"]) for row in rows)
        return Case(replaced, source)

    def _speakers(self) -> Deck:
        def case_of(doc_id: str, start: int, end: int, _: int) -> Case:
            return Case(self._places.at(doc_id, start, end))

        return self._rows_with("quotations", ["doc_id", "start", "end", "speaker_id"], case_of)

    def _joins(self) -> Deck:
        catalogue = store.open_catalogue(self._data.results)
        made = now = self._data.occurrences(store.ENTITIES.name)
        if (name := store.UNCORRECTED[store.ENTITIES.occurrences]) in catalogue.files:
            made = Occurrences(catalogue.table(name), self._data.documents["doc_id"])
        entries = now.chains[2]
        joined = now.chains[:, np.bincount(entries)[entries] > 1]
        return Deck(joined.shape[1], partial(self._join, joined, made))

    def _join(self, joined: np.ndarray, made: Occurrences, number: int) -> Case | None:
        """A chain beside the one that stands for its entry, if the trees put the two together."""
        doc, entity_id, entry = joined[:, number].tolist()
        chain = self._data.documents["doc_id"][doc].as_py(), entity_id
        chief = self._places.chief_chain(entry)
        if chief is None or chief == chain:
            return None
        if made.entries_in(doc).get(entity_id) != made.entries_in(self._data.numbers[chief[0]]).get(chief[1]):
            return None
        return Case(self._places.of_chain(chain), self._places.of_chain(chief), (chain, chief))


def _key(doc_id: str, words: Words) -> tuple[str, int, int]:
    """A quotation is the same one with its marks or without."""
    start, end = core.span() if (core := _CORE.search(words.text)) else (0, len(words.text))
    return doc_id, words.start + start, words.start + end


def _rests_on_a_correction(mentions: pa.Table, one: int, other: int) -> bool:
    """Whether one lies among the links between two mentions of a chain."""
    while one != other:
        earlier, later = sorted((one, other))
        if mentions["method"][later].as_py() == CORRECTED:
            return True
        if (antecedent := mentions["antecedent_id"][later].as_py()) is None or antecedent >= later:
            break
        one, other = earlier, antecedent
    return False
