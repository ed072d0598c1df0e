"""The labelled texts behind the shipped coreference models. All allow commercial use.

The .txt files beside this file were written and labelled by a language model. Each line is a document,
with `[span]N` for a mention of entity N and a written `\\n` for a line break.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from corefine.evaluate import datasets
from corefine.evaluate.gold import GoldDocument
from corefine.evaluate.hard_cases import HardCase
from corefine.train.coref import TrainingData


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


def training_data(data: Path) -> TrainingData:
    documents = [document for document in datasets.ontogum(data, "train") if document.commercial_ok]
    return TrainingData(
        documents + written_documents(), datasets.litbank(data, "train"), datasets.gap(data, "train")
    )
