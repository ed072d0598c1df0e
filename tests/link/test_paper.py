"""The noun phrase half of the paper, and the two halves together."""

import math
import random

import numpy as np
import pytest
from by_hand import LEXICON, marked, tree, whole_phrases

from corefine.errors import CorefineError
from corefine.link.pairs import Pairs
from corefine.link.paper.attributes import NounPhrases
from corefine.link.paper.linker import PaperLinker
from corefine.numeric.trees import Forest
from corefine.train.boosting import Booster
from corefine.train.paper import train_paper, training_pairs

METHODS = ("paper", "tree")


def phrases_of(parser, marked_text):
    syntax, linked = marked(parser, marked_text)
    return NounPhrases(syntax, LEXICON, linked.markables)


def attributes(parser, marked_text):
    """Of the second mention with the first; None stands for Unknown."""
    columns = phrases_of(parser, marked_text).attributes(Pairs(np.array([1]), np.array([0])))
    return {name: None if math.isnan(values[0]) else values[0] for name, values in columns.items()}


def test_the_twelve_attributes(parser):
    assert attributes(parser, "{A visitor}1 came. Rain fell. {The visitor}1 left.") == {
        "string_match": True,
        "same_head": True,
        "definite": True,
        "demonstrative": False,
        "number_agreement": True,
        "both_proper_noun": False,
        "part_of": True,
        "semantic_class_agreement": True,
        "abbreviation": False,
        "distance": 2,
        "gender_agreement": None,
        "appositive": False,
    }


@pytest.mark.parametrize(
    ("marked_text", "expected"),
    [
        (
            "{International Business Machines}1 grew. {I.B.M.}1 hired staff.",
            {"abbreviation": 1, "both_proper_noun": 1},
        ),
        ("{Marie Curie}1 won, and {Curie}1 spoke.", {"abbreviation": 1, "part_of": 1, "distance": 0}),
        ("{My friend}1, {John}1, works here.", {"appositive": 1}),
        ("{A red car}1 came. {That automobile}1 left.", {"same_head": 1, "demonstrative": 1, "part_of": 0}),
        ("{A cart}1 came. {The art}1 left.", {"part_of": 0, "same_head": 0}),
        ("{A dog}1 came. {The blorp}1 left.", {"semantic_class_agreement": None}),
    ],
)
def test_attributes(parser, marked_text, expected):
    assert attributes(parser, marked_text).items() >= expected.items()


@pytest.mark.parametrize(
    ("marked_text", "n_left"),
    [
        ("{The dog}1 barked. {The dogs}2 barked.", 0),
        ("{Mr. Robert}1 came. {Mrs. Robert}2 left.", 0),
        ("We live in {New York}1 and work for {the New York Times}2.", 0),
        ("{Ann and I}1 came. {Ann and Tom}2 left.", 0),
        ("{The visitor}1 came. {Mrs. Robert}1 left.", 1),
    ],
)
def test_filters(parser, marked_text, n_left):
    assert len(phrases_of(parser, marked_text).filtered_candidates()[0].anaphor) == n_left


def test_training_pairs_of_section_2_2_1():
    names = ["c1", "c2", "c3", "a", "b", "c4"]
    pairs = training_pairs(np.array([name != "c2" for name in names]), np.array([0, 0, 0, -1, 1, 0]))
    found = {f"{names[y]}-{names[x]}" for x, y in zip(pairs.anaphor, pairs.antecedent, strict=True)}
    assert found == {"c1-c3", "c3-c4", "c1-c4", "a-c4", "b-c4"}


def story(nouns):
    return tree(*(f"The/DT/det/2 {noun}/NN/nsubj/3 fell/VBD/ROOT/3 ././punct/3" for noun in nouns))


@pytest.fixture(scope="module")
def models():
    """From texts where a noun always corefers with itself and with nothing else."""
    chance, nouns, documents = random.Random(0), ["lamp", "door", "boat", "chair", "spoon", "rope"], []
    for _ in range(10):
        cluster = np.array([chance.randrange(len(nouns)) for _ in range(30)])
        syntax = story(nouns[number] for number in cluster)
        documents.append((syntax, whole_phrases(syntax), cluster))
    return train_paper(documents, LEXICON, Booster(threads=1))


def linker(models, method):
    return PaperLinker({name: Forest(text) for name, text in models.items()}, method, LEXICON)


def test_the_baseline_is_one_tree(models):
    assert models["tree"].count("\nTree=") == 1 < models["paper"].count("\nTree=")


@pytest.mark.parametrize("method", METHODS)
def test_both_halves_make_one_chain(parser, models, method):
    syntax, expected = marked(parser, "{The kettle}1 hit {a wall}2. {It}1 broke. {The kettle}1 was old.")
    linked = linker(models, method).link(syntax, expected.markables)
    assert linked.chains() == expected.chains()
    assert [link and link.method for link in linked.links] == [None, None, "salience", method]
    assert linked.links[3].score > 0.9


@pytest.mark.parametrize("opening", ["", "{The kettle}1 was new. Rain fell. Wind blew. Night came. "])
def test_a_pronoun_that_points_forward_joins_the_chain(parser, models, opening):
    syntax, expected = marked(parser, opening + "When {it}1 fell, {the kettle}1 broke.")
    linked = linker(models, "paper").link(syntax, expected.markables)
    assert linked.chains() == expected.chains()
    assert all(link.antecedent < number for number, link in enumerate(linked.links) if link)


def test_a_chain_spans_a_book_with_few_pairs(models):
    syntax = story(["kettle", *["lamp", "door"] * 1000, "kettle"])
    markables = whole_phrases(syntax)
    assert len(NounPhrases(syntax, LEXICON, markables).filtered_candidates()[0].anaphor) < 20 * len(markables)
    assert linker(models, "tree").link(syntax, markables).chains()[0] == [0, 2001]


def test_a_text_with_one_pronoun_or_nothing(models):
    syntax = tree("It/PRP/ROOT/1")
    assert linker(models, "paper").link(syntax, whole_phrases(syntax)).links == [None]
    assert linker(models, "paper").link(syntax, []).links == []


def test_a_model_without_the_method_is_refused():
    with pytest.raises(CorefineError, match="'tree'"):
        PaperLinker({}, "tree", LEXICON)
