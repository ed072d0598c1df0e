"""Gold that costs nothing: those whom a text names in full get another name, such as the surname.

The full name then says whose surname that is, and whether two Smiths are one.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

import orjson
from texts import Text

from corefine.catalogue.bearers import form_of
from corefine.catalogue.forms import GENDER_SIGNS
from corefine.catalogue.spellings import read_name
from corefine.names.matching import given_forms

_SHARE_RESPELLED = 0.5
_PAIRS_OF_A_NAME = 4
_BEARERS_OF_A_BODY = 6
# A few serve, since the trees know a word only by its counts.
_PLACES = ("Alaska", "Boston", "Chicago", "Florida", "Iowa", "Kenya", "London", "Quebec", "Texas", "Wales")
_MIDDLE_NAMES = ("Anne", "Avery", "James", "Lee", "Quill", "T.", "Thomas", "Wren")


def people_of(texts: Sequence[Text]) -> list[Text]:
    """The texts with only those who have a plain full name, and a gender or a second mention."""
    found = []
    for text in texts:
        bearers, gold = [], Counter()
        for row in text.names["bearers"]:
            form, entity_id, spelling, _, n_mentions, is_full, *_ = row
            parts = read_name(spelling, True).parts
            is_plain = is_full and len(spelling.split()) == len(parts.words) <= 3 and not parts.generation
            if is_plain and (_gender(form) or n_mentions > 1):
                bearers.append(row)
                gold[entity_id, f"{max(sorted(given_forms(parts.words[0])), key=len)} {parts.words[-1]}"] = 1
        found.append(Text(text.doc_id, {"bearers": bearers}, gold))
    return found


def respelled(text: Text, chooser: random.Random) -> Text:
    def spelling_of(row: tuple) -> str:
        (first, *middle, last), aliases = row[2].split(), orjson.loads(row[7])
        other = f"{first} {last}" if middle else f"{first} {chooser.choice(_MIDDLE_NAMES)} {last}"
        return (
            chooser.choice([first, last, other, *aliases]) if chooser.random() < _SHARE_RESPELLED else row[2]
        )

    return text.with_only(*(_named(row, spelling_of(row)) for row in text.names["bearers"]))


def namesakes(texts: Sequence[Text], chooser: random.Random) -> Iterator[list[Text]]:
    """Two documents with people who share a given name or surname. One or both go by that word alone."""
    for place in (0, -1):
        bearers = defaultdict(dict)
        for text in texts:
            for row in text.names["bearers"]:
                bearers[row[2].split()[place]][text.doc_id] = text, row
        for word, found in bearers.items():
            pairs = list(combinations(found.values(), 2))
            for pair in chooser.sample(pairs, min(len(pairs), _PAIRS_OF_A_NAME)):
                has_courtesy, are_both_short = place < 0 and chooser.random() < 0.4, chooser.random() < 0.7
                yield [
                    text.with_only(_shortened(row, word, has_courtesy) if is_short else row)
                    for (text, row), is_short in zip(pair, (True, are_both_short), strict=True)
                ]


def middle_names(texts: Sequence[Text], chooser: random.Random) -> Iterator[list[Text]]:
    """Two documents about one person, who gets a middle name in the first."""
    bearers = defaultdict(dict)
    for text in texts:
        for row in text.names["bearers"]:
            bearers[row[2]][text.doc_id] = text, row
    for spelling, found in bearers.items():
        if len(found) > 1 and spelling.count(" ") == 1:
            (text, row), (other, other_row) = chooser.sample(list(found.values()), 2)
            longer = _named(row, spelling.replace(" ", f" {chooser.choice(_MIDDLE_NAMES)} "))
            yield [text.with_only(longer), other.with_only(other_row)]


def local_bodies(texts: Sequence[Text], chooser: random.Random) -> Iterator[list[Text]]:
    """The documents that name a body, in one of which it gets a place before it, and so is another body:
    "Ohio Democratic Party"."""
    bearers = defaultdict(list)
    for text in texts:
        for row in text.names["bearers"]:
            if row[3] == "organisation" and " " in row[2]:
                bearers[row[0]].append((text, row))
    for found in bearers.values():
        if len(found) > 1:
            (text, row), *others = chooser.sample(found, min(len(found), _BEARERS_OF_A_BODY))
            name = read_name(f"{chooser.choice(_PLACES)} {row[2]}", False)
            local = text, (form_of(name, 0, ""), row[1], name.spelling, *row[3:])
            yield [
                Text(text.doc_id, {"bearers": [row]}, Counter({(row[1], row[0]): 1}))
                for text, row in (local, *others)
            ]


def _shortened(row: tuple, word: str, has_courtesy: bool) -> tuple:
    courtesy = {1: "Mr ", -1: "Mrs ", 0: "Dr "}[_gender(row[0])]
    return _named(row, courtesy * has_courtesy + word)


def _named(row: tuple, spelling: str) -> tuple:
    name = read_name(spelling, True)
    return form_of(name, _gender(row[0]), ""), row[1], name.spelling, *row[3:]


def _gender(form: str) -> int:
    return GENDER_SIGNS.get(form.split("|")[1], 0)
