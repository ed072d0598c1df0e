import numpy as np
import pytest
from by_hand import discourse_of

from corefine.link.characters import Characters
from corefine.link.decoding import decode
from corefine.link.pairs import Pairs, Scored


def subjects(*words):
    tagged = (f"{w}/PRP/nsubj/2" if w in ("He", "She", "They") else f"{w}/NNP/nsubj/2/PERSON" for w in words)
    return discourse_of(*(f"{subject} left/VBD/ROOT/2 ././punct/2" for subject in tagged))


def links(discourse, *scored):
    anaphor, antecedent, probability = map(np.array, zip(*scored, strict=True))
    scored = Scored(Pairs(anaphor, antecedent), probability)
    return decode(discourse, scored, Characters(discourse, scored))


def antecedents(discourse, *scored):
    return [link and link.antecedent for link in links(discourse, *scored)]


@pytest.mark.parametrize(("probability", "antecedent"), [(0.9, 0), (0.45, 0), (0.2, None)])
def test_a_link_needs_nearly_even_odds(probability, antecedent):
    assert antecedents(subjects("Ann", "She"), (1, 0, probability)) == [None, antecedent]


@pytest.mark.parametrize(("probability", "antecedent"), [(0.55, 0), (0.45, None)])
def test_a_model_of_singletons_needs_even_odds(probability, antecedent):
    discourse = subjects("Ann", "She")
    discourse.traits["is_mention"] = np.ones(2)
    assert antecedents(discourse, (1, 0, probability)) == [None, antecedent]


def test_the_members_of_a_chain_vote_together():
    found = links(subjects("Ann", "She", "Sue", "She"), (1, 0, 0.9), (3, 2, 0.4), (3, 1, 0.3), (3, 0, 0.25))
    assert (found[3].antecedent, found[3].score) == (1, pytest.approx(0.55))


def test_he_and_she_never_share_a_chain():
    scored = (1, 0, 0.9), (3, 1, 0.6), (3, 2, 0.39)
    assert antecedents(subjects("Kim", "She", "Lee", "He"), *scored) == [None, 0, None, 2]


def test_a_pronoun_does_not_bridge_two_names():
    assert antecedents(subjects("Ann", "She", "Sue"), (1, 0, 0.9), (2, 1, 0.9)) == [None, 0, None]


def test_an_object_is_its_own_subject_only_as_a_reflexive():
    for word, antecedent in (("her", None), ("herself", 0)):
        discourse = discourse_of(f"Ann/NNP/nsubj/2/PERSON saw/VBD/ROOT/2 {word}/PRP/dobj/2 ././punct/2")
        assert antecedents(discourse, (1, 0, 0.9)) == [None, antecedent]


def test_they_may_be_one_person_but_they_both_may_not():
    ann = "Ann/NNP/nsubj/2/PERSON left/VBD/ROOT/2 ././punct/2"
    assert antecedents(subjects("Ann", "They"), (1, 0, 0.9)) == [None, 0]
    both = discourse_of(ann, "They/PRP/nsubj/3 both/DT/dep/3 left/VBD/ROOT/3 ././punct/3")
    assert antecedents(both, (1, 0, 0.9)) == [None, None]
