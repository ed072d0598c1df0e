"""Cases for the catalogue's three forests, from GUM's Wikipedia titles and from model-labelled names."""

import random
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

from texts import Text, database_of

from corefine.catalogue.features import Values, name_features, spread_features
from corefine.catalogue.forms import Form
from corefine.catalogue.judging import new_forms, new_pairs, store_form
from corefine.catalogue.knowledge import Knowledge
from corefine.catalogue.model import JUNK, PAIR, SPREAD
from corefine.names.words import LINKS

LABELS = Path(__file__).parent / "labels"
SMALL = 20

Borne = tuple[int, Hashable]
"""A document, and the gold entity that bears a form there."""
Labels = dict[str, dict[tuple[str, ...], float]]


class Case(NamedTuple):
    question: str
    values: Values
    label: float


def label_key(form: Form) -> str:
    """As the files of labels write a form: "clinton (person) in a text with hillary clinton"."""
    words = form.form.partition("|")[0]
    kind = " (person)" * (form.is_person and " " not in words)
    return words + kind + f" in a text with {form.fuller}" * bool(form.fuller)


def read_labels() -> Labels:
    labels: Labels = {}
    for question in (JUNK, SPREAD, PAIR):
        _, *lines = (LABELS / f"{question}.tsv").read_text(encoding="utf-8").splitlines()
        labels[question] = {
            tuple(names): float(label) for *names, label in (line.split("\t") for line in lines)
        }
    return labels


def collections_of(texts: Sequence[Text], sizes: Sequence[int], seed: int = 0) -> Iterator[list[Text]]:
    """For each size, all the texts in a new random order, cut into collections of about that size."""
    shuffler = random.Random(seed)
    for size in sizes:
        shuffled, parts = shuffler.sample(texts, len(texts)), max(len(texts) // size, 1)
        yield from (shuffled[start::parts] for start in range(parts))


def cases_of(texts: Sequence[Text], knowledge: Knowledge, labels: Labels, with_junk: bool) -> Iterator[Case]:
    """Gold decides where the texts have it, and `labels` elsewhere."""
    database, borne = database_of(texts), _gold_of_forms(texts)
    for mark, form in new_forms(database, knowledge):
        gold, junk = borne.get(form.form), labels[JUNK].get((form.spelling,))
        store_form(database, mark, form, bool(junk), False)
        if gold and any(_is_a_name(form, identity, knowledge) for _, identity in gold):
            junk = 0
        if junk is not None and with_junk:
            yield Case(JUNK, name_features(form, knowledge), junk)
        if form.n_documents > 1 and not junk:
            key = (label_key(form),)
            same = (
                _agreement(pair for pair in combinations(gold, 2) if pair[0][0] != pair[1][0])
                if gold
                else None
            )
            if (same := same if borne else labels[SPREAD].get(key)) is not None:
                yield Case(SPREAD, spread_features(form, name_features(form, knowledge)), same)
    for _, form, pairs in new_pairs(database, knowledge):
        for other, values in pairs:
            key = tuple(sorted((label_key(form), label_key(other))))
            gold_pairs = product(borne.get(form.form, ()), borne.get(other.form, ()))
            same = _agreement(gold_pairs) if borne else labels[PAIR].get(key)
            if same is not None:
                yield Case(PAIR, values, same)


def _is_a_name(form: Form, identity: Hashable, knowledge: Knowledge) -> bool:
    """GUM gives titles to common nouns too, such as "Linguistics", and none to a little-known name."""
    words = form.parts.words
    if isinstance(identity, str):
        return len(words) > 1 or knowledge.ordinariness(words[0]) <= 0
    is_capitalised = all(word[0].isupper() or word in LINKS for word in form.spelling.split())
    if identity[-1] == "person":
        return (
            is_capitalised and form.is_person and not form.trait("plural") and not form.parts.is_only_a_title
        )
    return is_capitalised and len(words) > 1 and identity[-1] in ("organization", "place")


def _gold_of_forms(texts: Sequence[Text]) -> dict[str, list[Borne]]:
    borne = defaultdict(list)
    for doc, text in enumerate(texts):
        identities = text.identities()
        for form, entity_id, *_ in text.names["bearers"]:
            if entity_id in identities:
                borne[form].append((doc, identities[entity_id]))
    return borne


def _agreement(pairs: Iterable[tuple[Borne, Borne]]) -> float | None:
    """A thing without a title may be the same as one in another document, for all that GUM says."""

    def is_known(identity: Hashable) -> bool:
        return isinstance(identity, str) or identity[-1] == "person"

    outcomes = [a == b for (i, a), (j, b) in pairs if i == j or (is_known(a) and is_known(b))]
    return sum(outcomes) / len(outcomes) if outcomes else None
