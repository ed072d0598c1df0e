"""corefine beside the stock `en_core_web_md` pipeline, through each interface, from a sentence to a book.

Usage: python tools/bench/bench_pipeline.py CORPUS [--records N] [--book-words N] [--documents N] [--write]

Every figure is the CPU time of a whole process with one thread, start-up included. CORPUS should be news. The
peer runs where PyTorch is installed. spaCy then imports PyTorch too, which adds to every start, so it is
better to name another environment with --peer-python.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from corpus_sample import SENTENCE, write_articles, write_book, write_records, write_texts
from figure_blocks import add_write_option, publish_speed
from process_cost import COREFINE, measure, warm_up

from corefine.evaluate.markdown import markdown_table

HERE = Path(__file__).parent
STOCK = "Stock spaCy"
_READ = "import json, sys; texts = [json.loads(line)['text'] for line in open(sys.argv[1])]\n"
_SPACY = "import spacy; nlp = spacy.load('en_core_web_md')\n"
# spaCy's default batch suits short texts, and takes gigabytes on articles.
_DRAIN_SPACY = "for _ in nlp.pipe(texts, batch_size=8 if max(map(len, texts)) > 1000 else None): pass"

Interface = Callable[[Path], list[object]]
"""The command line that takes a file of texts through it."""


def _command(name: str, options: list[str], sample: Path) -> list[object]:
    return [COREFINE, name, sample, "-o", sample.with_suffix(f".{name}"), "--workers", 1, "--force", *options]


def _pipe(options: list[str], sample: Path) -> list[object]:
    return ["sh", "-c", 'cat "$0" | "$@"', sample, COREFINE, "resolve", "-", "-o", "-", *options]


def _service(options: list[str], sample: Path) -> list[object]:
    return [sys.executable, HERE / "service_caller.py", sample, *options]


def _program(code: str, sample: Path) -> list[object]:
    return [sys.executable, "-c", _READ + code, sample]


def _python(options: list[str], sample: Path) -> list[object]:
    return _program(
        f"import corefine\nfor _ in corefine.load(fast={bool(options)}).stream(texts): pass", sample
    )


def _component(options: list[str], sample: Path) -> list[object]:
    return _program(
        f"{_SPACY}nlp.add_pipe('corefine', config=dict(fast={bool(options)}))\n{_DRAIN_SPACY}", sample
    )


INTERFACES: dict[str, Interface] = {STOCK: partial(_program, _SPACY + _DRAIN_SPACY)} | {
    name: partial(command, options)
    for command, *names in [
        (partial(_command, "resolve"), "`corefine resolve`", "`corefine resolve --fast`"),
        (_pipe, "In a pipe", "In a pipe, fast"),
        (_service, "The service and its caller", "The service and its caller, fast"),
        (_python, "Python, `stream` of a list", "Python, fast"),
        (_component, "Stock spaCy plus the component", "Stock spaCy plus the component, fast"),
        (partial(_command, "it"), "`corefine it`", "`corefine it --fast`"),
    ]
    for name, options in zip(names, ([], ["--fast"]), strict=True)
}


def cpu_seconds(sample: Path) -> dict[str, float]:
    return {name: measure(*command(sample)).cpu for name, command in INTERFACES.items()}


def interface_table(costs: dict[str, dict[str, float]]) -> str:
    rows = (
        [name, *(f"{column[name]:.1f} ({column[STOCK] / column[name]:.2f}x)" for column in costs.values())]
        for name in INTERFACES
    )
    return markdown_table(["CPU s (speed, stock spaCy = 1)", *costs], rows)


def headline_table(title: str, sample: Path, costs: dict[str, float], peer_python: str | None) -> str:
    shown = {name: costs[name] for name in list(INTERFACES)[:3]}
    if peer_python:
        shown["fastcoref's encoder alone"] = measure(peer_python, HERE / "encoder_peer.py", sample).cpu
    words = sum(len(json.loads(line)["text"].split()) for line in sample.read_bytes().splitlines())
    rows = (
        [name, f"{round(words / cpu, -2):,.0f}", f"{costs[STOCK] / cpu:.2f}"] for name, cpu in shown.items()
    )
    return markdown_table([f"{title}, one core", "Words a second", "Speed, stock spaCy = 1"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--records", type=int, default=2000)
    parser.add_argument("--book-words", type=int, default=50_000)
    parser.add_argument("--documents", type=int, default=100)
    parser.add_argument("--peer-python", default=sys.executable if find_spec("transformers") else None)
    add_write_option(parser)
    options = parser.parse_args()
    warm_up()
    with tempfile.TemporaryDirectory() as name:
        corpus, folder, news = options.corpus, Path(name), f"{options.documents:,} news articles"
        samples = {
            "One sentence": write_texts([SENTENCE], folder / "sentence.jsonl"),
            f"{options.records:,} one-line records": write_records(
                corpus, options.records, folder / "lines.jsonl"
            ),
            f"{options.book_words:,}-word book": write_book(
                corpus, options.book_words, folder / "book.jsonl"
            ),
            news: write_articles(corpus, options.documents, folder / "news.jsonl"),
        }
        costs = {title: cpu_seconds(sample) for title, sample in samples.items()}
        publish_speed("speed-interfaces", interface_table(costs), options.write)
        headline = headline_table(news, samples[news], costs[news], options.peer_python)
        publish_speed("speed-headline", headline, options.write)


if __name__ == "__main__":
    main()
