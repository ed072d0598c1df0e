"""What `corefine serve` adds to a call of `resolver.resolve`, how it scales, and whether its memory grows.

Usage: python tools/bench/bench_serve.py CORPUS [--timed N] [--requests N] [--fast]

Each request is another paragraph of the corpus, cut to 400 characters. Times are by the clock, so the machine
must be idle, and have a core for each worker and one for the server and its callers.
"""

import argparse
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

import orjson
import psutil
from corpus_sample import texts_of
from process_cost import COREFINE

import corefine
from corefine.read.language import is_english

WARM_UP = 50
CALLERS_PER_WORKER = 2
MEMORY_SAMPLES = 10


class Server(NamedTuple):
    process: psutil.Popen
    port: int

    def connect(self) -> closing[HTTPConnection]:
        return closing(HTTPConnection("127.0.0.1", self.port))

    def cpu_seconds(self) -> float:
        return sum(sum(each.cpu_times()[:2]) for each in (self.process, *self.process.children()))

    def memory_mb(self) -> int:
        return sum(each.memory_info().rss for each in (self.process, *self.process.children())) >> 20


@contextmanager
def serving(workers: int, fast: bool) -> Iterator[Server]:
    command = [COREFINE, "serve", "--port", "0", "--workers", str(workers)]
    with psutil.Popen(command + ["--fast"] * fast, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = process.stderr.readline()
            if not (found := re.match(r"Serving on \S+:(\d+)", line)):
                sys.exit(line)
            yield Server(process, int(found[1]))
        finally:
            process.terminate()


def post(connection: HTTPConnection, text: str) -> None:
    connection.request("POST", "/resolve", orjson.dumps({"text": text}))
    response = connection.getresponse()
    body = response.read()
    if response.status != 200:
        sys.exit(f"{response.status}: {body.decode()}")


def requests_a_second(server: Server, texts: list[str], callers: int) -> float:
    remaining = iter(texts)

    def call(_: int) -> None:
        with server.connect() as connection:
            for text in remaining:
                post(connection, text)

    start = time.perf_counter()
    with ThreadPoolExecutor(callers) as threads:
        list(threads.map(call, range(callers)))
    return len(texts) / (time.perf_counter() - start)


def report_overhead(texts: list[str], fast: bool) -> None:
    """Each text goes to both in turn, so that both have met the same words."""
    resolver, direct, added = corefine.load(fast=fast), [], []
    with serving(1, fast) as server, server.connect() as connection:
        list(resolver.stream(iter(texts[:WARM_UP])))
        requests_a_second(server, texts[:WARM_UP], 1)
        added_cpu = -server.cpu_seconds()
        for text in texts[WARM_UP:]:
            start, cpu = time.perf_counter(), time.process_time()
            resolver.resolve(text)
            middle = time.perf_counter()
            added_cpu -= time.process_time() - cpu
            post(connection, text)
            direct.append(middle - start)
            added.append(time.perf_counter() - middle - direct[-1])
        added_cpu += server.cpu_seconds()
    print(f"resolver.resolve: median {1000 * median(direct):.2f} ms")
    print(f"A request takes longer by a median of {1000 * median(added):.2f} ms")
    print(f"The server and its worker use {1000 * added_cpu / len(added):.2f} ms more CPU a request")


def report_scaling(texts: list[str], fast: bool) -> None:
    rates = []
    for workers in (1, 2):
        with serving(workers, fast) as server:
            requests_a_second(server, texts[:WARM_UP] * workers, CALLERS_PER_WORKER * workers)
            rates.append(requests_a_second(server, texts[WARM_UP:], CALLERS_PER_WORKER * workers))
        print(f"--workers {workers}: {rates[-1]:.1f} requests a second, {rates[-1] / rates[0]:.2f} times one")


def report_memory(texts: list[str], fast: bool) -> None:
    step = -(-len(texts) // MEMORY_SAMPLES)
    with serving(1, fast) as server:
        print(f"Memory of the server and its worker: {server.memory_mb():,} MB at the start")
        for start in range(0, len(texts), step):
            requests_a_second(server, texts[start : start + step], CALLERS_PER_WORKER)
            print(f"  {server.memory_mb():,} MB after {min(start + step, len(texts)):,} requests", flush=True)


def paragraphs_of(corpus: Path) -> Iterator[str]:
    lines = (line for text in texts_of(corpus) for line in text.splitlines())
    return filter(is_english, (line[:400] for line in lines if len(line) > 150))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--timed", type=int, default=1000, help="requests for each time; 0 skips the times")
    parser.add_argument("--requests", type=int, default=50_000, help="requests for the memory; 0 skips it")
    parser.add_argument("--fast", action="store_true")
    options = parser.parse_args()
    texts = list(islice(paragraphs_of(options.corpus), max(options.requests, WARM_UP + options.timed)))
    if options.timed:
        report_overhead(texts[: WARM_UP + options.timed], options.fast)
        report_scaling(texts[: WARM_UP + options.timed], options.fast)
    if options.requests:
        report_memory(texts[: options.requests], options.fast)


if __name__ == "__main__":
    main()
