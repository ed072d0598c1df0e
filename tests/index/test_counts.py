"""Every back end against a brute-force count."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefine.errors import CorefineError
from corefine.index.building.prune import prune_index

WORD = st.sampled_from(["it", "this", "they", "is", "which", "was", "not", "boat", ".", "unseen"])
SINGLE = st.lists(st.tuples(WORD), min_size=1, max_size=4)
MIXED = st.lists(st.lists(WORD, max_size=2).map(tuple), min_size=1, max_size=3)
ANCHOR = st.lists(st.tuples(st.sampled_from(["it", "this", "they", "who"])), min_size=1, max_size=3)


def anchored(before):
    left = st.lists(SINGLE, max_size=before) | st.lists(MIXED, max_size=before // 2)
    right = st.lists(SINGLE | MIXED, max_size=3)
    return st.builds(lambda left, anchor, right: [*left, anchor, *right], left, ANCHOR, right)


def spell(slots):
    return " ".join("|".join(map("_".join, slot)) or "|" for slot in slots)


@pytest.fixture(scope="module")
def corpus(sentences):
    return sentences(1, 250)


@pytest.fixture(scope="module")
def index(index_of, corpus):
    return index_of(corpus, lucene=True)


@pytest.fixture(scope="module")
def pruned(index, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("corefine.index.building.prune.BLOCK_ROWS", 37)
        return prune_index(index.folder, tmp_path_factory.mktemp("pruned"), min_count=3, short=2)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(slots=anchored(before=3))
def test_both_back_ends_agree_with_brute_force(index, corpus, brute_force, slots):
    matches = brute_force(slots, corpus)
    assert index.counter().count(spell(slots)) == sum(matches)
    assert index.counter("lucene").count(spell(slots)) == sum(map(bool, matches))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(slots=anchored(before=1))
def test_a_pruned_count_is_exact_or_gives_true_bounds(pruned, corpus, brute_force, slots):
    truth = sum(brute_force(slots, corpus))
    count, note = pruned.counter().estimate_many([spell(slots)])[0]
    if note:
        assert count <= truth <= count + int(note.split()[2])
        with pytest.raises(CorefineError, match="pruned away"):
            pruned.counter().count(spell(slots))
    else:
        assert count == truth == pruned.counter().count(spell(slots))


def test_pruning_keeps_every_short_or_frequent_phrase(index, pruned, corpus):
    patterns = {
        " ".join(tokens[start - before : start + after])
        for tokens in corpus
        for start, token in enumerate(tokens)
        for before in range(min(start, 1) + 1)
        for after in range(1, 8)
        if token == "it"
    }
    counts = dict(zip(patterns, index.counter().count_many(list(patterns)), strict=True))
    kept = [pattern for pattern, count in counts.items() if count >= 3 or len(pattern.split()) <= 2]
    assert pruned.counter().count_many(kept) == [counts[pattern] for pattern in kept]
    assert all(note for _, note in pruned.counter().estimate_many(list(patterns - set(kept))))


def test_pruned_away_is_not_never_seen(index_of, tmp_path):
    index = index_of(["It is clear that Odette sails.", "It is clear that rain fell.", "It was odd."])
    counter = prune_index(index.folder, tmp_path, short=2).counter()
    assert counter.count_many(["it is clear that", "it is murky", "it seems"]) == [2, 0, 0]
    with pytest.raises(CorefineError, match="between 0 and 1"):
        counter.count("it was odd")


@pytest.mark.parametrize("which", ["index", "pruned"])
def test_compiled_search_gives_the_same_counts(request, monkeypatch, corpus, which):
    counter = request.getfixturevalue(which).counter()
    patterns = [
        f"{left} it|this {' '.join(tokens[:3])}" for tokens in corpus for left in ("", "is", "it was")
    ]
    monkeypatch.setattr("corefine.index.table.ngram._INTERPRETED_STEPS", 10**9)
    interpreted = counter.estimate_many(patterns)
    monkeypatch.setattr("corefine.index.table.ngram._INTERPRETED_STEPS", 0)
    assert counter.estimate_many(patterns) == interpreted
    assert sum(count for count, _ in interpreted) > 100


def test_the_edges_of_the_window(index_of):
    words = ["one", "two", "three", "four", "it", "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"]
    counter = index_of([[*words, "."]]).counter()
    assert counter.count(" ".join(words[1:16])) == 1
    for too_long in (" ".join(words[:16]), " ".join(words[1:])):
        with pytest.raises(CorefineError, match="3 before the anchor and 12 from it on"):
            counter.count(too_long)
        [(count, note)] = counter.estimate_many([too_long])
        assert (count, note.split()[0]) == (1, "shortened")


@pytest.mark.parametrize("pattern", ["the boat", "it|that is", "it| is"])
def test_a_pattern_without_an_anchor_is_an_error_and_never_zero(index, pattern):
    with pytest.raises(CorefineError, match="slot of anchors"):
        index.counter().count(pattern)


def test_no_match_crosses_a_sentence_or_a_document(index_of):
    counter = index_of(["We made it. It is here, we said it", "is it so?"]).counter()
    assert counter.count_many(["it . it", "said it is", "it is", "made it ."]) == [0, 0, 1, 1]


def test_a_corpus_without_anchors(index_of, tmp_path):
    index = index_of(["The boat sails."])
    assert index.counter().count("makes it") == prune_index(index.folder, tmp_path).counter().count("it") == 0
