"""Bergsma and Lin's (2006) counts of the pronouns that follow a phrase."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corefine.errors import CorefineError
from corefine.lexicon.keys import find_row, sort_keys
from corefine.read.user_files import read_user_lines

GenderCounts = tuple[int, int, int, int]
"""Masculine, feminine, neuter, plural."""

# A count takes one byte: it is exact up to 63, and within 3% from there to four million.
_EXACT = 64
_LEVELS = [*range(_EXACT), *(round(_EXACT * 1.06**step) for step in range(256 - _EXACT))]
_NUMBER = re.compile(r"[0-9]+")


@dataclass(frozen=True, slots=True)
class GenderTable:
    hashes: NDArray[np.uint64]
    levels: NDArray[np.uint8]

    @classmethod
    def from_counts(cls, counts: Mapping[str, GenderCounts]) -> "GenderTable":
        hashes, order = sort_keys(counts)
        rows = np.array(list(counts.values()), dtype=np.float64).reshape(-1, 4)[order]
        midpoints = (np.array(_LEVELS[1:]) + np.array(_LEVELS[:-1])) / 2
        return cls(hashes, np.searchsorted(midpoints, rows).astype(np.uint8))

    def get(self, key: str) -> GenderCounts | None:
        row = find_row(self.hashes, key)
        if row is None:
            return None
        masculine, feminine, neuter, plural = self.levels[row].tolist()
        return _LEVELS[masculine], _LEVELS[feminine], _LEVELS[neuter], _LEVELS[plural]


def gender_key(phrase: str) -> str:
    """The published table is in lower case and writes each run of digits as #."""
    return _NUMBER.sub("#", unicodedata.normalize("NFC", phrase).lower().replace("’", "'"))


def without_accents(key: str) -> str:
    return "".join(
        letter for letter in unicodedata.normalize("NFD", key) if not unicodedata.combining(letter)
    )


def read_gender_counts(path: Path) -> Iterator[tuple[str, GenderCounts]]:
    """Lines of `phrase TAB masculine feminine neuter plural`."""
    for number, line in enumerate(read_user_lines(path, "gender table"), 1):
        if not line.strip():
            continue
        phrase, _, numbers = line.partition("\t")
        counts = numbers.split()
        if len(counts) != 4 or not "".join(counts).isdecimal():
            raise CorefineError(
                f"{path}, line {number}: {line[:60]!r} is not a phrase, a tab and four counts. "
                "Write `phrase<TAB>masculine feminine neuter plural`."
            )
        masculine, feminine, neuter, plural = map(int, counts)
        yield gender_key(phrase.strip()), (masculine, feminine, neuter, plural)
