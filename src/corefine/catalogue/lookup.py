"""The entries of the catalogue that a query names, in each document that has them."""

from bisect import bisect_left, bisect_right
from enum import IntEnum
from functools import reduce
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from corefine.catalogue import store
from corefine.catalogue.key_phrases import phrase_key
from corefine.catalogue.spellings import literal_key, read_name, search_key
from corefine.lexicon.titles import COURTESIES

_DESCRIPTION = ("name", "semantic_class")


class _Fit(IntEnum):
    HAS_THE_WORDS = 0
    SAME_SURNAME = 1
    BEARS_THE_NAME = 2


def look_up(catalogue: store.Catalogue, query: str) -> list[dict[str, Any]]:
    """Entries that bear the name come first. Longer names that hold its words follow, for a query of one word
    or one that nothing bears: "Curie" finds Pierre, and "Marie Curie" does not. `is_named` is false for a
    name that merely holds the words of a query of several."""
    literal, person = literal_key(query), read_name(query, True)
    personal = {person.key: _Fit.SAME_SURNAME, search_key(person): _Fit.BEARS_THE_NAME}
    names = {key: fit for key, fit in personal.items() if not COURTESIES.issuperset(key.split())}
    names[literal] = _Fit.BEARS_THE_NAME
    rows = []
    for matched, section in (("entity", store.ENTITIES), ("phrase", store.PHRASES)):
        entries = catalogue.table(section.entries, [*_DESCRIPTION, "catalogue_id", "keys"])
        entries = _matching(entries, names) if matched == "entity" else _matching_phrases(entries, literal)
        rows += [row | {"matched": matched} for row in _occurrences(catalogue, section, entries).to_pylist()]
    if store.OTHER_NAMES in catalogue.files:
        _add_other_names(rows, _matching(catalogue.table(store.OTHER_NAMES), names).to_pylist())
    if " " in literal:
        best = max((row["fit"] for row in rows), default=None)
        rows = [row for row in rows if row["fit"] == best]
    rows.sort(key=lambda row: (-row["fit"], -row["score"]))
    return [row | {"is_named": row["fit"] > _Fit.HAS_THE_WORDS or " " not in literal} for row in rows]


def _matching_phrases(entries: pa.Table, literal: str) -> pa.Table:
    """A key ends in the singular. That stands only for its last word: "news" does not find "new law"."""
    key, keys = phrase_key(literal), entries["keys"]
    entries = entries.filter(pc.or_(pc.match_substring(keys, f" {key} |"), store.has_words(keys, literal)))
    is_whole = pc.match_substring(entries["keys"], store.join_keys([key]))
    return entries.append_column("fit", pc.if_else(is_whole, _Fit.BEARS_THE_NAME, _Fit.HAS_THE_WORDS))


def _matching(entries: pa.Table, keys: dict[str, _Fit]) -> pa.Table:
    """The entries that have all the words of a key, and how well they fit."""
    entries = entries.filter(reduce(pc.or_, (store.has_words(entries["keys"], key) for key in keys)))
    fits = [
        pc.if_else(pc.match_substring(entries["keys"], store.join_keys([key])), fit, _Fit.HAS_THE_WORDS)
        for key, fit in keys.items()
    ]
    return entries.append_column("fit", pc.max_element_wise(*fits))


def _occurrences(catalogue: store.Catalogue, section: store.Section, entries: pa.Table) -> pa.Table:
    """The file is sorted by id, so only the row groups whose range holds a wanted id are read."""
    wanted = entries["catalogue_id"].combine_chunks()
    ids = wanted.to_pylist()
    with catalogue.parquet(section.occurrences) as file:
        ranges = [file.metadata.row_group(group).column(0).statistics for group in range(file.num_row_groups)]
        groups = [
            g for g, held in enumerate(ranges) if bisect_left(ids, held.min) < bisect_right(ids, held.max)
        ]
        rows = file.read_row_groups(groups) if groups else file.schema_arrow.empty_table()
    rows = rows.filter(pc.is_in(rows["catalogue_id"], wanted))
    described = entries.take(pc.index_in(rows["catalogue_id"], wanted))
    for column in (*_DESCRIPTION, "fit"):
        rows = rows.append_column(column, described[column])
    return rows


def _add_other_names(rows: list[dict[str, Any]], others: list[dict[str, Any]]) -> None:
    """A chain that is already among the rows is not shown twice."""
    holders = {(row["doc_id"], entity_id): row for row in rows for entity_id in row["entity_ids"]}
    for other in others:
        if holder := holders.get((other["doc_id"], other["entity_id"])):
            holder["fit"] = max(holder["fit"], other["fit"])
        else:
            rows.append(other | {"entity_ids": [other["entity_id"]], "matched": "entity"})
