"""What the other commands cost on a small input, which is mostly their start-up.

Usage: python tools/bench/bench_commands.py [--write]
"""

import argparse
import tempfile
from pathlib import Path

from corpus_sample import SENTENCE
from figure_blocks import ROOT, add_write_option, publish_speed
from process_cost import COREFINE, measure, warm_up

from corefine.evaluate.markdown import markdown_table

EXAMPLES = ROOT / "examples"
ROUNDS = 2


def commands(folder: Path) -> dict[str, list[object]]:
    """Each with its arguments, in an order in which each finds what it reads."""
    out, index, marked = folder / "out", folder / "index", ROOT / "tests" / "fixtures" / "hard-cases.jsonl"
    return {
        "--help": [],
        "doctor": [],
        "explain": [SENTENCE],
        "resolve": [EXAMPLES, "-o", out],
        "resolve --update": [EXAMPLES, "-o", out],
        "find": [out, "Marie Curie"],
        "cast": [out],
        "graph": [out, "-o", folder / "graph.graphml"],
        "chunks": [out, "-o", folder / "chunks.jsonl"],
        "report": [out, "-o", folder / "report"],
        "score": [marked],
        "index build": [EXAMPLES, "-o", index],
        "index count": ["it is|was clear that"],
        "index info": [],
        "index verify": [index],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_write_option(parser)
    options = parser.parse_args()
    warm_up()
    costs: dict[str, list] = {}
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as folder:
            for name, arguments in commands(Path(folder)).items():
                costs.setdefault(name, []).append(measure(COREFINE, *name.split(), *arguments))
    best = {name: min(rounds) for name, rounds in costs.items()}
    rows = ([f"`{name}`", f"{cost.cpu:.2f}", f"{cost.peak_mb:,.0f}"] for name, cost in best.items())
    publish_speed("speed-commands", markdown_table(["Command", "CPU s", "Peak MiB"], rows), options.write)


if __name__ == "__main__":
    main()
