"""Decide which chains of different documents are one entity."""

import sqlite3

from corefine.catalogue.collect import Names

NAME_TABLES = """
-- A row for each chain. Rows with the same key, class and scope become one entry.
-- The scope is empty for a name that means the same in every document.
CREATE TABLE entities (doc INTEGER, key, class, scope, spelling, entity_id, n_mentions, gender);
CREATE TABLE aliases (doc INTEGER, entity_id, key, spelling);
CREATE TABLE short_forms (doc INTEGER, short, class, full, is_certain);
CREATE TABLE other_names (doc INTEGER, name, class, entity_id, n_mentions, keys);
"""

_AGREEMENT = 0.9
"""The share of the documents that expand a short form which must expand it in the same way."""
_MAX_UNEXPANDED = 4
"""A short form this much more common alone than with a full name is a name of its own, as "State" is."""

_KEEP_SURNAMES_LOCAL = "UPDATE entities SET scope = doc || ':' || scope WHERE scope != '';"

# A name takes its usual class where the parser gave none, took a museum or a country for a place in one
# document and an organisation in the next, or made a rare slip on a name of several words.
_ADOPT_CLASSES = """
CREATE TABLE usual (key PRIMARY KEY, class, share) WITHOUT ROWID;
INSERT OR IGNORE INTO usual
    SELECT key, class, 1.0 * count(*) / sum(count(*)) OVER (PARTITION BY key)
    FROM entities WHERE class NOT IN ('unknown', 'abstract')
    GROUP BY key, class ORDER BY key, count(*) DESC, class;
UPDATE entities SET class = usual.class FROM usual
    WHERE entities.key = usual.key AND entities.class != usual.class AND (
        entities.class IN ('unknown', 'abstract')
        OR (entities.class IN ('place', 'organisation') AND usual.class IN ('place', 'organisation'))
        OR (usual.key LIKE '% %' AND usual.share >= 0.75)
    );
"""

_LINK_SHORT_FORMS = f"""
CREATE INDEX entities_by_key ON entities (key, class);
CREATE TABLE links (short, class, full, PRIMARY KEY (short, class)) WITHOUT ROWID;
INSERT INTO links
    SELECT short, class, full FROM (
        SELECT short, class, full, is_certain, count(DISTINCT doc) AS votes,
            sum(count(DISTINCT doc)) OVER (PARTITION BY short, class) AS all_votes
        FROM short_forms GROUP BY short, class, full
    ) AS tally
    WHERE votes >= {_AGREEMENT} * all_votes AND (is_certain OR {_MAX_UNEXPANDED} * votes >=
        (SELECT count(*) FROM entities WHERE key = tally.short AND class = tally.class));
"""

_FOLLOW_LINKS = """
UPDATE entities SET key = links.full FROM links
    WHERE entities.key = links.short AND entities.class = links.class;
"""

# "Plato" is one person everywhere. "Curie" is not, once the collection has a Marie Curie, or a he and a she.
_SEPARATE_LONE_NAMES = """
CREATE TABLE shared_words (word PRIMARY KEY) WITHOUT ROWID;
INSERT OR IGNORE INTO shared_words
    SELECT word.value
    FROM (SELECT DISTINCT key FROM entities WHERE class = 'person' AND key LIKE '% %') AS full,
        json_each('["' || replace(full.key, ' ', '","') || '"]') AS word;
INSERT OR IGNORE INTO shared_words
    SELECT key FROM entities WHERE class = 'person' AND key NOT LIKE '% %'
    GROUP BY key HAVING count(DISTINCT gender) > 1 OR max(scope) != '';
UPDATE entities SET scope = doc || ':' || ifnull(gender, '')
    WHERE class = 'person' AND scope = '' AND key IN shared_words;
"""


def add_names(database: sqlite3.Connection, doc: int, names: Names) -> None:
    for table, rows in names.items():
        if rows:
            database.executemany(f"INSERT INTO {table} VALUES ({doc:d}{', ?' * len(rows[0])})", rows)


def join_entities(database: sqlite3.Connection) -> None:
    # Links are followed twice, for "Joe Biden" to "Joseph Biden" to "Joseph R. Biden".
    database.executescript(
        _KEEP_SURNAMES_LOCAL + _ADOPT_CLASSES + _LINK_SHORT_FORMS + 2 * _FOLLOW_LINKS + _SEPARATE_LONE_NAMES
    )
