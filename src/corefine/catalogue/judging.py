"""Ask the trees about each form of a collection.

A verdict is kept with a mark: a sum over the documents that it rests on. If the earlier catalogue has the
verdict under the same mark, it is copied, so an update judges only the forms that it touches.
"""

import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import fields
from functools import lru_cache
from itertools import takewhile
from operator import attrgetter

import orjson

from corefine.catalogue.features import Values, are_rivals, name_features, pair_features, spread_features
from corefine.catalogue.forms import ENTRY_CLASSES, MOST_BEARERS, Form, Sample, blocking_keys, describe_form
from corefine.catalogue.knowledge import Knowledge
from corefine.catalogue.model import JUNK, PAIR, SPREAD, CatalogueModel
from corefine.catalogue.spellings import read_name
from corefine.workers.batches import batched

VERDICT_TABLES = """
CREATE TABLE {schema}.forms (
    form PRIMARY KEY, mark, standing, n_documents, is_junk, is_local, filing, searching, profile
);
-- `choices` lists the forms that this one may join, the likeliest first. It is null if rivals contest it.
CREATE TABLE {schema}.verdicts (form PRIMARY KEY, mark, choices) WITHOUT ROWID;
"""

_RIVAL_WEIGHT, _SUREST = 4, 50
"""Odds beyond the surest rest on too few cases to outweigh a likely rival."""
_MANY_MENTIONS = 8
_FIELDS = attrgetter(*(field.name for field in fields(Form)))
_BATCH = 1_000
_MOST_UNDER_A_KEY = 20

_COPY_FORMS = """
CREATE INDEX temp.bearers_by_form ON bearers (form, mark, entity_id, doc);
CREATE TEMP TABLE present AS
    SELECT form, sum(mark) AS mark, count(DISTINCT doc) AS n_documents FROM bearers GROUP BY form;
INSERT INTO temp.forms SELECT old.* FROM present JOIN earlier.forms AS old USING (form, mark);
DELETE FROM present WHERE form IN (SELECT form FROM temp.forms);
"""

_SAMPLE = f"""
SELECT mark, spelling, class, details FROM bearers WHERE form = ?
ORDER BY mark, entity_id LIMIT {MOST_BEARERS}
"""

_COPY_VERDICTS = f"""
CREATE TEMP TABLE filed (key, form, mark, standing, n_documents, PRIMARY KEY (key, form)) WITHOUT ROWID;
INSERT OR IGNORE INTO filed
    SELECT key.value, form, mark, standing, n_documents
    FROM temp.forms, json_each(filing) AS key ORDER BY 1, 2;
DELETE FROM filed WHERE (key, form) IN (
    SELECT key, form FROM (
        SELECT key, form, row_number() OVER (PARTITION BY key ORDER BY n_documents DESC, form) AS place
        FROM filed WHERE key IN (SELECT key FROM filed GROUP BY key HAVING count(*) > {_MOST_UNDER_A_KEY})
    ) WHERE place > {_MOST_UNDER_A_KEY}
);
CREATE TEMP TABLE near AS
    SELECT form, own_mark + sum(mark % (1 << 48)) AS mark, json_group_array(other) AS others FROM (
        SELECT DISTINCT own.form, own.mark AS own_mark, filed.form AS other, filed.mark
        FROM temp.forms AS own CROSS JOIN json_each(searching) AS key
            CROSS JOIN filed ON filed.key = key.value
        WHERE (filed.standing, filed.n_documents, length(filed.form), filed.form)
            > (own.standing, own.n_documents, length(own.form), own.form)
    ) GROUP BY form;
INSERT INTO temp.verdicts SELECT old.* FROM near JOIN earlier.verdicts AS old USING (form, mark);
DELETE FROM near WHERE form IN (SELECT form FROM temp.verdicts);
"""


def judge_forms(database: sqlite3.Connection, model: CatalogueModel) -> None:
    """Fills the VERDICT_TABLES of `temp` from `bearers`, and from those of the database `earlier`."""
    for batch in batched(new_forms(database, model.knowledge), _BATCH):
        forms = [form for _, form in batch]
        named = [name_features(form, model.knowledge) for form in forms]
        spread = [
            spread_features(form, values)
            for form, values in zip(forms, named, strict=True)
            if form.n_documents > 1
        ]
        is_shared = iter(model.answers(SPREAD, spread))
        for (mark, form), is_junk in zip(batch, model.answers(JUNK, named), strict=True):
            is_local = form.n_documents > 1 and not (next(is_shared) and _has_grounds(form))
            store_form(database, mark, form, is_junk and not _is_beyond_doubt(form), is_local)
    for questions in batched(new_pairs(database, model.knowledge), _BATCH):
        odds = iter(model.odds(PAIR, [values for *_, pairs in questions for _, values in pairs]))
        for mark, form, pairs in questions:
            candidates = [(next(odds), other) for other, _ in pairs]
            choices = orjson.dumps(_choices(form, candidates, model)).decode()
            database.execute("INSERT INTO temp.verdicts VALUES (?, ?, ?)", [form.form, mark, choices])


def new_forms(database: sqlite3.Connection, knowledge: Knowledge) -> Iterator[tuple[int, Form]]:
    database.executescript(VERDICT_TABLES.format(schema="temp") + _COPY_FORMS)
    for form, mark, n_documents in database.execute("SELECT * FROM present"):
        bearers = list(map(Sample._make, database.execute(_SAMPLE, [form])))
        yield mark, describe_form(form, n_documents, bearers, knowledge)


def store_form(database: sqlite3.Connection, mark: int, form: Form, is_junk: bool, is_local: bool) -> None:
    filing, searching = blocking_keys(form)
    may_be_joined = not (is_junk or form.fuller)
    packed = (orjson.dumps(value).decode() for value in (filing * may_be_joined, searching, _FIELDS(form)))
    database.execute(
        "INSERT INTO temp.forms VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [form.form, mark, form.standing, form.n_documents, is_junk, is_local, *packed],
    )


def new_pairs(
    database: sqlite3.Connection, knowledge: Knowledge
) -> Iterator[tuple[int, Form, list[tuple[Form, Values]]]]:
    database.executescript(_COPY_VERDICTS)
    read = form_reader(database)
    for form, mark, others in database.execute("SELECT * FROM near"):
        candidates = [read(other) for other in sorted(orjson.loads(others))]
        yield mark, read(form), list(pair_features(read(form), candidates, knowledge))


def form_reader(database: sqlite3.Connection) -> Callable[[str], Form]:
    @lru_cache(2_000)
    def read(form: str) -> Form:
        (profile,) = database.execute("SELECT profile FROM temp.forms WHERE form = ?", [form]).fetchone()
        return Form(*orjson.loads(profile))

    return read


def _is_beyond_doubt(form: Form) -> bool:
    """The user lists it, or a text is much about a person of that name, be it Basil or Page, or it is
    the short name of a known body, be it WHO."""
    if form.spelling.isupper() and form.senses and form.classes[ENTRY_CLASSES.index("organisation")] > 0.5:
        return True
    is_singular_person = form.is_person and form.trait("plural") < 0.5
    return bool(form.trait("listed")) or (is_singular_person and form.trait("mentions") >= _MANY_MENTIONS)


def _has_grounds(form: Form) -> bool:
    """Two texts' "Mr Vane" are one only if they have some other name in common."""
    return bool(form.shared_neighbours) or not read_name(form.spelling, form.is_person).is_surname


def _choices(own: Form, candidates: list[tuple[float, Form]], model: CatalogueModel) -> list[str] | None:
    """The trees see one pair at a time. A Curie who is as likely to be Marie as Pierre is neither. Nor is a
    given name with its surname either of two likely bearers: these are often father and son."""
    ranked = sorted(candidates, key=lambda candidate: (-candidate[0], candidate[1].form))
    choices = []
    for odds, form in takewhile(lambda candidate: model.passes(PAIR, candidate[0]), ranked):
        against = next((rival for rival, other in ranked if other is not form and are_rivals(form, other)), 0)
        is_shared = bool(own.parts.given) and model.passes(PAIR, against)
        if not is_shared and model.passes(PAIR, min(odds, _SUREST) / (1 + _RIVAL_WEIGHT * against)):
            choices.append(form.form)
    is_contested = ranked and model.passes(PAIR, ranked[0][0]) and not choices
    return None if is_contested else choices
