"""Printed words, lines and pages. Places are in points, from the bottom left corner."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple


class Word(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float
    height: float


class Line:
    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.text = " ".join(word.text for word in words)
        self.left, self.right = min(word.left for word in words), max(word.right for word in words)
        # A line may hold a drop capital or a subscript.
        self.bottom = median_low(word.bottom for word in words)
        self.height = median_low(word.height for word in words)

    def gaps(self) -> list[int]:
        """The words that follow a gap wider than any usual space."""
        pairs = enumerate(pairwise(self.words), 1)
        return [number for number, (one, two) in pairs if two.left - one.right > 0.8 * self.height]


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    lines: list[Line]
    height: float
