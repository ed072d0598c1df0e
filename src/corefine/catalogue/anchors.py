"""Find the chains that corrections of the catalogue point at, and the corrections that fit no text."""

from collections import defaultdict
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from corefine.corrections import Correction, Corrections, Unapplied, Words, fit, misplacement
from corefine.tables.by_document import NO_ROWS, rows_by_document
from corefine.tables.folder import Results

Chain = tuple[str, int]
"""A `doc_id` and an `entity_id`."""
Anchored = tuple[Correction, list[Chain]]


def anchor(results: Results, corrections: Corrections) -> tuple[list[Anchored], list[Unapplied]]:
    """Those of the catalogue with the chain at each of their places, and those of any kind that misfit."""
    places: defaultdict[str, set[Words]] = defaultdict(set)
    for each in corrections.of_catalogue:
        for doc_id, words in each.places():
            places[doc_id].add(words)
    linked = {each.doc_id for each in corrections.of_documents}
    faults: dict[tuple[str, Words], str] = {}
    chains: dict[tuple[str, Words], Chain] = {}
    unapplied: list[Unapplied] = []
    for doc_id, text, mentions in _documents(results, linked | set(places), set(places)):
        linked.discard(doc_id)
        unapplied += fit(corrections.of(doc_id), text)[1]
        for words in places.get(doc_id, ()):
            if not words.are_in(text):
                faults[doc_id, words] = misplacement(doc_id, words, text)
            elif (entity := _entity_at(mentions, words)) is None:
                faults[doc_id, words] = f"{words.text!r:.60} at {words.start} of {doc_id!r} is no mention"
            else:
                chains[doc_id, words] = doc_id, entity
    unapplied += corrections.without_document(linked)
    anchored = []
    for each in corrections.of_catalogue:
        if lost := next((place for place in each.places() if place not in chains), None):
            unapplied.append(Unapplied(each.line, faults.get(lost) or misplacement(*lost, None)))
        else:
            anchored.append((each, [chains[place] for place in each.places()]))
    return anchored, unapplied


def _documents(
    results: Results, ids: set[str], with_mentions: set[str]
) -> Iterator[tuple[str, str, pa.Table]]:
    wanted = pa.array(ids, pa.string())
    for part in range(results.n_parts if ids else 0):
        is_wanted = pc.is_in(results.read_part("documents", part, ["doc_id"])["doc_id"], wanted)
        if not pc.any(is_wanted).as_py():
            continue
        documents = results.read_part("documents", part, ["doc_id", "text"]).filter(is_wanted).to_pydict()
        mentions, held = pa.table({}), {}
        if not with_mentions.isdisjoint(documents["doc_id"]):
            mentions = results.read_part("mentions", part, ["doc_id", "entity_id", "start", "end", "head"])
            held = rows_by_document(mentions)
        for doc_id, text in zip(*documents.values(), strict=True):
            yield doc_id, text, mentions[held.get(doc_id, NO_ROWS)]


def _entity_at(mentions: pa.Table, words: Words) -> int | None:
    """Of the mention with these edges, or else of the narrowest around them that has its head among them."""
    starts, ends = (mentions[edge].to_numpy() for edge in ("start", "end"))
    around = mentions.filter((starts <= words.start) & (words.end <= ends)).to_pylist()
    for mention in sorted(around, key=lambda mention: mention["end"] - mention["start"]):
        if (mention["start"], mention["end"]) == words.span or mention["head"] in words.text.split():
            return mention["entity_id"]
    return None
