from dataclasses import replace

from annotated import annotated

from corefine import Resolution, Substitution
from corefine.evaluate.gold import GoldDocument
from corefine.evaluate.replacement_scores import score_replacements


def test_right_and_coverage():
    found = annotated("a", "[Ann|p1] met [Eve|p2]. [She|p1] saw [her|p2], [it|t1], [me|p1] and [herself|p1].")
    text, spans = found.document.text, [(mention.start, mention.end) for mention in found.mentions]
    clusters = [[spans[number] for number in chain] for chain in ([0, 2, 5, 6], [1, 3], [4])]

    def row(mention, source):
        return Substitution(mention, source, *spans[mention], 0, 0, "", 0.9)

    # Right with a mended verb, wrong, in no chain, and right but not of the third person.
    rows = (row(2, 0), row(2, None), row(3, 0), row(4, 1), row(5, 0))
    resolution = Resolution(text, text, tuple(found.mentions), tuple(found.entities), (), (), rows)
    gold = [GoldDocument("a", "", text, clusters, [])]
    assert score_replacements(gold, [resolution]) == {
        "replacements right": 50,
        "replacement coverage": 100 / 3,
    }
    assert set(score_replacements(gold, [replace(resolution, substitutions=())]).values()) == {0}
