"""What one document brings to the catalogue. It depends on no other document, so it can be kept."""

import sqlite3
from collections import defaultdict
from collections.abc import Mapping

import orjson

from corefine.catalogue.bearers import Bearer, Row, form_of, note_fuller_names, read_bearer
from corefine.catalogue.cast import cast_members
from corefine.catalogue.key_phrases import Phrases, core_phrase, phrase_key
from corefine.catalogue.knowledge import load_knowledge
from corefine.catalogue.spellings import literal_key, read_name, search_key
from corefine.catalogue.store import join_keys

COLUMNS = {
    "documents": ["text"],
    "mentions": [
        "mention_id", "entity_id", "start", "text", "head", "kind", "gender", "number", "antecedent_id",
        "score", "method",
    ],
    "entities": ["entity_id", "name", "aliases", "semantic_class", "members"],
    "quotations": ["speaker_id"],
}  # fmt: skip

NAME_TABLES = """
-- A row for each named chain. `mark` stands for the content of its document.
CREATE TEMP TABLE bearers (
    doc INTEGER, mark, form, entity_id, spelling, class, n_mentions, is_full, is_in_cast, aliases, details
);
CREATE TEMP TABLE other_names (doc INTEGER, mark, name, class, entity_id, n_mentions, keys);
"""

_NOT_CATALOGUED = ("date", "time", "money", "quantity")
_NEIGHBOURS = 8
# How much the scores of a chain's pronouns must add up to, and how much against a given name that is clear.
_PRONOUNS_NEEDED, _PRONOUNS_AGAINST_A_NAME = 0.5, 0.75
_CLEAR_NAME = 0.95

Names = dict[str, list[tuple]]
"""Rows for each of NAME_TABLES, without `doc` and `mark`."""


def collect(rows: Mapping[str, list[Row]]) -> tuple[Names, Phrases]:
    phrases: Phrases = defaultdict(list)
    chains = defaultdict(list)
    for mention in rows["mentions"]:
        chains[mention["entity_id"]].append(mention)
    named = {mention["entity_id"] for mention in rows["mentions"] if mention["kind"] == "name"}
    nouns = {mention["head"] for mention in rows["mentions"]}
    bearers = []
    for entity in rows["entities"]:
        chain = chains[entity["entity_id"]]
        if entity["semantic_class"] in _NOT_CATALOGUED:
            continue
        if entity["entity_id"] in named:
            # "Ann and Bob" is no entity beside Ann and Bob.
            if not entity["members"] and (
                bearer := read_bearer(entity, chain, rows["documents"][0]["text"], nouns)
            ):
                bearers.append(bearer)
            continue
        cores = [
            core_phrase(mention["text"], mention["head"]) for mention in chain if mention["kind"] == "nominal"
        ]
        if phrase := max(cores, key=lambda core: core.count(" ") + bool(core), default=""):
            phrases[phrase_key(phrase)].append((phrase, entity["entity_id"], len(chain)))
    cast = cast_members(rows)
    names = {
        "bearers": _bearer_rows(bearers, {entity["entity_id"] for entity in cast}),
        "other_names": _other_names(bearers, cast, chains),
    }
    return names, phrases


def add_names(database: sqlite3.Connection, doc: int, mark: int, names: Names) -> None:
    for table, rows in names.items():
        if rows:
            database.executemany(
                f"INSERT INTO {table} VALUES (?, ?{', ?' * len(rows[0])})",
                [(doc, mark, *row) for row in rows],
            )


def _bearer_rows(bearers: list[Bearer], cast: set[int]) -> list[tuple]:
    note_fuller_names(bearers)
    leading = sorted(bearers, key=lambda bearer: -bearer.n_mentions)[:_NEIGHBOURS]
    neighbours = sorted({bearer.name.parts.words[-1] for bearer in leading})
    return [
        (
            form_of(bearer.name, _gender(bearer), bearer.fuller, bearer.is_plural),
            bearer.entity_id,
            bearer.name.spelling,
            bearer.semantic_class,
            bearer.n_mentions,
            bearer.name.parts.is_person and len(bearer.name.parts.words) > 1,
            bearer.entity_id in cast,
            orjson.dumps({alias.spelling: search_key(alias) for alias in bearer.aliases}).decode(),
            orjson.dumps([bearer.traits, bearer.descriptions, neighbours, bearer.linked]).decode(),
        )
        for bearer in bearers
    ]


def _gender(bearer: Bearer) -> int:
    """By a title, or else by pronouns. A name alone gives none."""
    if bearer.semantic_class != "person":
        return 0
    if titled := sum(alias.parts.gender for alias in bearer.aliases):
        return 1 if titled > 0 else -1
    if abs(bearer.pronoun_gender) < _PRONOUNS_NEEDED:
        return 0
    sign = 1 if bearer.pronoun_gender > 0 else -1
    is_against = sign * load_knowledge().gender_of(bearer.name.parts) < -_CLEAR_NAME
    return 0 if is_against and abs(bearer.pronoun_gender) < _PRONOUNS_AGAINST_A_NAME else sign


def _other_names(bearers: list[Bearer], cast: list[Row], chains: Mapping[int, list]) -> list[tuple]:
    """Each name in the cast that no entry will bear. It finds its chain in this document alone."""
    borne = {(bearer.entity_id, search_key(alias)) for bearer in bearers for alias in bearer.aliases}
    found = []
    for entity in cast:
        entity_id = entity["entity_id"]
        keys = [
            literal_key(text)
            for text in [entity["name"], *entity["aliases"]]
            if (entity_id, search_key(read_name(text, True))) not in borne
            and (entity_id, literal_key(text)) not in borne
        ]
        if keys:
            described = (entity["name"], entity["semantic_class"], entity_id, len(chains[entity_id]))
            found.append((*described, join_keys(dict.fromkeys(keys))))
    return found
