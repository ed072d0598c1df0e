"""Measure accuracy, and write the tables of the manual.

Usage: python tools/figures.py DATA [PART...] [--split dev]

Each figure is one that `corefine score` prints. With `--split dev` the tables are only printed.
"""

import argparse
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench.figure_blocks import ROOT, this_machine, write_table

from corefine.evaluate.datasets import GAP_SPLITS
from corefine.evaluate.markdown import figure_cell, markdown_table
from corefine.workers.pool import usable_cores

COREFINE = Path(sys.executable).with_name("corefine")
MODELS = {"Default": [], "`--fast`": ["--fast"]}
METHODS = MODELS | {"`paper`": ["--method", "paper"], "`tree`": ["--method", "tree"]}

Columns = dict[str, dict[str, float]]
Tables = Iterator[tuple[str, str]]


def score(*arguments: object, systems: dict[str, list[str]] = MODELS) -> Columns:
    def one(options: list[str]) -> dict[str, float]:
        command = [COREFINE, "score", "coref", *map(str, arguments), *options, "--json"]
        [figures] = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout).values()
        return figures

    with ThreadPoolExecutor(usable_cores()) as threads:
        return dict(zip(systems, threads.map(one, systems.values()), strict=True))


def printed(script: str, *arguments: object) -> str:
    command = [sys.executable, str(ROOT / script), *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def trained(name: str, *files: Path) -> dict[str, list[str]]:
    """The system that `corefine train` makes of the files. Its model stays in build/models."""
    folder = ROOT / "build" / "models" / name
    subprocess.run([COREFINE, "train", *files, "-o", folder, "--force"], check=True)
    return {"After `corefine train`": ["--model", str(folder)]}


def table(*rows: tuple[str, Columns, str]) -> str:
    """A row is its title, the scores and the name of its figure."""
    systems = list(rows[0][1])
    cells = (
        [title, *(figure_cell(name, columns[system][name]) for system in systems)]
        for title, columns, name in rows
    )
    return markdown_table(["", *systems], cells)


def coreference(data: Path, split: str) -> Tables:
    gum = score(data / f"gold/ontogum/{split}.conllu.gz", "--by-genre", systems=METHODS)
    gap = score(data / f"gold/gap/gap-{GAP_SPLITS[split]}.tsv", systems=METHODS)
    hard = score(ROOT / "tests/fixtures/hard-cases.jsonl", systems=METHODS)
    dev = gum if split == "dev" else score(data / "gold/ontogum/dev.conllu.gz", systems=METHODS)
    yield (
        "coreference",
        table(
            ("OntoGUM, CoNLL F1, no singletons", gum, "CoNLL F1"),
            *((f"… {name}", gum, f"{name} F1") for name in ("MUC", "B-cubed", "CEAF-e", "LEA", "mention")),
            ("… MUC between non-pronouns", gum, "non-pronoun MUC F1"),
            ("… calibration error of `score`, in points", gum, "calibration error of score"),
            ("… CoNLL F1 on dev", dev, "CoNLL F1"),
            ("GAP F1, a name matched by the mention's head word", gap, "F1"),
            ("… feminine to masculine ratio", gap, "feminine to masculine ratio"),
            ("… a name matched only by its exact span", gap, "F1, exact spans only"),
            ("Hard cases passed, of 26", hard, "cases passed"),
        ),
    )
    gum, gap, dev = ({system: columns[system] for system in MODELS} for columns in (gum, gap, dev))
    genres = [name for name in gum["Default"] if name.startswith("CoNLL F1, ")]
    yield "genres", table(*((name.removeprefix("CoNLL F1, "), gum, name) for name in genres))
    yield (
        "replacements",
        table(
            *(
                (f"{title}, {name}", columns, figure)
                for title, columns in (("OntoGUM dev", dev), (f"OntoGUM {split}", gum))
                for name, figure in (("right", "replacements right"), ("coverage", "replacement coverage"))
            )
        ),
    )


def gender(data: Path, split: str) -> Tables:
    figures = score(data / "gold/winogender/all_sentences.tsv")
    yield "gender", table(*((name.capitalize(), figures, name) for name in figures["Default"]))


def speakers(data: Path, split: str) -> Tables:
    litbank = score(data / "gold/litbank/quotations.tar.gz", "--split", split)
    rows = [("LitBank fold 0, speakers, B-cubed F1", litbank, "Speakers, B-cubed F1")]
    if split == "test":
        novels = score(data / "gold/pdnc/novels.jsonl.gz")
        pooled = ("Names, B-cubed precision", "Names, B-cubed recall", "Quotations, right character")
        pooled += ("Sure addressees, right character", "Sure addressees, share of quotations")
        rows += [(f"PDNC, {name[0].lower()}{name[1:]}", novels, name) for name in pooled]
    yield "speakers", table(*rows)
    yield "turns", printed("tools/speakers/score.py", data, split)


def litbank(data: Path, split: str) -> Tables:
    """LitBank marks other mentions than OntoNotes does, so it is scored with a model trained on it."""
    archive = data / "gold/litbank/litbank.tar.gz"
    with tempfile.TemporaryDirectory() as name, tarfile.open(archive) as packed:
        folder = Path(name)
        packed.extractall(folder, filter="data")
        names = (folder / "tenfold_splits/0/train.ids").read_text().split()
        files = [folder / "coref/conll" / Path(name).with_suffix(".conll") for name in names]
        systems = trained("litbank", *files)
    figures = score(archive, "--split", split, "--singletons", systems=systems)
    yield "litbank", table(("LitBank fold 0, CoNLL F1, with singletons", figures, "CoNLL F1"))


def craft(data: Path, split: str) -> Tables:
    """Its dev file is the test set. Settings are chosen by what `train` says of its held-out part."""
    started = os.times().children_user + os.times().children_system
    systems = {"Shipped": [], **trained("craft", data / "gold/craft/train.jsonl.gz")}
    minutes = (os.times().children_user + os.times().children_system - started) / 60
    if split == "test":
        figures = score(data / "gold/craft/dev.jsonl.gz", systems=systems)
        rows = ((f"… {name}", figures, f"{name} F1") for name in ("MUC", "B-cubed", "CEAF-e", "mention"))
        markdown = table(("CRAFT dev, CoNLL F1", figures, "CoNLL F1"), *rows)
        yield "craft", f"{markdown}\n\nTraining took {minutes:.0f} CPU minutes. {this_machine()}"


def corrections(data: Path, split: str) -> Tables:
    yield "corrections", printed("tools/teaching/score.py", data, "--split", split)


def it(data: Path, split: str) -> Tables:
    plot = ["--plot", ROOT / "docs/it-index-size.svg"] if split == "test" else []
    yield "it-cross-validation", printed("tools/it/score.py", data, "--part", "cross-validation", *plot)
    if split == "test":
        yield "it", printed("tools/it/score.py", data, "--part", "held-out")


def search(data: Path, split: str) -> Tables:
    """The questions have no test split."""
    yield "search", printed("tools/chunks/score.py", data)


def catalogue(data: Path, split: str) -> Tables:
    yield "catalogue", printed("tools/catalogue/score.py", data, "--split", split)


PARTS = {
    part.__name__: part
    for part in (coreference, gender, speakers, it, search, catalogue, corrections, litbank, craft)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"Any of {', '.join(PARTS)}; all if none.")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"there is no part {unknown.pop()}")
    for part in options.parts or PARTS:
        for name, markdown in PARTS[part](options.data, options.split):
            print(f"## {name}\n\n{markdown}\n", flush=True)
            if options.split == "test":
                write_table(name, markdown)


if __name__ == "__main__":
    main()
