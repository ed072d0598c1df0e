"""Results that are updated or replaced must have the very bytes of a fresh run, and stay whole meanwhile."""

import json
import shutil
from pathlib import Path

import fake_engine
import pytest
from fake_engine import FakeSettings
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from stopping import Killed, stop_at_change

from corefine.errors import CorefineError
from corefine.run import batching, checkpoints
from corefine.run.collection import run_collection
from corefine.run.writing import NothingProcessed
from corefine.tables.folder import open_results

FIXTURES = Path(__file__).parents[1] / "fixtures"
SETTINGS = FakeSettings(exports=("jsonl", "jsonlines"))


def run(source, out, chosen=SETTINGS, **options):
    return run_collection([source], out, chosen, workers=1, **options)


def fill(folder, files):
    shutil.rmtree(folder, ignore_errors=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def resolved(monkeypatch):
    """The texts that reach the engine."""
    texts, real = [], fake_engine.resolve_by_spelling
    monkeypatch.setattr(fake_engine, "resolve_by_spelling", lambda text: texts.append(text) or real(text))
    return texts


TEXTS = st.sampled_from(["Nils saw it today.", "Greta met Nils. Greta left.", "", "Zoë and Milo", "RAISE"])
RECORDS = st.fixed_dictionaries(
    {"text": TEXTS}, optional={"id": st.sampled_from("abc"), "title": st.sampled_from(["Boats", "Ships"])}
)
FILES = st.fixed_dictionaries(
    {"m.txt": st.just("Odette")},
    optional={
        "a.jsonl": st.lists(RECORDS, max_size=8),
        "box/m.txt": TEXTS,
        "z.jsonl": st.just([{"id": "a", "text": "Arjun"}] * 2),
    },
)


@settings(derandomize=True, deadline=None, max_examples=25, suppress_health_check=list(HealthCheck))
@given(before=FILES, after=FILES)
def test_an_update_writes_the_bytes_of_a_fresh_run(tmp_path_factory, monkeypatch, contents, before, after):
    monkeypatch.setattr(batching, "BATCH_CHARS", 120)
    monkeypatch.setattr(checkpoints, "MIN_PART_CHARS", 200)
    top = tmp_path_factory.mktemp("update")
    run(fill(top / "in", before), top / "out")
    run(fill(top / "in", after), top / "out", update=True)
    run(top / "in", top / "fresh")
    assert contents(top / "out") == contents(top / "fresh")


def test_only_what_changed_is_read_and_resolved(tmp_path, monkeypatch, resolved):
    records = [{"id": name, "text": name} for name in ("Nils", "Greta", "Milo")]
    files = {"a.txt": "Odette", "b.txt": "Arjun", "c.txt": "Priya", "d.jsonl": records}
    run(fill(tmp_path / "in", files), tmp_path / "out")
    read, real = [], batching.read_documents
    monkeypatch.setattr(batching, "read_documents", lambda *given: read.append(given[0].name) or real(*given))
    resolved.clear()
    del files["b.txt"]
    files |= {"c.txt": "Prius", "d.jsonl": [{"id": "new", "text": "Tessa"}, *records[::-1]]}
    outcome = run(fill(tmp_path / "in", files), tmp_path / "out", update=True)
    assert (read, resolved) == (["c.txt", "d.jsonl"], ["Prius", "Tessa"])
    assert (outcome.kept_documents, outcome.dropped_documents) == (4, 1)


@pytest.mark.parametrize("option", ["update", "force"])
def test_a_stop_at_any_point_leaves_the_old_results_or_the_new(tmp_path, contents, option):
    def visible(folder):
        return {name: data for name, data in contents(folder).items() if not name.startswith(".")}

    run(fill(tmp_path / "in", {"a.txt": "Nils", "b.txt": "Greta"}), tmp_path / "old")
    run(fill(tmp_path / "in", {"a.txt": "Nils", "c.txt": "Milo"}), tmp_path / "new")
    old, new, states = visible(tmp_path / "old"), visible(tmp_path / "new"), []
    for step in range(200):
        out = shutil.copytree(tmp_path / "old", tmp_path / str(step))
        with pytest.MonkeyPatch.context() as patch:
            stop_at_change(patch, step)
            try:
                run(tmp_path / "in", out, **{option: True})
                break
            except Killed:
                pass
        open_results(out)
        states.append([old, new].index(visible(out)))
        run(tmp_path / "in", out, **{option: True})
        assert contents(out) == new
    assert states == sorted(states) and set(states) == {0, 1}


@pytest.mark.parametrize("changes_meanwhile", [False, True])
def test_a_stopped_update_goes_on_if_it_still_fits(write_collection, tmp_path, contents, changes_meanwhile):
    run(write_collection(3), tmp_path / "out")
    source = write_collection(140)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(Killed):
        stop_at_change(patch, 12)
        run(source, tmp_path / "out", update=True)
    if changes_meanwhile:
        write_collection(141)
    assert bool(run(source, tmp_path / "out", update=True).resumed_documents) != changes_meanwhile
    run(source, tmp_path / "fresh")
    assert contents(tmp_path / "out") == contents(tmp_path / "fresh")


def test_updates_that_are_refused_change_nothing(tmp_path, contents):
    source, out, model = fill(tmp_path / "in", {"a.txt": "Nils"}), tmp_path / "out", tmp_path / "model"
    model.write_text("first")
    run(source, out, FakeSettings(model=model), update=True)
    before = contents(out)

    def refused(reason, named=source, **changed):
        with pytest.raises(CorefineError, match=reason):
            run(named, out, FakeSettings(model=model, **changed), update=True)
        assert {name: data for name, data in contents(out).items() if name[0] != "."} == before

    refused("the setting method was 'model' and is now 'tree'", method="tree")
    refused("the setting exports", exports=("jsonl",))
    refused("no file or folder", tmp_path / "unmounted")
    (tmp_path / "empty").mkdir()
    refused("holds no files", tmp_path / "empty")
    refused(r"drop every document.*a\.txt still exists", fill(tmp_path / "more", {"b.txt": "Greta"}))
    model.write_text("second")
    refused("cannot be updated: the model has changed")
    part = out / "mentions" / "part-000000.parquet"
    part.write_bytes(part.read_bytes()[::-1])
    before = {name: data for name, data in contents(out).items() if name[0] != "."}
    refused("damaged")


def test_version_1_results_are_not_updated_but_can_be_replaced(tmp_path, contents):
    source = fill(tmp_path / "in", {"a.txt": "Nils"})
    out = shutil.copytree(FIXTURES / "v1" / "results", tmp_path / "out")
    with pytest.raises(CorefineError, match=r"an earlier release made them.*--force"):
        run(source, out, update=True)
    fill(out / "quotations", {"mine.txt": "Mine"})
    with pytest.raises(CorefineError, match="quotations is in the way"):
        run(source, out, force=True)
    shutil.rmtree(out / "quotations")
    run(source, out, force=True)
    run(source, tmp_path / "fresh")
    assert contents(out) == contents(tmp_path / "fresh")


@pytest.mark.parametrize("option", ["update", "force"])
def test_a_run_that_processes_nothing_replaces_nothing(tmp_path, contents, option):
    source = fill(tmp_path / "in", {"a.csv": "text\nNils\n"})
    run(source, tmp_path / "out")
    before = contents(tmp_path / "out")
    with pytest.raises(NothingProcessed, match=r"(?s)a\.csv.*are unchanged"):
        run(fill(source, {"a.csv": "a,b\nNils,Greta\n"}), tmp_path / "out", **{option: True})
    assert contents(tmp_path / "out") == before


def test_a_run_that_processes_nothing_is_not_finished(tmp_path, contents):
    source, mended = fill(tmp_path / "in", {"a.csv": "a,b\nNils,Greta\n"}), FakeSettings(text_column="b")
    with pytest.raises(NothingProcessed):
        run(source, tmp_path / "out")
    with pytest.raises(CorefineError, match="unfinished"):
        open_results(tmp_path / "out")
    run(source, tmp_path / "out", mended)
    run(source, tmp_path / "fresh", mended)
    assert contents(tmp_path / "out") == contents(tmp_path / "fresh")
