import pytest
from by_hand import marked

from corefine.speakers.narrators import with_narrators
from corefine.voices.layout import read_voices

PART = '{I}%d rose early and walked to the old mill. "Good morning," {I}%d said.'


def narrators(parser, text):
    syntax, linked = marked(parser, text)
    chains = with_narrators(syntax, read_voices(syntax), linked).chain_numbers()
    found = [chain for chain, m in zip(chains, linked.markables, strict=True) if syntax.words[m.head] == "I"]
    return [list(dict.fromkeys(found)).index(chain) for chain in found]


def test_one_narrator_is_one_person(parser):
    assert narrators(parser, f"{PART % (1, 2)}\n\n{PART % (3, 1)}") == [0] * 4


@pytest.mark.parametrize(("told", "expected"), [("", [0, 0, 1, 1, 0, 0]), (" {Mr Reed}3 bowed.", [0] * 6)])
def test_headings_name_tellers_who_are_not_told_of(parser, told, expected):
    anna, part = "The journal of {Miss Vane}2", PART % (1, 1)
    assert narrators(parser, "\n\n".join([anna, part, "{Mr Reed}3", part + told, anna, part])) == expected


def test_a_transcript_without_labels_has_no_narrator(parser):
    text = 'You know, {I}1 said, "Go." Did you?\n\nYeah, and {I}2 said, "No." You like that?'
    assert narrators(parser, text) == [0, 1]


def chapter(called, other=""):
    """*I* answers twice to `called`, and tells what `other` does."""
    talk = f'"Will you come, {called}?" asked the porter.\n\n"No," {{I}}1 said.'
    deeds = f"{other} lit the lamp. Then {other} sat down by the stove." if other else ""
    return "\n\n".join(["Chapter", f"The day was long and wet. {deeds}", talk, talk])


CLARA, EDITH = "{Clara}2", "{Edith}3"


@pytest.mark.parametrize(
    ("chapters", "expected"),
    [
        ([(CLARA, EDITH), (EDITH,), (CLARA, EDITH)], [0, 1, 0]),
        ([(CLARA,), ("sir", CLARA)], [0, 1]),
        ([(CLARA,), ("{Mr Reed}3",)], [0, 1]),
        ([(CLARA,), ("{Miss Vane}3",)], [0, 0]),
        ([(CLARA, CLARA), ("sir", CLARA)], [0, 0]),
    ],
)
def test_the_name_that_a_narrator_answers_to_shows_a_change_of_teller(parser, chapters, expected):
    assert narrators(parser, "\n\n".join(chapter(*each) for each in chapters))[::2] == expected
