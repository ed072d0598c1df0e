"""`-o -`, with corefine as a child process."""

import io
import json
import os
import subprocess
from dataclasses import replace

import pytest
from fake_engine import FakeSettings
from servers import FAKE
from typer.testing import CliRunner

from corefine.cli.main import app
from corefine.read.items import Document, ReadOptions
from corefine.read.reader import read_documents
from corefine.run.arriving import read_pipe
from corefine.run.collection import run_collection
from corefine.run.piping import Tally, answer_lines


def child(folder, *arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*FAKE, "resolve", *map(str, arguments), "-o", "-"], cwd=folder, **pipes)


def ask(process, line):
    process.stdin.write(line.encode() + b"\n")
    process.stdin.flush()
    return json.loads(process.stdout.readline())


@pytest.mark.parametrize("workers", [1, 2])
def test_each_record_is_answered_before_the_next_is_sent(tmp_path, workers):
    with child(tmp_path, "-", "--workers", workers) as process:
        first = ask(process, "\n{broken")
        assert (first["source"], first["record"]) == ("-", "line 2") and "not valid JSON" in first["error"]
        assert ask(process, '{"text": "Zoë saw it."}')["doc_id"] == "stdin:3"
        assert "not a JSON object" in ask(process, "[1]")["error"]
        assert ask(process, '{"id": "x", "text": "RAISE"}')["record"] == "x"
        assert [ask(process, '{"id": "a", "text": "Nils"}\r')["doc_id"] for _ in range(2)] == ["a", "a#2"]
        rest, log = process.communicate()
    assert (process.returncode, rest) == (0, b"") and b"3 inputs not processed" in log
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("workers", [1, 2])
def test_a_closed_pipe_ends_the_run_quietly_while_input_is_still_open(tmp_path, workers):
    with child(tmp_path, "-", "--workers", workers) as process:
        ask(process, '{"text": "Nils"}')
        process.stdout.close()
        process.stdin.write(b'{"text": "Nils"}\n')
        process.stdin.flush()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_run_without_one_usable_record_fails(tmp_path):
    with child(tmp_path, "-") as process:
        assert "error" in json.loads(process.communicate(b"{broken")[0])
    assert process.returncode == 1


def test_files_give_the_lines_of_results_jsonl(tmp_path, write_collection):
    source, settings = write_collection(160, extra={3: " RAISE"}), FakeSettings(exports=("jsonl",))
    run_collection([source], tmp_path / "out", settings, workers=1)
    tally = Tally()
    lines = list(answer_lines([source], settings, tally, workers=2))
    assert json.loads(lines.pop(3))["record"] == "d3" and tally == Tally(159, 1)
    assert b"".join(lines) == (tmp_path / "out" / "results.jsonl").read_bytes()


@pytest.mark.parametrize(
    "data",
    [
        b"\n\nOdette saw it.\r\n\r\nShe left.",
        b'{\n "text": "Odette"\n}\n',
        b'[{"text": "Odette"},\n{"text": "Nils"}]',
        b'\xef\xbb\xbf{"text": "Odette", "Title": "A"}\r\n\r\n{"ID": 0, "text": "Nils"}',
        b'{"text": "Odette"}\r{"text": "Nils"}\r',
        '{"text": "Zoë"}\r\n{"text": "Nils"}\r\n'.encode("utf-16"),
    ],
)
def test_a_pipe_reads_as_a_file_does(tmp_path, data):
    (tmp_path / "stdin").write_bytes(data)
    expected = [replace(record, source="-") for record in read_documents(tmp_path / "stdin")]
    assert all(isinstance(record, Document) for record in expected)
    batches = read_pipe(io.BufferedReader(io.BytesIO(data)), ReadOptions())
    assert [record for batch in batches for record in batch] == expected


def test_lines_that_came_together_go_together_and_none_waits_for_a_later_one():
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as pipe, os.fdopen(writing, "wb", buffering=0) as sender:
        batches = read_pipe(pipe, ReadOptions())
        for sent, texts in [
            (b'{"text": "a"}\n{"text": "b"}\n\n{"text"', ["a", "b"]),
            (b': "c"}\n', ["c"]),
            (b'\n{"text": "d"}\r\n{"text": "e"}\n{"text": "f"}', ["d", "e"]),
        ]:
            sender.write(sent)
            assert [record.text for record in next(batches)] == texts
        sender.close()
        assert [[record.doc_id for record in batch] for batch in batches] == [["stdin:8"]]


@pytest.mark.parametrize("option", ["--update", "--jsonlines", "--corefud"])
def test_options_that_need_a_folder(option):
    result = CliRunner().invoke(app, ["resolve", "-", "-o", "-", option])
    assert result.exit_code == 2 and "need a folder" in result.output


def test_to_dict_is_plain_json(resolver):
    found = resolver(
        'Odette bought a boat. It is clear that she loves it. "I sail," she told Nils.'
    ).to_dict()
    assert repr(json.loads(json.dumps(found))) == repr(found)
    assert found["mentions"][0]["text"] == "Odette" and found["it"][0]["queries"][0]["pattern"]
