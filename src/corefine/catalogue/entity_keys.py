"""Give each entry a string that stays the same through updates."""

import hashlib
import sqlite3
from itertools import count

KEY_TABLE = (
    "CREATE TABLE {schema}.entity_keys (doc_id, form, entity_key, PRIMARY KEY (doc_id, form)) WITHOUT ROWID;"
)

# In this order, an entry that splits leaves its key to the larger part, and two that merge take the larger's.
_INHERIT = """
CREATE TEMP TABLE given (key, scope, entity_key UNIQUE, PRIMARY KEY (key, scope)) WITHOUT ROWID;
INSERT OR IGNORE INTO given
    SELECT key, scope, entity_key
    FROM entities CROSS JOIN documents USING (doc) CROSS JOIN earlier.entity_keys USING (doc_id, form)
    GROUP BY key, scope, entity_key ORDER BY count(DISTINCT doc) DESC, min(doc), min(entity_id), entity_key;
"""

# SQLite takes the other columns from the row that has the minimum.
_WITHOUT_A_KEY = """
SELECT key, scope, form, doc_id, class = 'person' AND NOT is_full, min((doc << 32) + entity_id) AS first
FROM entities CROSS JOIN documents USING (doc)
WHERE NOT EXISTS (SELECT * FROM given WHERE given.key = entities.key AND given.scope = entities.scope)
GROUP BY key, scope ORDER BY first
"""

_REMEMBER = """
INSERT OR IGNORE INTO main.entity_keys
    SELECT doc_id, form, entity_key
    FROM entities CROSS JOIN given USING (key, scope) CROSS JOIN documents USING (doc) ORDER BY 1, 2, 3;
"""


def give_keys(database: sqlite3.Connection) -> None:
    """Makes the table `given`. An entry inherits the key that its chains had in the database `earlier`.
    A new key comes from the entry's first chain, so adding documents to a fresh run keeps it too."""
    database.executescript(KEY_TABLE.format(schema="main") + _INHERIT)
    for key, scope, form, doc_id, is_lone_name, _ in database.execute(_WITHOUT_A_KEY):
        words = form.partition("|")[0].replace(" ", "-")
        for attempt in count(is_lone_name):
            mark = hashlib.sha256(f"{attempt} {doc_id}".encode()).hexdigest()[:8] if attempt else ""
            row = [key, scope, f"{words}.{mark}".rstrip(".")]
            if database.execute("INSERT OR IGNORE INTO given VALUES (?, ?, ?)", row).rowcount:
                break
    database.executescript(_REMEMBER)
