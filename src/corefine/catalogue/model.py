"""The shipped trees that judge names."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from pathlib import Path

import numpy as np

from corefine.catalogue.features import Values
from corefine.catalogue.knowledge import MODEL_FOLDER, Knowledge, load_knowledge
from corefine.numeric.trees import Forest
from corefine.storage.manifest import StoredFormat

MODEL_FORMAT = StoredFormat("model of the catalogue", "model.json", 1, "make catalogue-model")
JUNK, SPREAD, PAIR = "junk", "spread", "pair"
"""Is this form no name? Does it mean the same in all its documents? Are these two forms one entity?"""


@dataclass(frozen=True)
class CatalogueModel:
    knowledge: Knowledge
    forests: Mapping[str, Forest]
    cuts: Mapping[str, float]
    """For each forest, the probability from which the answer is yes."""
    checksum: str

    def answers(self, question: str, cases: list[Values]) -> list[bool]:
        return [self.passes(question, odds) for odds in self.odds(question, cases)]

    def passes(self, question: str, odds: float) -> bool:
        return odds / (1 + odds) >= self.cuts[question]

    def odds(self, question: str, cases: list[Values]) -> list[float]:
        if not cases:
            return []
        forest = self.forests[question]
        rows = np.array(list(map(itemgetter(*forest.feature_names), cases)), np.float32)
        return list(map(math.exp, forest.predict(rows).tolist()))


@cache
def load_model(folder: Path = MODEL_FOLDER) -> CatalogueModel:
    cuts = MODEL_FORMAT.open(folder)["cuts"]
    forests = {question: Forest.load(folder / f"{question}.txt") for question in cuts}
    return CatalogueModel(load_knowledge(folder), forests, cuts, MODEL_FORMAT.checksum(folder))
