"""Print each paper's published figures beside ours, as Markdown: python tools/papers/compare.py DATA"""

import argparse
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "it"))

import material

from corefine import load
from corefine.errors import CorefineError
from corefine.evaluate.it_scores import decide_all, score_labels
from corefine.evaluate.markdown import markdown_table
from corefine.evaluate.scoring import ChainOptions, score_files
from corefine.index.store import open_index
from corefine.it.classifier import ItClassifier

MUSILEK_TABLE_2 = [
    ("Published: the rule, on the web", "WSJ development", 118, 114, 112, "98.25", "94.92", "96.55"),
    ("Published: the rule, on the web", "WSJ test", 63, 59, 58, "98.31", "92.06", "95.08"),
    # Section 5 gives only the baseline's recall for extraposition.
    ("Published: Paice and Husk", "WSJ test", 63, "", "", "", "76.19", ""),
]
SANYAL_SECTION_4 = [("Published: filters and J48", "not named", "67", "59", "62.74")]


def musilek_table(data: Path) -> str:
    full = material.indexes(data)["full"]
    rule = {"Ours: the rule": ItClassifier(full, method="rule")}
    others = {
        "Ours: the rule, paper's constants": ItClassifier(full, method="rule", paper_constants=True),
        "Ours: Paice and Husk": ItClassifier(full, method="paice-husk"),
        "Ours: the default model": ItClassifier(open_index()),
    }
    rows = list(MUSILEK_TABLE_2)
    for split, classifiers in (("dev", rule), ("test", rule | others)):
        examples = material.treebank_examples(data, split)
        gold = [example.label for example in examples]
        for name, decisions in decide_all(examples, classifiers).items():
            score = score_labels(gold, [decision.label for decision in decisions])["extraposition"]
            shares = (f"{figure.value:.2f}" for figure in (score.precision, score.recall, score.f1))
            rows.append((name, f"EWT and GUM {split}", score.gold, score.found, score.correct, *shares))
    header = ("System", "Dataset", "Instances", "Identified", "Correct", "Precision", "Recall", "F-measure")
    return (
        f"## Musilek, Table 2: extraposition\n\n{markdown_table(header, rows, 2)}\n\n"
        "The data differ: the paper's labels of licensed Wall Street Journal text are unpublished and its "
        f"counts came from the web, so we score mixed genres with an index of {full.n_tokens:,} tokens.\n"
    )


def sanyal_table(data: Path) -> str:
    titles = {
        "tree": "Ours: filters and one tree",
        "paper": "Ours: filters and LightGBM",
        "model": "Ours: the default model",
    }
    methods = {title: load(method=method).stream for method, title in titles.items()}
    card = score_files([data / "gold/ontogum/test.conllu.gz"], methods, ChainOptions())
    rows = list(SANYAL_SECTION_4)
    for title, figures in card.figures.items():
        shares = (f"{figures[f'non-pronoun MUC {name}']:.2f}" for name in ("precision", "recall", "F1"))
        rows.append((title, "OntoGUM test", *shares))
    header = ("System", "Dataset", "Precision", "Recall", "F-measure")
    return (
        f"## Sanyal, Keshri and Nand, section 4: links between non-pronouns\n\n"
        f"{markdown_table(header, rows, 2)}\n\n"
        "The data differ: the paper does not name its test set, so we give MUC, the measure of its baseline, "
        "on OntoGUM from raw text, with predicted mentions and exact spans.\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    print(material.stand_in_note(data) + musilek_table(data), flush=True)
    print(sanyal_table(data))


if __name__ == "__main__":
    try:
        main()
    except CorefineError as error:
        sys.exit(str(error))
