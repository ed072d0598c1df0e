import re
import shutil
import subprocess
import sys
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path

import pytest
from typer.testing import CliRunner

from corefine.cli.main import app
from corefine.doctor import examine
from corefine.errors import CorefineError
from corefine.install import fetch, java, kenlm_tools, spacy_model
from corefine.speakers import model as speakers


def test_the_model_is_found_without_importing_spacy():
    script = (
        "import sys; from corefine.install.spacy_model import find_model;"
        "print((find_model() / 'config.cfg').is_file(), 'spacy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["True", "False"]


def test_a_model_for_another_spacy_does_not_count(tmp_path, monkeypatch):
    (tmp_path / "en_core_web_md-3.7.1").mkdir()
    (tmp_path / "en_core_web_md-3.7.1" / "config.cfg").touch()
    spec = ModuleSpec("en_core_web_md", None, origin=str(tmp_path / "__init__.py"))
    monkeypatch.setattr(spacy_model, "find_spec", lambda name: spec)
    with pytest.raises(CorefineError, match=r"for spaCy 3\.8\. Run `corefine setup`"):
        spacy_model.find_model()


def test_setup_keeps_what_is_installed():
    result = CliRunner().invoke(app, ["setup", "--lucene", "--lm"])
    assert (result.exit_code, result.stderr.count("is ready"), "Installing" in result.stderr) == (0, 4, False)


def test_a_channel_that_cannot_be_read_is_one_line_and_keeps_the_old_model(tmp_path, monkeypatch):
    (tmp_path / "en_core_web_md").mkdir()
    monkeypatch.setattr(fetch, "CHANNEL", (tmp_path / "nowhere").as_uri())
    monkeypatch.setattr(spacy_model, "SITE_PACKAGES", tmp_path)
    with pytest.raises(CorefineError, match=r"^Could not fetch spacy-model[^\n]*bundle\.$"):
        spacy_model.install_model()
    assert [path.name for path in tmp_path.iterdir()] == ["en_core_web_md"]


def test_a_failed_step_names_its_log():
    with pytest.raises(CorefineError, match="Try again") as caught:
        fetch.run([sys.executable, "-c", "exit('no room')"], "Try again.")
    log = Path(re.search(r"is in (.*\.log)", str(caught.value))[1])
    assert log.read_text() == "no room\n"
    log.unlink()


def test_doctor_finds_everything_after_a_full_setup():
    result = CliRunner().invoke(app, ["doctor"])
    # Only `make setup-train` installs PyTorch.
    state = "ok" if find_spec("torch") else "optional"
    assert re.findall(r"(?m)^(\w+) +fine-tuning", result.stdout) == [state]
    assert {line.split()[0] for line in result.stdout.splitlines() if "fine-tuning" not in line} == {"ok"}
    assert result.exit_code == 0


def test_doctor_gives_the_fix_for_each_missing_part(tmp_path, monkeypatch):
    monkeypatch.setattr(spacy_model, "find_spec", lambda name: None)
    monkeypatch.setattr(java, "PREFIX", tmp_path)
    monkeypatch.setattr(kenlm_tools, "HOME", tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    missing = {finding.name: finding for finding in examine(tmp_path / "none") if not finding.present}
    expected = {
        "spaCy model": (True, "`corefine setup`"),
        "index": (True, "`corefine index build`"),
        "Lucene": (False, "`corefine setup --lucene`"),
        "KenLM": (False, "`corefine setup --lm`"),
    }
    for name, (required, fix) in expected.items():
        assert missing[name].required == required
        assert fix in missing[name].detail


def test_doctor_finds_a_damaged_model_of_speakers(tmp_path, monkeypatch):
    folder = shutil.copytree(speakers.SPEAKER_MODEL_FOLDER, tmp_path / "speakers")
    (folder / "speaker.txt").write_text("")
    monkeypatch.setattr(speakers, "SPEAKER_MODEL_FOLDER", folder)
    [missing] = [finding for finding in examine() if finding.required and not finding.present]
    assert "speaker.txt is truncated" in missing.detail


def test_doctor_resolves_a_sentence_and_needs_no_lightgbm(monkeypatch):
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    monkeypatch.setattr("corefine.encode.encoder._open_session", lambda path: 1 / 0)
    missing = {finding.name: finding for finding in examine() if not finding.present}
    assert not missing["training"].required
    assert missing["a sentence"].required and "ZeroDivisionError" in missing["a sentence"].detail


def test_an_installed_folder_is_replaced_only_by_a_whole_one(tmp_path):
    home = tmp_path / "tools" / "java"
    for name in ("old", "new"):
        with fetch.replacing(home) as folder:
            (folder / name).touch()
    with pytest.raises(KeyboardInterrupt), fetch.replacing(home):
        raise KeyboardInterrupt
    assert list(home.parent.rglob("*")) == [home, home / "new"]
