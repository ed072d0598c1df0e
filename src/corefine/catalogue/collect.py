"""What one document brings to the catalogue. It depends on no other document, so it can be kept."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from corefine.catalogue.cast import cast_members
from corefine.catalogue.key_phrases import Phrases, core_phrase, phrase_key
from corefine.catalogue.spellings import (
    identifies,
    implied_forms,
    is_acronym,
    is_only_a_title,
    is_short_for,
    literal_key,
    read_name,
    search_key,
)
from corefine.catalogue.store import MAX_ALIASES, join_keys

COLUMNS = {
    "mentions": ["entity_id", "text", "head", "kind", "gender"],
    "entities": ["entity_id", "name", "aliases", "semantic_class", "members"],
    "quotations": ["speaker_id"],
}

_NOT_CATALOGUED = ("date", "time", "money", "quantity")
_MAX_NAME_CHARS = 120

Names = dict[str, list[tuple]]
"""Rows for each table of `join.NAME_TABLES`, without the first column, which is the document."""


def collect(rows: Mapping[str, list[dict[str, Any]]]) -> tuple[Names, Phrases]:
    names: Names = defaultdict(list)
    phrases: Phrases = defaultdict(list)
    chains = defaultdict(list)
    for mention in rows["mentions"]:
        chains[mention["entity_id"]].append(mention)
    for entity in rows["entities"]:
        chain = chains[entity["entity_id"]]
        if entity["semantic_class"] in _NOT_CATALOGUED:
            continue
        if any(mention["kind"] == "name" for mention in chain):
            _add_named_chain(names, entity, chain)
            continue
        cores = [
            core_phrase(mention["text"], mention["head"]) for mention in chain if mention["kind"] == "nominal"
        ]
        if phrase := max(cores, key=lambda core: len(core.split()), default=""):
            phrases[phrase_key(phrase)].append((phrase, entity["entity_id"], len(chain)))
    _add_other_names(names, cast_members(rows), chains)
    return names, phrases


def _add_named_chain(found: Names, entity: dict[str, Any], chain: list[dict[str, Any]]) -> None:
    entity_id, semantic_class = entity["entity_id"], entity["semantic_class"]
    is_person = semantic_class == "person"
    spellings = [
        text for text in [entity["name"], *entity["aliases"][:MAX_ALIASES]] if len(text) <= _MAX_NAME_CHARS
    ]
    names = [name for text in spellings if not is_only_a_title(name := read_name(text, is_person))]
    if not names:
        return
    full = names[0]
    for name in names:
        if is_short_for(full.key, name.key, semantic_class):
            full = name
    titled = next((name for name in names if name.is_surname and name.key == full.key), None)
    genders = [mention["gender"] for mention in chain if mention["gender"] in ("masculine", "feminine")]
    gender = max(sorted(set(genders)), key=genders.count, default=None)
    scope, spelling = (search_key(titled), titled.spelling) if titled else ("", full.spelling)
    found["entities"].append((full.key, semantic_class, scope, spelling, entity_id, len(chain), gender))

    # A name unlike the full one may come from a wrong link, and must not spread to other documents.
    aliases = [
        name for name in names if name.key == full.key or is_short_for(name.key, full.key, semantic_class)
    ]
    found["aliases"] += [(entity_id, search_key(name), name.spelling) for name in dict.fromkeys(aliases)]
    forms = {alias.key for alias in aliases}
    if is_person:
        forms |= implied_forms(full.key, [mention["text"] for mention in chain if mention["kind"] == "name"])
    found["short_forms"] += [
        (short, semantic_class, full.key, is_person or is_acronym(short, full.key))
        for short in sorted(forms)
        if identifies(short, full.key, semantic_class)
    ]


def _add_other_names(found: Names, cast: list[dict[str, Any]], chains: Mapping[int, list]) -> None:
    """Each name in the cast that no entry will bear. It finds its chain in this document alone."""
    borne = {(entity_id, key) for entity_id, key, _ in found["aliases"]}
    for entity in cast:
        entity_id = entity["entity_id"]
        keys = [
            literal_key(text)
            for text in [entity["name"], *entity["aliases"]]
            if borne.isdisjoint(
                (entity_id, k) for k in (literal_key(text), search_key(read_name(text, True)))
            )
        ]
        if keys:
            described = (entity["name"], entity["semantic_class"], entity_id, len(chains[entity_id]))
            found["other_names"].append((*described, join_keys(dict.fromkeys(keys))))
