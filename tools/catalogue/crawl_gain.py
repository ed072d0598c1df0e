"""What the crawl's counts add, in collections of 20 documents.

Usage: python tools/catalogue/crawl_gain.py DATA [--work build/catalogue]

The three questions are scored by cross-validation, with the cases of one last word in one fold. B-cubed is
on GUM's dev documents and the non-commercial genres of train, from none of which the trees learn.
Resolved texts are kept in `--work`: remove that folder after a change to the linker.
"""

import argparse
import zlib
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

import numpy as np
from lessons import SMALL, Case, collections_of
from material import gum, resolved_gum
from texts import Text, b_cubed, entries_of, read_texts
from train import CUTS, train_forests, training_cases, training_material

from corefine.catalogue.knowledge import load_knowledge
from corefine.catalogue.model import JUNK, PAIR, SPREAD, CatalogueModel
from corefine.evaluate.markdown import markdown_table
from corefine.numeric.trees import Forest

_FOLDS = 3
_DRAWS = 10
_ANSWERS = {JUNK: "Junk found", SPREAD: "Names kept apart by document", PAIR: "Pairs joined"}


def model_of(cases: list[Case], reads: Callable[[str], bool]) -> CatalogueModel:
    forests = {question: Forest(text) for question, text in train_forests(cases, reads).items()}
    return CatalogueModel(load_knowledge(), forests, CUTS)


def fold_of(case: Case) -> int:
    name = min(case.names, key=len).partition(" (")[0].partition(" in a text")[0]
    return zlib.crc32(name.split()[-1].lower().encode()) % _FOLDS


def figures(cases: list[Case], held_out: list[Text], reads: Callable[[str], bool]) -> dict[str, float]:
    outcomes = defaultdict(list)
    for fold in range(_FOLDS):
        model = model_of([case for case in cases if fold_of(case) != fold], reads)
        # Whether a name is junk does not depend on the size of its collection.
        unseen = [
            c for c in cases if fold_of(c) == fold and (c.n_documents < 2 * SMALL or c.question == JUNK)
        ]
        for question in CUTS:
            asked = [case for case in unseen if case.question == question]
            answers = model.answers(question, [case.values for case in asked])
            outcomes[question] += zip((case.label for case in asked), answers, strict=True)
    found = {}
    for question, title in _ANSWERS.items():
        gold, said = np.abs(np.array(outcomes[question]).T - (question == SPREAD))
        found |= {
            f"{title}, precision": gold @ said / said.sum(),
            f"{title}, recall": gold @ said / gold.sum(),
        }
    model, scores = model_of(cases, reads), defaultdict(list)
    for texts in collections_of(held_out, [SMALL] * _DRAWS):
        for name, values in b_cubed(texts, entries_of(texts, model)).items():
            scores[name] += values
    return found | {f"GUM, B-cubed {name}": fmean(values) for name, values in scores.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, default=Path("build/catalogue"))
    options = parser.parse_args()
    cases = training_cases(training_material(options.data, options.work), load_knowledge())
    dev, unused = gum(options.data, "dev"), [d for d in gum(options.data, "train") if not d.commercial_ok]
    held_out = read_texts(resolved_gum(dev, options.work / "gum-dev", fast=False), dev)
    held_out += read_texts(options.work / "gum-train", unused)
    without, whole = (figures(cases, held_out, reads) for reads in (lambda name: "crawl" not in name, bool))
    rows = ([name, f"{100 * without[name]:.1f}", f"{100 * whole[name]:.1f}"] for name in whole)
    print(markdown_table(["Collections of 20 documents, %", "Without the crawl", "With it"], rows))


if __name__ == "__main__":
    main()
