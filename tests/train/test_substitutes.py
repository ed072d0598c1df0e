from by_hand import marked
from rewriting import rewritten

from corefine.link.analysis import Analysis
from corefine.numeric.trees import Forest
from corefine.rewrite.rewriter import FOREST
from corefine.train.alignment import GoldMention
from corefine.train.boosting import Booster
from corefine.train.substitutes import train_sources
from corefine.voices.layout import read_voices


def test_the_confidence_follows_the_annotation(parser):
    syntax, linked = marked(parser, "{Ann}1 sold {a boat}2. {She}1 hated {it}2. " * 50)
    # By this annotation every *she* is linked rightly, and no *it* is.
    gold = [
        GoldMention(m.first, m.stop, m.head, False, number % 4 if number % 2 else 0)
        for number, m in enumerate(linked.markables)
    ]
    unseen = [(Analysis(syntax, read_voices(syntax), {}, None), linked, gold)]
    assert train_sources(unseen, Booster(threads=1)) == {}
    forest = Forest(train_sources(unseen * 6, Booster(threads=1))[FOREST])
    assert (
        rewritten(syntax, linked, forest=forest, least=0.8).resolved_text
        == "Ann sold a boat. Ann hated it. " * 50
    )


def test_a_set_that_marks_only_people_says_nothing_of_things(parser):
    syntax, linked = marked(parser, "{Ann}1 sold {a boat}2. {She}1 hated {it}2. " * 50)
    people = [GoldMention(m.first, m.stop, m.head, False, 0) for m in linked.markables[::2]]
    forest = Forest(
        train_sources(
            [], Booster(threads=1), [(Analysis(syntax, read_voices(syntax), {}, None), linked, people)] * 12
        )[FOREST]
    )
    assert (
        rewritten(syntax, linked, forest=forest, least=0.8).resolved_text
        == "Ann sold a boat. Ann hated the boat. " * 50
    )
