import math

import pytest

from corefine.it.paper.rule import PAPER_CONSTANTS, is_extraposition
from corefine.it.reasons import counts_said, model_said

NAMES = ("n_w", "n_it", "n_others", "n_it_step", "n_others_step")


@pytest.mark.parametrize(
    ("found", "said"),
    [
        ((0, 1200, 1, 5000, 9), 'yes: the index has such wording 1,200 times with "it" and once with'),
        ((0, 12, 9, 5000, 9), 'no: the index has such wording 12 times with "it" and 9 times with'),
        ((0, 99, 1, 200, 400), 'no: the index has such wording 200 times with "it" and 400 times with'),
        ((0, 2, 0, 300, 3), 'yes: the index has such wording 300 times with "it" and 3 times with'),
        ((101, 2, 0, 3, 3), 'yes: the index has the same thought as "what ... is" 101 times'),
        ((0, 0, 0, 0, 0), "no: the index lacks such wording"),
    ],
)
def test_the_reason_gives_the_counts_that_decided(parsed_reading, found, said):
    counts = dict(zip(NAMES, found, strict=True))
    verdict = is_extraposition(counts, PAPER_CONSTANTS)
    assert said in counts_said(parsed_reading("It is wise to wait."), counts, verdict, PAPER_CONSTANTS)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (
            "It is clear that the old\nferry has left, so we stay.",
            'the clause "that the old ferry has left"?',
        ),
        ("It is wise to wait and see but it is not easy.", 'the infinitive "to wait and see"?'),
        ('She said "it is wise to wait" again and again.', 'the infinitive "to wait"?'),
        (f"It is clear that she saw {'very ' * 20}old men.", f'"that she saw {"very " * 13}..."?'),
    ],
)
def test_the_reason_names_the_clause(parsed_reading, text, named):
    assert named in counts_said(parsed_reading(text), dict.fromkeys(NAMES, 0), False, PAPER_CONSTANTS)


@pytest.mark.parametrize(
    ("label", "empty", "by_encoder", "verdict", "said"),
    [
        ("referential", 0.001, math.nan, None, "the model finds that it refers to something (over 99%)"),
        ("referential", 0.2, 0.1, True, "to something (90%). On all the evidence, the model overrules"),
        ("extraposition", 0.8, 0.7, True, "to nothing (70%). On all the evidence, the model agrees"),
        ("cleft", 0.8, math.nan, False, "agrees with the counts: it opens a cleft"),
    ],
)
def test_the_reason_gives_the_models_view(label, empty, by_encoder, verdict, said):
    assert said in model_said(label, empty, by_encoder, verdict)
