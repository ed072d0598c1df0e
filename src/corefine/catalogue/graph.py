"""Entities and their ties: who stands with whom in a collection, and who speaks to whom in a document."""

import sqlite3
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from corefine.catalogue import store
from corefine.catalogue.cast import cast_of, document_rows
from corefine.catalogue.graph_files import Graph, Sizes, graph_writer
from corefine.read.sentence_marks import SENTENCE_BREAK
from corefine.tables.by_document import read_document_rows
from corefine.tables.folder import Results, open_results
from corefine.workers.progress import SILENT, Progress

# In a long list of names, each is tied to this many on either side, so ties grow no faster than the text.
_NEIGHBOURS = 10
_COLUMNS = {"documents": ["text"], "mentions": ["entity_id", "start"]}
_TABLES = """
CREATE TABLE chains (doc_id, entity_id, entry, PRIMARY KEY (doc_id, entity_id, entry)) WITHOUT ROWID;
CREATE TABLE ties (one, other, n_sentences);
"""


def write_graph(
    out: Path,
    path: Path,
    doc_id: str | None = None,
    *,
    min_mentions: int = 1,
    force: bool = False,
    progress: Progress = SILENT,
) -> Sizes:
    """As GraphML or CSV, by the ending of `path`. Returns the numbers of nodes and edges."""
    results = open_results(out)
    catalogue = store.open_catalogue(results)
    write = graph_writer(path, force)
    if doc_id is not None:
        return write(_who_speaks_to_whom(results, catalogue, doc_id, min_mentions))
    # With no name, SQLite keeps the ties in a file that vanishes.
    with closing(sqlite3.connect("")) as database:
        return write(_who_stands_with_whom(results, catalogue, database, min_mentions, progress))


def _node_id(entry: dict[str, Any]) -> str:
    """A catalogue from an earlier release has no keys."""
    return entry.get("entity_key") or f"entity-{entry['catalogue_id']}"


def _who_stands_with_whom(
    results: Results,
    catalogue: store.Catalogue,
    database: sqlite3.Connection,
    min_mentions: int,
    progress: Progress,
) -> Graph:
    nodes = {
        entry["catalogue_id"]: (
            _node_id(entry),
            *(entry[column] for column in ("name", "semantic_class", "n_mentions", "n_documents")),
        )
        for entry in catalogue.rows(store.ENTITIES.entries)
        if entry["n_mentions"] >= min_mentions
    }
    database.executescript(_TABLES)
    database.executemany(
        "INSERT OR IGNORE INTO chains VALUES (?, ?, ?)",
        (
            (row["doc_id"], entity_id, row["catalogue_id"])
            for row in catalogue.rows(store.ENTITIES.occurrences)
            if row["catalogue_id"] in nodes
            for entity_id in row["entity_ids"]
        ),
    )
    progress.start("Finding ties", results.run["rows"]["documents"], "documents")
    for document in read_document_rows(results, _COLUMNS):
        entries = dict(
            database.execute("SELECT entity_id, entry FROM chains WHERE doc_id = ?", [document.doc_id])
        )
        places = (
            (m["start"], entries[m["entity_id"]])
            for m in document.rows["mentions"]
            if m["entity_id"] in entries
        )
        ties = Counter(_pairs_in_sentences(document.rows["documents"][0]["text"], places))
        database.executemany("INSERT INTO ties VALUES (?, ?, ?)", ((*pair, n) for pair, n in ties.items()))
        progress.advance(1)
    totals = database.execute(
        "SELECT one, other, sum(n_sentences), count(*) FROM ties GROUP BY one, other ORDER BY 3 DESC, 1, 2"
    )
    return Graph(
        False,
        {"name": str, "semantic_class": str, "n_mentions": int, "n_documents": int},
        list(nodes.values()),
        {"weight": int, "n_documents": int},
        ((nodes[one][0], nodes[other][0], *counts) for one, other, *counts in totals),
    )


def _pairs_in_sentences(text: str, places: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """`places` pairs each mention's start with its entry. Two entries come once for each sentence."""
    ends = [found.end() for found in SENTENCE_BREAK.finditer(text)]
    sentences: defaultdict[int, dict[int, None]] = defaultdict(dict)
    for start, entry in places:
        sentences[bisect_right(ends, start)][entry] = None
    for entries in map(list, sentences.values()):
        for place, one in enumerate(entries, 1):
            yield from ((min(one, other), max(one, other)) for other in entries[place : place + _NEIGHBOURS])


def _who_speaks_to_whom(
    results: Results, catalogue: store.Catalogue, doc_id: str, min_mentions: int
) -> Graph:
    rows = document_rows(results, doc_id)
    catalogued = _node_ids_of_chains(catalogue, doc_id)
    ids: dict[int, str] = {}
    people = defaultdict(list)
    for person in cast_of(doc_id, rows, min_mentions).people:
        ids[person.entity_id] = catalogued.get(person.entity_id, f"chain-{person.entity_id}")
        people[ids[person.entity_id]].append(person)
    # One entry of the catalogue may be several chains.
    nodes = [
        (
            node,
            held[0].name,
            held[0].gender,
            sum(p.n_mentions for p in held),
            sum(p.n_quotations for p in held),
        )
        for node, held in people.items()
    ]
    said = Counter(
        (ids.get(quotation["speaker_id"]), ids.get(quotation["addressee_id"]))
        for quotation in rows["quotations"]
        if (confidence := quotation.get("addressee_confidence")) is None or confidence > 0.5
    )
    return Graph(
        True,
        {"name": str, "gender": str, "n_mentions": int, "n_quotations": int},
        nodes,
        {"weight": int},
        [(one, other, n) for (one, other), n in said.most_common() if one and other and one != other],
    )


def _node_ids_of_chains(catalogue: store.Catalogue, doc_id: str) -> dict[int, str]:
    occurrences = catalogue.table(store.ENTITIES.occurrences, ["catalogue_id", "doc_id", "entity_ids"])
    held = occurrences.filter(pc.equal(occurrences["doc_id"], doc_id)).to_pylist()
    entries = catalogue.table(store.ENTITIES.entries)
    wanted = pa.array([row["catalogue_id"] for row in held], pa.int64())
    entries = entries.filter(pc.is_in(entries["catalogue_id"], wanted))
    ids = {entry["catalogue_id"]: _node_id(entry) for entry in entries.to_pylist()}
    return {entity_id: ids[row["catalogue_id"]] for row in held for entity_id in row["entity_ids"]}
