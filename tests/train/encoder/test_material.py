"""tools/encoder: the teachers' lessons and the student's passages."""

import gzip
import importlib
import json
from pathlib import Path

import pytest

pytest.importorskip("torch")

from corefine.errors import CorefineError
from corefine.evaluate.gold import GoldDocument


@pytest.fixture
def tool(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "tools")
    return lambda name: importlib.import_module(f"encoder.{name}")


def marked(documents):
    return [
        [document.text[slice(*span)] for span in chain]
        for document in documents
        for chain in document.clusters
    ]


def test_a_phrase_is_its_subtree_without_the_preposition(tool, tmp_path):
    rows = (
        "She PRON 2 nsubj|sat VERB 0 root|on ADP 6 case|the DET 6 det|garden NOUN 6 compound|wall NOUN 2 obl"
    )
    words = (row.split() for row in rows.split("|"))
    lines = [
        f"{n}\t{w}\t_\t{tag}\tX\t_\t{head}\t{label}\t_\t_\n"
        for n, (w, tag, head, label) in enumerate(words, 1)
    ]
    (tmp_path / "trees.conllu").write_text(("".join(lines) + "\n") * 2)
    assert (
        marked(tool("lessons").noun_phrases(tmp_path / "trees.conllu")) == [["She"], ["the garden wall"]] * 2
    )


def test_winobias_loses_its_brackets(tool, tmp_path):
    (tmp_path / "dev.txt").write_text("1 [The cook] rang the clerk since [she] was late.\n")
    assert marked(tool("lessons").winobias([tmp_path / "dev.txt"])) == [["The cook", "she"]]


def test_an_article_that_is_scored_is_not_taught(tool, tmp_path):
    scored = "One two three four five six seven eight nine ten."
    rows = [{"text": text, "clusters": [[[0, 3]]]} for text in (f"Its title. {scored}", "Our own words.")]
    (tmp_path / "news.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    held = [GoldDocument("", "", scored.upper(), [], [])]
    assert marked(tool("lessons").wikinews(tmp_path / "news.jsonl.gz", held)) == [["Our"]]


def test_passages_are_whole_sentences_of_mixed_length(tool):
    sentence = "The tide came in and covered the sand."
    found = list(tool("passages").passages([f"{sentence} {sentence}\n" * 1000]))
    counts = [passage.count(sentence) for passage in found]
    assert (sum(counts), min(counts)) == (2000, 1)
    assert max(counts) > 100


def test_a_missing_corpus_is_named(tool, tmp_path, monkeypatch):
    def build_encoder(recipe, lessons, passages, *_):
        passages()

    monkeypatch.setattr(tool("build"), "build_encoder", build_encoder)
    monkeypatch.setattr("sys.argv", ["build", str(tmp_path)])
    with pytest.raises(CorefineError, match="make data"):
        tool("build").main()
