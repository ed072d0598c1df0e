"""How a crawl uses names: evidence that a small collection is too small to give."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corefine.lexicon.keys import find_row, sort_keys

# A key is one of these kinds and then folded words. Each count is a number of documents.
NAME = "n "
"""The words stand capitalised inside a sentence, with no capitalised word beside them."""
LOWER_CASE = "l "
"""The word stands in lower case."""
CAPITALS = "c "
"""The word is such a name, and all in capitals."""
TOGETHER = "t "
"""`short|full`: both are names in the document."""
USUAL = "u "
"""The greatest TOGETHER of this short name."""
BRACKETED = "b "
"""`short|full`: the short name follows the full one in brackets."""


@dataclass(frozen=True, slots=True)
class CrawlCounts:
    hashes: NDArray[np.uint64]
    counts: NDArray[np.uint16]

    @classmethod
    def from_counts(cls, counts: Mapping[str, int]) -> "CrawlCounts":
        hashes, order = sort_keys(counts)
        values = np.fromiter(counts.values(), np.int64).clip(max=np.iinfo(np.uint16).max)
        return cls(hashes, values[order].astype(np.uint16))

    @classmethod
    def load(cls, folder: Path) -> "CrawlCounts":
        return cls(*(np.asarray(np.load(path, mmap_mode="r")) for path in _paths(folder)))

    def save(self, folder: Path) -> None:
        hashes, counts = _paths(folder)
        np.save(hashes, self.hashes)
        np.save(counts, self.counts)

    def get(self, kind: str, *names: str) -> int:
        row = find_row(self.hashes, kind + "|".join(names))
        return 0 if row is None else self.counts.data[row]


def _paths(folder: Path) -> tuple[Path, Path]:
    return folder / "crawl-hashes.npy", folder / "crawl-counts.npy"
