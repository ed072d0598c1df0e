"""Time the n-gram table beside tantivy and Pyserini's indexer, in one run.

    python tools/bench/bench_index.py CORPUS.jsonl.zst [--only STEP...] [--rounds N] [--collection FOLDER]

Every build is a process of its own, timed from start to exit, and its best round counts. The peers index
every phrase; the table indexes only those at an anchor. Run it on a quiet machine.
"""

import argparse
import compileall
import json
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

import index_peers as peers
from corpus_sample import texts_of
from index_cluster import measure_cluster
from process_cost import COREFINE, Cost, measure

import corefine
from corefine.index.building.scan import ScannedText
from corefine.index.building.sentences import find_sentences
from corefine.index.store import open_index
from corefine.pipeline import load_it_finder
from corefine.workers.batches import batched_by_size

STEPS = ("build", "queries", "articles", "cluster", "memory")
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


def compare_builds(corpus: Path, scratch: Path, rounds: int) -> None:
    sentences = scratch / "sentences" / "sentences.jsonl"
    write_sentences(corpus, sentences)
    commands: dict[str, Sequence[object]] = {
        "corefine": [COREFINE, "index", "build", corpus, "--workers", 1, "-o"],
        "tantivy, sentences": [sys.executable, peers.__file__, "sentences", sentences],
        "Pyserini, sentences": peers.pyserini_command(sentences.parent),
    }
    best = dict.fromkeys(commands, float("inf"))
    for _ in range(rounds):
        for name, command in commands.items():
            shutil.rmtree(scratch / name, ignore_errors=True)
            best[name] = min(best[name], measure(*command, scratch / name).cpu)
    print("| Build | CPU s | Times corefine's | Index, MB |\n| --- | --- | --- | --- |")
    for name, cpu in best.items():
        print(f"| {name} | {cpu:.1f} | {cpu / best['corefine']:.2f} | {size_of(scratch / name):.0f} |")


def real_queries(corpus: Path) -> list[str]:
    """The distinct patterns that the paper's rule asks about the corpus's first articles."""
    found = load_it_finder(method="rule").stream(islice(texts_of(corpus), QUERY_DOCUMENTS))
    queries = (query for decisions in found for decision in decisions for query in decision.queries)
    return list({query.pattern: None for query in queries if not query.note.startswith("shortened")})


def compare_queries(corpus: Path, scratch: Path) -> None:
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
        ("tantivy", peers.tantivy_counter(scratch / "tantivy, sentences")),
        ("Pyserini", peers.pyserini_counter(scratch / "Pyserini, sentences")),
    ]:
        times[name] = seconds_each(count, warm_up[:: 4 * step], timed[::step])
    print(f"\n| {len(timed):,} patterns | CPU µs each | Times corefine's |\n| --- | --- | --- |")
    for name, seconds in times.items():
        print(f"| {name} | {seconds * 1e6:,.1f} | {seconds / times['corefine']:,.0f} |")


def compare_on_articles(inputs: Path, scratch: Path, rounds: int) -> None:
    """Both engines read the same files with the same reader."""
    ones, twos, tantivies = [], [], []
    for _ in range(rounds):
        ones.append(build(inputs, scratch / "articles", "--workers", 1))
        twos.append(build(inputs, scratch / "articles", "--workers", 2))
        shutil.rmtree(scratch / "articles")
        tantivies.append(measure(sys.executable, peers.__file__, "articles", inputs, scratch / "articles"))
    cpu, their_cpu = (min(cost.cpu for cost in costs) for costs in (ones, tantivies))
    one, two, theirs = (min(cost.wall for cost in costs) for costs in (ones, twos, tantivies))
    print(f"\n| {inputs.name} | corefine, one worker | Other | Ratio |\n|{' --- |' * 4}")
    print(f"| tantivy, CPU s | {cpu:.2f} | {their_cpu:.2f} | {their_cpu / cpu:.2f} times as slow |")
    print(f"| tantivy, wall s | {one:.2f} | {theirs:.2f} | {theirs / one:.2f} times as slow |")
    print(f"| Two workers, wall s | {one:.2f} | {two:.2f} | {one / two:.2f} times as fast |", flush=True)


def write_altered_copies(corpus: Path, folder: Path) -> None:
    """Each copy adds letters to *to*, *a* and last words, so that few sentences are duplicates."""
    folder.mkdir()
    plain = b"".join(json.dumps({"text": text}).encode() + b"\n" for text in texts_of(corpus))
    pieces = re.split(rb"(?<= to)(?= )|(?<= a)(?= )|(?<=[a-z])(?=\. )", plain)
    for copy in range(COPIES):
        (folder / f"{copy}.jsonl").write_bytes((b"x" * copy).join(pieces))


def check_memory(copies: Path, scratch: Path) -> None:
    print(f"\n| --memory, {COPIES} copies | Peak, MB | CPU s | Tokens | Index, MB |\n|{' --- |' * 5}")
    for budget in ("2GB", "500MB"):
        cost = build(copies, scratch / "large", "--memory", budget, watch_memory=True)
        tokens, size = open_index(scratch / "large").n_tokens, size_of(scratch / "large")
        print(f"| {budget} | {cost.peak_mb * 2**20 / 1e6:.0f} | {cost.cpu:.1f} | {tokens:,} | {size:,.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", nargs="+", choices=STEPS, default=STEPS, help="queries includes build")
    parser.add_argument("--rounds", type=int, default=3, help="of each build of the corpus")
    parser.add_argument("--collection", type=Path, help="a larger input, for the step `articles` too")
    arguments = parser.parse_args()
    corpus, steps = arguments.corpus, set(arguments.only)
    with tempfile.TemporaryDirectory(prefix="corefine-bench-") as name:
        scratch = Path(name)
        # Python and Numba compile once per installation, which is not what is being timed.
        compileall.compile_dir(Path(corefine.__file__).parent, quiet=1)
        build(Path(__file__).parents[2] / "examples", scratch / "warm-up")
        if steps & {"build", "queries"}:
            compare_builds(corpus, scratch, arguments.rounds)
        if "queries" in steps:
            compare_queries(corpus, scratch)
        if "articles" in steps:
            for inputs in filter(None, (corpus, arguments.collection)):
                compare_on_articles(inputs, scratch, arguments.rounds)
        if "cluster" in steps:
            measure_cluster(texts_of(corpus), scratch)
        if "memory" in steps:
            write_altered_copies(corpus, scratch / "copies")
            check_memory(scratch / "copies", scratch)


if __name__ == "__main__":
    main()
