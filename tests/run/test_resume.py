"""Runs that are stopped, by real signals where possible, must resume to the very bytes of an unbroken run."""

import errno
import io
import json
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import fake_engine
import psutil
import pytest
from fake_engine import FakeSettings
from stopping import Killed, hear_ctrl_c, stop_at_change

from corefine.errors import CorefineError
from corefine.read.inputs import find_inputs
from corefine.run import batching, checkpoints
from corefine.run.collection import run_collection
from corefine.tables.folder import open_results

SETTINGS = FakeSettings(exports=("jsonl",))


def start(source, out, *options, preexec_fn=hear_ctrl_c, **environment):
    command = [sys.executable, fake_engine.__file__, "resolve", source, "-o", out, "--jsonl", *options]
    return subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | environment,
        process_group=0,
        preexec_fn=preexec_fn,
    )


def wait_for_part(process, out, number):
    deadline = time.monotonic() + 120
    while not (out / "documents" / f"part-{number:06}.parquet").exists():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.01)


def assert_all_end(processes):
    deadline = time.monotonic() + 30
    for process in processes:
        try:
            while process.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline, f"{process} was left running"
                time.sleep(0.02)
        except psutil.NoSuchProcess:
            continue


@pytest.fixture
def finishes_right(tmp_path, contents):
    def check(source, out, force=False):
        if not (tmp_path / "unbroken").exists():
            run_collection([source], tmp_path / "unbroken", SETTINGS, workers=1)
        outcome = run_collection([source], out, SETTINGS, workers=1, force=force)
        assert contents(out) == contents(tmp_path / "unbroken")
        return outcome

    return check


@pytest.mark.parametrize("force", [False, True])
def test_a_stop_before_every_change_to_the_folder(
    write_collection, tmp_path, monkeypatch, finishes_right, force
):
    monkeypatch.setattr(batching, "BATCH_CHARS", 1)
    monkeypatch.setattr(checkpoints, "MIN_PART_CHARS", 3_000)
    source, old = write_collection(3), tmp_path / "old"
    run_collection([write_collection(1, "old.jsonl")], old, SETTINGS, workers=1)
    for step in range(100):
        out = tmp_path / f"out-{step}"
        if force:
            shutil.copytree(old, out)
        with pytest.MonkeyPatch.context() as patch:
            stop_at_change(patch, step)
            try:
                run_collection([source], out, SETTINGS, workers=1, force=force)
                break
            except Killed:
                pass
        finishes_right(source, out, force)
    assert 15 < step < 99 and open_results(out).n_parts == 2


def test_kills_at_random_points_leave_no_worker_and_lose_nothing(write_collection, tmp_path, finishes_right):
    source, out, chance = write_collection(900), tmp_path / "out", random.Random(0)
    for workers in ("2", "1", "2"):
        done = len(list(out.glob("documents/part-*")))
        process = start(source, out, "--workers", workers, FAKE_SECONDS_PER_DOCUMENT="0.005")
        wait_for_part(process, out, done)
        children = psutil.Process(process.pid).children()
        assert len(children) >= 2 or workers == "1"
        time.sleep(chance.uniform(0, 0.2))
        process.kill()
        process.communicate()
        assert_all_end(children)
        with pytest.raises(CorefineError, match="unfinished"):
            open_results(out)
    assert finishes_right(source, out).resumed_documents >= 180


def test_ctrl_c_and_a_second_run_on_one_folder(write_collection, tmp_path, finishes_right):
    source, out = write_collection(140, extra={139: " HOLD"}), tmp_path / "out"
    process = start(source, out, "--workers", "2", FAKE_GATE=str(tmp_path))
    wait_for_part(process, out, 0)
    with pytest.raises(CorefineError, match="Another run is writing"):
        run_collection([source], out, SETTINGS, force=True)
    children = psutil.Process(process.pid).children()
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate()[1].strip() == "Stopped. Run the command again to resume."
    assert process.returncode == 130
    assert_all_end(children)
    assert finishes_right(source, out).resumed_documents


def test_a_worker_that_dies(write_collection, tmp_path, finishes_right):
    source, out = write_collection(140, extra={130: " DIE"}), tmp_path / "out"
    process = start(source, out, "--workers", "2", FAKE_DEATH="1")
    [message] = process.communicate()[1].splitlines()
    assert "A worker died (signal 9)" in message
    assert process.returncode == 1
    finishes_right(source, out)


def test_a_write_that_fails_for_lack_of_room(write_collection, tmp_path, finishes_right):
    source, out = write_collection(140), tmp_path / "out"
    process = start(
        source,
        out,
        "--workers",
        "1",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (700_000,) * 2),
    )
    [message] = process.communicate()[1].splitlines()
    assert "cannot be written" in message and "run the command again" in message
    assert finishes_right(source, out).resumed_documents


def interrupted(monkeypatch, inputs, out, settings):
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space left"):
        stop_at_change(patch, 12, OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)))
        run_collection(inputs, out, settings, workers=1)


def test_an_unfinished_run_is_no_input(write_collection, tmp_path, monkeypatch):
    source = write_collection(140)
    interrupted(monkeypatch, [source], tmp_path / "out", SETTINGS)
    assert any(tmp_path.glob("out/documents/part-*"))
    assert find_inputs([source, tmp_path]) == [source]


def test_a_resume_with_anything_changed_is_refused(write_collection, tmp_path, monkeypatch, contents):
    source, out, model = write_collection(140), tmp_path / "out", tmp_path / "model"
    model.write_text("first")
    settings = FakeSettings(model=model)
    interrupted(monkeypatch, [source], out, settings)
    before = contents(out)

    def refused(reason, inputs=(source,), chosen=settings):
        with pytest.raises(CorefineError, match=f"cannot be resumed: {reason}"):
            run_collection(inputs, out, chosen, workers=1)
        assert contents(out) == before

    refused(
        "the setting method was 'model' and is now 'tree'", chosen=FakeSettings(method="tree", model=model)
    )
    refused("the input .*more.jsonl is new", [source, write_collection(1, "more.jsonl")])
    refused("the input .*in.jsonl is gone", [tmp_path / "more.jsonl"])
    claim = json.loads(before["unfinished.json"])
    with monkeypatch.context() as patch:
        patch.setattr("corefine.run.collection.make_plan", lambda *_: claim | {"format_version": 99})
        refused("another release began it")
    model.write_text("second")
    refused("the model has changed")
    write_collection(141)
    refused("the input .*in.jsonl has changed")
    assert (
        run_collection([source], out, settings, workers=1, force=True).results.run["rows"]["documents"] == 141
    )


def test_standard_input_resumes_only_with_the_same_text(write_collection, tmp_path, monkeypatch):
    data, arguments = write_collection(140).read_bytes(), ([Path("-")], tmp_path / "out", SETTINGS)

    def pipe(content):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))

    pipe(data)
    interrupted(monkeypatch, *arguments)
    pipe(data.replace(b"Nils", b"Lars", 1))
    with pytest.raises(CorefineError, match="reads differently"):
        run_collection(*arguments, workers=1)
    pipe(data)
    outcome = run_collection(*arguments, workers=1)
    assert outcome.resumed_documents and outcome.results.run["rows"]["documents"] == 140
