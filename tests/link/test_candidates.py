import numpy as np
from by_hand import discourse_of

from corefine.link.candidates import candidate_pairs
from corefine.link.pairs import gather_pairs

FILLER = "Rain/NN/nsubj/2 hit/VBD/ROOT/2 roofs/NNS/dobj/2 ././punct/2"


def candidates(discourse, group, usable=None):
    usable = np.ones(discourse.size, dtype=bool) if usable is None else usable
    pairs, words = candidate_pairs(discourse, group, usable), np.array(discourse.syntax.words)[discourse.head]
    return list(zip(words[pairs.anaphor].tolist(), words[pairs.antecedent].tolist(), strict=True))


def test_a_rule_takes_the_latest_offers_of_the_key_nearest_first():
    asks, offers = np.array([0, 0, 0, 0, 7, 9]), np.array([7, 7, 9, 7, 7, 0])
    pairs = gather_pairs([(asks, offers, 2), (asks, offers, 1)], 6)
    assert pairs.anaphor.tolist() == [4, 4, 5]
    assert pairs.antecedent.tolist() == [3, 1, 2]


def test_each_group_has_its_own_anaphors():
    discourse = discourse_of(
        "Ann/NNP/nsubj/2/PERSON left/VBD/ROOT/2 ././punct/2",
        "She/PRP/nsubj/2 met/VBD/ROOT/2 you/PRP/dobj/2 ././punct/2",
        "Tom/NNP/nsubj/2/PERSON left/VBD/ROOT/2 ././punct/2",
    )
    assert candidates(discourse, "pronoun") == [("She", "Ann")]
    assert candidates(discourse, "participant") == [("you", "She"), ("you", "Ann")]
    assert {anaphor for anaphor, _ in candidates(discourse, "noun")} == {"Tom"}


def test_a_name_and_a_gender_reach_across_any_distance_at_a_bounded_cost():
    ann = "Ann/NNP/nsubj/2/PERSON left/VBD/ROOT/2 ././punct/2"
    she = "She/PRP/nsubj/2 left/VBD/ROOT/2 ././punct/2"
    near, far = (discourse_of(ann, *[FILLER] * count, she, ann) for count in (30, 300))
    assert ("She", "Ann") in candidates(far, "pronoun")
    assert ("Ann", "Ann") in candidates(far, "noun")
    assert candidates(far, "pronoun") == candidates(near, "pronoun")


def test_a_mention_that_is_not_usable_is_on_neither_side():
    discourse = discourse_of(FILLER, "They/PRP/nsubj/2 leaked/VBD/ROOT/2 ././punct/2")
    assert candidates(discourse, "pronoun", np.array([False, True, True])) == [("They", "roofs")]
    assert candidates(discourse, "pronoun", np.array([True, True, False])) == []


def test_only_a_pointing_word_may_take_up_a_verb():
    fell = "Sales/NNS/nsubj/2 fell/VBD/ROOT/2 ././punct/2"
    discourse = discourse_of(fell, "That/DT/nsubj/2 hurt/VBD/ROOT/2 him/PRP/dobj/2 ././punct/2")
    assert [anaphor for anaphor, verb in candidates(discourse, "pronoun") if verb == "fell"] == ["That"]
