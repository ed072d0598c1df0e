"""Find the documents and passages about an entity or key phrase."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, reduce
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from corefine.catalogue import store
from corefine.catalogue.key_phrases import phrase_key
from corefine.catalogue.passages import Passage, choose_passages
from corefine.catalogue.spellings import read_name
from corefine.errors import CorefineError
from corefine.tables.folder import open_results


@dataclass(frozen=True, slots=True)
class Hit:
    """One entry of the catalogue in one document. A key phrase has no `semantic_class`."""

    doc_id: str
    source: str
    name: str
    semantic_class: str | None
    n_mentions: int
    score: float
    passages: list[Passage]


@dataclass(frozen=True, slots=True)
class Found:
    hits: list[Hit]
    n_hits: int
    n_documents: int
    """Both count what matches, shown or not."""


def find(out: Path, query: str, limit: int = 10, passages: int = 3) -> Found:
    """Entries that bear the name come first. Longer names that hold its words follow, for a query of one word
    or one that nothing bears: "Curie" finds Pierre, and "Marie Curie" does not."""
    results = open_results(out)
    folder = store.open_catalogue(results)
    name, person = read_name(query, False).key, read_name(query, True).key
    if not name or not person:
        raise CorefineError(f"The query {query!r} has no words. Give a name or a noun phrase.")
    keys = {store.ENTITIES: {name, person}, store.PHRASES: {phrase_key(name)}}
    occurrences = pa.concat_tables(
        _occurrences(folder / section.occurrences, _matching(folder / section.entries, wanted))
        for section, wanted in keys.items()
    )
    if " " in name and pc.any(occurrences["exact"]).as_py():
        occurrences = occurrences.filter(occurrences["exact"])
    best = occurrences.sort_by([("exact", "descending"), ("score", "descending")]).slice(0, limit)
    read_part = lru_cache(maxsize=2)(results.read_part)
    hits = [_hit(read_part, row, passages) for row in best.to_pylist()]
    return Found(hits, len(occurrences), len(occurrences["doc_id"].unique()))


def _matching(path: Path, keys: set[str]) -> pa.Table:
    """The entries that have all the words of a key, and whether they have the key itself."""
    with pq.ParquetFile(path) as file:
        entries = file.read(["catalogue_id", "name", "semantic_class", "keys"])

    def has_words(key: str) -> pa.ChunkedArray:
        return reduce(pc.and_, (pc.match_substring(entries["keys"], f" {word} ") for word in key.split()))

    entries = entries.filter(reduce(pc.or_, map(has_words, keys)))
    exact = reduce(pc.or_, (pc.match_substring(entries["keys"], store.join_keys([key])) for key in keys))
    return entries.append_column("exact", exact)


def _occurrences(path: Path, entries: pa.Table) -> pa.Table:
    """The file is sorted by id, so only the row groups whose range holds a wanted id are read."""
    wanted = entries["catalogue_id"].combine_chunks()
    ids = wanted.to_pylist()
    with pq.ParquetFile(path) as file:
        ranges = [file.metadata.row_group(group).column(0).statistics for group in range(file.num_row_groups)]
        groups = [
            g for g, held in enumerate(ranges) if bisect_left(ids, held.min) < bisect_right(ids, held.max)
        ]
        rows = file.read_row_groups(groups) if groups else file.schema_arrow.empty_table()
    rows = rows.filter(pc.is_in(rows["catalogue_id"], wanted))
    described = entries.take(pc.index_in(rows["catalogue_id"], wanted))
    for column in ("name", "semantic_class", "exact"):
        rows = rows.append_column(column, described[column])
    return rows


def _hit(read_part: Callable[..., pa.Table], row: dict[str, Any], passages: int) -> Hit:
    def rows_of(table: str, columns: list[str]) -> pa.Table:
        part = read_part(table, row["part"], ("doc_id", *columns))
        return part.filter(pc.equal(part["doc_id"], row["doc_id"]))

    (document,) = rows_of("documents", ["source", "text"]).to_pylist()
    mentions = rows_of("mentions", ["entity_id", "start", "end", "kind"])
    chain = mentions.filter(pc.is_in(mentions["entity_id"], pa.array(row["entity_ids"]))).to_pylist()
    shown = choose_passages(document["text"], chain, passages)
    return Hit(
        row["doc_id"],
        document["source"],
        row["name"],
        row["semantic_class"],
        row["n_mentions"],
        row["score"],
        shown,
    )
