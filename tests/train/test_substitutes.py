from types import SimpleNamespace

from by_hand import marked

from corefine.entities.resolution import build_resolution
from corefine.link.analysis import Analysis
from corefine.numeric.trees import Forest
from corefine.rewrite.policy import Policy
from corefine.rewrite.rewriter import FOREST, Rewriter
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
    unseen = [(SimpleNamespace(discourse=SimpleNamespace(syntax=syntax), gold=gold), linked)]
    analyses = [Analysis(syntax, read_voices(syntax), {}, None)]
    assert train_sources(unseen, analyses, Booster(threads=1)) == {}
    forest = Forest(train_sources(unseen * 6, analyses, Booster(threads=1))[FOREST])
    found = Rewriter(forest, Policy()).rewrite(
        build_resolution(syntax, linked, ()), syntax, read_voices(syntax), linked
    )
    assert found.resolved_text == "Ann sold a boat. Ann hated it. " * 50
