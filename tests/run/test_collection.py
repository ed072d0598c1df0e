import hashlib
import io
import json
import sys
import tracemalloc
from pathlib import Path

import fake_engine
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from fake_engine import FakeSettings
from hypothesis import given, settings
from hypothesis import strategies as st

from corefine.errors import CorefineError
from corefine.read.items import Document
from corefine.results import FINDING_TABLES
from corefine.run import batching, checkpoints, entries, writing
from corefine.run.collection import run_collection
from corefine.tables.folder import SCHEMAS, open_results

FIXTURES = Path(__file__).parent.parent / "fixtures" / "v1"


def run(inputs, out, force=False, workers=1, **chosen):
    return run_collection(inputs, out, FakeSettings(**chosen), workers=workers, force=force)


def test_tables_hold_every_document_in_order(write_collection, tmp_path, rows):
    source = write_collection(140)
    results = run([source], tmp_path / "out").results
    tables = rows(tmp_path / "out")
    assert results.n_parts > 1
    assert [row["doc_id"] for row in tables["documents"]] == [f"d{number}" for number in range(140)]
    texts = {row["doc_id"]: row["text"] for row in tables["documents"]}
    assert all(texts[m["doc_id"]][m["start"] : m["end"]] == m["text"] for m in tables["mentions"])
    assert tables["it"][0]["queries"] == [
        {"name": "n_it", "pattern": "it is clear that", "count": 7, "note": ""}
    ]
    assert results.run["rows"] == {name: len(table) for name, table in tables.items()}
    assert results.run["inputs"] == {str(source): hashlib.sha256(source.read_bytes()).hexdigest()}
    for name, schema in SCHEMAS.items():
        assert pq.read_table(tmp_path / "out" / name).schema.names == schema.names


def test_bad_documents_go_to_errors_and_the_rest_is_done(tmp_path, rows):
    french = "Le petit chat dort sur le canapé pendant que les enfants jouent dans le jardin avec leur mère."
    records = [{"id": "a", "text": "Nils"}, {"id": "b", "text": "RAISE"}, {"id": "c", "text": french}]
    lines = [*map(json.dumps, records), "{broken", json.dumps({"id": "d", "text": ""})]
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    run([tmp_path / "in.jsonl"], tmp_path / "out")
    tables = rows(tmp_path / "out")
    assert [row["doc_id"] for row in tables["documents"]] == ["a", "d"]
    assert [row["record"] for row in tables["errors"]] == ["b", "c", "line 4"]
    assert "IndexError('off the end')" in tables["errors"][0]["reason"]
    assert "not English" in tables["errors"][1]["reason"]


@pytest.mark.parametrize("fault", [AttributeError("no_truncation"), OSError("libonnx.so: no_truncation")])
def test_an_engine_that_cannot_run_stops_the_run(write_collection, tmp_path, monkeypatch, fault):
    def fail(_):
        raise fault

    for broken in ((fake_engine, "resolve_by_spelling"), (FakeSettings, "load_engine")):
        monkeypatch.setattr(*broken, fail)
        with pytest.raises(CorefineError, match=r"does not work.*no_truncation"):
            run([write_collection(200)], tmp_path / "out")
        assert not list(tmp_path.glob("out/errors/*"))


def test_a_reader_that_cannot_be_loaded_stops_the_run(tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "corefine.read.markdown", raising=False)
    monkeypatch.setitem(sys.modules, "markdown_it", None)
    (tmp_path / "a.md").write_text("Nils")
    with pytest.raises(ImportError, match="markdown_it"):
        run([tmp_path / "a.md"], tmp_path / "out")


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.text("a#23", max_size=5), max_size=30))
def test_ids_are_made_unique_and_start_as_given(wanted):
    ids = batching.UniqueIds()
    given_out = [ids.claim(doc_id) for doc_id in wanted]
    ids.close()
    assert len(set(given_out)) == len(wanted)
    assert all(map(str.startswith, given_out, wanted))


def test_files_of_one_name_stay_two_documents(tmp_path, rows):
    for folder, text in (("a", "Nils"), ("b", "Greta")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "one.txt").write_text(text)
    run([tmp_path / "a", tmp_path / "b"], tmp_path / "out")
    found = [(row["doc_id"], row["text"]) for row in rows(tmp_path / "out")["mentions"]]
    assert found == [("a/one.txt", "Nils"), ("b/one.txt", "Greta")]


def test_any_number_of_workers_writes_the_same_bytes(write_collection, tmp_path, contents):
    source = write_collection(200)
    run([source], tmp_path / "one", exports=("jsonl",))
    run([source], tmp_path / "three", exports=("jsonl",), workers=3)
    assert contents(tmp_path / "one") == contents(tmp_path / "three")


def test_dask_writes_the_same_bytes(write_collection, tmp_path, contents):
    from distributed import LocalCluster

    source = write_collection(100)
    run([source], tmp_path / "local")
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=2, **options) as cluster:
        run_collection([source], tmp_path / "dask", FakeSettings(), scheduler=cluster.scheduler_address)
    assert contents(tmp_path / "local") == contents(tmp_path / "dask")


@pytest.mark.parametrize(("n_documents", "started"), [(30, 1), (70, 2), (400, 8)])
def test_workers_are_started_only_for_enough_text(
    write_collection, tmp_path, monkeypatch, n_documents, started
):
    sizes, open_pool = [], writing.open_pool
    monkeypatch.setattr(writing, "open_pool", lambda size, _: sizes.append(size) or open_pool(1))
    run([write_collection(n_documents)], tmp_path / "out", workers=8)
    assert sizes == [started]


class MemoryWatch:
    """Takes the place of a progress bar, to look at memory after each batch."""

    peak = 0

    def start(self, task, total, unit):
        pass

    def advance(self, amount):
        self.peak = max(self.peak, tracemalloc.get_traced_memory()[0] + pa.total_allocated_bytes())


def test_memory_is_flat_over_ten_times_the_documents(write_collection, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "MAX_PART_CHARS", 200_000)
    chosen, peaks = FakeSettings("it", any_language=True), []
    # Whatever a run loads once must not count for the smaller collection alone.
    run([write_collection(1)], tmp_path / "first", command="it", any_language=True)
    for n_documents in (100, 1000):
        source, watch = tmp_path / "in.jsonl", MemoryWatch()
        # One long word, since each object that is made takes long to trace.
        source.write_text((json.dumps({"text": "Nils and the " + "sea" * 4000}) + "\n") * n_documents)
        tracemalloc.start()
        run_collection([source], tmp_path / str(n_documents), chosen, workers=1, progress=watch)
        tracemalloc.stop()
        peaks.append(watch.peak)
    # The larger collection has 11 MB more text.
    assert peaks[1] - peaks[0] < 3_000_000


def test_standard_input(tmp_path, monkeypatch, rows):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"Nils met Greta.")))
    assert run([Path("-")], tmp_path / "out").results.run["inputs"] == {"-": None}
    assert [row["text"] for row in rows(tmp_path / "out")["mentions"]] == ["Nils", "Greta"]


def test_jsonl_export_has_the_rows_of_the_tables(write_collection, tmp_path, rows):
    run([write_collection(70)], tmp_path / "out", exports=("jsonl",))
    records = [json.loads(line) for line in (tmp_path / "out" / "results.jsonl").read_text().splitlines()]
    tables = rows(tmp_path / "out")
    for name in FINDING_TABLES:
        assert tables[name]
        assert [{"doc_id": record["doc_id"], **row} for record in records for row in record[name]] == tables[
            name
        ]


def test_force_replaces_only_what_corefine_wrote(write_collection, tmp_path, contents):
    out = tmp_path / "out"
    run([write_collection(140)], out, exports=("jsonl",))
    mine = {
        "notes.txt": b"1",
        "mentions/part-notes.parquet": b"2",
        "results.conllu": b"3",
        "catalogue/x": b"4",
    }
    for name, content in mine.items():
        (out / name).write_bytes(content)
    before, small = contents(out), write_collection(2)
    with pytest.raises(CorefineError, match=r"already holds results.*--force"):
        run([small], out)
    with pytest.raises(CorefineError, match=r"results\.conllu is in the way"):
        run([small], out, force=True, exports=("corefud",))
    with pytest.raises(FileNotFoundError):
        run([small], out, force=True, model=tmp_path / "no-model")
    with pytest.raises(CorefineError, match="input is among the results"):
        run([out / "documents"], out, force=True)
    assert contents(out) == before
    run([small], out, force=True)
    run([small], tmp_path / "fresh")
    assert contents(out) == contents(tmp_path / "fresh") | mine


@pytest.mark.parametrize("name", ["documents/thesis.txt", "run.json", "catalogue/list.txt"])
def test_a_users_own_files_are_never_in_danger(write_collection, tmp_path, contents, name):
    (tmp_path / "out" / name).parent.mkdir(parents=True)
    (tmp_path / "out" / name).write_text("{}")
    with pytest.raises(CorefineError, match="is in the way"):
        run([write_collection(1)], tmp_path / "out", force=True)
    assert contents(tmp_path / "out") == {name: b"{}"}


def test_results_inside_the_input_folder_are_not_input(write_collection, tmp_path):
    write_collection(3)
    run([tmp_path], tmp_path / "out", exports=("jsonl",))
    (tmp_path / "out" / "corrections.jsonl").write_text('{"doc_id": "d0"}')
    again = run([tmp_path], tmp_path / "out", force=True).results
    assert (again.run["rows"]["documents"], again.run["rows"]["errors"]) == (3, 0)


def test_damaged_and_later_results_are_named_as_such(write_collection, tmp_path):
    out = tmp_path / "out"
    run([write_collection(3)], out)
    part = out / "documents" / "part-000000.parquet"
    data = bytearray(part.read_bytes())
    data[data.index(b"\x28\xb5\x2f\xfd") + 10] ^= 1
    part.write_bytes(data)
    with pytest.raises(CorefineError, match=r"damaged: documents/part-000000\.parquet cannot be read"):
        open_results(out).read("documents")
    (out / "run.json").write_text('{"format_version": 99}')
    with pytest.raises(CorefineError, match="format version 99"):
        open_results(out)


def test_version_1_results_open():
    results = open_results(FIXTURES / "results")
    [document] = results.read("documents").to_pylist()
    assert document["text"].startswith("Odette bought a boat.")
    odette = [row["text"] for row in results.read("mentions").to_pylist() if row["entity_id"] == 0]
    assert odette == ["Odette", "she", "Odette"]
    assert results.read("entities")["name"][0].as_py() == "Odette"
    assert results.read("it")["label"].to_pylist() == ["extraposition", "referential"]
    assert results.read("errors")["record"].to_pylist() == ["line 2"]


def test_what_version_1_lacks_is_empty():
    results = open_results(FIXTURES / "results")
    assert results.read("documents", ["metadata", "title"]).to_pylist() == [{"metadata": [], "title": ""}]
    assert results.read("quotations", ["end"]).to_pydict() == {"end": []}
    for name, schema in SCHEMAS.items():
        assert results.read(name).schema == schema
        assert len(results.read(name)) == results.run["rows"][name]


def test_title_and_metadata_are_kept(tmp_path, monkeypatch, rows):
    document = Document("a", "a.txt", "Nils", title="Boats", metadata={"author": "Greta", "date": "1901"})
    monkeypatch.setattr(entries, "read_documents", lambda *_: [document])
    (tmp_path / "a.txt").write_text("Nils")
    run([tmp_path / "a.txt"], tmp_path / "out", exports=("jsonl",))
    for row in (
        *rows(tmp_path / "out")["documents"],
        json.loads((tmp_path / "out/results.jsonl").read_text()),
    ):
        assert (row["title"], dict(row["metadata"])) == (document.title, document.metadata)


@pytest.mark.parametrize("version", ["v2", "v3", "v4"])
def test_later_versions_of_results_open(version):
    results = open_results(FIXTURES.with_name(version) / "results", checksums=True)
    [document] = results.read("documents").to_pylist()
    assert (document["title"], dict(document["metadata"])) == ("The boat", {"author": "Nils Berg"})
    [quotation] = results.read("quotations").to_pylist()
    assert "I sail" in document["text"][quotation["start"] : quotation["end"]]
    assert results.read("entities")["name"][quotation["speaker_id"]].as_py() == "Odette"
    edit = results.read("substitutions").to_pylist()[0]
    assert document["text"][edit["start"] : edit["end"]] == "she"
    assert document["resolved_text"][edit["resolved_start"] : edit["resolved_end"]] == "Odette"
    assert results.read("it")["label"].to_pylist() == ["extraposition", "referential"]
    assert results.read("errors")["record"].to_pylist() == ["line 2"]
