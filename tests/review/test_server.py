import shutil
import subprocess
from base64 import b64encode
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

import orjson
import pytest
from annotated import write_marked
from correcting import at
from reviewing import TEXTS, lines_of
from servers import REAL, serving

from corefine.corrections import SAMPLES
from corefine.errors import CorefineError
from corefine.report.site import write_report
from corefine.review.desk import Desk

JSON = {"Content-Type": "application/json"}


def span(words, doc_id="story"):
    start, end, _ = at(TEXTS[doc_id], words)
    return {"doc_id": doc_id, "start": start, "end": end}


LINK = {"kind": "same_as", "subject": span("She"), "other": span("Mrs Clay")}


def ask(server, path, body=None, headers=JSON):
    return server.ask(f"{path}?{urlencode({'version': server.ask('/state')[1]['version']})}", body, headers)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        (JSON | {"Host": "example.org"}, 403),
        (JSON | {"Origin": "http://example.org"}, 403),
        (JSON | {"Origin": "null"}, 403),
        (JSON | {"Origin": "http://127.0.0.1:1"}, 403),
        ({"Content-Type": "text/plain"}, 415),
        ({"Content-Type": "application/x-www-form-urlencoded"}, 415),
        ({}, 415),
    ],
)
def test_no_other_site_can_write(server, file, headers, status):
    assert ask(server, "/add", LINK, headers)[0] == status and not file.exists()


@pytest.mark.parametrize("path", ["/", "/state", "/data/summary"])
def test_no_other_site_can_read_or_frame(server, path):
    assert server.ask(path, headers={"Host": "example.org"})[0] == 403
    with closing(server.begin(path)) as connection:
        headers = connection.getresponse().headers
    assert headers["Cross-Origin-Resource-Policy"] == "same-origin"
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    assert headers["X-Content-Type-Options"] == "nosniff" and "script" not in headers["Content-Type"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{", "Invalid JSON"),
        (LINK | {"kind": "other"}, "no correction 'other'"),
        (LINK | {"other": span("She")}, "the same place"),
        (LINK | {"other": span("Oslo", "news")}, "within one document"),
        (LINK | {"other": span("She") | {"doc_id": "none"}}, "have nothing at"),
        (LINK | {"other": span("She") | {"end": 9999}}, "cannot run from"),
        (LINK | {"other": span("😀")}, "holds no word"),
        (LINK | {"other": {"doc_id": "story", "chain": 99}}, "have nothing at"),
        (LINK | {"sample": "replacement"}, "not the one that is dealt"),
        (LINK | {"sample": "other"}, "`sample` is 'other'"),
        ({"kind": "not_same_as", "subject": span("She")}, "Give [start, end, words]"),
        ({"kind": "drop", "subject": {"entry": 99}}, "no other chain"),
        ({"kind": "merge_with", "subject": {"entry": 0}, "other": {"entry": 0}}, "the same place"),
    ],
)
def test_what_is_no_correction_is_refused(server, file, body, cause):
    status, answer = ask(server, "/add", body)
    assert (status, cause in answer["error"], file.exists()) == (422, True, False), answer


def test_a_verdict_is_written_once_and_undone_once(server, file):
    assert [ask(server, "/add", LINK)[0] for _ in range(2)] == [200, 200]
    [line] = lines_of(file)
    assert [ask(server, "/undo", line)[0] for _ in range(2)] == [200, 422] and lines_of(file) == []


def test_a_page_of_other_results_cannot_write(server, file):
    assert server.ask("/add?version=0", LINK, JSON)[0] == 409 and not file.exists()


def test_the_data_is_that_of_the_static_report(server, out, tmp_path):
    write_report(out, tmp_path / "report")
    scripts = list((tmp_path / "report/data").iterdir())
    assert len(scripts) > 6
    for script in scripts:
        items = [orjson.loads(line[:-1]) for line in script.read_bytes().splitlines()[1:-1]]
        assert ask(server, f"/data/{script.stem}") == (200, items)
    assert {ask(server, f"/data/{name}")[0] for name in ("texts-9", "words-9", "texts", "..%2Frun.json")} == {
        404
    }


def test_the_token_is_the_password_and_another_file_may_be_named(out, tmp_path):
    def password(words):
        return {"Authorization": f"Basic {b64encode(words.encode()).decode()}"}

    options = out, "--corrections", tmp_path / "mine.jsonl"
    with serving(REAL, tmp_path, *options, command="review", COREFINE_TOKEN="sé:cret") as server:
        with closing(server.begin("/")) as connection:
            assert connection.getresponse().headers["WWW-Authenticate"].startswith("Basic ")
        wrong = [password("ann:cret"), password("sé:cret"), {"Authorization": "Basic a"}]
        assert {server.ask("/state", headers=headers)[0] for headers in wrong} == {401}
        assert server.ask("/state", headers=password("ann:sé:cret"))[1]["file"] == str(options[2])


def test_what_cannot_be_reviewed_is_named(out, tmp_path):
    with pytest.raises(CorefineError, match="made by `corefine it`"):
        Desk(write_marked(tmp_path / "it", "It rained.", command="it"))
    with pytest.raises(CorefineError, match="no place for a file"):
        Desk(out, tmp_path / "none/mine.jsonl")
    (tmp_path / "bad.jsonl").write_text("[]\n")
    command = [*REAL, "review", out, "--port", "0", "--corrections", tmp_path / "bad.jsonl"]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert ended.returncode == 1 and "bad.jsonl, line 1" in ended.stderr


@pytest.mark.parametrize(("version", "dealt"), [("v1", []), ("v2", ["speaker"]), ("v3", ["replacement"])])
def test_results_of_earlier_releases_can_be_reviewed(tmp_path, version, dealt):
    desk = Desk(
        shutil.copytree(Path(__file__).parents[1] / "fixtures" / version / "catalogued", tmp_path / "o")
    )
    assert "resolve INPUT --force" in desk.state()["command"]
    assert [sample for sample in SAMPLES if desk.deal(sample)] == dealt
