"""What corefine exports, scored against the model that wrote it."""

import json
from pathlib import Path

import pytest

from corefine.errors import CorefineError
from corefine.evaluate.datasets import read_gold
from corefine.evaluate.scoring import ChainOptions, score_files
from corefine.pipeline import load
from corefine.run.collection import run_collection
from corefine.run.settings import Settings

EXAMPLES = Path(__file__).parents[2] / "examples"
INPUTS = {
    "mail.eml": "From: Ines Varga <ines@example.org>\nTo: Paul Okoye <paul@example.org>\n\n"
    "Hi Paul,\n\nI have read the lease, and I think you should sign it.\n\nBest,\nInes\n\n"
    "> On Monday, Paul Okoye wrote:\n> Can you read it for me?\n",
    "turns.jsonl": json.dumps(
        {"id": "t", "turns": [["Ines", "I sold my boat."], ["the clerk", "You did? I liked it."]]}
    ),
    "tokens.jsonl": json.dumps(
        {"id": "k", "sentences": [["I", "can't", "go", "."], ["You", "must", "."]], "speakers": ["Al", "Bo"]}
    ),
    "talk.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ines>I sold my boat.\n\n"
    "00:03.000 --> 00:04.000\n<v Paul>You did? I liked it.\n",
    "news.txt": "Mayor Quits\n\nZoe\u0308 Marsh quit today.[1] “I'm tired,” she said — and her aide (Tom\n"
    'Reed) agreed.\n\n"We\'ll miss her," he said.',
}
FILES = ["results.conllu", "results.jsonlines", "results.jsonl"]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    for name, text in INPUTS.items():
        (folder / name).write_text(text)
    settings = Settings(exports=("corefud", "jsonlines", "jsonl"), fast=True)
    run_collection([EXAMPLES, *(folder / name for name in INPUTS)], folder / "out", settings, workers=1)
    return folder / "out"


@pytest.mark.parametrize("name", FILES)
def test_an_unedited_export_has_no_errors(results, name):
    card = score_files([results / name], {"model": load(fast=True).stream}, ChainOptions())
    assert card.figures["model"]["CoNLL F1"] == 100


def edited(results, tmp_path, change):
    [record] = [row for row in map(json.loads, (results / FILES[1]).open()) if "Mayor" in row["sentences"][0]]
    change(record)
    (tmp_path / "gold.jsonlines").write_text(json.dumps(record))
    return read_gold([tmp_path / "gold.jsonlines"])[0]


def test_edited_chains_count_on_the_original_text(results, tmp_path):
    gold = edited(results, tmp_path, lambda record: record.update(clusters=[[[0, 0], [2, 3]]]))
    assert gold.text == INPUTS["news.txt"]
    assert [gold.text[slice(*span)] for span in gold.clusters[0]] == ["Mayor", "Zoe\u0308 Marsh"]


def test_edited_words_outrank_the_original_text(results, tmp_path):
    gold = edited(results, tmp_path, lambda record: record["sentences"][0].__setitem__(0, "Judge"))
    assert gold.text.startswith("Judge Quits")


def test_a_damaged_original_is_named(results, tmp_path):
    with pytest.raises(CorefineError, match=r"line 1.*`original` needs"):
        edited(results, tmp_path, lambda record: record["original"].pop("text"))
