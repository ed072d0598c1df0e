import itertools
import json
import random

import pytest

from corefine.index.building.build import Recipe, build_index
from corefine.index.building.extras import Extras
from corefine.index.building.resources import Resources

WORDS = "it this they which is was not very easy clear the that make boat 's"


@pytest.fixture(scope="session")
def sentences():
    """Few words, so that long phrases recur; the last tenth repeats earlier sentences."""

    def make(seed, count):
        pick = random.Random(seed)
        weights = [1 / rank for rank in range(1, len(WORDS.split()) + 1)]
        made = [
            ["the", *pick.choices(WORDS.split(), weights, k=pick.randint(1, 17)), "boat", "."][
                pick.randint(0, 1) :
            ]
            for _ in range(count)
        ]
        return made + pick.sample(made, count // 10)

    return make


@pytest.fixture(scope="session")
def write_corpus(tmp_path_factory):
    """Takes texts, or sentences as lists of tokens."""

    def write(texts):
        path = tmp_path_factory.mktemp("corpus") / "corpus.jsonl"
        rows = ({"text": text if isinstance(text, str) else " ".join(text)} for text in texts)
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    return write


@pytest.fixture(scope="session")
def index_of(tmp_path_factory, write_corpus):
    def build(texts, exclude=(), **extras):
        recipe = Recipe([write_corpus(texts)], exclude=exclude, extras=Extras(**extras))
        return build_index(recipe, tmp_path_factory.mktemp("index"), Resources(1))

    return build


@pytest.fixture(scope="session")
def brute_force():
    """The number of matches in each distinct sentence. A slot is a list of tuples of tokens."""

    def count(slots, corpus):
        phrases = {sum(choice, ()) for choice in itertools.product(*slots)}
        lengths = set(map(len, phrases))
        counts = []
        for tokens in set(map(tuple, corpus)):
            spans = [
                (start, start + length)
                for length in lengths
                for start in range(len(tokens) - length + 1)
                if tokens[start : start + length] in phrases
            ]
            holds_another = [any(a <= c and d <= b and (a, b) != (c, d) for c, d in spans) for a, b in spans]
            counts.append(holds_another.count(False))
        return counts

    return count


@pytest.fixture(scope="session")
def table_bytes():
    return lambda index: {path.name: path.read_bytes() for path in index.folder.glob("*.bin")}


@pytest.fixture
def tiny_pieces(monkeypatch):
    """Makes a small corpus take the path of a huge one: many shards, chunks, spills, rounds and parts."""
    monkeypatch.setattr("corefine.index.building.shards._SHARD_BYTES", 1)
    monkeypatch.setattr("corefine.index.building.shards.CHUNK_CHARS", 10_000)
    monkeypatch.setattr("corefine.index.building.run_writer.MAX_HELD_WINDOWS", 150)
    monkeypatch.setattr("corefine.index.building.union.FAN_IN", 3)
    monkeypatch.setattr("corefine.index.building.key_ranges.PART_BYTES", 10_000)
    monkeypatch.setattr("corefine.index.building.key_ranges.MAX_PARTS", 4)


@pytest.fixture(scope="session")
def files(sentences, write_corpus):
    """The last file repeats the first, and the second is large enough to be shared out in chunks."""
    return [
        write_corpus(sentences(seed, count)) for seed, count in [(1, 40), (2, 300), (3, 40), (4, 40), (1, 40)]
    ]


@pytest.fixture(scope="session")
def reference(files, tmp_path_factory):
    return build_index(Recipe(files), tmp_path_factory.mktemp("reference"), Resources(1))
