"""Train the shipped trees that join entities, on data that allows commercial use.

Usage: python tools/catalogue/train.py DATA [FOLDER] [--work FOLDER]

FOLDER must hold the counts that count_names.py writes.
"""

import argparse
import random
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from lessons import SMALL, Case, cases_of, collections_of, read_labels
from material import gum, labelled_texts, resolved, resolved_gum
from respelling import local_bodies, middle_names, namesakes, people_of, respelled
from texts import Text, read_texts

from corefine.catalogue.knowledge import MODEL_FOLDER, Knowledge, load_knowledge
from corefine.catalogue.model import JUNK, MODEL_FORMAT, PAIR, SPREAD
from corefine.lexicon.word_lists import word_set
from corefine.train.boosting import Booster

CUTS = {JUNK: 0.4, SPREAD: 0.5, PAIR: 0.6}
_ROUNDS = {JUNK: 200, SPREAD: 100, PAIR: 300}
# What can only speak for a yes, or only against one. With so few cases, the trees must be told.
_FOR = {
    JUNK: word_set("crawl_least_ordinary only_titles repeats_a_word"),
    SPREAD: word_set("shared_neighbours shared_descriptions instance"),
    PAIR: word_set(
        "same_words may_be_one acronym abbreviation same_bag same_capitals full_names linked is_fuller "
        "class_agreement gender_agreement title_describes descriptions neighbours crawl_together_of_short "
        "crawl_together_of_long crawl_together_of_usual crawl_bracketed crawl_titled same_spelling"
    ),
}
_AGAINST = {
    JUNK: word_set("instance mentions pronouns he_or_she possessive"),
    SPREAD: word_set("has_fuller"),
    PAIR: word_set("synonym rivals has_other_fuller extra_instance"),
}


def training_material(data: Path, work: Path) -> tuple[list[Text], list[Text]]:
    """GUM, and the texts whose names are labelled."""
    documents = gum(data, "train")
    usable = [document for document in documents if document.commercial_ok]
    return (
        read_texts(resolved_gum(documents, work / "gum-train", fast=True), usable),
        read_texts(resolved(labelled_texts(data), work / "labelled", fast=True)),
    )


def training_cases(sources: Sequence[list[Text]], knowledge: Knowledge) -> list[Case]:
    """From each source as one collection, and as small ones. Then from their names, respelled."""
    labels = read_labels()
    cases = []
    for texts in sources:
        for some in collections_of(texts, [len(texts), SMALL, SMALL]):
            cases += cases_of(some, knowledge, labels, with_junk=len(some) == len(texts))
    people, chooser = people_of(list(chain(*sources))), random.Random(0)
    mixed = (
        [respelled(text, chooser) for text in some]
        for some in collections_of(people, [len(people), 4 * SMALL, SMALL])
    )
    for some in chain(
        mixed,
        namesakes(people, chooser),
        middle_names(people, chooser),
        local_bodies(list(chain(*sources)), chooser),
    ):
        cases += cases_of(some, knowledge, labels, with_junk=False)
    return cases


def train_forests(cases: list[Case]) -> dict[str, str]:
    forests = {}
    for question, rounds in _ROUNDS.items():
        asked = [case for case in cases if case.question == question]
        names = list(asked[0].values)
        forests[question] = Booster(threads=1).fit(
            names,
            np.array([[case.values[name] for name in names] for case in asked], np.float32),
            np.array([case.label for case in asked]),
            rounds,
            objective="cross_entropy",
            learning_rate=0.05,
            num_leaves=16,
            min_data_in_leaf=10,
            lambda_l2=3.0,
            monotone_constraints=[(name in _FOR[question]) - (name in _AGAINST[question]) for name in names],
        )
    return forests


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path, nargs="?", default=MODEL_FOLDER)
    parser.add_argument("--work", type=Path, help="Keeps the resolved texts, and uses those that it has.")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        sources = training_material(options.data, options.work or Path(scratch))
    cases = training_cases(sources, load_knowledge(options.folder))
    for question, text in train_forests(cases).items():
        (options.folder / f"{question}.txt").write_text(text, encoding="utf-8")
    files = [path for path in sorted(options.folder.iterdir()) if path.stem in CUTS or path.suffix == ".npy"]
    details = {"cuts": CUTS, "cases": Counter(case.question for case in cases), "commercial_ok": True}
    MODEL_FORMAT.seal(options.folder, files, details)


if __name__ == "__main__":
    main()
