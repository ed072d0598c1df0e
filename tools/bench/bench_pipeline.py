"""corefine beside the stock `en_core_web_md` pipeline, through each interface, from a sentence to a book.

Usage: python tools/bench/bench_pipeline.py CORPUS [--documents 300] [--book-words 500000]

Every figure is of a whole process, start-up included, with one thread. CORPUS should be news.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

from bench_run import write_sample
from process_cost import COREFINE, Cost, measure

from corefine.read.items import Document
from corefine.read.reader import read_documents

SENTENCE = "Odette bought a boat, and it is clear that she loves it."
_READ = "import json, sys\ntexts = (json.loads(line)['text'] for line in open(sys.argv[1]))\n"
_SPACY = "import spacy\nnlp = spacy.load('en_core_web_md')\n"
_DRAIN_SPACY = "for _ in nlp.pipe(texts, batch_size=8): pass"
PROGRAMS = {
    "stock spaCy": _READ + _SPACY + _DRAIN_SPACY,
    "corefine.load()": _READ + "import corefine\nfor _ in corefine.load().stream(texts): pass",
    "stock spaCy with the component": _READ + _SPACY + "nlp.add_pipe('corefine')\n" + _DRAIN_SPACY,
}


def command_cost(name: str, sample: Path) -> Cost:
    return measure(COREFINE, name, sample, "-o", sample.with_suffix(f".{name}"), "--workers", 1, "--force")


def interface_costs(sample: Path) -> dict[str, float]:
    costs = {name: measure(sys.executable, "-c", program, sample).cpu for name, program in PROGRAMS.items()}
    return costs | {f"corefine {name}": command_cost(name, sample).cpu for name in ("resolve", "it")}


def write_text(text: str, path: Path) -> Path:
    path.write_text(json.dumps({"text": text}) + "\n")
    return path


def write_book(corpus: Path, n_words: int, path: Path) -> Path:
    texts, words = [], 0
    for record in read_documents(corpus):
        if isinstance(record, Document) and words < n_words:
            texts.append(record.text)
            words += len(record.text.split())
    return write_text("\n\n".join(texts), path)


def compare_interfaces(samples: dict[str, Path]) -> None:
    columns = {}
    for name, sample in samples.items():
        # Short runs are noisy, so they are repeated and the least cost stands.
        runs = [interface_costs(sample) for _ in range(3 if sample.stat().st_size < 100_000 else 1)]
        columns[name] = {interface: min(run[interface] for run in runs) for interface in runs[0]}
    print(f"| CPU s (speed, stock = 1) | {' | '.join(columns)} |\n|{' --- |' * (len(columns) + 1)}")
    for interface in next(iter(columns.values())):
        cells = (f"{c[interface]:.1f} ({c['stock spaCy'] / c[interface]:.2f}x)" for c in columns.values())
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
        "report": ["report", resolved, "-o", resolved.with_suffix(".report")],
        "explain": ["explain", SENTENCE],
    }
    for name, arguments in quick.items():
        print(f"| {name} | {measure(COREFINE, *arguments).wall:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--documents", type=int, default=300)
    parser.add_argument("--book-words", type=int, default=500_000)
    options = parser.parse_args()
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sentence = write_text(SENTENCE, folder / "sentence.jsonl")
        collection = write_sample(options.corpus, options.documents, folder / "collection.jsonl")
        compare_interfaces(
            {
                "One sentence": sentence,
                "One article": write_sample(options.corpus, 1, folder / "article.jsonl"),
                "100,000-word book": write_book(options.corpus, 100_000, folder / "novel.jsonl"),
                f"{options.documents} articles": collection,
            }
        )
        compare_books(options.corpus, options.book_words, sentence)
        time_quick_commands(collection.with_suffix(".resolve"))


if __name__ == "__main__":
    main()
