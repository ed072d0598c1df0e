"""The rankers are given no say here, or a wrong one: the names alone must keep people apart and together."""

import numpy as np
import pytest
from by_hand import discourse_of

from corefine.link.cast import Cast
from corefine.link.decoding import decode
from corefine.link.links import Linked
from corefine.link.pairs import Pairs, Scored


def phrase(name, label, head, first=1):
    *before, last = name.split()
    if last in ("He", "She"):
        return f"{last}/PRP/{label}/{head}"
    modifiers = [f"{word}/NNP/compound/{first + len(before)}/PERSON" for word in before]
    return " ".join([*modifiers, f"{last}/NNP/{label}/{head}/PERSON"])


def sentence(names):
    """In "Ann>Tom", Ann meets Tom."""
    subject, _, other = names.partition(">")
    verb = len(subject.split()) + 1
    met = phrase(other, "dobj", verb, verb + 1) if other else ""
    return f"{phrase(subject, 'nsubj', verb)} met/VBD/ROOT/{verb} {met} ././punct/{verb}"


def chains(text, *scored):
    discourse = discourse_of(*map(sentence, text.split(", ")))
    anaphor, antecedent = (np.array([row[side] for row in scored], dtype=np.int64) for side in (0, 1))
    ranked = Scored(Pairs(anaphor, antecedent), np.array([row[2] for row in scored]))
    linked = Linked(discourse.markables, decode(discourse, ranked, Cast(discourse, ranked)))
    names = [" ".join(discourse.syntax.words[m.first : m.stop]) for m in discourse.markables]
    return [sorted({names[number] for number in chain}) for chain in linked.chains()]


@pytest.mark.parametrize(
    "forms",
    [
        "Edith Vane, Edith, Miss Vane",
        "Sir Hugh, Sir Hugh Vane",
        "Robert Vane, Bob Vane, Mr Vane, Vane",
        "Elizabeth Vane, Lizzy",
    ],
)
def test_the_forms_of_one_name_are_one_person(forms):
    assert chains(forms) == [sorted(forms.split(", "))]


@pytest.mark.parametrize(
    "pair", ["Mr Vane, Mrs Vane", "Mrs Vane, Miss Vane", "Sir Hugh Vane, Mr Vane", "Edith Vane, Clara Vane"]
)
def test_no_link_joins_names_that_differ_in_title_or_given_name(pair):
    assert len(chains(pair, (1, 0, 0.99))) == 2


def test_names_that_stand_side_by_side_never_merge():
    assert len(chains("Edith Vane, Mrs Vane", (1, 0, 0.99))) == 1
    assert chains("Edith Vane, Mrs Vane, Edith>Mrs Vane", (1, 0, 0.99)) == [
        ["Edith", "Edith Vane"],
        ["Mrs Vane"],
    ]


def test_one_wrong_link_does_not_join_two_frequent_names():
    assert chains(", ".join(["Edith"] * 5 + ["Clara"] * 5), (5, 4, 0.99)) == [["Edith"], ["Clara"]]


def test_a_rare_alias_joins_on_a_link_between_the_names():
    assert chains("Samuel Clemens, Mark Twain", (1, 0, 0.9)) == [["Mark Twain", "Samuel Clemens"]]


def test_a_shared_surname_goes_where_the_model_sends_it_and_bridges_nothing():
    found = chains("Edith Vane, Clara Vane, Vane, Vane, Edith", (2, 1, 0.9), (3, 0, 0.9), (4, 2, 0.9))
    assert found == [["Edith", "Edith Vane", "Vane"], ["Clara Vane", "Vane"]]
