"""Stored models rely on the meaning of each feature."""

import numpy as np
import pytest
from by_hand import discourse_of

from corefine.link.chain_features import Draft
from corefine.link.codes import Kind
from corefine.link.links import Link
from corefine.link.model import load_coref_model
from corefine.link.pair_features import PairFeatures
from corefine.link.pairs import Pairs, Scored
from corefine.numeric.trees import Forest
from corefine.storage.shipped import model_part
from corefine.train import recipes

# The mentions: 0 Ann Lee, 1 a red boat, 2 She, 3 the boat, 4 Tom, 5 Lee, 6 her
STORY = (
    "Ann/NNP/compound/2/PERSON Lee/NNP/nsubj/3/PERSON bought/VBD/ROOT/3 a/DT/det/6 red/JJ/amod/6 "
    "boat/NN/dobj/3 ././punct/3",
    "She/PRP/nsubj/2 showed/VBD/ROOT/2 the/DT/det/4 boat/NN/dobj/2 to/IN/prep/2 Tom/NNP/pobj/5/PERSON "
    "././punct/2",
    "Lee/NNP/nsubj/2/PERSON saw/VBD/ROOT/2 her/PRP/dobj/2 ././punct/2",
)


@pytest.fixture(scope="module")
def story():
    return discourse_of(*STORY)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("name_length", [2, 0, 0, 0, 1, 1, 0]),
        ("tokens_before_head", [1, 2, 0, 1, 0, 0, 0]),
        ("modifiers", [1, 1, 0, 0, 0, 0, 0]),
        ("head_before", [0, 0, 0, 1, 0, 1, 1]),
        ("head_after", [1, 1, 1, 0, 0, 0, 0]),
        ("head_gap", [13, 5, 9, 5, 2000, 13, 9]),
        ("place_in_sentence", [0, 3, 0, 2, 5, 0, 2]),
        ("place_in_document", [0, 0, 1, 1, 1, 2, 2]),
        ("salience", [310, 280, 310, 280, 270, 310, 280]),
        ("topic", [3, 0, 0, 0, 0, 3, 0]),
        ("acts", [1, 0, 1, 0, 0, 1, 0]),
    ],
)
def test_traits(story, name, values):
    assert story.traits[name].tolist() == values


def test_no_trait_tells_he_from_she():
    he, she = (discourse_of(f"{word}/PRP/nsubj/2 left/VBD/ROOT/2") for word in ("He", "She"))
    for name in ("family", "gendered", "human_share", "class"):
        assert he.traits[name] == she.traits[name]


@pytest.mark.parametrize(
    ("anaphor", "antecedent", "expected"),
    [
        (3, 1, {"same_head": 1, "same_text": 0, "b_extra_before": 1, "a_extra_before": 0, "tokens_apart": 3}),
        (5, 0, {"same_last_name": 1, "same_name": 0, "shared_names": 1, "b_other_names": 1, "same_role": 1}),
        (6, 5, {"coarguments": 1, "same_clause": 1, "is_own_subject": 1, "sentences_apart": 0}),
        (6, 2, {"coarguments": 0, "gender_match": 1, "b_kind": Kind.PRONOUN, "decayed_salience": 155}),
        (6, 4, {"gender_match": -1, "mentions_apart": 2, "same_head": 0}),
    ],
)
def test_pairs(story, anaphor, antecedent, expected):
    features = PairFeatures(story, Pairs(np.array([anaphor]), np.array([antecedent])))
    assert {name: features[name][0] for name in expected} == expected


def test_what_lies_between_is_counted_among_one_anaphors_candidates(story):
    features = PairFeatures(story, Pairs(np.array([2, 2, 6, 6, 6]), np.array([1, 0, 4, 2, 0])))
    assert features["rank"].tolist() == [0, 1, 0, 1, 2]
    assert features["agreeing_pronouns_between"].tolist() == [0, 0, 0, 0, 1]


def test_a_mention_is_compared_with_what_each_chain_holds_before_it(story):
    links = [None, None, Link(0, 0.9, "model"), Link(1, 0.9, "model"), None, Link(0, 0.9, "model"), None]
    scored = Scored(Pairs(np.array([6, 6, 6]), np.array([4, 2, 0])), np.array([0.1, 0.4, 0.3]))
    options = Draft(story, links).options(scored)
    assert options.b.tolist() == [2, 4]
    assert options["probability"] == pytest.approx([0.7, 0.1])
    assert options["log_odds"] == pytest.approx(np.log([3.5, 0.5]))
    expected = {
        "their_size": [3, 1],
        "their_names": [2, 1],
        "holds_subject": [1, 0],
        "sentences_apart": [0, 1],
    }
    assert {name: options[name].tolist() for name in expected} == expected
    assert options["pronoun_gender_match"].tolist() == [1, 0]


def test_only_what_is_asked_for_is_computed():
    discourse = discourse_of(*STORY)
    assert PairFeatures(discourse, Pairs(np.array([2]), np.array([0])))["b_name_length"] == [2]
    assert list(discourse.traits) == ["name_length"]
    assert "words" not in vars(discourse)


@pytest.mark.parametrize(("fast", "recipe"), [(False, recipes.WITH_ENCODER), (True, recipes.WITH_PARSER)])
def test_the_shipped_models_are_those_of_the_recipes(fast, recipe):
    forests = load_coref_model(None, fast).forests
    wanted = {name: names for name, names in recipe.features.items() if name != "is_mention"}
    assert {name: forests[name].feature_names for name in wanted} == wanted


def test_the_default_reads_at_most_300_features():
    papers = ("paper", "tree", "salience", "left", "right")
    forests = [
        forest for name, forest in load_coref_model(None).forests.items() if not name.startswith(papers)
    ]
    others = [model_part(None, "it") / "trees.txt", *model_part(None, "speakers").glob("[a-z]*.txt")]
    forests += map(Forest.load, others)
    assert len({name for forest in forests for name in forest.feature_names}) <= 300
