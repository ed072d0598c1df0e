"""Time the n-gram table beside tantivy and Pyserini's indexer, in one run.

    python tools/bench/bench_index.py CORPUS [--only STEP...] [--rounds N] [--collection FOLDER] [--write]

Every build is a process of its own, timed from start to exit, and its best round counts. The peers index
every phrase; the table indexes only those at an anchor. Run it on a quiet Linux machine.
"""

import argparse
import compileall
import json
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from itertools import islice, product
from operator import attrgetter
from pathlib import Path

import index_peers as peers
from corpus_sample import texts_of
from figure_blocks import add_write_option, this_machine, write_table
from index_cluster import measure_cluster
from process_cost import COREFINE, Cost, measure

import corefine
from corefine.cli.console import counted
from corefine.evaluate.markdown import markdown_table
from corefine.index.building.scan import ScannedText
from corefine.index.building.sentences import find_sentences
from corefine.index.store import open_index
from corefine.pipeline import load_it_finder
from corefine.read.inputs import find_inputs
from corefine.read.language_identifier import load_identifier
from corefine.workers.batches import batched_by_size
from corefine.workers.pool import usable_cores

STEPS = ("sentences", "articles", "cluster", "memory")
QUERY_DOCUMENTS = 600
PEER_QUERIES = 500
COPIES = 10


def build(inputs: Path, output: Path, *options: object, watch_memory: bool = False) -> Cost:
    shutil.rmtree(output, ignore_errors=True)
    return measure(COREFINE, "index", "build", inputs, "-o", output, *options, with_workers=watch_memory)


def write_sentences(corpus: Path, path: Path) -> None:
    """A peer keeps a match within a sentence only if each is a document. Splitting is not charged to it."""
    path.parent.mkdir()
    number = 0
    with path.open("w") as file:
        for texts in batched_by_size(texts_of(corpus), len, 200_000):
            scanned = ScannedText(texts)
            found, tokens = find_sentences(scanned.tokens), scanned.tokens
            for start, end in zip(tokens.starts[found.firsts], tokens.ends[found.stops - 1], strict=True):
                number += 1
                file.write(json.dumps({"id": str(number), "contents": scanned.text[start:end]}) + "\n")


def size_of(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*")) / 1e6


@contextmanager
def on_cores(count: int) -> Iterator[None]:
    """tantivy indexes on a thread of its own, which would otherwise have a second core."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def compare_on_sentences(corpus: Path, scratch: Path, rounds: int) -> str:
    sentences = scratch / "sentences" / "sentences.jsonl"
    write_sentences(corpus, sentences)
    commands: dict[str, Sequence[object]] = {
        "corefine": [COREFINE, "index", "build", corpus, "--workers", 1, "-o"],
        "tantivy": [sys.executable, peers.__file__, "sentences", 1, sentences],
        "Pyserini": peers.pyserini_command(sentences.parent),
    }
    best = dict.fromkeys(commands, float("inf"))
    for _ in range(rounds):
        for name, command in commands.items():
            shutil.rmtree(scratch / name, ignore_errors=True)
            with on_cores(1):
                best[name] = min(best[name], measure(*command, scratch / name).cpu)
    queries = time_queries(corpus, scratch)
    return markdown_table(
        [
            f"{millions_of_tokens(scratch / 'corefine')}, as sentences",
            "Build, CPU s",
            "Index, MB",
            "One pattern, CPU µs",
        ],
        (
            [
                with_version(name),
                f"{cpu:.1f}",
                f"{size_of(scratch / name):.0f}",
                f"{queries[name] * 1e6:,.1f}",
            ]
            for name, cpu in best.items()
        ),
    )


def with_version(name: str) -> str:
    return name if name == "corefine" else f"{name} {version(name)}"


def millions_of_tokens(index: Path) -> str:
    return f"{open_index(index).n_tokens / 1e6:,.0f}M tokens"


def real_queries(corpus: Path) -> list[str]:
    """The distinct patterns that the paper's rule asks about the corpus's first articles."""
    found = load_it_finder(method="rule").stream(islice(texts_of(corpus), QUERY_DOCUMENTS))
    queries = (query for decisions in found for decision in decisions for query in decision.queries)
    return list({query.pattern: None for query in queries if not query.note.startswith("shortened")})


def time_queries(corpus: Path, scratch: Path) -> dict[str, float]:
    """Each engine is warmed on half of the patterns, and timed on the other half, which it has not seen."""
    patterns = real_queries(corpus)
    warm_up, timed = patterns[::2], patterns[1::2]

    def seconds_each(count: Callable[[list[str]], object], warm_up: list[str], timed: list[str]) -> float:
        count(warm_up)
        started = time.process_time()
        count(timed)
        return (time.process_time() - started) / len(timed)

    counter = open_index(scratch / "corefine").counter()
    times = {"corefine": seconds_each(counter.count_many, warm_up * 20, timed)}
    step = max(1, len(timed) // PEER_QUERIES)
    for name, count in [
        ("tantivy", peers.tantivy_counter(scratch / "tantivy")),
        ("Pyserini", peers.pyserini_counter(scratch / "Pyserini")),
    ]:
        times[name] = seconds_each(count, warm_up[:: 4 * step], timed[::step])
    return times


def compare_on_articles(inputs: list[Path], scratch: Path, rounds: int) -> str:
    """Both engines read the same files with the same reader, and have a worker or thread for each core."""
    rows = []
    for source, cores in product(inputs, (1, 2)[: usable_cores()]):
        ours, theirs = [], []
        for _ in range(rounds):
            with on_cores(cores):
                ours.append(build(source, scratch / "ours", "--workers", cores))
                theirs.append(
                    measure(sys.executable, peers.__file__, "articles", cores, source, scratch / "peer")
                )
            shutil.rmtree(scratch / "peer")
        files = counted(len(find_inputs([source])), "file")
        row = [f"{millions_of_tokens(scratch / 'ours')} in {files}", str(cores)]
        for clock in (attrgetter("cpu"), attrgetter("wall")):
            our_time, their_time = min(map(clock, ours)), min(map(clock, theirs))
            row += [f"{our_time:.1f}", f"{their_time:.1f}", f"{their_time / our_time:.2f}"]
        rows.append(row)
    peer = with_version("tantivy")
    header = [
        cell for unit in ("CPU s", "wall s") for cell in (f"corefine, {unit}", f"{peer}, {unit}", "Ratio")
    ]
    return markdown_table(["Build from articles", "Cores", *header], rows)


def write_altered_copies(corpus: Path, folder: Path) -> None:
    """Each copy adds letters to *to*, *a* and last words, so that few sentences are duplicates."""
    folder.mkdir()
    plain = b"".join(json.dumps({"text": text}).encode() + b"\n" for text in texts_of(corpus))
    pieces = re.split(rb"(?<= to)(?= )|(?<= a)(?= )|(?<=[a-z])(?=\. )", plain)
    for copy in range(COPIES):
        (folder / f"{copy}.jsonl").write_bytes((b"x" * copy).join(pieces))


def measure_memory(corpus: Path, scratch: Path) -> str:
    write_altered_copies(corpus, scratch / "copies")
    rows = []
    for budget in ("2GB", "500MB"):
        cost = build(scratch / "copies", scratch / "large", "--memory", budget, watch_memory=True)
        rows.append([f"`--memory {budget}`", f"{cost.peak_mb * 2**20 / 1e6:.0f}"])
    return markdown_table([millions_of_tokens(scratch / "large"), "Peak MB"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", nargs="+", choices=STEPS, default=STEPS)
    parser.add_argument("--rounds", type=int, default=3, help="of each build of the corpus")
    parser.add_argument("--collection", type=Path, help="a larger input, for the step `articles` too")
    add_write_option(parser)
    arguments = parser.parse_args()
    corpus, rounds = arguments.corpus, arguments.rounds
    with tempfile.TemporaryDirectory(prefix="corefine-bench-") as name:
        scratch = Path(name)
        # What happens once for each installation is not what is being timed.
        compileall.compile_dir(Path(corefine.__file__).parent, quiet=1)
        build(Path(__file__).parents[2] / "examples", scratch / "warm-up")
        load_identifier()
        articles = list(filter(None, (corpus, arguments.collection)))
        steps = {
            "sentences": lambda: compare_on_sentences(corpus, scratch, rounds),
            "articles": lambda: compare_on_articles(articles, scratch, rounds),
            "cluster": lambda: measure_cluster(texts_of(corpus), scratch),
            "memory": lambda: measure_memory(corpus, scratch),
        }
        for step in arguments.only:
            # Indexing does not use VNNI, so a block holds one table, whatever the processor.
            table = f"{steps[step]()}\n\n{this_machine()}"
            print(table, end="\n\n", flush=True)
            if arguments.write:
                write_table(f"index-{step}", table)


if __name__ == "__main__":
    main()
