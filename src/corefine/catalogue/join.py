"""Gather the bearers of names into entries, by the verdicts on their forms."""

import sqlite3

import orjson

from corefine.catalogue.features import must_differ
from corefine.catalogue.judging import form_reader, judge_forms
from corefine.catalogue.model import CatalogueModel

_MOST_MEMBERS_COMPARED = 30

_WITH_CHOICES = """
SELECT form, choices FROM temp.verdicts JOIN temp.forms USING (form) WHERE choices NOT IN ('[]', 'null')
ORDER BY standing DESC, n_documents DESC, length(form) DESC, form DESC
"""

# Chains with the same key and scope are one entry. The scope is a document, or -1 for them all.
# A surname that rivals contest may mean another in each document.
_GATHER = """
CREATE TEMP TABLE entities AS
    SELECT bearers.*, root.form AS key, root.is_junk, own.is_junk AS is_misspelt,
        iif(root.is_local OR (choices = 'null' AND root.standing < 2 AND root.form NOT GLOB '*|T|*'), doc, -1)
            AS scope
    FROM bearers LEFT JOIN joined USING (form) CROSS JOIN temp.forms AS own ON own.form = bearers.form
        CROSS JOIN temp.forms AS root ON root.form = ifnull(joined.root, bearers.form)
        LEFT JOIN temp.verdicts ON verdicts.form = root.form;
INSERT INTO other_names
    SELECT doc, mark, spelling, class, entity_id, n_mentions,
        (SELECT '| ' || group_concat(value, ' | ') || ' |' FROM json_each(aliases))
    FROM entities WHERE is_junk AND is_in_cast;
DELETE FROM entities WHERE is_junk;
"""


def join_entities(database: sqlite3.Connection, model: CatalogueModel) -> None:
    """Makes the table `entities` from `bearers`."""
    judge_forms(database, model)
    _follow_choices(database)
    database.executescript(_GATHER)


def _follow_choices(database: sqlite3.Connection) -> None:
    """Each form takes its first choice whose entry has no member that must differ from it. The forms
    that stand higher have chosen by then."""
    database.execute("CREATE TEMP TABLE joined (form PRIMARY KEY, root)")
    database.execute("CREATE INDEX temp.joined_by_root ON joined (root)")
    read = form_reader(database)
    for form, choices in database.execute(_WITH_CHOICES):
        for choice in orjson.loads(choices):
            (root,) = database.execute("SELECT root FROM joined WHERE form = ?", [choice]).fetchone() or [
                choice
            ]
            members = database.execute(
                "SELECT form FROM joined WHERE root = ? ORDER BY rowid LIMIT ?",
                [root, _MOST_MEMBERS_COMPARED],
            ).fetchall()
            if not any(must_differ(read(form), read(member)) for (member,) in [(root,), *members]):
                database.execute("INSERT INTO joined VALUES (?, ?)", [form, root])
                break
