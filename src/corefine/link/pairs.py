"""Pairs of an anaphor and an earlier mention, gathered by keys. Every linking method works on these."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corefine.numeric.columns import expand_ranges, group_starts
from corefine.parse.syntax import Flags, Ints


@dataclass(frozen=True, slots=True)
class Pairs:
    """Sorted by anaphor, then from the nearest antecedent to the farthest."""

    anaphor: Ints
    antecedent: Ints

    def only(self, keep: np.ndarray | slice) -> "Pairs":
        return Pairs(self.anaphor[keep], self.antecedent[keep])


Rule = tuple[np.ndarray, np.ndarray, int]
"""The key that each mention asks for, the key that each offers (0 for none), and how many to take."""


def gather_pairs(rules: Iterable[Rule], size: int) -> Pairs:
    """The distinct pairs that any of the rules gives, among `size` mentions."""
    codes = np.concatenate([_latest_offers(*rule, size) for rule in rules])
    codes.sort()
    codes = codes[group_starts(codes)]
    return Pairs(codes // size, size - 1 - codes % size)


def _latest_offers(asks: np.ndarray, offers: np.ndarray, how_many: int, size: int) -> Ints:
    """Each pair as one number, which sorts as `Pairs` do."""
    askers, offerers = np.flatnonzero(asks), np.flatnonzero(offers)
    offered = np.sort(offers[offerers].astype(np.int64) * size + offerers)
    key = asks[askers].astype(np.int64) * size
    stop = offered.searchsorted(key + askers)
    owner, place = expand_ranges(np.maximum(offered.searchsorted(key), stop - how_many), stop)
    return askers[owner] * size + size - 1 - offered[place] % size


def same(keys: Ints, a: Ints, b: Ints, other_keys: Ints | None = None) -> Flags:
    """Whether two mentions have a key, and the same one."""
    return (keys[a] == (keys if other_keys is None else other_keys)[b]) & (keys[a] > 0)


@dataclass(frozen=True, slots=True)
class Scored:
    pairs: Pairs
    probability: NDArray[np.float64]

    def only(self, keep: np.ndarray | slice) -> "Scored":
        return Scored(self.pairs.only(keep), self.probability[keep])

    @classmethod
    def joined(cls, parts: list["Scored"]) -> "Scored":
        anaphor = np.concatenate([part.pairs.anaphor for part in parts])
        antecedent = np.concatenate([part.pairs.antecedent for part in parts])
        return cls(Pairs(anaphor, antecedent), np.concatenate([part.probability for part in parts]))
