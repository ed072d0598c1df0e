"""Train the shipped coreference models, on data that allows commercial use.

Usage: python tools/coref/train.py DATA [FOLDER] [--only default|fast]

The .txt files beside this script were written and labelled by a language model. Each line is a document,
with `[span]N` for a mention of entity N and a written `\\n` for a line break.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from corefine.cli.console import progress_bars
from corefine.encode.encoder import Encoder
from corefine.evaluate import datasets
from corefine.evaluate.gold import GoldDocument
from corefine.evaluate.hard_cases import HardCase
from corefine.storage.shipped import PACKAGE_DATA, model_part
from corefine.train.boosting import Booster
from corefine.train.coref import CorefTrainer, TrainingData


def read_written(path: Path) -> Iterator[GoldDocument]:
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
        marked = HardCase.from_marked(line.replace("\\n", "\n"))
        clusters = defaultdict(list)
        for span, entity in sorted(marked.marks.items()):
            clusters[entity].append(span)
        yield GoldDocument(f"{path.stem}:{number}", path.stem, marked.text, list(clusters.values()), [])


def written_documents() -> list[GoldDocument]:
    return [
        document for path in sorted(Path(__file__).parent.glob("*.txt")) for document in read_written(path)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path, nargs="?", default=PACKAGE_DATA / "models")
    parser.add_argument("--only", choices=["default", "fast"])
    options = parser.parse_args()
    documents = [document for document in datasets.ontogum(options.data, "train") if document.commercial_ok]
    documents += written_documents()
    data = TrainingData(
        documents,
        datasets.litbank(options.data, "train"),
        datasets.gap(options.data, "train"),
        seen_by_teachers=True,
    )
    with progress_bars() as progress:
        trainer = CorefTrainer(data, Booster(), progress)
        if options.only != "default":
            trainer.train(options.folder / "fast")
        if options.only != "fast":
            trainer.train(options.folder, Encoder(model_part(None, "encoder")))


if __name__ == "__main__":
    main()
