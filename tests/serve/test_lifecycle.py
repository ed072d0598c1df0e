"""Starting, queueing, dying and stopping, with an engine that waits or fails on cue."""

import os
import signal
import socket
import subprocess
from contextlib import closing

import psutil
import pytest
from servers import FAKE, REAL, eventually, reply, serving

from corefine.errors import CorefineError
from corefine.serve.listening import listen

HELLO, HOLD = {"text": "Odette saw it."}, {"text": "HOLD Odette"}


def health(server):
    return server.ask("/health")[1]


def begin_to_stop(server, by):
    """The whole group gets the signal. The server has seen it when it closes an idle connection."""
    with closing(server.connect()) as idle:
        idle.request("GET", "/health")
        idle.getresponse().read()
        os.killpg(server.process.pid, by)
        assert idle.sock.recv(1) == b""


def test_a_long_text_holds_up_only_its_worker_and_sigterm_finishes_all_in_hand(tmp_path):
    with serving(FAKE, tmp_path, "--workers", 2, "--queue", 1, FAKE_GATE=str(tmp_path)) as server:
        workers, in_hand = server.workers(), [server.begin("/resolve", HOLD)]
        eventually((tmp_path / "held").exists)
        assert health(server) == {"status": "ok", "workers": 2, "requests": 1}
        assert server.ask("/resolve", HELLO)[0] == 200

        (tmp_path / "held").unlink()
        in_hand.append(server.begin("/resolve", HOLD))
        eventually((tmp_path / "held").exists)
        leaving = server.begin("/resolve", {"text": "RAISE"})
        eventually(lambda: health(server)["requests"] == 3)
        with closing(server.begin("/chunks", HELLO)) as connection:
            refused = connection.getresponse()
            assert (refused.status, refused.headers["Retry-After"]) == (503, "1")

        leaving.close()
        eventually(lambda: health(server)["requests"] == 2)
        in_hand.append(server.begin("/resolve", HELLO))
        eventually(lambda: health(server)["requests"] == 3)

        begin_to_stop(server, signal.SIGTERM)
        (tmp_path / "open").touch()
        assert [reply(connection)[0] for connection in in_hand] == [200] * 3
        assert server.process.wait(240) == 0
        assert len(workers) == 2 and not any(worker.is_running() for worker in workers)
        # The request whose caller left would have logged its failure.
        assert len(server.log.read_text().splitlines()) == 1


def test_failures_cost_only_their_own_request(tmp_path):
    model = tmp_path / "model"
    model.write_text("first")
    with serving(FAKE, tmp_path, "--model", model, FAKE_DEATH="1") as server:
        status, answer = server.ask("/resolve", {"text": "RAISE SECRET"})
        assert status == 500 and "IndexError" in answer["error"]
        status, answer = server.ask("/resolve", {"text": "DIE SECRET"})
        assert status == 500 and "died on it (signal 9)" in answer["error"]
        assert server.ask("/resolve", HELLO)[0] == 200

        # This worker is sent a request, and dies without having read it.
        [worker] = server.workers()
        worker.suspend()
        eventually(lambda: worker.status() == psutil.STATUS_STOPPED)
        unread = server.begin("/resolve", HELLO)
        eventually(lambda: health(server)["requests"] == 1)
        worker.kill()
        assert reply(unread)[0] == 200

        model.unlink()
        server.workers()[0].kill()
        eventually(lambda: server.ask("/health")[0] == 503)
        assert server.ask("/resolve", HELLO)[0] == 503
        model.write_text("first")
        eventually(lambda: health(server).get("workers") == 1)
        assert server.ask("/resolve", HELLO)[0] == 200

        log = server.log.read_text()
        assert log.count("A worker died") == 3 and "IndexError" in log and "did not start" in log
        assert "SECRET" not in log
        os.killpg(server.process.pid, signal.SIGINT)
        assert server.process.wait(240) == 130
        assert server.log.read_text() == log


def test_a_second_ctrl_c_does_not_wait(tmp_path):
    with serving(FAKE, tmp_path, FAKE_GATE=str(tmp_path)) as server:
        held = server.begin("/resolve", HOLD)
        eventually((tmp_path / "held").exists)
        begin_to_stop(server, signal.SIGINT)
        server.process.send_signal(signal.SIGINT)
        assert (reply(held)[0], server.process.wait(240)) == (503, 130)
        assert len(server.log.read_text().splitlines()) == 1


def test_a_token_guards_every_route(tmp_path):
    right = {"Authorization": "Bearer open-sesame"}
    with serving(FAKE, tmp_path, "--text-column", "body", COREFINE_TOKEN="open-sesame\n") as server:
        for path, body in (("/health", None), ("/openapi.json", None), ("/resolve", {"body": "Hello"})):
            for wrong in ("", "Bearer", "Bearer open", "Basic open-sesame", "Bearer sésame"):
                assert server.ask(path, body, {"Authorization": wrong})[0] == 401
            assert server.ask(path, body, right)[0] == 200
        assert server.ask("/health", headers=right | {"Host": "other.test"})[0] == 403
        assert server.ask("/openapi.json", headers=right)[1]["security"] == [{"token": []}]
        assert "sesame" not in server.log.read_text()


@pytest.mark.parametrize("token", ["", " "])
def test_another_address_needs_a_token(monkeypatch, token):
    monkeypatch.setenv("COREFINE_TOKEN", token)
    monkeypatch.setattr(socket, "create_server", None)
    with pytest.raises(CorefineError, match="needs a token"):
        listen("0.0.0.0", 0)


def test_a_port_that_is_taken():
    with (
        listen("localhost", 0).bound as taken,
        pytest.raises(CorefineError, match="Choose another with --port"),
    ):
        listen("localhost", taken.getsockname()[1])


def test_a_worker_that_cannot_load_stops_the_start(tmp_path):
    command = [*REAL, "serve", "--port", "0", "--model", tmp_path / "none"]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=240)
    assert ran.returncode == 1
    [line] = ran.stderr.splitlines()
    assert str(tmp_path / "none") in line
