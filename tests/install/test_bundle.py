"""The archive and the installer's checks. A whole install needs the registries."""

import json
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from corefine import load
from corefine.errors import CorefineError

TOOLS = Path(__file__).parents[2] / "tools"
bundle = SimpleNamespace(**runpy.run_path(str(TOOLS / "bundle.py")))


@pytest.fixture
def archive(tmp_path):
    programs = tmp_path / "programs"
    programs.mkdir()
    (programs / "lmplz").write_text("a program")
    (programs / "link").symlink_to("lmplz")
    contents = {"install.py": TOOLS / "bundle_install.py", "tools/kenlm": programs}
    bundle.pack(tmp_path / "bundle.tar", contents, ["documents"])
    return tmp_path / "bundle.tar"


@pytest.fixture
def unpacked(archive):
    subprocess.run(["tar", "xf", archive], cwd=archive.parent, check=True)
    return archive.parent / "corefine-bundle"


def refusal(unpacked, folder):
    result = subprocess.run([sys.executable, unpacked / "install.py", folder], capture_output=True, text=True)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    return result.stderr


def test_a_changed_or_missing_file_is_named_before_anything_is_installed(unpacked, tmp_path):
    assert (unpacked / "tools/kenlm/link").readlink() == Path("lmplz")
    (unpacked / "tools/kenlm/lmplz").write_text("a pr0gram")
    assert "tools/kenlm/lmplz does not match its checksum" in refusal(unpacked, tmp_path / "new")
    (unpacked / "tools/kenlm/lmplz").unlink()
    assert "tools/kenlm/lmplz is missing" in refusal(unpacked, tmp_path / "new")
    assert not (tmp_path / "new").exists()


def test_what_an_earlier_bundle_left_is_not_installed(unpacked, tmp_path):
    (unpacked / "index").mkdir()
    (unpacked / "index" / "index.json").write_text("{}")
    assert "index/index.json does not belong" in refusal(unpacked, tmp_path / "new")


@pytest.mark.parametrize(("key", "value"), [("python", "3.2"), ("machine", "sunos sparc")])
def test_a_bundle_for_another_system_is_refused(unpacked, tmp_path, key, value):
    facts = unpacked / "bundle.json"
    facts.write_text(json.dumps(json.loads(facts.read_text()) | {key: value}))
    assert f"{value}, not " in refusal(unpacked, tmp_path / "new")


def test_a_folder_in_use_is_left_alone(unpacked, tmp_path):
    assert "is not empty" in refusal(unpacked, tmp_path / "programs")
    assert (tmp_path / "programs" / "lmplz").read_text() == "a program"


def test_only_a_bundle_is_replaced_and_only_on_request(archive, tmp_path):
    options = {"index": None, "model": None, "lucene": False, "lm": False}
    with pytest.raises(CorefineError, match="FORCE=1"):
        bundle.write_bundle(archive, force=False, **options)
    with pytest.raises(CorefineError, match="is not a bundle"):
        bundle.write_bundle(tmp_path / "programs" / "lmplz", force=True, **options)


def test_a_carried_model_keeps_its_own_encoder(tmp_path):
    model = TOOLS.parent / "tests/fixtures/v2/coref-model"
    bundle.pack(tmp_path / "bundle.tar", bundle.model_contents(model), [])
    subprocess.run(["tar", "xf", "bundle.tar"], cwd=tmp_path, check=True)
    carried = tmp_path / "corefine-bundle/model"
    assert load(model=carried).provenance == load(model=model).provenance


def test_java_and_kenlm_are_carried_only_when_needed():
    def carried(**needs):
        return {name.split("-")[0].split(".")[0] for name in bundle.fetched_contents(**needs)}

    model = {"site/en_core_web_md"}
    assert carried(lucene=False, lm=False) == model
    assert carried(lucene=True, lm=False) == model | {"site/pyserini", "tools/java"}
    assert carried(lucene=False, lm=True) == model | {"site/kenlm", "tools/kenlm"}
