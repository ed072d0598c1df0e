"""The rankers are given no say here, or a wrong one: the names alone must keep people apart and together."""

import numpy as np
import pytest
from by_hand import discourse_of

from corefine.link.characters import Characters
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
    linked = Linked(discourse.markables, decode(discourse, ranked, Characters(discourse, ranked)))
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


def test_a_name_may_fit_two_people_with_no_link_to_either():
    assert len(chains("Edith Vane, Clara Vane, Vane")) == 3


def test_a_given_name_used_throughout_is_the_main_character_s():
    text = ", ".join(["Edith Vane", "Edith Roe", *["Edith", "Miss Vane"] * 20])
    assert chains(text) == [["Edith", "Edith Vane", "Miss Vane"], ["Edith Roe"]]


def test_a_familiar_form_is_not_any_bearer_of_the_formal_one():
    assert len(chains("Father William, Bill")) == 2
    assert len(chains("Father William, Bill", (1, 0, 0.9))) == 1


def test_a_bare_surname_is_not_a_woman_who_always_has_her_title():
    assert chains(", ".join(["Tom Vane", *["Mrs Vane"] * 20, "Vane"])) == [["Tom Vane", "Vane"], ["Mrs Vane"]]


def test_a_suffix_that_comes_later_marks_another_man():
    assert len(chains("Amos Vane, Amos Vane Jr.", (1, 0, 0.99))) == 2
    assert len(chains("Amos Vane Jr., Amos Vane")) == 1


def test_an_office_without_the_suffix_that_a_short_name_keeps_marks_another_man():
    assert len(chains("Amos Vane Jr., Senator Vane", (1, 0, 0.99))) == 1
    assert chains("Amos Vane Jr., Vane Jr., Senator Vane", (2, 1, 0.99))[-1] == ["Senator Vane"]


def chains_of(*sentences):
    discourse = discourse_of(*sentences)
    nothing = Scored.joined([])
    linked = Linked(discourse.markables, decode(discourse, nothing, Characters(discourse, nothing)))
    heads = [discourse.syntax.words[m.head] for m in discourse.markables]
    return [[heads[number] for number in chain] for chain in linked.chains() if len(chain) > 1]


def test_a_day_is_not_the_man_who_is_called_after_it():
    discourse = discourse_of(sentence("Friday"), "Friday/NNP/nsubj/2/DATE came/VBD/ROOT/2")
    ranked = Scored(Pairs(np.array([1]), np.array([0])), np.array([0.99]))
    assert decode(discourse, ranked, Characters(discourse, ranked)) == [None, None]


def test_another_bearer_of_a_name_is_someone_else():
    again = "{}/DT/det/2 Edith/NNP/nsubj/3/PERSON left/VBD/ROOT/3 ././punct/3"
    assert chains_of(sentence("Edith"), again.format("This")) == [["Edith", "Edith"]]
    assert chains_of(sentence("Edith"), again.format("Another")) == []


def test_a_stated_alias_joins_its_bearer_unless_it_is_denied():
    stated = (
        "Edith/NNP/nsubjpass/4/PERSON is/VBZ/auxpass/4 {} know/VBN/ROOT/4 as/IN/prep/4 Red/NNP/pobj/5/PERSON"
    )
    assert chains_of(stated.format("now/RB/advmod/4"), sentence("Red")) == [["Edith", "Red", "Red"]]
    assert chains_of(stated.format("not/RB/neg/4"), sentence("Red")) == [["Red", "Red"]]


@pytest.mark.parametrize(("word", "meant"), [("former", "Edith"), ("latter", "Clara")])
def test_the_former_and_the_latter(word, meant):
    later = f"The/DT/det/2 {word}/NN/nsubj/3 left/VBD/ROOT/3 ././punct/3"
    assert chains_of(sentence("Edith>Clara"), later) == [[meant, word]]
