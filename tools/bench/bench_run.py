"""How `resolve` and `it` scale: two workers against one, and memory over ten times the documents.

Usage: python tools/bench/bench_run.py CORPUS [--documents N] [--command resolve]

Wall times mean something only on a machine with two idle cores.
"""

import argparse
import json
import tempfile
from itertools import islice
from pathlib import Path

from corpus_sample import documents_of
from process_cost import COREFINE, Cost, measure

DOCUMENTS = {"resolve": 1000, "it": 4000}


def write_sample(corpus: Path, n_documents: int, path: Path) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for document in islice(documents_of(corpus), n_documents):
            print(json.dumps({"id": document.doc_id, "text": document.text}), file=file)
    return path


def run(command: str, sample: Path, workers: int) -> tuple[Cost, dict[str, object]]:
    """The cost, and the size and checksum of every part."""
    out = sample.with_name(f"{command}-{sample.stem}-{workers}")
    cost = measure(COREFINE, command, sample, "-o", out, "--workers", workers, "--force")
    return cost, json.loads((out / "run.json").read_bytes())["files"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--documents", type=int, help=f"default: {DOCUMENTS}")
    parser.add_argument("--command", choices=DOCUMENTS, action="append")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for command in arguments.command or DOCUMENTS:
            large = arguments.documents or DOCUMENTS[command]
            small = large // 10
            samples = {
                n: write_sample(arguments.corpus, n, Path(scratch, f"{n}.jsonl")) for n in (1, small, large)
            }
            # The first run compiles and fills the caches.
            run(command, samples[1], 1)
            runs = {
                (n, workers): run(command, samples[n], workers)
                for n, workers in ((small, 1), (large, 1), (large, 2))
            }
            print(f"\n| `{command}`: documents | Workers | Wall s | CPU s | Peak MB |\n|{' ---: |' * 5}")
            for (n, workers), (cost, _) in runs.items():
                print(f"| {n:,} | {workers} | {cost.wall:.1f} | {cost.cpu:.1f} | {cost.peak_mb:.0f} |")
            (tenth, _), (one, files_of_one), (two, files_of_two) = runs.values()
            print(
                f"\nTwo workers are {one.wall / two.wall:.2f}x one, with "
                f"{'the same' if files_of_one == files_of_two else 'DIFFERENT'} tables. "
                f"Ten times the documents take {one.peak_mb / tenth.peak_mb:.2f}x the memory."
            )


if __name__ == "__main__":
    main()
