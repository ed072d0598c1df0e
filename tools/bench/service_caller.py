"""Start `corefine serve` on a free port of this machine, and call it.

Usage: python tools/bench/service_caller.py TEXTS.jsonl [OPTION...]

As a program, it posts each line of the file to a server with one worker. The options go to the server.
"""

import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

import psutil
from process_cost import COREFINE


class Server(NamedTuple):
    process: psutil.Popen
    port: int

    @contextmanager
    def caller(self) -> Iterator[Callable[[bytes], None]]:
        """Posts records on one connection."""
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            yield partial(_post, connection)

    def memory_mb(self) -> int:
        return sum(each.memory_info().rss for each in (self.process, *self.process.children())) >> 20


@contextmanager
def serving(workers: int, *options: str) -> Iterator[Server]:
    command = [COREFINE, "serve", "--port", "0", "--workers", str(workers), *options]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = process.stderr.readline()
            if not (found := re.match(r"Serving on \S+:(\d+)", line)):
                sys.exit(line)
            yield Server(process, int(found[1]))
        finally:
            process.terminate()


def _post(connection: HTTPConnection, record: bytes) -> None:
    connection.request("POST", "/resolve", record)
    response = connection.getresponse()
    body = response.read()
    if response.status != 200 and b"--any-language" not in body:
        sys.exit(f"{response.status}: {body.decode()}")


if __name__ == "__main__":
    with serving(1, *sys.argv[2:]) as server, server.caller() as post:
        for record in Path(sys.argv[1]).read_bytes().splitlines():
            post(record)
