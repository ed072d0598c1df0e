"""corefine beside the stock `en_core_web_md` pipeline, through each interface, from a sentence to a book.

Usage: python tools/bench/bench_pipeline.py CORPUS [--documents 300] [--records 2000] [--book-words 500000]

Every figure is of a whole process, start-up included, with one thread. CORPUS should be news. The peer
runs where PyTorch is installed. spaCy then imports PyTorch too, which adds to every start, so it is better to
name another environment with --peer-python.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from bench_run import write_sample
from corpus_sample import texts_of
from process_cost import COREFINE, Cost, measure

SENTENCE = "Odette bought a boat, and it is clear that she loves it."
_READ = "import json, sys\ntexts = (json.loads(line)['text'] for line in open(sys.argv[1]))\n"
_SPACY = "import spacy\nnlp = spacy.load('en_core_web_md')\n"
_DRAIN_SPACY = "for _ in nlp.pipe(texts, batch_size=8): pass"
_STOCK = "stock spaCy"
PROGRAMS = {
    _STOCK: _READ + _SPACY + _DRAIN_SPACY,
    **{
        name: _READ + program
        for fast in (False, True)
        for name, program in {
            f"load(fast={fast})": f"import corefine\nfor _ in corefine.load(fast={fast}).stream(texts): pass",
            f"stock spaCy and the component, fast={fast}": (
                f"{_SPACY}nlp.add_pipe('corefine', config={{'fast': {fast}}})\n{_DRAIN_SPACY}"
            ),
        }.items()
    },
}
COMMANDS = ("resolve", "resolve --fast", "it", "it --fast")


def command_cost(command: str, sample: Path) -> Cost:
    name, *options = command.split()
    output = sample.with_suffix(f".{name}")
    return measure(COREFINE, name, sample, "-o", output, "--workers", 1, "--force", *options)


def interface_costs(sample: Path) -> dict[str, float]:
    costs = {name: measure(sys.executable, "-c", program, sample).cpu for name, program in PROGRAMS.items()}
    return costs | {f"corefine {command}": command_cost(command, sample).cpu for command in COMMANDS}


def write_records(corpus: Path, count: int, path: Path) -> Path:
    """One sentence each."""
    texts = texts_of(corpus)
    sentences = (found[0] for text in texts for found in re.finditer(r"[A-Z][^.\n]{30,120}\.(?= )", text))
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in islice(sentences, count)))
    return path


def compare_peer(sample: Path, python: str) -> None:
    peer = measure(python, Path(__file__).with_name("encoder_peer.py"), sample).cpu
    ours = command_cost("resolve", sample).cpu
    print(
        f"\nfastcoref's encoder alone: {peer:.1f} CPU s. corefine resolve: {ours:.1f} ({peer / ours:.1f}x)."
    )


def write_text(text: str, path: Path) -> Path:
    path.write_text(json.dumps({"text": text}) + "\n")
    return path


def write_book(corpus: Path, n_words: int, path: Path) -> Path:
    texts, words = [], 0
    for text in texts_of(corpus):
        texts.append(text)
        if (words := words + len(text.split())) >= n_words:
            break
    return write_text("\n\n".join(texts), path)


def compare_interfaces(samples: dict[str, Path]) -> None:
    columns = {}
    for name, sample in samples.items():
        # Short runs are noisy, so they are repeated and the least cost stands.
        runs = [interface_costs(sample) for _ in range(2 if sample.stat().st_size < 1000 else 1)]
        columns[name] = {interface: min(run[interface] for run in runs) for interface in runs[0]}
    print(f"| CPU s (speed, stock = 1) | {' | '.join(columns)} |\n|{' --- |' * (len(columns) + 1)}")
    for interface in next(iter(columns.values())):
        cells = (f"{c[interface]:.1f} ({c[_STOCK] / c[interface]:.2f}x)" for c in columns.values())
        print(f"| {interface} | {' | '.join(cells)} |", flush=True)


def compare_books(corpus: Path, n_words: int, sentence: Path) -> None:
    start_up = command_cost("resolve", sentence).cpu
    print("\n| One document | CPU s | µs a word, less start-up | Peak MB |\n| --- | --- | --- | --- |")
    for words in (n_words // 10, n_words):
        cpu, _, peak = command_cost("resolve", write_book(corpus, words, sentence.with_name("book.jsonl")))
        print(
            f"| {words:,} words | {cpu:.1f} | {1e6 * (cpu - start_up) / words:.0f} | {peak:.0f} |", flush=True
        )


def time_quick_commands(resolved: Path) -> None:
    print("\n| Command | Wall s |\n| --- | --- |")
    quick = {
        "--help": ["--help"],
        "index count": ["index", "count", "it is|was clear that"],
        "index info": ["index", "info"],
        "doctor": ["doctor"],
        "find": ["find", resolved, "Congress"],
        "cast": ["cast", resolved],
        "chunks": ["chunks", resolved, "-o", resolved.with_suffix(".parquet")],
        "report": ["report", resolved, "-o", resolved.with_suffix(".report")],
        "explain": ["explain", SENTENCE],
        "explain --fast": ["explain", SENTENCE, "--fast"],
    }
    for name, arguments in quick.items():
        print(f"| {name} | {measure(COREFINE, *arguments).wall:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--documents", type=int, default=300)
    parser.add_argument("--book-words", type=int, default=500_000)
    parser.add_argument("--records", type=int, default=2000)
    parser.add_argument("--peer-python", default=sys.executable if find_spec("transformers") else None)
    options = parser.parse_args()
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sentence = write_text(SENTENCE, folder / "sentence.jsonl")
        collection = write_sample(options.corpus, options.documents, folder / "collection.jsonl")
        book_words = options.book_words // 10
        compare_interfaces(
            {
                "One sentence": sentence,
                f"{options.records:,} one-line records": write_records(
                    options.corpus, options.records, folder / "records.jsonl"
                ),
                f"{book_words:,}-word book": write_book(options.corpus, book_words, folder / "novel.jsonl"),
                f"{options.documents} articles": collection,
            }
        )
        if options.peer_python:
            compare_peer(collection, options.peer_python)
        compare_books(options.corpus, options.book_words, sentence)
        time_quick_commands(collection.with_suffix(".resolve"))


if __name__ == "__main__":
    main()
