"""One server with the real models."""

import json

import pytest
import schemathesis
from correcting import at, write_lines
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks
from servers import REAL, reply, serving
from typer.testing import CliRunner

from corefine.cli.main import app
from corefine.serve.guards import MAX_BODY_BYTES

TEXT = 'Odette bought a boat. It is clear that she loves it. "I sail tomorrow," she told Nils.'
RECORDS = [
    {"id": 7, "text": TEXT, "title": "The boat", "desk": "news"},
    {"id": "talk", "turns": [{"speaker": "Nils", "text": "I am here."}, ["Zoë", "You are late 😀"]]},
    {"id": "tokens", "sentences": [["Ann", "left", "."], ["She", "ran", "."]]},
]
OPTIONS = ["--fast", "--min-confidence", "0.1"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    link = {"doc_id": "judged", "mention": at(TEXT, "she"), "same_as": at(TEXT, "Nils")}
    own = "--allow-host", "Coref.test", "--corrections", write_lines(folder / "said.jsonl", link)
    with serving(REAL, folder, *OPTIONS, *own) as running:
        yield running


def command(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return [json.loads(line) | {"source": ""} for line in result.stdout_bytes.splitlines()]


def test_the_answers_are_those_of_the_commands(server, tmp_path):
    source, out = tmp_path / "in.jsonl", tmp_path / "out"
    source.write_text("\n".join(map(json.dumps, RECORDS)))
    command("resolve", source, "-o", out, "--jsonl", *OPTIONS)
    stored = [json.loads(line) | {"source": ""} for line in (out / "results.jsonl").read_bytes().splitlines()]
    assert [server.ask("/resolve", record) for record in RECORDS] == [(200, line) for line in stored]
    assert stored[0]["mentions"] and stored[0]["metadata"] == {"desk": "news"}
    assert [server.ask("/resolve", {"text": TEXT})[1]] == command("explain", TEXT, "--json", *OPTIONS)

    served = [passage for record in RECORDS for passage in server.ask("/chunks?size=50", record)[1]]
    assert served == command("chunks", out, "-o", "-", "--size", 50, "--min-confidence", 0.1)
    assert len(served) > len(RECORDS)


def test_a_record_gets_the_corrections_of_its_id_where_their_words_are_in_place(server):
    _, answer = server.ask("/resolve", {"id": "judged", "text": TEXT})
    assert "that Nils loves" in answer["resolved_text"] and "unapplied_corrections" not in answer
    _, answer = server.ask("/resolve", {"id": "judged", "text": f"So. {TEXT}"})
    assert "that Odette loves" in answer["resolved_text"]
    assert [each["line"] for each in answer["unapplied_corrections"]] == [1]


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/resolve", b'{"text": "SECRET', 422, "not valid JSON"),
        ("/resolve", b"", 422, "not valid JSON"),
        ("/resolve", b"[" * 5000, 422, "nested too deeply"),
        ("/resolve", b'["SECRET"]', 422, "not a JSON object"),
        ("/resolve", {"body": "SECRET"}, 422, "no column 'text' (found: 'body')"),
        ("/resolve", {"text": 3}, 422, "of type int"),
        ("/resolve", {"turns": ["SECRET"]}, 422, "Turn 1"),
        ("/resolve", {"sentences": [["a"]], "subtoken_map": [0], "speakers": 5}, 422, "wrong type"),
        ("/resolve", {"text": "the and " * 1_300_000}, 422, "past the limit"),
        (
            "/resolve",
            {"text": "SECRET: le chat dort sur une chaise pendant que nous mangeons."},
            422,
            "English",
        ),
        ("/chunks?size=0", {"text": TEXT}, 422, "size: "),
        ("/chunks?min_confidence=SECRET", {"text": TEXT}, 422, "min_confidence: "),
        ("/chunks?size=1", {"text": TEXT * 100, "note": "x" * 100_000}, 422, "larger ones"),
        ("/resolve", None, 405, "Method Not Allowed"),
        ("/docs", None, 404, "Not Found"),
        ("/redoc", None, 404, "Not Found"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_its_cause_and_is_not_logged(server, path, body, status, cause):
    logged = server.log.read_text()
    answer = server.ask(path, body)
    assert answer[0] == status and cause in answer[1]["error"]
    assert server.log.read_text() == logged


def test_a_path_is_only_text(server, tmp_path):
    path = tmp_path / "private.txt"
    path.write_text("SECRET")
    status, answer = server.ask("/resolve", dict.fromkeys(("text", "path", "names", "model"), str(path)))
    assert (status, answer["text"]) == (200, str(path)) and "SECRET" not in json.dumps(answer)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9"}, 200),
        ({"Host": "[::1]:9"}, 200),
        ({"Host": "coref.TEST"}, 200),
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
        ({"Host": "other.test"}, 403),
        ({"Host": ""}, 403),
        ({"Host": "127.0.0.1.other.test"}, 403),
        ({"Host": "localhost:9@other.test"}, 403),
        ({"Host": "other.test", "Origin": "http://other.test"}, 403),
        ({"Host": "localhost:9", "Origin": "http://localhost:10"}, 403),
        ({"Origin": "https://other.test"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_host_and_origin(server, headers, status):
    assert server.ask("/health", headers=headers)[0] == status
    assert server.ask("/resolve", {"text": ""}, headers)[0] == status


def test_a_large_body_is_refused_before_it_is_sent(server):
    status, answer = reply(server.begin("/resolve", b"", {"Content-Length": str(MAX_BODY_BYTES + 1)}))
    assert status == 413 and f"{MAX_BODY_BYTES:,} bytes" in answer["error"]


def test_a_client_that_sends_all_before_it_reads_sees_the_refusal(server):
    assert server.ask("/resolve", b" " * 2 * MAX_BODY_BYTES, {"Connection": "close"})[0] == 413


def test_a_body_of_unstated_length_is_held_to_the_limit(server):
    assert server.ask("/resolve", iter([b'{"text"', b': "Hello"}']))[0] == 200
    assert server.ask("/resolve", iter([b" " * MAX_BODY_BYTES, b"{}"]))[0] == 413


@pytest.mark.parametrize("mode", schemathesis.GenerationMode)
def test_the_service_keeps_to_its_description(server, mode):
    schema = schemathesis.openapi.from_url(f"http://127.0.0.1:{server.port}/openapi.json")
    schema.validate()
    wanted = [not_a_server_error, checks.status_code_conformance, checks.content_type_conformance]
    wanted.append(checks.response_schema_conformance)
    operations = [schema[path]["POST"] for path in ("/resolve", "/chunks")]
    statuses = set()
    for operation in operations:

        @settings(
            max_examples=20,
            derandomize=True,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(case=operation.as_strategy(generation_mode=mode))
        def check(case):
            statuses.add(case.call_and_validate(checks=wanted).status_code)

        check()
        real = operation.Case(body=RECORDS[0], media_type="application/json")
        assert real.call_and_validate(checks=wanted).status_code == 200
    schema["/health"]["GET"].Case().call_and_validate(checks=wanted)
    assert (200 if mode is schemathesis.GenerationMode.POSITIVE else 422) in statuses
