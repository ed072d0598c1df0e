"""From a verdict in the browser to updated results, with the real models."""

import json
import shlex
from dataclasses import replace
from pathlib import Path

import pytest
from reviewing import lines_of
from selenium.webdriver import Keys
from servers import REAL, serving
from typer.testing import CliRunner

from corefine.cli import resolve
from corefine.cli.main import app
from corefine.corrections import Correction, Words, append_correction
from corefine.review.command import applying_command
from corefine.run.settings import Settings
from corefine.tables.folder import RESULTS_FORMAT, Results, open_results

TEXT = "Maria Okafor met Helen Brandt in Lisbon. She had brought the contract."


def run(*arguments):
    ended = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert ended.exit_code == 0, ended.output


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_a_correction_in_the_browser_reaches_the_results(page, tmp_path):
    out, texts = tmp_path / "my results", tmp_path / "in.jsonl"
    texts.write_text(json.dumps({"id": "deal", "body": TEXT}))
    first = ["resolve", texts, "-o", out, "--fast", "--text-column", "body", "--workers", 1]
    run(*first)
    with serving(REAL, tmp_path, out, command="review") as server:
        page.open(f"http://127.0.0.1:{server.port}/#doc=deal")
        page.click("mark", "She")
        other = "Maria Okafor" if page.texts("#details h2") == ["Helen Brandt"] else "Helen Brandt"
        page.press("p")
        page.click("mark", other)
        page.says("#review", f"She means {other}.")
        page.click("mark", "Lisbon")
        page.click("#review summary")
        page.click("button", "Rename")
        page.press("Lisboa", Keys.ENTER)
        page.click("#tabs a", "Corrections (2, not yet applied)")
        append_correction(out / "corrections.jsonl", Correction("same_as", "deal", Words(0, 3, "Her")))

        run(*shlex.split(page.find("code").text)[1:], "--workers", 1)
        [resolved] = open_results(out).read("documents")["resolved_text"].to_pylist()
        assert resolved == TEXT.replace("She", other)
        page.run("dispatchEvent(new Event('focus'))")
        page.says("main", "The results have been updated with these, except for 1")
        page.says(".fault", "is 'Mar', not 'Her'")
        page.click("#tabs a", "Entities")
        page.find("td a", "Lisboa")
        page.click("#tabs a", "Measure")
        page.says("h2", "No replacements are left")
        page.open(f"http://127.0.0.1:{server.port}/#doc=deal")
        page.click("mark[data-verdict=✓]", "She")
        page.says("#details", f"She refers back to {other} (correction")
    run(*first, "--force")
    assert len(lines_of(out / "corrections.jsonl")) == 3


def test_the_command_repeats_every_option(monkeypatch):
    paths = {name: Path(f"my {name}") for name in ("index", "model", "gender_table", "names")}
    settings = Settings(
        method="tree",
        text_column="body",
        id_column="key",
        exports=("jsonl", "jsonlines", "corefud"),
        any_language=True,
        fast=True,
        min_confidence=0,
        replace=("quoted", "reflexives"),
        **paths,
    )
    results = Results(Path("out"), {"format_version": RESULTS_FORMAT.version, "settings": settings.as_json()})
    given = []
    monkeypatch.setattr(resolve, "_run", lambda _, __, settings, *___: given.append(settings))
    run(*shlex.split(applying_command(results, Path("it's.jsonl")))[1:])
    assert given == [replace(settings, corrections=Path("it's.jsonl").absolute())]
