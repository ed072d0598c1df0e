import pytest
from by_hand import syntax_of

from corefine.it.classifier import ItClassifier
from corefine.link.paper.lappin_leass import pleonastic_tokens


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("It is easy to lose the path.", "extraposition"),
        ("It is ready to leave.", "referential"),
        ("It is unclear whether she knew.", "extraposition"),
        ("It broke when she sat down.", "referential"),
        ("It is odd, they say, that she left.", "extraposition"),
        ("It is red, and that is that.", "referential"),
        ("It was the cook who left.", "cleft"),
        ("The plan, it seems, has failed.", "other_expletive"),
        ("On the face of it, we won.", "other_expletive"),
        ("We heard about it that night.", "referential"),
        ("It is " + "very " * 30 + "easy to lose the path.", "referential"),
    ],
)
def test_paice_and_husk(decide, starter, text, label):
    (decision,) = decide(text, ItClassifier(starter, method="paice-husk"))
    assert (decision.label, decision.probability) == (label, label != "referential")
    assert decision.reason.startswith("Paice and Husk: ")


@pytest.mark.parametrize(
    ("text", "pleonastic"),
    [
        ("It is important that we stay.", True),
        ("It wouldn't be advisable for us to stay.", True),
        ("It is believed that he stayed.", True),
        ("It seems the train is late.", True),
        ("The ramp makes it easier to board.", True),
        ("It is time to leave.", True),
        ("It is thanks to Odette that we won.", True),
        ("It is splendid that we stay.", False),
        ("It is important.", False),
        ("It believes that he stayed.", False),
    ],
)
def test_lappin_and_leass(parser, text, pleonastic):
    doc = parser.parse([text])[0].doc
    assert [doc[index].lower_ for index in pleonastic_tokens(syntax_of(doc))] == ["it"] * pleonastic
