"""`corefine serve` or `corefine review` as a real server on loopback."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

import psutil
from stopping import hear_ctrl_c

REAL = [sys.executable, "-c", "from corefine.cli.main import main; main()"]
FAKE = [sys.executable, str(Path(__file__).with_name("fake_engine.py"))]


def eventually(condition):
    deadline = time.monotonic() + 240
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@dataclass
class Server:
    process: subprocess.Popen
    log: Path
    port: int

    def connect(self):
        return HTTPConnection("127.0.0.1", self.port, timeout=240)

    def begin(self, path, body=None, headers=None):
        connection = self.connect()
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        connection.request("GET" if body is None else "POST", path, data, headers or {})
        return connection

    def ask(self, path, body=None, headers=None):
        return reply(self.begin(path, body, headers))

    def workers(self):
        children = psutil.Process(self.process.pid).children()
        alive = (child for child in children if child.status() != psutil.STATUS_ZOMBIE)
        return [child for child in alive if "spawn_main" in " ".join(child.cmdline())]


def reply(connection):
    with closing(connection):
        response = connection.getresponse()
        return response.status, json.loads(response.read())


@contextmanager
def serving(program, folder, *options, command="serve", **variables):
    log = folder / "log"
    with log.open("w") as file:
        process = subprocess.Popen(
            [*program, command, "--port", "0", *map(str, options)],
            stdout=file,
            stderr=file,
            env=os.environ | {"COREFINE_TOKEN": ""} | variables,
            start_new_session=True,
            preexec_fn=hear_ctrl_c,
        )
    try:
        eventually(lambda: "Serving on" in log.read_text() or process.poll() is not None)
        found = re.search(r"Serving on http://127\.0\.0\.1:(\d+) ", log.read_text())
        assert found, log.read_text()
        yield Server(process, log, int(found[1]))
    finally:
        process.kill()
        process.wait()
