"""From chains in SQLite to the rows of the catalogue's entries and of their documents."""

import sqlite3
from collections.abc import Iterator
from itertools import groupby

import orjson

from corefine.catalogue import store
from corefine.catalogue.store import Section

_NUMBER_ENTRIES = """
DROP TABLE IF EXISTS entries;
CREATE TEMP TABLE entries AS
    SELECT
        row_number() OVER (ORDER BY count(DISTINCT doc) DESC, sum(n_mentions) DESC, key, scope) - 1 AS entry,
        key, scope, count(DISTINCT doc) AS n_documents, sum(n_mentions) AS n_mentions
    FROM {chains} GROUP BY key, scope;
CREATE UNIQUE INDEX temp.entries_by_key ON entries (key, scope);
"""

# Every mention has a vote for the class, but one long text cannot outvote the collection. A vague class
# comes last, and a person of one word with no gender counts less: the parser takes "Twitter" for one.
_CLASSES = """
CREATE TEMP TABLE classes (entry INTEGER PRIMARY KEY, class);
INSERT OR IGNORE INTO classes
    SELECT entry, class FROM entities JOIN entries USING (key, scope) GROUP BY entry, class
    ORDER BY entry, class IN ('unknown', 'abstract'),
        sum(min(entities.n_mentions, 10) * iif(form GLOB '*|[pP]|*', 1, 3)) DESC, class DESC;
"""

# The first spelling is the entry's name: a person's full name, and else the one that most chains go by.
_SPELLINGS = {
    store.ENTITIES: """
        SELECT entry, classes.class, n_documents, entries.n_mentions, entity_key, alias.key, alias.value
        FROM entities CROSS JOIN json_each(aliases) AS alias
            CROSS JOIN entries ON (entries.key, entries.scope) = (entities.key, entities.scope)
            CROSS JOIN given ON (given.key, given.scope) = (entities.key, entities.scope)
            CROSS JOIN classes USING (entry)
        GROUP BY entry, alias.key, alias.value
        ORDER BY entry, min(is_misspelt),
            max(alias.key = spelling AND is_full AND classes.class = 'person') DESC,
            sum(alias.key = spelling) DESC, count(*) DESC, length(alias.value) DESC,
            min(doc), min(entity_id), alias.key
    """,
    store.PHRASES: """
        SELECT entry, NULL, n_documents, entries.n_mentions, NULL, spelling, key
        FROM phrases JOIN entries USING (key, scope)
        GROUP BY entry, spelling ORDER BY entry, count(*) DESC, spelling DESC
    """,
}

# The term weight of BM25, with mentions for words: each further mention counts less, as does a long text.
_SCORE = "round(1 / (1 + 1.2 * (0.25 + 0.75 * documents.n_mentions / ?) / {mentions}), 6)"

_OCCURRENCES = f"""
SELECT entry, doc_id, json_group_array(entity_id), sum(chains.n_mentions),
    {_SCORE.format(mentions="sum(chains.n_mentions)")} AS score, part
FROM {{chains}} AS chains JOIN entries USING (key, scope) JOIN documents USING (doc)
GROUP BY entry, doc ORDER BY entry, score DESC, doc
"""

_OTHER_NAMES = f"""
SELECT doc_id, entity_id, name, class, keys, {_SCORE.format(mentions="other_names.n_mentions")}, part
FROM other_names JOIN documents USING (doc) ORDER BY doc, entity_id, keys
"""


def section_rows(database: sqlite3.Connection, section: Section) -> tuple[Iterator[tuple], Iterator[tuple]]:
    """The entries and their occurrences, from the table that has the section's name."""
    database.executescript(_NUMBER_ENTRIES.format(chains=section.name))
    if section is store.ENTITIES:
        database.executescript(_CLASSES)
    entries = _entries(database.execute(_SPELLINGS[section]))
    found = database.execute(_OCCURRENCES.format(chains=section.name), _mean_length(database))
    return (
        (entry[: len(section.schema)] for entry in entries),
        ((entry, doc_id, sorted(orjson.loads(chains)), *rest) for entry, doc_id, chains, *rest in found),
    )


def other_name_rows(database: sqlite3.Connection) -> Iterator[tuple]:
    return database.execute(_OTHER_NAMES, _mean_length(database))


def _mean_length(database: sqlite3.Connection) -> tuple:
    return database.execute("SELECT avg(n_mentions) FROM documents").fetchone()


def _entries(spellings: Iterator[tuple]) -> Iterator[tuple]:
    for (entry, semantic_class, *counts, entity_key), group in groupby(spellings, lambda row: row[:5]):
        rows = list(group)
        name, *aliases = dict.fromkeys(spelling for *_, spelling, _ in rows)
        keys = store.join_keys(dict.fromkeys(key for *_, key in rows))
        yield entry, name, aliases[: store.MAX_ALIASES], semantic_class, *counts, keys, entity_key
