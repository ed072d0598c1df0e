"""`resolve` on large inputs: many one-line records, one long book, and articles with one worker and with two.

Usage: python tools/bench/bench_run.py CORPUS [--records N] [--book-words N] [--documents N] [--write]

A size of 0 leaves that input out. Wall times mean something only on a machine with two idle cores.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from corpus_sample import write_articles, write_book, write_records
from figure_blocks import add_write_option, publish_speed
from process_cost import COREFINE, measure, warm_up

from corefine.evaluate.markdown import markdown_table

HEADER = ("Input", "Command", "Workers", "Wall s", "CPU s", "Largest process, MiB")


def run(title: str, sample: Path, workers: int, *options: str) -> list[object]:
    cost = measure(
        COREFINE, "resolve", sample, "-o", output_of(sample, workers), "--workers", workers, *options
    )
    command = " ".join(["resolve", *options])
    return [title, f"`{command}`", workers, f"{cost.wall:.1f}", f"{cost.cpu:.1f}", f"{cost.peak_mb:,.0f}"]


def output_of(sample: Path, workers: int) -> Path:
    return sample.with_suffix(f".{workers}")


def check_same_tables(sample: Path) -> None:
    one, two = (json.loads((output_of(sample, n) / "run.json").read_bytes())["files"] for n in (1, 2))
    if one != two:
        sys.exit("Two workers wrote other tables than one.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--book-words", type=int, default=500_000)
    parser.add_argument("--documents", type=int, default=1000)
    add_write_option(parser)
    options = parser.parse_args()
    warm_up()
    with tempfile.TemporaryDirectory() as name:
        corpus, folder, rows = options.corpus, Path(name), []
        if size := options.records:
            records = write_records(corpus, size, folder / "records.jsonl")
            rows.append(run(f"{size:,} one-line records", records, 2, "--fast"))
        if size := options.book_words:
            rows.append(run(f"{size:,}-word book", write_book(corpus, size, folder / "book.jsonl"), 1))
        if size := options.documents:
            articles = write_articles(corpus, size, folder / "articles.jsonl")
            rows += [run(f"{size:,} news articles", articles, workers) for workers in (1, 2)]
            check_same_tables(articles)
    publish_speed("speed-scale", markdown_table(HEADER, rows, text_columns=2), options.write)


if __name__ == "__main__":
    main()
