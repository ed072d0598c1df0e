"""Print the figures for *it* as Markdown. Cross-validation also plots F1 against index size.

python tools/it/score.py DATA [--part held-out|cross-validation] [--plot FILE]
"""

import argparse
import sys
from pathlib import Path

import material
from cross_validation import cross_validation_tables

from corefine.errors import CorefineError
from corefine.evaluate.it_gold import GoldIt, read_gold_its
from corefine.evaluate.it_scores import ANY, calibration_error, decide_all, score_labels
from corefine.evaluate.markdown import markdown_table
from corefine.index.store import Index, open_index
from corefine.it.classifier import ItClassifier

METHODS = {
    "Default": {},
    "`--fast`": {"fast": True},
    "`rule`": {"method": "rule"},
    "`paice-husk`": {"method": "paice-husk"},
}
KINDS = {ANY: "any kind", "extraposition": "extraposition"}


def held_out_table(data: Path) -> str:
    """F1 and calibration on each set that no model has learned from."""
    starter = open_index()
    rows = _rows("EWT and GUM test", material.treebank_examples(data, "test"), starter)
    rows += _rows("ParCorFull", read_gold_its([data / "gold/it/parcor.jsonl"]), starter)
    if news := [example for example in material.corpus_examples(data) if example.source == material.NEWS]:
        # The starter index has counted these very sentences.
        rows += _rows("News, model-labelled", news, material.indexes(data)["pruned"])
    return material.stand_in_note(data) + markdown_table(["F1", "Cases", *METHODS], rows)


def _rows(title: str, examples: list[GoldIt], index: Index) -> list[list[object]]:
    decisions = decide_all(examples, {name: ItClassifier(index, **how) for name, how in METHODS.items()})
    gold = [example.label for example in examples]
    default, *others = (score_labels(gold, [d.label for d in made]) for made in decisions.values())
    rows = [
        [name, default[kind].gold, default[kind].f1, *(f"{other[kind].f1.value:.1f}" for other in others)]
        for kind, name in KINDS.items()
        if kind in default and default[kind].gold
    ]
    errors = (
        "" if "method" in how else f"{calibration_error(gold, [d.probability for d in decisions[name]]):.1f}"
        for name, how in METHODS.items()
    )
    rows.append(["calibration error", f"{len(gold):,}", *errors])
    return [
        [f"… {name}" if place else f"{title}, {name}", *cells] for place, (name, *cells) in enumerate(rows)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=["held-out", "cross-validation"], default="held-out")
    parser.add_argument("--plot", type=Path, default=material.BUILD / "it-index-size.svg")
    arguments = parser.parse_args()
    if arguments.part == "held-out":
        print(held_out_table(arguments.data))
    else:
        print(cross_validation_tables(arguments.data, arguments.plot))


if __name__ == "__main__":
    try:
        main()
    except CorefineError as error:
        sys.exit(str(error))
