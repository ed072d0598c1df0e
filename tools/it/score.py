"""Print the figures for *it* as Markdown. Cross-validation also plots F1 against index size.

python tools/it/score.py DATA [--part held-out|cross-validation] [--plot FILE]
"""

import argparse
import sys
from pathlib import Path

import material
from cross_validation import report_cross_validation

from corefine.errors import CorefineError
from corefine.evaluate.it_gold import GoldIt, read_gold_its
from corefine.evaluate.it_scores import (
    as_markdown,
    calibration_error,
    candidate_recall,
    decide_all,
    score_labels,
)
from corefine.index.store import Index, open_index
from corefine.it.classifier import ItClassifier


def held_out_tables(data: Path) -> str:
    """Markdown, with a heading and a table for each set that no model has learned from."""
    built, starter = material.indexes(data), open_index()
    on_full_index = {
        "rule, full index": ItClassifier(built["full"], method="rule"),
        "rule, full index, paper's constants": ItClassifier(
            built["full"], method="rule", paper_constants=True
        ),
    }
    on_starter = _methods(starter)
    tables = [
        _table(
            "EWT and GUM test, starter index",
            material.treebank_examples(data, "test"),
            on_starter | on_full_index,
        ),
        _table("ParCorFull, starter index", read_gold_its([data / "gold/it/parcor.jsonl"]), on_starter),
    ]
    if news := [example for example in material.corpus_examples(data) if example.source == material.NEWS]:
        # The starter index has counted these very sentences.
        tables.append(
            _table("News, model-labelled, pruned index without them", news, _methods(built["pruned"]))
        )
    return material.stand_in_note(data) + "\n".join(tables)


def _methods(index: Index) -> dict[str, ItClassifier]:
    return {
        "model": ItClassifier(index),
        "model, fast": ItClassifier(index, fast=True),
        **{method: ItClassifier(index, method=method) for method in ("rule", "paice-husk")},
    }


def _table(title: str, examples: list[GoldIt], classifiers: dict[str, ItClassifier]) -> str:
    decisions = decide_all(examples, classifiers)
    gold = [example.label for example in examples]
    scores = {name: score_labels(gold, [d.label for d in made]) for name, made in decisions.items()}
    error, fast_error = (
        calibration_error(gold, [decision.probability for decision in decisions[name]])
        for name in ("model", "model, fast")
    )
    recall = candidate_recall(gold, decisions["model"])
    return (
        f"### {title} ({len(examples):,} uses of *it*)\n\n{as_markdown(scores)}\n\n"
        f"Calibration error {error:.1f} points, and {fast_error:.1f} with `--fast`."
        + (f" Candidate recall {recall:.1f}.\n" if recall else "\n")
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=["held-out", "cross-validation"], default="held-out")
    parser.add_argument("--plot", type=Path, default=material.BUILD / "it-index-size.svg")
    arguments = parser.parse_args()
    if arguments.part == "held-out":
        print(held_out_tables(arguments.data))
    else:
        report_cross_validation(arguments.data, arguments.plot)


if __name__ == "__main__":
    try:
        main()
    except CorefineError as error:
        sys.exit(str(error))
