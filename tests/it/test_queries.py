"""The query builder against the paper's worked examples, Table 1 and section 3.2."""

import pytest

from corefine.it.counts import paper_queries
from corefine.it.paper.queries import OBJECT_STUB, PRP, PRPS, simplified_clause, stub, verb_phrase
from corefine.lexicon.inflection import present_and_past

IT_IS = "It/PRP is/VBZ/be"
TO_GO = "to/TO go/VB ./."


def test_the_shame_example_of_section_3_2(parsed_reading):
    assert paper_queries(parsed_reading("It's a shame their meeting never took place.")) == {
        "n_w": "what is|was|'s a|an|no|any shame is|was that",
        "n_it": "it is|was|'s a|an|no|any shame that the|a|this",
        "n_others": "which|this|who|he is|was|'s a|an|no|any shame that the|a|this",
    }


def test_the_ancient_art_example_with_its_stepped_down_queries(parsed_reading):
    assert paper_queries(parsed_reading("It is easy to see why the ancient art is on the ropes.")) == {
        "n_w": "what is|was|'s easy is|was to",
        "n_it": "it is|was|'s easy to see why the|a|this",
        "n_others": "which|this|who|he is|was|'s easy to see why the|a|this",
        "n_it_step": "it is|was|'s easy to",
        "n_others_step": "which|this|who|he is|was|'s easy to",
    }


@pytest.mark.parametrize(
    ("wordy", "plain", "query"),
    [
        (
            "It is quite easy to implement a system like this.",
            "It is easy to implement a system like this.",
            f"it is|was|'s easy to implement {OBJECT_STUB}",
        ),
        (
            "It really helps to have user feedback.",
            "It helps to have user feedback.",
            f"it helps|helped to have {OBJECT_STUB}",
        ),
    ],
)
def test_the_papers_qualifiers_make_no_difference(parsed_reading, wordy, plain, query):
    assert paper_queries(parsed_reading(wordy)) == paper_queries(parsed_reading(plain))
    assert paper_queries(parsed_reading(plain))["n_it"] == query


@pytest.mark.parametrize(
    ("clause", "kind", "what_stub", "simplified"),
    [
        ("to/TO sell/VB the/DT farm/NN", "infinitive", "to", f"to sell {OBJECT_STUB}"),
        ("to/TO wait/VB", "infinitive", "to", "to wait"),
        ("to/TO give/VB up/RP the/DT farm/NN", "infinitive", "to", f"to give up {OBJECT_STUB}"),
        ("to/TO know/VB that/IN we/PRP won/VBD", "infinitive", "to", "to know that the|a|this"),
        ("for/IN us/PRP to/TO sell/VB them/PRP", "for-infinitive", "to", f"to sell {OBJECT_STUB}"),
        ("selling/VBG the/DT farm/NN", "gerund", "to", f"selling {OBJECT_STUB}"),
        ("that/IN we/PRP won/VBD", "conjunction", "that", "that the|a|this"),
        ("how/WRB we/PRP won/VBD", "conjunction", "how", "how the|a|this"),
        ("if/IN we/PRP won/VBD", "conjunction", "whether", "whether the|a|this"),
        ("we/PRP won/VBD", "bare", "that", "that the|a|this"),
    ],
)
def test_table_1(tagged, clause, kind, what_stub, simplified):
    reading = tagged(f"{IT_IS} good/JJ {clause} ./.")
    assert reading.extraposed.kind == kind
    assert stub(reading.context, reading.extraposed) == what_stub
    assert simplified_clause(reading.context, reading.extraposed) == simplified
    assert ("n_it_step" in paper_queries(reading)) == (what_stub == "to")


@pytest.mark.parametrize(
    ("predicate", "rewritten"),
    [
        ("very/RB hard/JJ", "hard"),
        ("much/RB too/RB early/JJ", "too early"),
        ("not/RB very/RB wise/JJ", "not|n't wise"),
        ("n't/RB too/RB late/JJ", "not|n't too late"),
        ("his/PRP$ location/NN", "its|my|our|his|her|their|your location"),
        ("the/DT mayor/NN 's/POS duty/NN", f"{PRPS} duty"),
        ("the/DT duty/NN of/IN the/DT mayor/NN", f"{PRPS} duty"),
        ("a/DT waste/NN of/IN money/NN", "a|an|no|any waste of money"),
        ("no/DT crime/NN", "a|an|no|any crime"),
        ("a/DT good/JJ idea/NN", "a|an|no|any good| idea"),
        ("the/DT custom/NN", "the|this|that custom"),
        ("those/DT rules/NNS", "the|these|those rules"),
        ("madness/NN", "madness"),
        ("Odette/NNP", PRP),
        ("them/PRP", PRP),
        ("in/IN our/PRP$ best/JJS interest/NN", f"in {PRPS} interest"),
        ("against/IN the/DT law/NN", f"against {PRPS}|the|this|that law"),
        ("up/IN to/IN Odette/NNP", f"up to {PRP}"),
        ("$/$ 40/CD", "a lot"),
        ("three/CD days/NNS", "a lot"),
    ],
)
def test_the_rewrites_of_section_3_2(tagged, predicate, rewritten):
    assert verb_phrase(tagged(f"{IT_IS} {predicate} {TO_GO}")) == f"is|was|'s {rewritten}"


@pytest.mark.parametrize(
    ("sentence", "query"),
    [
        ("It/PRP turned/VBD/turn out/RP that/IN we/PRP won/VBD", "it turns|turned out that the|a|this"),
        (f"It/PRP will/MD take/VB us/PRP two/CD days/NNS {TO_GO}", f"it takes|took {PRP}| a lot to go"),
        ("It/PRP has/VBZ been/VBN said/VBN that/IN we/PRP won/VBD", "it is|was|'s said that the|a|this"),
        (f"Would/MD it/PRP be/VB wise/JJ {TO_GO}", "it is|was|'s wise to go"),
        (f"That/DT makes/VBZ it/PRP easy/JJ {TO_GO}", "it is|was|'s easy to go"),
        ("I/PRP take/VBP it/PRP that/IN we/PRP won/VBD", "take it that the|a|this"),
    ],
)
def test_verbs_and_objects(tagged, sentence, query):
    assert paper_queries(tagged(sentence))["n_it"] == query


def test_a_word_cannot_add_alternatives_to_a_pattern(tagged):
    assert verb_phrase(tagged(f"{IT_IS} odd|easy/JJ {TO_GO}")) == "is|was|'s odd_easy"


@pytest.mark.parametrize(
    "forms",
    [
        "help helps helped",
        "amaze amazes amazed",
        "worry worries worried",
        "annoy annoys annoyed",
        "distress distresses distressed",
        "occur occurs occurred",
        "stun stuns stunned",
        "happen happens happened",
        "go goes went",
        "have has had",
        "cost costs cost",
    ],
)
def test_verb_forms(forms):
    lemma, *inflected = forms.split()
    assert list(present_and_past(lemma)) == inflected
