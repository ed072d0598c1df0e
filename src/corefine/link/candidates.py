"""Which earlier mentions each mention is compared with.

Each rule takes a fixed number of the latest mentions of some kind, however far back they lie. So chains
reach across a whole book, while the cost of a mention does not depend on the length of the document.
"""

from itertools import chain

import numpy as np

from corefine.link.codes import CLASS_CODES, Kind, Number
from corefine.link.discourse import Discourse
from corefine.link.pairs import Pairs, Rule, gather_pairs
from corefine.link.traits import DEFINITE_DETERMINERS
from corefine.mentions.pronouns import FAMILIES
from corefine.mentions.salience import PROMINENT
from corefine.numeric.columns import Flags, among

GROUPS = ("pronoun", "participant", "noun")
"""Each has its own models: third-person pronouns; *I*, *you* and *we*; names and other noun phrases."""


def members_of(discourse: Discourse, group: str) -> Flags:
    if group == "noun":
        return ~discourse.is_pronoun
    return discourse.is_pronoun & (discourse.is_participant == (group == "participant"))


def candidate_pairs(discourse: Discourse, group: str, usable: Flags) -> Pairs:
    """Pairs of `usable` mentions whose anaphor is in `group`."""
    rules = {"pronoun": _pronoun_rules, "participant": _participant_rules, "noun": _noun_rules}[group]
    nouns, verbs = usable & ~discourse.is_verb, usable & discourse.is_verb
    return gather_pairs(
        chain(
            ((asks * nouns, offers * nouns, n) for asks, offers, n in rules(discourse)),
            ((asks * nouns, offers * verbs, n) for asks, offers, n in _event_rules(discourse, group)),
        ),
        discourse.size,
    )


def with_other_heads(discourse: Discourse, pairs: Pairs) -> Pairs:
    return pairs.only(discourse.head[pairs.anaphor] != discourse.head[pairs.antecedent])


def _pronoun_rules(discourse: Discourse) -> list[Rule]:
    family, traits, person = discourse.family, discourse.traits, discourse.is_person
    asks = discourse.is_pronoun & ~discourse.is_participant
    human = asks & person
    maybe_human = person | (traits["kind"] == Kind.NAME) | (traits["human_share"] > 0.3)
    singular, third = traits["number"] != Number.PLURAL, ~discourse.is_participant
    plural = among(family, (FAMILIES["they"], FAMILIES["these"]))
    subject = traits["salience"] >= PROMINENT
    return [
        (asks, third, 6),
        (asks, discourse.is_participant & (discourse.quotation >= 0), 1),
        (human, maybe_human & singular & third, 14),
        (human, person & (traits["kind"] == Kind.NAME), 6),
        (human * (discourse.gender + 2), (discourse.gender + 2) * ~discourse.is_pronoun * person, 3),
        (asks & ~human & ~plural, ~person & singular, 16),
        (asks & ~human & ~plural, ~person & singular & subject, 4),
        (
            plural,
            third
            & (~singular | among(traits["class"], (CLASS_CODES["person"], CLASS_CODES["organisation"]))),
            12,
        ),
        (plural, third & ~singular, 8),
        (asks * family, family, 3),
        (asks & ~plural, traits["topic"] > 0, 1),
    ]


def _participant_rules(discourse: Discourse) -> list[Rule]:
    asks, family, traits = discourse.is_participant, discourse.family, discourse.traits
    unquoted = discourse.quotation < 0
    return [
        (asks, asks, 8),
        (asks * family, family, 6),
        (asks * family * unquoted, family * unquoted, 2),
        (asks, discourse.is_person & ~asks, 6),
        (asks, discourse.is_person & (traits["kind"] == Kind.NAME), 3),
        (asks, traits["speaks"] > 0, 3),
        (asks, traits["vocative"] > 0, 2),
        (
            family == FAMILIES["we"],
            ~asks & ((traits["number"] == Number.PLURAL) | (traits["class"] == CLASS_CODES["organisation"])),
            4,
        ),
        (asks * discourse.words.head[discourse.speaker] * (discourse.speaker >= 0), discourse.words.head, 2),
    ]


def _noun_rules(discourse: Discourse) -> list[Rule]:
    words, traits = discourse.words, discourse.traits
    noun, named = ~discourse.is_pronoun, words.name > 0
    definite = noun & among(traits["determiner"], DEFINITE_DETERMINERS)
    kind = 1 + (traits["class"] * len(Number) + traits["number"]).astype(int)
    return [
        (words.head * noun, words.head, 5),
        (words.core * noun, words.core, 3),
        (words.text * noun, words.text, 2),
        (words.name, words.name, 3),
        (words.last_name, words.last_name, 3),
        (words.first_name, words.first_name, 2),
        (words.first_name, words.last_name, 2),
        (words.last_name, words.first_name, 2),
        (words.name_stem, words.name_stem, 2),
        (words.acronym, words.initials, 2),
        (words.initials, words.acronym, 1),
        (words.head * noun, words.role, 2),
        (words.role, words.head, 1),
        (words.synsets[:, 0] * definite, words.synsets[:, 0], 2),
        (noun, np.ones_like(noun), 2),
        (definite | named, np.ones_like(noun), 5),
        ((definite | named) * kind, kind * noun, 3),
        (definite * kind, kind * named, 3),
        (definite, traits["topic"] > 0, 2),
        (words.name_words[:, 1], words.name_words[:, 1], 1),
        (words.homeland, words.head, 1),
        (words.head * named, words.homeland * named, 1),
        (named, traits["speaks"] > 0, 1),
        (noun & discourse.is_person, discourse.is_person & discourse.is_pronoun, 3),
    ]


def _event_rules(discourse: Discourse, group: str) -> list[Rule]:
    words, every = discourse.words, discourse.is_verb
    main = discourse.syntax.has_label("ROOT")[discourse.head]
    if group == "pronoun":
        neuter = among(discourse.family, (FAMILIES["it"], FAMILIES["this"]))
        return [(neuter, every, 4), (neuter, main, 2)]
    if group == "noun":
        pointing = among(discourse.traits["determiner"], DEFINITE_DETERMINERS[:-1])
        return [
            (pointing, every, 2),
            (pointing, main, 2),
            *((words.verbs[:, n], words.head, 2) for n in (0, 1)),
        ]
    return []
