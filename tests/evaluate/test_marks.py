"""Corrections, marked cases and spans of characters as gold."""

import json

import pytest
from correcting import write_lines
from marked import resolution
from typer.testing import CliRunner

from corefine.cli.main import app
from corefine.errors import CorefineError
from corefine.evaluate.datasets import read_gold
from corefine.evaluate.kinds import read_marks
from corefine.evaluate.marks import Answers, Mark
from corefine.run.collection import run_collection
from corefine.run.settings import Settings

TEXT = 'Helen bought a bicycle. She painted it. "I like red," said Helen.'
HELEN, BICYCLE, SHE, IT = [0, 5, "Helen"], [13, 22, "a bicycle"], [24, 27, "She"], [36, 38, "it"]


def correction(mention, **said):
    return {"doc_id": "a", "mention": mention, **said}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corrected")
    inputs = write_lines(folder / "in.jsonl", {"id": "a", "text": TEXT})
    run_collection([inputs], folder / "out", Settings(fast=True), workers=1)
    return folder / "out"


def score(*arguments):
    return CliRunner().invoke(app, ["score", *map(str, arguments), "--fast"], catch_exceptions=False)


@pytest.mark.parametrize(
    ("mark", "fault"),
    [
        (Mark((10, 12), (0, 2)), None),
        (Mark((10, 12), (7, 9)), "'he' at 10 is not linked to 'Bo' at 7"),
        (Mark((10, 12), None, ((7, 9),)), None),
        (Mark((10, 12), None, ((0, 2),)), "'he' at 10 is linked to 'Al' at 0"),
        (Mark((7, 9), is_alone=True), None),
        (Mark((0, 2), is_alone=True), "'Al' at 0 is in a chain"),
        (Mark((3, 6), (0, 2)), "'saw' at 3 is not linked to 'Al' at 0"),
        (Mark((3, 6), is_alone=True), None),
    ],
)
def test_a_mark_is_judged_by_what_it_says(mark, fault):
    assert Answers(resolution("[Al]1 saw [Bo]2 [he]1")).fault(mark) == fault


def test_corrections_are_scored_on_the_results_beside_them_or_on_the_inputs(results):
    path = write_lines(
        results / "corrections.jsonl",
        correction(SHE, same_as=BICYCLE),
        correction(SHE, same_as=HELEN),
        correction(IT, same_as=None),
        correction([24, 26, "He"], same_as=HELEN),
        {"doc_id": "a", "quotation": [40, 53, '"I like red,"'], "speaker": HELEN},
        {"doc_id": "a", "entry": HELEN, "drop": True},
    )
    beside = score(path)
    assert "Marked links: 2. Marked speakers: 1" in beside.stdout
    assert "model fails corrections.jsonl, line 3: 'it' at 36 is linked to 'a bicycle'" in beside.stdout
    assert "Left out corrections.jsonl, line 4" in beside.stderr
    figures = json.loads(score(path, "--documents", results.parent / "in.jsonl", "--json").stdout)
    assert figures == {"model": {"links right": 50, "speakers right": 100}}


def test_corrections_without_their_texts_are_refused(results, tmp_path):
    path = write_lines(tmp_path / "corrections.jsonl", correction(SHE, same_as=HELEN) | {"doc_id": "b"})
    with pytest.raises(CorefineError, match="with --documents"):
        read_marks([path])
    with pytest.raises(CorefineError, match="no document 'b'"):
        read_marks([path], [results])


def test_spans_of_characters_lose_their_margins(tmp_path):
    path = write_lines(tmp_path / "gold.jsonl", {"text": TEXT, "clusters": [[[23, 28], [0, 5]]]})
    assert read_gold([path])[0].clusters == [[(0, 5), (24, 27)]]
    write_lines(path, {"text": TEXT, "clusters": [[[0, 500]]]})
    with pytest.raises(CorefineError, match=r"line 1.*\[0, 500\] is not a start and an end"):
        read_gold([path])


def test_an_unmarked_chain_is_an_error_only_where_all_are_marked(tmp_path):
    record = {"text": TEXT, "clusters": [[[13, 22], [36, 38]]]}
    whole, some = (
        json.loads(score(write_lines(tmp_path / "gold.jsonl", record | more), "--json").stdout)["model"]
        for more in ({}, {"partial": True})
    )
    assert (whole["MUC recall"], whole["MUC precision"] < 50) == (100, True)
    assert some == {"links right": 100}
