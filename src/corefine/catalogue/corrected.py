"""Lay a user's corrections over the catalogue that the trees made, and seal it.

The trees' own two tables stay beside the corrected ones, so any correction can be taken back without them.
Only the entries that a correction names are worked out again.
"""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from corefine.catalogue import store
from corefine.catalogue.anchors import Anchored, Chain, anchor
from corefine.catalogue.collect import NAME_TABLES, add_names
from corefine.catalogue.edits import Editor, Entry
from corefine.catalogue.entry_tables import section_rows
from corefine.catalogue.kept import read_names
from corefine.catalogue.spellings import read_name, search_key
from corefine.corrections import UNAPPLIED, Corrections, Unapplied
from corefine.tables.folder import open_results

_EDITED = """
CREATE TEMP TABLE members (doc INTEGER, entity_id, key, PRIMARY KEY (doc, entity_id)) WITHOUT ROWID;
CREATE TEMP TABLE given (key PRIMARY KEY, scope, entity_key) WITHOUT ROWID;
"""
_ENTITIES = """
CREATE TEMP TABLE entities AS
    SELECT bearers.*, key, -1 AS scope, is_junk AS is_misspelt
    FROM bearers CROSS JOIN members USING (doc, entity_id) CROSS JOIN forms USING (form);
"""


def correct_catalogue(out: Path, corrections: Corrections, known: Mapping[str, Any] | None = None) -> None:
    """`known` has the size and checksum of the files that are there, where they have been checked."""
    folder = out / store.FOLDER
    for name, uncorrected in store.UNCORRECTED.items():
        if (folder / uncorrected).exists():
            (folder / uncorrected).replace(folder / name)
    anchored, unapplied = anchor(open_results(out), corrections)
    names = list(store.FILES)
    if anchored:
        entries, occurrences = (pq.read_table(folder / name) for name in store.UNCORRECTED)
        address = store.read_only_address((folder / store.KEPT).resolve())
        with closing(sqlite3.connect(address, uri=True)) as database:
            tables = _corrected(database, entries, occurrences, anchored, unapplied)
        for (name, uncorrected), table in zip(store.UNCORRECTED.items(), tables, strict=True):
            (folder / name).replace(folder / uncorrected)
            store.write_table(folder / name, table.schema, [table])
            names.append(uncorrected)
    unchanged = {name: known[name] for name in store.FILES if known and name not in store.UNCORRECTED}
    details = {UNAPPLIED: [each._asdict() for each in sorted(unapplied)]} if unapplied else {}
    store.CATALOGUE_FORMAT.seal(folder, [folder / name for name in names], details, unchanged)


def unapplied_in(out: Path) -> list[Unapplied]:
    return [Unapplied(**each) for each in store.CATALOGUE_FORMAT.open(out / store.FOLDER).get(UNAPPLIED, ())]


def _corrected(
    database: sqlite3.Connection,
    entries: pa.Table,
    occurrences: pa.Table,
    anchored: list[Anchored],
    unapplied: list[Unapplied],
) -> tuple[pa.Table, pa.Table]:
    named = {chain for _, chains in anchored for chain in chains}
    nearby = _rows_with(occurrences, "doc_id", {doc_id for doc_id, _ in named})
    touched = {entry for entry, chain in _chains_of(nearby) if chain in named}
    numbers = dict(database.execute("SELECT doc_id, doc FROM documents"))
    held = list(_chains_of(_rows_with(occurrences, "catalogue_id", touched)))
    forms = _load_bearers(database, {chain for _, chain in held}, numbers)
    by_id = {entry: Entry(entries["entity_key"][entry].as_py(), {}) for entry in sorted(touched)}
    for entry, chain in held:
        by_id[entry].forms[chain] = forms[chain]
    editor = Editor(list(by_id.values()))
    for correction, chains in _without_merges_taken_back(anchored):
        lost = [
            place for place, chain in zip(correction.places(), chains, strict=True) if not editor.holds(chain)
        ]
        if correction.kind == "split_from" and chains[0] == chains[1]:
            unapplied.append(Unapplied(correction.line, "its two mentions are one chain; correct that link"))
        elif not lost:
            editor.apply(correction, *chains)
        elif correction.kind in ("merge_with", "name"):
            doc_id, words = lost[0]
            unapplied.append(Unapplied(correction.line, f"{words.text!r:.60} in {doc_id!r} is in no entry"))
    edited = _tables_of(database, editor.entries(), numbers)
    return _joined(entries, occurrences, touched, *edited)


def _without_merges_taken_back(anchored: list[Anchored]) -> Iterator[Anchored]:
    """A split moves only one name, so it could not undo the merge of two whole entries."""
    last_split = {
        frozenset(chains): n for n, (each, chains) in enumerate(anchored) if each.kind == "split_from"
    }
    for number, (each, chains) in enumerate(anchored):
        if each.kind != "merge_with" or last_split.get(frozenset(chains), -1) < number:
            yield each, chains


def _rows_with(table: pa.Table, column: str, values: set) -> pa.Table:
    return table.filter(pc.is_in(table[column], pa.array(values, table.schema.field(column).type)))


def _chains_of(occurrences: pa.Table) -> Iterator[tuple[int, Chain]]:
    columns = occurrences.select(["catalogue_id", "doc_id", "entity_ids"]).to_pydict().values()
    return ((entry, (doc_id, each)) for entry, doc_id, ids in zip(*columns, strict=True) for each in ids)


def _load_bearers(
    database: sqlite3.Connection, chains: set[Chain], numbers: dict[str, int]
) -> dict[Chain, str]:
    """Fills `bearers`, and gives the form of each chain."""
    database.executescript(NAME_TABLES + _EDITED)
    forms = {}
    for doc_id in sorted({doc_id for doc_id, _ in chains}, key=numbers.__getitem__):
        rows = [row for row in read_names(database, numbers[doc_id])["bearers"] if (doc_id, row[1]) in chains]
        add_names(database, numbers[doc_id], 0, {"bearers": rows})
        forms.update({(doc_id, entity_id): form for form, entity_id, *_ in rows})
    return forms


def _tables_of(
    database: sqlite3.Connection, edited: list[Entry], numbers: dict[str, int]
) -> tuple[pa.Table, pa.Table]:
    for entry in edited:
        database.execute("INSERT INTO given VALUES (?1, -1, ?1)", [entry.entity_key])
        members = ((numbers[doc_id], entity_id, entry.entity_key) for doc_id, entity_id in entry.forms)
        database.executemany("INSERT INTO members VALUES (?, ?, ?)", members)
    database.executescript(_ENTITIES)
    entries, occurrences = section_rows(database, store.ENTITIES)
    names = {entry.entity_key: entry.name for entry in edited}
    renamed = [_renamed(row, names[row[-1]]) for row in entries]
    return store.table_of(renamed, store.ENTITY_SCHEMA), store.table_of(
        list(occurrences), store.OCCURRENCE_SCHEMA
    )


def _renamed(row: tuple, name: str) -> tuple:
    """The old name becomes an alias, and the new one can be searched for."""
    entry, old, aliases, semantic_class, *counts, keys, entity_key = row
    if not name:
        return row
    aliases = [alias for alias in (old, *aliases) if alias != name][: store.MAX_ALIASES]
    own = search_key(read_name(name, semantic_class == "person"))
    keys = store.join_keys(dict.fromkeys([own, *store.split_keys(keys)]))
    return entry, name, aliases, semantic_class, *counts, keys, entity_key


def _joined(
    entries: pa.Table,
    occurrences: pa.Table,
    touched: set[int],
    new_entries: pa.Table,
    new_occurrences: pa.Table,
) -> tuple[pa.Table, pa.Table]:
    """The new rows in the place of the `touched` entries, all numbered afresh, the most widespread first."""
    every = pa.concat_tables([entries, new_entries])
    order = np.lexsort([-every[column].to_numpy() for column in ("n_mentions", "n_documents")])
    order = order[~np.isin(order, list(touched))]
    number = np.full(len(every), -1)
    number[order] = np.arange(len(order))
    old_ids = (
        occurrences["catalogue_id"].to_numpy(),
        new_occurrences["catalogue_id"].to_numpy() + len(entries),
    )
    ids = number[np.concatenate(old_ids)]
    rows = np.argsort(ids, kind="stable")[np.count_nonzero(ids < 0) :]
    return (
        every.take(order).set_column(0, "catalogue_id", pa.array(number[order])),
        pa.concat_tables([occurrences, new_occurrences])
        .take(rows)
        .set_column(0, "catalogue_id", pa.array(ids[rows])),
    )
