"""The tags are those of a tagger that trusts every capital."""

from dataclasses import replace

import numpy as np
import pytest
from by_hand import LEXICON, tree, whole_phrases

from corefine.mentions.capitals import reread_capitals
from corefine.parse.syntax import Syntax

PROSE = "We/PRP/nsubj/2 met/VBD/ROOT/2 Ann/NNP/dobj/2/PERSON ././punct/2"


def names(*paragraphs):
    """With their classes. Each sentence is a paragraph."""
    syntax = tree(*paragraphs)
    syntax = Syntax(replace(syntax.parsed, paragraph_starts=np.array(syntax.sentence_starts[:-1])))
    found = [m for m in whole_phrases(syntax) if syntax.labels[m.head] != "compound"]
    reread_capitals(syntax, LEXICON, found)
    return [(" ".join(syntax.words[slice(*m.name_tokens)]), m.semantic_class) for m in found if m.name]


def exclaimed(word):
    return f"{word}/NNP/ROOT/1/PERSON !/./punct/1"


@pytest.mark.parametrize(
    "other",
    [
        exclaimed("Nonsense"),
        "It/PRP/nsubj/2 is/VBZ/ROOT/2 OURS/NNP/attr/2/PERSON ././punct/2",
        "CHAPTER/NNP/compound/2/PERSON VI/NNP/ROOT/2/PERSON",
        "Chapter/NNP/compound/2/PERSON IX/NNP/ROOT/2/PERSON",
        "THE/DT/det/3 DARK/NNP/compound/3/ORG NIGHT/NNP/ROOT/3/ORG",
    ],
)
def test_an_exclamation_a_stressed_word_and_a_heading_are_no_names(other):
    assert names(other, PROSE) == [("Ann", "person")]


@pytest.mark.parametrize(
    ("name", "sentences"),
    [
        ("Bill", [exclaimed("Bill")]),
        ("JOHN SMITH", ["JOHN/NNP/compound/2/PERSON SMITH/NNP/ROOT/2/PERSON"]),
        ("Okafor", [exclaimed("Okafor")]),
        ("Dawn", ["Dawn/NNP/nsubj/2/PERSON left/VBD/ROOT/2"]),
        ("Cook", [exclaimed("Cook"), "We/PRP/nsubj/2 met/VBD/ROOT/2 Cook/NNP/dobj/2/PERSON"]),
        ("WHO", ["Those/DT/nsubj/4 who/WP/nsubj/3 can/MD/relcl/1 join/VBP/ROOT/4 WHO/NNP/dobj/4/ORG"]),
        ("HOST", ["HOST/NNP/dep/5/PERSON :/:/punct/5 a/DT/det/4 host/NN/nsubj/5 waits/VBZ/ROOT/5"]),
    ],
)
def test_names_that_look_like_those_stay(name, sentences):
    assert {found for found, _ in names(*sentences, PROSE)} == {name, "Ann"}


@pytest.mark.parametrize("word", ["Dear", "Happy"])
def test_an_epithet_is_no_part_of_a_name(word):
    called = f"{word}/NNP/compound/2/PERSON Ann/NNP/ROOT/2/PERSON !/./punct/2"
    assert names(called, PROSE, "So/RB/advmod/2 happy/JJ/ROOT/2") == [("Ann", "person")] * 2


SAID = "\"/``/punct/4 No/UH/intj/4 \"/''/punct/4 said/VBD/ROOT/4 "


def test_a_day_that_speaks_is_a_person_except_where_it_says_when():
    feared = "We/PRP/nsubj/2 feared/VBD/ROOT/2 Friday/NNP/dobj/2/DATE"
    dated = "We/PRP/nsubj/2 left/VBD/ROOT/2 on/IN/prep/2 Friday/NNP/pobj/3/DATE"
    assert names(SAID + "Friday/NNP/npadvmod/4/DATE", feared, dated) == [("Friday", "person")] * 2
    assert names(SAID + "Ann/NNP/nsubj/4/PERSON Friday/NNP/npadvmod/4/DATE", feared) == [("Ann", "person")]


def test_a_creature_that_speaks_is_no_organisation():
    assert names(SAID + "the/DT/det/6 Caterpillar/NNP/nsubj/4/ORG") == [("Caterpillar", "animal")]
    assert names("We/PRP/nsubj/2 sued/VBD/ROOT/2 Caterpillar/NNP/dobj/2/ORG") == [
        ("Caterpillar", "organisation")
    ]
