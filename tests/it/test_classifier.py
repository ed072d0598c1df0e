"""The shipped model, on sentences that it was not trained on."""

import pytest

import corefine
from corefine.encode.encoder import Encoder
from corefine.errors import CorefineError
from corefine.it.classifier import METHODS, ItClassifier
from corefine.it.evidence import PAPER_COUNTS
from corefine.parse.syntax import Syntax


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("It's a shame their meeting never took place.", "extraposition"),
        ("It is easy to see why the ancient art is on the ropes.", "extraposition"),
        ("It took the crew nine days to raise the wreck.", "extraposition"),
        ("The new lock makes it difficult to steal the oars.", "extraposition"),
        ("It was the harbour master who raised the alarm.", "cleft"),
        ("It was in Bergen that the two painters met.", "cleft"),
        ("It was snowing.", "other_expletive"),
        ("When it rained, the cellar filled.", "other_expletive"),
        ("It was nearly midnight.", "other_expletive"),
        ("When it comes to knots, ask Odette.", "other_expletive"),
        ("The yard said it expects to launch two ferries.", "referential"),
        ("It said that the order had been cancelled.", "referential"),
        ("Odette painted it green.", "referential"),
    ],
)
@pytest.mark.parametrize("fast", [False, True])
def test_labels(decide, fast_classifier, text, label, fast):
    (decision,) = decide(text, fast_classifier) if fast else decide(text)
    assert decision.label == label
    assert (decision.probability > 0.5) == (label != "referential")


def test_a_decision_carries_its_evidence(decide, starter):
    text = "Odette bought a boat. It is wise to insure it."
    first, second = decide(text)
    assert [(d.start, d.end) for d in (first, second)] == [(22, 24), (43, 45)]
    assert [query.name for query in first.queries[:5]] == list(PAPER_COUNTS)
    assert [query.count for query in first.queries[:5]] == [getattr(first, name) for name in PAPER_COUNTS]
    assert first.n_it_step == starter.counter().count("it is|was|'s wise to") > 0
    assert 'the infinitive "to insure it' in first.reason and "The counts say yes" in first.reason
    assert "the model agrees with the counts" in first.reason and "give no verdict" in second.reason
    assert (second.label, second.rule_verdict, second.n_it) == ("referential", None, None)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("", 0),
        ("it", 1),
        ("It’s\u00a0clear that it\nworks.", 2),
        ("| it _ |", 1),
        ("It is " + "?!" * 90 + " to it", 2),
        ("its a pity", 1),
        ("it " * 1100, 1100),
    ],
    ids=range(7),
)
def test_offsets_give_back_the_pronoun(decide, starter, method, text, found):
    decisions = decide(text, ItClassifier(starter, method=method))
    assert [text[d.start : d.end].lower() for d in decisions] == ["it"] * found


def test_a_batch_gives_what_single_texts_give(parser, starter):
    texts = ["It is odd that it rained.", "No pronoun here.", "They made it hard to leave."]
    parsed = list(map(Syntax, parser.parse(texts)))
    together = ItClassifier(starter).classify(parsed)
    alone = [ItClassifier(starter).classify([text])[0] for text in parsed]
    assert [list(found) for found in together] == [[0, 4], [], [2]]
    for ours, theirs in zip(together, alone, strict=True):
        assert [(d.label, d.queries) for d in ours.values()] == [
            (d.label, d.queries) for d in theirs.values()
        ]
        assert [d.probability for d in ours.values()] == pytest.approx(
            [d.probability for d in theirs.values()], abs=1e-3
        )


@pytest.mark.parametrize("backend", ["ngram", "lucene"])
def test_the_model_serves_a_tiny_index_with_kenlm(decide, small_index, backend):
    text = "It is clear that the mill is shut. It is " + "?!" * 90 + " to it. We sold it."
    decisions = decide(text, ItClassifier(small_index, backend=backend))
    assert [decisions[0].label, decisions[-1].label] == ["extraposition", "referential"]


def test_the_papers_constants_change_only_the_verdict(decide, starter):
    text = "It is prudent to carry a spare oar."
    (ours,), (papers,) = decide(text), decide(text, ItClassifier(starter, paper_constants=True))
    assert (ours.rule_verdict, papers.rule_verdict) == (True, False)
    assert "overrules the counts" in papers.reason
    assert papers.probability == ours.probability


@pytest.fixture
def sentences_read(monkeypatch):
    read, read_it = [], Encoder.read_it

    def note(encoder, syntax, first, stop):
        read.append(" ".join(syntax.words[first:stop]))
        return read_it(encoder, syntax, first, stop)

    monkeypatch.setattr(Encoder, "read_it", note)
    return read


DOUBTFUL = "The yard is shut. It said that the order had been cancelled. It was late and it was cold."


def test_the_encoder_reads_only_doubtful_sentences_and_each_once(decide, sentences_read):
    said, late, cold = decide(DOUBTFUL)
    assert sentences_read == ["It was late and it was cold ."]
    assert ["The encoder reads" in decision.reason for decision in (said, late, cold)] == [False, True, True]


def test_resolve_reads_no_sentence_twice(resolver, sentences_read):
    assert "The encoder reads" in resolver(DOUBTFUL).it[-1].reason
    assert sentences_read == []


@pytest.mark.parametrize("options", [{"fast": True}, {"method": "rule"}, {"method": "paice-husk"}])
def test_these_do_without_the_encoder(options, sentences_read):
    finder = corefine.load_it_finder(**options)
    assert len(next(finder.stream([DOUBTFUL]))) == 3
    assert sentences_read == [] and "encoder" not in finder.provenance


def test_an_unknown_method_is_refused(starter):
    with pytest.raises(CorefineError, match=r"'oracle'.*model, rule, paice-husk"):
        ItClassifier(starter, method="oracle")
