import itertools
import random
from pathlib import Path

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefine.errors import CorefineError
from corefine.index.engines.lucene import Hit, LuceneCounter, build_lucene
from corefine.index.tokens import tokenize

WORDS = ["it", "is", "the", "'s", ",", "café"]
_random = random.Random(1)
CORPUS = sorted({" ".join(_random.choices(WORDS, k=_random.randint(1, 9))) for _ in range(400)})


def build(folder, texts, append=False):
    columns = {
        "tokens": [" ".join(tokenize(text)) for text in texts],
        "text": texts,
        "url": [f"https://example.org/{len(text)}" for text in texts],
    }
    return LuceneCounter(folder, build_lucene([pa.record_batch(columns)], folder, memory=1, append=append))


@pytest.fixture(scope="module")
def grown(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lucene")
    build(folder, CORPUS[:100])
    return build(folder, CORPUS[100:], append=True)


alternatives = st.lists(st.lists(st.sampled_from(WORDS), max_size=2), min_size=1, max_size=3)
patterns = st.lists(alternatives, min_size=1, max_size=3).filter(lambda slots: any(map(all, slots)))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(patterns)
def test_counts_and_hits_are_the_sentences_that_match(grown, slots):
    """test_counts.py tries many more patterns, on an index that was not extended."""
    pattern = " ".join("|".join(map("_".join, slot)) for slot in slots)
    phrases = {" ".join(itertools.chain(*choice)) for choice in itertools.product(*slots)}
    matching = [text for text in CORPUS if any(f" {phrase} " in f" {text} " for phrase in phrases)]
    assert grown.count(pattern) == len(matching)
    assert [hit.text for hit in grown.search(pattern, 5)] == matching[:5]


def test_a_hit_is_the_sentence_as_written(tmp_path):
    text = "It’s a SHAME 😀 that \0 AND (x OR y*) fails."
    counter = build(tmp_path, [text, "They shamed it."])
    assert counter.search("it's a shame 😀", 10**12) == [Hit(text, f"https://example.org/{len(text)}")]
    assert counter.count_many(["and (x or y*)", "shame", "sham*", "fails . they"]) == [1, 1, 0, 0]


def test_long_tokens_and_long_lists_of_alternatives(tmp_path):
    counter = build(tmp_path, [f"it {'a' * 300} is", "it 1500 is"])
    patterns = [f"it {'a' * 300} is", "a" * 255, "|".join(map(str, range(2000)))]
    assert counter.count_many(patterns) == [1, 0, 1]


def test_reading_writes_nothing_and_damage_is_named(tmp_path):
    details = build_lucene([], tmp_path, memory=1)
    assert details == {"lucene_version": "9.9.1"}
    assert LuceneCounter(tmp_path, details).count("it") == 0
    (segments,) = tmp_path.iterdir()
    segments.write_bytes(segments.read_bytes()[:-3])
    with pytest.raises(CorefineError, match=r"Lucene 9\.9\.1 index at .* cannot be read"):
        LuceneCounter(tmp_path, details)


def test_a_relative_path_follows_the_current_folder(grown, tmp_path, monkeypatch):
    """`grown` has started Java elsewhere."""
    monkeypatch.chdir(tmp_path)
    assert build(Path("lucene"), ["It rains."]).count("it rains") == 1
    assert list((tmp_path / "lucene").glob("segments_*"))
