"""Resolved documents with their gold, and the score of a catalogue against it."""

import sqlite3
import zlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path

from corefine.catalogue.bearers import Row
from corefine.catalogue.collect import COLUMNS, NAME_TABLES, Names, add_names, collect
from corefine.catalogue.judging import VERDICT_TABLES
from corefine.evaluate.gold import GoldDocument
from corefine.tables.by_document import read_document_rows
from corefine.tables.folder import open_results

Chain = tuple[int, int]
"""The number of a document, and an `entity_id`."""


@dataclass(frozen=True)
class Text:
    doc_id: str
    names: Names
    gold: Counter[tuple[int, Hashable]]
    """How many mentions by name each chain has of each gold entity. That is a Wikipedia title, or else
    a tuple of the document's id, a number and a type."""

    def with_only(self, *bearers: tuple) -> "Text":
        return Text(self.doc_id, {"bearers": list(bearers)}, self.gold)

    def identities(self) -> dict[int, Hashable]:
        return {entity_id: identity for (entity_id, identity), _ in reversed(self.gold.most_common())}

    def chains(self) -> dict[Hashable, int]:
        return {identity: entity_id for (entity_id, identity), _ in reversed(self.gold.most_common())}


def read_texts(out: Path, gold: Sequence[GoldDocument] = ()) -> list[Text]:
    by_id = {document.doc_id: document for document in gold}
    return [
        Text(
            found.doc_id,
            collect(found.rows)[0],
            _aligned(found.rows["mentions"], by_id[found.doc_id]) if gold else Counter(),
        )
        for found in read_document_rows(open_results(out), COLUMNS)
        if not gold or found.doc_id in by_id
    ]


def _aligned(mentions: list[Row], gold: GoldDocument) -> Counter[tuple[int, Hashable]]:
    """A mention is the gold one with its span, or else the shortest that holds its head, if they start
    together or it covers most of that one."""
    spans = {
        span: kind[1:] if kind.startswith("=") else (gold.doc_id, number, kind)
        for number, (cluster, kind) in enumerate(zip(gold.clusters, gold.entity_types, strict=True))
        for span in cluster
    }
    counts: Counter[tuple[int, Hashable]] = Counter()
    for mention in mentions:
        if mention["kind"] == "name":
            span = mention["start"], mention["start"] + len(mention["text"])
            if span not in spans:
                head = span[0] + mention["text"].find(mention["head"])
                holders = [(start, end) for start, end in spans if start <= head < end]
                start, end = min(holders, key=lambda holder: holder[1] - holder[0], default=span)
                if start == span[0] or 2 * (min(end, span[1]) - max(start, span[0])) > end - start:
                    span = start, end
            if span in spans:
                counts[mention["entity_id"], spans[span]] += 1
    return counts


def database_of(texts: Sequence[Text]) -> sqlite3.Connection:
    database = sqlite3.connect(":memory:")
    database.executescript(
        f"ATTACH ':memory:' AS earlier; {NAME_TABLES} {VERDICT_TABLES.format(schema='earlier')}"
    )
    for doc, text in enumerate(texts):
        add_names(database, doc, zlib.crc32(text.doc_id.encode()), text.names)
    return database


def b_cubed(texts: Sequence[Text], entries: dict[Chain, Hashable]) -> dict[str, list[float]]:
    """An item is a gold entity in one document where a chain names it. One in no entry is alone."""
    items = [
        (identity, entries.get((doc, entity_id), (doc, entity_id, identity)), doc)
        for doc, text in enumerate(texts)
        for identity, entity_id in text.chains().items()
    ]
    in_gold, shared = Counter(item[0] for item in items), Counter(item[:2] for item in items)
    titled = Counter(entry for identity, entry, _ in items if isinstance(identity, str))
    members = defaultdict(list)
    for identity, entry, doc in items:
        members[entry].append((identity, doc))
    scores = defaultdict(list)
    for identity, entry, doc in items:
        if in_gold[identity] > 1:
            scores["precision"].append(shared[identity, entry] / titled[entry])
            scores["recall"].append(shared[identity, entry] / in_gold[identity])
        elsewhere = [other == identity for other, other_doc in members[entry] if other_doc != doc]
        scores["precision of all"].append((1 + sum(elsewhere)) / (1 + len(elsewhere)))
    return scores
