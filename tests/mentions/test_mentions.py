import numpy as np
import pytest
from by_hand import markable, tree
from hypothesis import given, settings
from hypothesis import strategies as st

from corefine.link.links import Link, Linked
from corefine.link.order import in_text_order
from corefine.mentions.markable import Markable
from corefine.mentions.salience import salience_factors
from corefine.mentions.spans import nested_stops


def test_salience_weights():
    syntax = tree(
        "In/IN/prep/6 Rome/NNP/pobj/1 ,/,/punct/6 Ann/NNP/poss/5 son/NN/nsubj/6 gave/VBD/ROOT/6 "
        "books/NNS/dobj/6 to/IN/prep/6 friends/NNS/pobj/8"
    )
    weights = sum(salience_factors(syntax).values())
    expected = {"Rome": 180, "Ann": 150, "son": 310, "books": 280, "friends": 270}
    assert {word: weights[syntax.words.index(word)] for word in expected} == expected


def test_understood_subjects():
    syntax = tree(
        "Ann/NNP/nsubj/2 asked/VBD/ROOT/2 Bo/NNP/dobj/2 to/TO/aux/5 go/VB/xcomp/2",
        "men/NNS/ROOT/1 who/WP/nsubj/3 sing/VBP/relcl/1 and/CC/cc/3 dance/VBP/conj/3",
    )
    subjects = {
        verb: syntax.words[syntax.subject[syntax.words.index(verb)]] for verb in ("go", "sing", "dance")
    }
    assert subjects == {"go": "Bo", "sing": "men", "dance": "men"}


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("Mrs./NNP/compound/2 Robert/NNP/ROOT/2/PERSON", ("person", "feminine", "singular")),
        ("Marcus/NNP/ROOT/1/GPE", ("person", "masculine", "singular")),
        ("Paris/NNP/ROOT/1/GPE", ("place", "neuter", "singular")),
        ("the/DT/det/2 widow/NN/ROOT/2", ("person", "feminine", "singular")),
        ("the/DT/det/2 pilot/NN/ROOT/2", ("person", "unknown", "singular")),
        ("the/DT/det/2 boat/NN/ROOT/2", ("object", "neuter", "singular")),
    ],
)
def test_agreement(phrase, expected):
    syntax = tree(phrase)
    found = markable(syntax, 0, syntax.size, syntax.size - 1)
    assert (found.semantic_class, found.gender, found.number) == expected


@settings(derandomize=True)
@given(st.lists(st.lists(st.integers(0, 12), min_size=3, max_size=3).map(sorted), min_size=1, max_size=8))
def test_spans_never_cross_and_keep_their_heads(spans):
    firsts, heads, lasts = np.array(spans).T
    stops = nested_stops(firsts, lasts + 1, heads)
    assert np.all(heads < stops)
    found = list(zip(firsts, stops, strict=True))
    assert not any(a < c < b < d for a, b in found for c, d in found)


@settings(derandomize=True)
@given(st.permutations(range(7)), st.lists(st.integers(-3, 6), min_size=7, max_size=7))
def test_text_order_keeps_the_chains(places, targets):
    markables = [Markable(place, place + 1, place, False, "nominal") for place in places]
    links = [Link(target, 0.5, "model") if 0 <= target < n else None for n, target in enumerate(targets)]
    before = Linked(markables, links)
    after = in_text_order(before)
    assert [m.first for m in after.markables] == sorted(places)
    assert {frozenset(chain) for chain in after.chains()} == {
        frozenset(places[number] for number in chain) for chain in before.chains()
    }
