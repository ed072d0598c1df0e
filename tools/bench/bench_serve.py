"""What `corefine serve` adds to a call of `resolver.resolve`, how it scales, and whether its memory grows.

Usage: python tools/bench/bench_serve.py CORPUS [--timed N] [--requests N] [--fast] [--write]

Each request is another paragraph of the corpus, cut to 400 characters. Times are by the clock, so the machine
must be idle, and have a core for each worker and one for the server and its callers.
"""

import argparse
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from statistics import median

import orjson
from corpus_sample import texts_of
from figure_blocks import add_write_option, publish_speed
from process_cost import warm_up
from service_caller import Server, serving

import corefine
from corefine.evaluate.markdown import markdown_table
from corefine.read.language import is_english

WARM_UP = 100
CALLERS_PER_WORKER = 2
MEMORY_SAMPLES = 10

Rows = Iterator[tuple[str, str]]


def requests_a_second(server: Server, texts: list[str], callers: int) -> float:
    remaining = iter(texts)

    def call(_: int) -> None:
        with server.caller() as post:
            for text in remaining:
                post(orjson.dumps({"text": text}))

    start = time.perf_counter()
    with ThreadPoolExecutor(callers) as threads:
        list(threads.map(call, range(callers)))
    return len(texts) / (time.perf_counter() - start)


def overhead(texts: list[str], options: list[str]) -> Rows:
    """Each text goes to both in turn, so that both have met the same words."""
    resolver, direct, added = corefine.load(fast="--fast" in options), [], []
    with serving(1, *options) as server, server.caller() as post:
        for text in texts:
            start = time.perf_counter()
            resolver.resolve(text)
            middle = time.perf_counter()
            post(orjson.dumps({"text": text}))
            direct.append(middle - start)
            added.append(time.perf_counter() - middle - direct[-1])
    yield "`resolver.resolve`, median ms", f"{1000 * median(direct[WARM_UP:]):.1f}"
    yield "A request adds, median ms", f"{1000 * median(added[WARM_UP:]):.1f}"


def scaling(texts: list[str], options: list[str]) -> Rows:
    for workers in (1, 2):
        with serving(workers, *options) as server:
            requests_a_second(server, texts[:WARM_UP] * workers, CALLERS_PER_WORKER * workers)
            rate = requests_a_second(server, texts[WARM_UP:], CALLERS_PER_WORKER * workers)
        yield f"Requests a second, `--workers {workers}`", f"{rate:.0f}"


def memory(texts: list[str], options: list[str]) -> Rows:
    step, sizes = -(-len(texts) // MEMORY_SAMPLES), []
    with serving(1, *options) as server:
        for start in range(0, len(texts), step):
            requests_a_second(server, texts[start : start + step], CALLERS_PER_WORKER)
            sizes.append(server.memory_mb())
    yield f"MiB of the server and its worker after {step:,} requests", f"{sizes[0]:,}"
    yield f"The most up to {len(texts):,} requests", f"{max(sizes):,}"


def paragraphs_of(corpus: Path) -> Iterator[str]:
    lines = (line for text in texts_of(corpus) for line in text.splitlines())
    return filter(is_english, (line[:400] for line in lines if len(line) > 150))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--timed", type=int, default=1000, help="requests for each time")
    parser.add_argument("--requests", type=int, default=50_000, help="requests for the memory; 0 skips it")
    parser.add_argument("--fast", action="store_true")
    add_write_option(parser)
    arguments = parser.parse_args()
    warm_up()
    n_timed, options = WARM_UP + arguments.timed, ["--fast"] * arguments.fast
    texts = list(islice(paragraphs_of(arguments.corpus), max(arguments.requests, n_timed)))
    rows = [*overhead(texts[:n_timed], options), *scaling(texts[:n_timed], options)]
    if arguments.requests:
        rows += memory(texts[: arguments.requests], options)
    header = ["One paragraph in each request", "`--fast`" if arguments.fast else "Default"]
    publish_speed("speed-service", markdown_table(header, rows), arguments.write)


if __name__ == "__main__":
    main()
