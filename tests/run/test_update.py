"""Results that are updated or replaced must have the rows of a fresh run, and lose nothing by a slip."""

import io
import json
import shutil
import sys
from importlib import metadata
from pathlib import Path, PureWindowsPath

import fake_engine
import pyarrow.parquet as pq
import pytest
from fake_engine import FakeSettings
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from stopping import Killed, stop_at_change

from corefine.catalogue.store import ENTITIES, WORDS, open_catalogue, read_only_address
from corefine.chunks import read_chunks
from corefine.errors import CorefineError
from corefine.results import FINDING_TABLES
from corefine.run import batching, checkpoints, entries, plan
from corefine.run.collection import run_collection
from corefine.run.writing import NothingProcessed
from corefine.tables.folder import RESULTS_FORMAT, open_results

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


def texts(folder):
    stored = open_results(folder, checksums=True).read("documents").to_pylist()
    found = {row["doc_id"]: row["text"] for row in stored}
    exported = map(json.loads, (folder / "results.jsonl").read_text().splitlines())
    assert [(row["doc_id"], row["text"]) for row in exported] == list(found.items())
    assert len(found) == len(stored)
    return found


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
def test_an_update_keeps_every_id_and_pruning_leaves_the_rows_of_a_fresh_run(
    tmp_path_factory, monkeypatch, contents, before, after
):
    def without_ids(folder):
        lines = (folder / "results.jsonl").read_text().splitlines()
        return [json.loads(line) | {"doc_id": None} for line in lines]

    monkeypatch.setattr(batching, "BATCH_CHARS", 120)
    monkeypatch.setattr(checkpoints, "MIN_PART_CHARS", 200)
    top = tmp_path_factory.mktemp("update")
    run(fill(top / "in", before), top / "out")
    old = texts(top / "out")
    run(fill(top / "in", after), top / "out", update=True)
    assert texts(top / "out").keys() >= old.keys()
    updated = contents(top / "out")
    run(top / "in", top / "out", update=True)
    assert contents(top / "out") == updated
    outcome = run(top / "in", top / "out", update=True, prune=True)
    run(top / "in", top / "fresh")
    if outcome.absent_documents:
        assert outcome.results.run["rows"]["errors"] or after.get("box/m.txt") == ""
    else:
        assert without_ids(top / "out") == without_ids(top / "fresh")
        for name in FINDING_TABLES:
            ours, fresh = (open_results(top / out).read(name).drop("doc_id") for out in ("out", "fresh"))
            assert ours == fresh


LIBRARY = {"a.txt": "Odette", "b.txt": "Arjun", "box/c.txt": "Priya", "box/d.jsonl": [{"text": "Milo"}]}
STORED = {"a.txt": "Odette", "b.txt": "Arjun", "box/c.txt": "Priya", "box/d.jsonl:1": "Milo"}
FRENCH = "Le petit chat dort sur le canapé pendant que les enfants jouent dans le jardin avec leur mère."


@pytest.fixture
def out(tmp_path, monkeypatch):
    """The results of LIBRARY, which is in the folder `in` of the working folder."""
    monkeypatch.chdir(tmp_path)
    run(fill(Path("in"), LIBRARY), tmp_path / "out")
    return tmp_path / "out"


def unmount(folder, **markers):
    shutil.rmtree(folder)
    folder.mkdir()
    for name, content in markers.items():
        (folder / name).write_text(content)


def dangle(path):
    path.rename("disk")
    path.symlink_to(Path("disk").absolute())
    run(Path("in"), Path("out"), update=True)
    Path("disk").rename("elsewhere")


SLIPS = {
    "empty mount point": lambda: unmount(Path("in/box")),
    "marker in a subfolder": lambda: unmount(Path("in/box"), unmounted=""),
    "marker alone": lambda: unmount(Path("in"), unmounted=""),
    "dangling folder": lambda: dangle(Path("in/box")),
    "dangling file": lambda: dangle(Path("in/a.txt")),
    "damaged": lambda: Path("in/a.txt").write_bytes(b"\0\0"),
    "broken line": lambda: Path("in/box/d.jsonl").write_text('{"text": "Mi'),
    "not processed": lambda: Path("in/a.txt").write_text(FRENCH),
}


@pytest.mark.parametrize("options", [{"update": True}, {"update": True, "prune": True}, {"force": True}])
@pytest.mark.parametrize("slip", SLIPS)
def test_no_slip_loses_a_document(out, slip, options):
    SLIPS[slip]()
    if "force" in options or slip == "marker alone":
        with pytest.raises(CorefineError, match="are unchanged"):
            run(Path("in"), out, **options)
    else:
        assert run(Path("in"), out, **options).absent_documents
    assert texts(out).items() >= STORED.items()


@pytest.mark.parametrize("option", ["update", "force"])
def test_an_empty_pipe_replaces_nothing(out, monkeypatch, option):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"\n")))
    with pytest.raises(NothingProcessed, match="are unchanged"):
        run(Path("-"), out, **{option: True})
    assert texts(out) == STORED


def test_only_pruning_drops_a_file_or_empties_it(out):
    Path("in/a.txt").unlink()
    Path("in/b.txt").write_text("")
    run(Path("in"), out, update=True)
    assert texts(out) == STORED
    assert run(Path("in"), out, update=True, prune=True).dropped_ids == ["a.txt"]
    assert texts(out) == {"b.txt": "", "box/c.txt": "Priya", "box/d.jsonl:1": "Milo"}


def as_released(out):
    """Ledgers once did not say where files are, and other versions were listed."""
    record = open_results(out).run
    for part in out.glob("ledger/*"):
        pq.write_table(pq.read_table(part).drop(["place", "name", "checksum"]), part)
    record["versions"] = {"lightgbm": "1.0", "spacy": record["versions"]["spacy"]}
    RESULTS_FORMAT.seal(out, [out / name for name in record["files"]], record)


@pytest.mark.parametrize("older", [False, True])
def test_additions_from_another_working_folder_take_no_documents_place(out, monkeypatch, older):
    if older:
        as_released(out)
    fill(Path("other/in"), {"a.txt": "Tessa", "copy.txt": "Arjun"})
    monkeypatch.chdir("other")
    for _ in range(2):
        run(Path("in"), out, update=True)
        assert texts(out) == STORED | {"a.txt#2": "Tessa", "copy.txt": "Arjun"}


@pytest.mark.parametrize("older", [False, True])
def test_a_file_is_renewed_however_it_is_named(out, older):
    if older:
        as_released(out)
    Path("in/box/c.txt").write_text("Tessa")
    Path("link").symlink_to("in")
    run(Path("link/box/../box/c.txt").absolute(), out, update=True)
    assert texts(out) == STORED | {"box/c.txt": "Tessa"}


@pytest.mark.parametrize("older", [False, True])
def test_a_collection_that_has_moved_is_the_same(out, older):
    if older:
        as_released(out)
    moved = Path("in").rename("moved")
    (moved / "a.txt").write_text("Tessa")
    run(moved, out, update=True)
    assert texts(out) == STORED | {"a.txt": "Tessa"}


def test_records_keep_their_ids_when_their_file_is_edited_and_moved(tmp_path):
    def records(*names):
        return {"r.jsonl": [*({"text": name} for name in names), {"id": "x", "text": names[0] + " left"}]}

    out = tmp_path / "out"
    run(fill(tmp_path / "in", records("Ann", "Bo", "Cy", "Di", "Ed")), out)
    shutil.rmtree(tmp_path / "in")
    run(fill(tmp_path / "moved", records("Fay", "Ann", "Bo", "Di", "Eddy", "Cy")), out, update=True)
    wanted = {"1#2": "Fay", "1": "Ann", "2": "Bo", "3": "Cy", "4": "Di", "5": "Eddy"}
    assert texts(out) == {f"r.jsonl:{number}": name for number, name in wanted.items()} | {"x": "Fay left"}


def test_standard_input_adds_unless_a_record_has_a_stored_id(tmp_path, monkeypatch):
    for piped in ("Ann", "Bo", "Cy", "Bo", '{"id": "x", "text": "Di"}', '{"id": "x", "text": "Ed"}'):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
        run(Path("-"), tmp_path, update=True)
    assert texts(tmp_path) == {"stdin": "Ann", "stdin#2": "Bo", "stdin#3": "Cy", "x": "Ed"}


def test_the_errors_of_a_file_that_is_not_named_stay_while_it_does(out):
    Path("in/bad.txt").write_bytes(b"\0")
    run(Path("in"), out, update=True)
    assert run(Path("in/a.txt"), out, update=True).results.run["rows"]["errors"] == 1
    Path("in/bad.txt").unlink()
    assert run(Path("in/a.txt"), out, update=True).results.run["rows"]["errors"] == 0


@pytest.mark.parametrize("version", ["v2", "v3"])
def test_older_results_stay_whole_when_an_update_is_refused(tmp_path, version):
    out = shutil.copytree(FIXTURES / version / "results", tmp_path / "out")
    stored = texts(out)
    with pytest.raises(CorefineError, match="an earlier release made them"):
        run(fill(tmp_path / "in", {"a.txt": "Nils"}), out, FakeSettings(exports=("jsonl",)), update=True)
    assert texts(out) == stored


def test_version_4_results_are_updated(tmp_path, monkeypatch):
    out = shutil.copytree(FIXTURES / "v4" / "results", tmp_path / "out")
    stored, record = texts(out), open_results(out).run
    monkeypatch.setattr(plan, "_version", record["versions"].get)
    monkeypatch.setattr(FakeSettings, "load_engine", lambda _: fake_engine.FakeEngine(record["checksums"]))
    run(fill(tmp_path / "in", {"a.txt": "Nils"}), out, FakeSettings(exports=("jsonl",)), update=True)
    assert texts(out) == stored | {"a.txt": "Nils"}


@pytest.mark.parametrize("package", ["tokenizers", "resiliparse"])
def test_another_version_of_a_library_is_refused(out, monkeypatch, package):
    real = plan._version
    monkeypatch.setattr(plan, "_version", lambda name: "0" if name == package else real(name))
    with pytest.raises(CorefineError, match=f"the version of {package}"):
        run(Path("in"), out, update=True)


def test_a_module_from_another_distribution_has_its_version(monkeypatch):
    def version(name):
        if name != "onnxruntime-gpu":
            raise metadata.PackageNotFoundError(name)
        return "7"

    monkeypatch.setattr(metadata, "version", version)
    monkeypatch.setattr(metadata, "packages_distributions", lambda: {"onnxruntime": ["onnxruntime-gpu"]})
    assert plan._version.__wrapped__("onnxruntime") == "7"


def test_a_reader_stops_when_an_update_lands(write_collection, tmp_path):
    out = tmp_path / "out"
    results = run(write_collection(140), out).results
    chunks, catalogue = read_chunks(out), open_catalogue(results)
    next(chunks)
    run(write_collection(30, "a.jsonl"), out, update=True)
    for read in (
        lambda: list(chunks),
        lambda: results.read("mentions"),
        lambda: open_catalogue(results),
        lambda: catalogue.table(ENTITIES.entries),
        lambda: catalogue.database(WORDS),
    ):
        with pytest.raises(CorefineError, match="while they were being read"):
            read()


@pytest.mark.parametrize(
    ("path", "address"),
    [(r"\\server\share\a b.db", "file:////server/share/a%20b.db"), (r"C:\a?.db", "file:///C:/a%3F.db")],
)
def test_sqlite_is_given_no_host(path, address):
    assert read_only_address(PureWindowsPath(path)) == f"{address}?immutable=1"


def test_only_what_changed_is_read_and_resolved(tmp_path, monkeypatch, resolved):
    records = [{"id": name, "text": name} for name in ("Nils", "Greta", "Milo")]
    files = {"a.txt": "Odette", "b.txt": "Arjun", "c.txt": "Priya", "d.jsonl": records}
    run(fill(tmp_path / "in", files), tmp_path / "out")
    read, real = [], entries.read_documents
    monkeypatch.setattr(entries, "read_documents", lambda *given: read.append(given[0].name) or real(*given))
    resolved.clear()
    del files["b.txt"]
    files |= {"c.txt": "Prius", "d.jsonl": [{"id": "new", "text": "Tessa"}, *records[::-1]]}
    outcome = run(fill(tmp_path / "in", files), tmp_path / "out", update=True, prune=True)
    assert (read, resolved) == (["c.txt", "d.jsonl"], ["Prius", "Tessa"])
    assert (outcome.kept_documents, outcome.dropped_ids) == (4, ["b.txt"])


@pytest.mark.parametrize("option", ["update", "force"])
def test_a_stop_at_any_point_leaves_the_old_results_or_the_new(tmp_path, contents, option):
    def visible(folder):
        return {name: data for name, data in contents(folder).items() if not name.startswith(".")}

    options = {option: True, "prune": option == "update"}
    run(fill(tmp_path / "in", {"a.txt": "Nils", "b.txt": "Greta"}), tmp_path / "old")
    run(fill(tmp_path / "in", {"a.txt": "Nils", "c.txt": "Milo"}), tmp_path / "new")
    old, new, states = visible(tmp_path / "old"), visible(tmp_path / "new"), []
    for step in range(200):
        out = shutil.copytree(tmp_path / "old", tmp_path / str(step))
        with pytest.MonkeyPatch.context() as patch:
            stop_at_change(patch, step)
            try:
                run(tmp_path / "in", out, **options)
                break
            except Killed:
                pass
        open_results(out)
        states.append([old, new].index(visible(out)))
        run(tmp_path / "in", out, **options)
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
