import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corefine
from corefine import CorefineError, Source
from corefine.read.reader import read_documents
from corefine.run.ledger import text_key

TEXT = 'Ann: Mayor Rosa Diaz met the "U.S." envoy[1]. It rained. She thanked him.\nBob Vane: I saw NewYork.'


def span(words, text=TEXT):
    return text.index(words), text.index(words) + len(words)


@pytest.fixture(scope="module", params=[{}, {"fast": True}, {"method": "paper"}], ids=str)
def any_resolver(request):
    return corefine.load(**request.param)


def test_a_given_mention_takes_the_place_of_ours_and_is_linked(resolver):
    text = "Mayor Rosa Diaz opened the bridge. She gave a speech."
    found = resolver.resolve(Source(text, mentions=[span("Rosa Diaz", text)]))
    assert [[mention.text for mention in chain] for chain in found.chains] == [["Rosa Diaz", "She"]]
    assert "the bridge" in [mention.text for mention in found.mentions]


@pytest.mark.parametrize("words", ["York", "U.S", "It", "Bob", "Bob Vane", " envoy[1]", "rained", "Diaz met"])
def test_its_edges_hold_wherever_they_fall(any_resolver, words):
    found = any_resolver.resolve(Source(TEXT, mentions=[span(words)]))
    assert span(words) in [(mention.start, mention.end) for mention in found.mentions]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, len(TEXT)), min_size=4, max_size=4, unique=True).map(sorted), st.booleans())
def test_any_mentions_are_kept(any_resolver, edges, nested):
    a, b, c, d = edges
    wanted = {
        s
        for s in ([(a, d), (b, c)] if nested else [(a, b), (c, d)])
        if any(map(str.isalpha, TEXT[slice(*s)]))
    }
    found = any_resolver.resolve(Source(TEXT, mentions=wanted))
    spans = [(mention.start, mention.end) for mention in found.mentions]
    assert wanted <= set(spans)
    assert len(set(spans)) == len(spans)


@pytest.mark.parametrize(
    ("mentions", "message"),
    [
        ([(0, 5), (3, 8)], "cross"),
        ([(4, 2)], "no span"),
        ([(0, 999)], "no span"),
        ([("a", 1)], "no span"),
        ([(4, 5)], "no word"),
    ],
)
def test_bad_mentions_are_refused(resolver, mentions, message):
    with pytest.raises(CorefineError, match=message):
        resolver.resolve(Source(TEXT, mentions=mentions))


def test_records(tmp_path):
    rows = [
        {"text": "Ann Lee left.", "mentions": [[0, 3]]},
        {"text": "Ann Lee left.", "mentions": [{"start": 0, "end": 3, "label": "PERSON"}]},
        {"sentences": [["Go", "."], ["Ann", "Lee", "left", "."]], "mentions": [[2, 3]]},
        {"text": "Ann Lee left.", "mentions": ["@ann"]},
        {"text": "Ann Lee left.", "mentions": [[0, 30]]},
    ]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    pairs, objects, tokens, handles, bad = read_documents(tmp_path / "rows.jsonl")
    assert pairs.as_source().mentions == objects.mentions == ((0, 3),)
    assert [tokens.text[slice(*each)] for each in tokens.mentions] == ["Ann Lee"]
    assert (handles.mentions, handles.metadata) == ((), {"mentions": "@ann"})
    assert "[0, 30] is no span" in bad.reason
    assert text_key(pairs) != text_key(handles)
