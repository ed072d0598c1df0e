"""`resolve`, `it`, `explain` and `score` with the real parser, index and models."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner
from udapi.core.document import Document

from corefine.cli.main import app
from corefine.errors import CorefineError
from corefine.evaluate.datasets import read_gold

TEXT = "Odette bought a boat. It is clear that she loves it. Odette sails every week."


def corefine(*arguments, exit_code=0, stdin=None):
    result = CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result


@pytest.fixture
def source(tmp_path):
    texts = [TEXT, "", "Goodbye", "😀 Nils and his sister\r\nmet Zoe\u0308.\n\nThey ate | (cake)."]
    lines = [json.dumps({"key": "same", "body": text}) for text in texts]
    (tmp_path / "in.jsonl").write_text("\n".join([*lines, "{broken"]))
    return [tmp_path / "in.jsonl", "--text-column", "body", "--id-column", "key", "-o", tmp_path / "out"]


def test_resolve(source, tmp_path, rows):
    result = corefine("resolve", *source, "--corefud", "--jsonl")
    assert result.stdout == ""
    for expected in ("Wrote 4 documents", "3 repeated ids", "1 input not processed", "in.jsonl, line 5: "):
        assert expected in result.stderr
    tables = rows(tmp_path / "out")
    texts = {row["doc_id"]: row["text"] for row in tables["documents"]}
    assert all(texts[m["doc_id"]][m["start"] : m["end"]] == m["text"] for m in tables["mentions"])
    odette = [m["text"] for m in tables["mentions"] if (m["doc_id"], m["entity_id"]) == ("same", 0)]
    assert odette == ["Odette", "she", "Odette"]
    assert len((tmp_path / "out" / "results.jsonl").read_text().splitlines()) == 4

    exported = read_gold([tmp_path / "out" / "results.conllu"])
    assert exported[0].text == TEXT
    spelled = [d.text[slice(*span)] for d in exported for cluster in d.clusters for span in cluster]
    assert sorted(spelled) == sorted(m["text"] for m in tables["mentions"])
    independent = Document()
    independent.from_conllu_string((tmp_path / "out" / "results.conllu").read_text())
    assert len(independent.coref_entities) == len(tables["entities"])
    assert independent.coref_entities[1].mentions[0].head.form == "boat"


@pytest.mark.parametrize(
    "options", [[], ["--method", "rule", "--paper-constants"], ["--method", "paice-husk"]]
)
def test_it(source, tmp_path, rows, options):
    corefine("it", *source, *options)
    tables = rows(tmp_path / "out")
    assert [(row["start"], row["label"]) for row in tables["it"]] == [
        (22, "extraposition"),
        (49, "referential"),
    ]
    assert tables["mentions"] == [] and tables["documents"][0]["resolved_text"] is None


def test_a_users_names_join_aliases(tmp_path, rows):
    (tmp_path / "names.csv").write_text("name,aliases,class\nHalden Foods,Cornucopia,organisation\n")
    text = "Halden Foods bought a bakery in May. Shoppers still trust Cornucopia."
    corefine("resolve", "-", "-o", tmp_path / "out", "--names", tmp_path / "names.csv", stdin=text)
    entity_of = {row["text"]: row["entity_id"] for row in rows(tmp_path / "out")["mentions"]}
    assert entity_of["Halden Foods"] == entity_of["Cornucopia"]


def test_a_run_with_no_usable_document_fails_and_says_why(tmp_path):
    (tmp_path / "fr.txt").write_text(
        "Le petit chat dort sur le canapé pendant que les enfants jouent dans le jardin."
    )
    assert "not English" in corefine("it", tmp_path / "fr.txt", "-o", tmp_path / "out", exit_code=1).stderr


def test_the_check_for_english_can_be_turned_off(tmp_path):
    text = "Le petit chat dort sur le canapé pendant que les enfants jouent dans le jardin."
    assert "Wrote 1 document" in corefine("it", "-", "-o", tmp_path, "--any-language", stdin=text).stderr
    assert "jardin" in corefine("explain", text, "--any-language").stdout


def test_explain_on_a_terminal_that_knows_only_ascii():
    command = [Path(sys.executable).with_name("corefine"), "explain", "Zoë lost her hat."]
    assert b"Zo\\xeb" in subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"})


def test_the_choices_of_model_and_rewriting_reach_the_engine_and_the_record(tmp_path):
    choices = ["--fast", "--min-confidence", "1", "--replace", "quotations", "--replace", "descriptions"]
    corefine("resolve", "-", "-o", tmp_path, *choices, stdin=TEXT)
    run = json.loads((tmp_path / "run.json").read_text())
    wanted = {"fast": True, "min_confidence": 1, "replace": ["descriptions", "quotations"]}
    assert wanted.items() <= run["settings"].items() and "encoder" not in run["checksums"]
    with pytest.raises(CorefineError, match="no 'verbs' to replace"):
        corefine("explain", TEXT, "--fast", "--replace", "verbs")


def test_explain():
    shown = corefine("explain", TEXT + " [bold]\x1b[2J").stdout
    assert shown.startswith("[Odette]1 bought ")
    for expected in (
        "that [she]1 loves",
        "<It> is clear",
        "extraposition",
        "n_others",
        "that Odette loves",
        "bold",
    ):
        assert expected in shown
    assert "\x1b" not in shown
    assert "No chains." in corefine("explain", "-", stdin="").stdout


def test_score_runs_each_method_on_the_raw_text(tmp_path):
    cases = [
        {"marked": "[Odette]1 lost [her]1 hat."},
        {"kind": "absurd", "marked": "[Odette]1 lost her [hat]1."},
    ]
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    shown = corefine("score", tmp_path / "cases.jsonl", "--method", "model", "--method", "paper").stdout
    assert "| model | paper |" in shown and "| cases passed |     1 |" in shown
    assert "paper fails absurd" in shown


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["resolve", "absent.txt", "-o", "out"], "There is no file or folder absent.txt"),
        (["it", "empty", "-o", "out"], "The folder empty holds no files"),
        (["resolve", "a.txt", "-o", "a.txt"], "a.txt is a file"),
        (["resolve", "a.txt", "-o", "out", "--model", "absent"], "absent"),
        (["resolve", "a.txt", "-o", "a.txt/out"], "a.txt/out cannot be used: Not a directory"),
        (["explain", "a.txt"], "corefine explain - < a.txt"),
        (["score", "a.txt"], "a.txt is in an unsupported format"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, arguments, cause):
    (tmp_path / "empty").mkdir()
    (tmp_path / "a.txt").write_text(TEXT)
    command = [Path(sys.executable).with_name("corefine"), *arguments]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    [line] = result.stderr.splitlines()
    assert cause in line and result.returncode == 1
    assert not (tmp_path / "out").exists()
