"""Lappin and Leass's conditions, each on a sentence of the kind that they give for it."""

import pytest
from by_hand import marked, tree, whole_phrases

from corefine.link.paper.binding import bound_by, ruled_out_by
from corefine.link.paper.domains import Domains
from corefine.link.paper.pleonastic import pleonastic_decisions
from corefine.link.paper.pronouns import SalienceResolver
from corefine.parse.syntax import Syntax

ANN_SLEPT = "Ann/NNP/nsubj/2/PERSON slept/VBD/ROOT/2 ././punct/2"
SHE_WOKE = "She/PRP/nsubj/2 woke/VBD/ROOT/2 ././punct/2"
RAIN_FELL = "Rain/NN/nsubj/2 fell/VBD/ROOT/2 ././punct/2"


@pytest.mark.parametrize(
    ("sentence", "pronoun", "phrase", "condition"),
    [
        ("Ann/NNP/nsubj/2 likes/VBZ/ROOT/2 her/PRP/dobj/2", 2, 0, 2),
        ("Tom/NNP/nsubj/2 wants/VBZ/ROOT/2 to/TO/aux/4 see/VB/xcomp/2 him/PRP/dobj/4", 4, 0, 2),
        ("Tom/NNP/nsubj/2 wants/VBZ/ROOT/2 him/PRP/nsubj/5 to/TO/aux/5 go/VB/ccomp/2", 2, 0, 2),
        (
            "Tom/NNP/nsubj/2 asked/VBD/ROOT/2 Bob/NNP/dobj/2 to/TO/aux/5 pay/VB/xcomp/2 him/PRP/dobj/5",
            5,
            2,
            2,
        ),
        (
            "Tom/NNP/nsubj/2 asked/VBD/ROOT/2 Bob/NNP/dobj/2 to/TO/aux/5 pay/VB/xcomp/2 him/PRP/dobj/5",
            5,
            0,
            0,
        ),
        ("men/NNS/ROOT/1 who/WP/nsubj/3 like/VBP/relcl/1 them/PRP/dobj/3", 3, 0, 2),
        ("Ann/NNP/nsubj/2 sat/VBD/ROOT/2 near/IN/prep/2 her/PRP/pobj/3", 3, 0, 3),
        ("He/PRP/nsubj/2 says/VBZ/ROOT/2 Tom/NNP/nsubj/4 won/VBD/ccomp/2", 0, 2, 4),
        ("Tom/NNP/nsubj/2 says/VBZ/ROOT/2 he/PRP/nsubj/4 won/VBD/ccomp/2", 2, 0, 0),
        ("When/WRB/advmod/3 Tom/NNP/nsubj/3 came/VBD/advcl/5 he/PRP/nsubj/5 sat/VBD/ROOT/5", 3, 1, 0),
        ("Tom/NNP/poss/3 's/POS/case/1 portrait/NN/ROOT/3 of/IN/prep/3 him/PRP/pobj/4", 4, 0, 5),
        ("his/PRP$/poss/2 portrait/NN/ROOT/2 of/IN/prep/2 Tom/NNP/pobj/3", 0, 3, 6),
        ("Tom/NNP/nsubj/2 likes/VBZ/ROOT/2 his/PRP$/poss/4 dog/NN/dobj/2", 2, 0, 0),
    ],
)
def test_syntactic_filter(sentence, pronoun, phrase, condition):
    assert ruled_out_by(Domains(tree(sentence)), pronoun, phrase, n_is_pronoun=False) == condition


@pytest.mark.parametrize(
    ("sentence", "anaphor", "phrase", "condition"),
    [
        ("They/PRP/nsubj/2 want/VBP/ROOT/2 to/TO/aux/4 see/VB/xcomp/2 themselves/PRP/dobj/4", 4, 0, 1),
        ("Himself/PRP/nsubj/2 saw/VBD/ROOT/2 Tom/NNP/dobj/2", 0, 2, 0),
        ("Tom/NNP/nsubj/2 says/VBZ/ROOT/2 Bob/NNP/nsubj/4 cut/VBD/ccomp/2 himself/PRP/dobj/4", 4, 0, 0),
        ("Tom/NNP/nsubj/2 worked/VBD/ROOT/2 by/IN/prep/2 himself/PRP/pobj/3", 3, 0, 2),
        ("Tom/NNP/poss/3 's/POS/case/1 portrait/NN/ROOT/3 of/IN/prep/3 himself/PRP/pobj/4", 4, 0, 3),
        ("Tom/NNP/nsubj/2 told/VBD/ROOT/2 tales/NNS/dobj/2 about/IN/prep/3 himself/PRP/pobj/4", 4, 0, 4),
        (
            "Tom/NNP/nsubj/2 told/VBD/ROOT/2 my/PRP$/poss/4 tales/NNS/dobj/2 of/IN/prep/4 himself/PRP/pobj/5",
            5,
            0,
            0,
        ),
        (
            "They/PRP/nsubj/2 like/VBP/ROOT/2 each/DT/det/4 other/JJ/poss/6 's/POS/case/4 work/NN/dobj/2",
            3,
            0,
            5,
        ),
    ],
)
def test_binding(sentence, anaphor, phrase, condition):
    assert bound_by(Domains(tree(sentence)), anaphor, phrase) == condition


def weights(*sentences):
    syntax = tree(*sentences)
    return [choice.weight for choice in SalienceResolver(syntax, whole_phrases(syntax)).resolve()]


def test_weights_halve_and_add_up_in_a_class():
    # A subject has 100 + 80 + 80 + 50 = 310, and 35 more for a pronoun that is a subject too.
    assert weights(ANN_SLEPT, SHE_WOKE, SHE_WOKE) == [155 + 35, (155 + 310) // 2 + 35]
    assert weights(ANN_SLEPT, RAIN_FELL, SHE_WOKE) == [77 + 35]


def test_only_four_sentences_are_kept():
    assert weights(ANN_SLEPT, RAIN_FELL, RAIN_FELL, SHE_WOKE) == [38 + 35]
    assert weights(ANN_SLEPT, RAIN_FELL, RAIN_FELL, RAIN_FELL, SHE_WOKE) == []


def test_a_factor_counts_once_in_a_sentence():
    said = "Ann/NNP/nsubj/2/PERSON said/VBD/ROOT/2 she/PRP/nsubj/4 slept/VBD/ccomp/2 ././punct/2"
    assert weights(said, SHE_WOKE) == [310 + 35, 155 + 35]


def test_cataphora_is_penalised():
    sentence = "If/IN/mark/3 she/PRP/nsubj/3 can/MD/advcl/5 Ann/NNP/nsubj/5/PERSON sleeps/VBZ/ROOT/5"
    assert weights(sentence) == [310 - 175 + 35]


@pytest.mark.parametrize(
    "marked_text",
    [
        "{Tom}1 met {Mary}2. {She}2 thanked {him}1.",
        "{Tom}1 met {Peter}2. {He}1 thanked {him}2.",
        "{Tom}1 bought {a lamp}2 and {some nails}3. {It}2 broke. {They}3 bent.",
        "{Tom}1 met {Peter}2. {Tom}3 said that {he}3 had hurt {himself}3.",
        "{Peter}1 arrived. {Tom}2 said that {he}2 saw {him}1.",
        "{The boys}1 said that {the girls}2 admired {each other}2.",
        "{Mary}1 fixed {the lamp}2 {herself}1.",
        "{I}1 told {you}2 that {I}1 like {them}3.",
        "{The visitor}1 lost {her}1 way. {He}2 laughed.",
    ],
)
def test_antecedents(parser, marked_text):
    syntax, expected = marked(parser, marked_text)
    chain = list(range(len(expected.markables)))
    for choice in SalienceResolver(syntax, expected.markables).resolve():
        chain[choice.pronoun] = chain[choice.antecedent]
    assert [
        [n for n, c in enumerate(chain) if c == first] for first in dict.fromkeys(chain)
    ] == expected.chains()


def test_pleonastic_it(parser):
    parsed = parser.parse(["It is necessary to wash it. It is raining."])[0]
    decisions = pleonastic_decisions(Syntax(parsed)).values()
    assert [(d.start, d.label) for d in decisions] == [
        (0, "extraposition"),
        (24, "referential"),
        (28, "referential"),
    ]
