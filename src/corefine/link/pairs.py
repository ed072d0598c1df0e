"""Pairs of an anaphor and an earlier mention, gathered by keys. Every linking method works on these."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corefine.numeric.columns import Flags, Ints, expand_ranges, group_starts
from corefine.workers.batches import batched_by_size

_KEYS_AT_ONCE = 50_000


@dataclass(frozen=True, slots=True)
class Pairs:
    """Sorted by anaphor, then from the nearest antecedent to the farthest."""

    anaphor: Ints
    antecedent: Ints

    def only(self, keep: np.ndarray | slice) -> "Pairs":
        return Pairs(self.anaphor[keep], self.antecedent[keep])

    def union(self, other: "Pairs", size: int) -> "Pairs":
        return _from_codes([_codes(each.anaphor, each.antecedent, size) for each in (self, other)], size)


Rule = tuple[np.ndarray, np.ndarray, int]
"""The key that each mention asks for, the key that each offers (0 for none), and how many to take."""


def gather_pairs(rules: Iterable[Rule], size: int) -> Pairs:
    """The distinct pairs that any of the rules gives, among `size` mentions."""
    # A short text takes all rules in one step, and a book one at a time, which bounds memory.
    batches = batched_by_size(rules, lambda _: size, _KEYS_AT_ONCE)
    return _from_codes([_latest_offers(batch, size) for batch in batches], size)


def _codes(anaphor: Ints, antecedent: Ints, size: int) -> Ints:
    """Each pair as one number, which sorts as `Pairs` do."""
    return anaphor * size + size - 1 - antecedent


def _from_codes(parts: list[Ints], size: int) -> Pairs:
    codes = np.concatenate(parts)
    parts.clear()
    codes.sort()
    codes = codes[group_starts(codes)]
    anaphor = codes // size
    codes %= size
    return Pairs(anaphor, np.subtract(size - 1, codes, out=codes))


def _latest_offers(rules: list[Rule], size: int) -> Ints:
    asks, offers, how_many = (np.array(column, dtype=np.int64) for column in zip(*rules, strict=True))
    (asking_rule, askers), (offering_rule, offerers) = asks.nonzero(), offers.nonzero()
    offered = (offers[offering_rule, offerers] * len(rules) + offering_rule) * size + offerers
    offered.sort()
    key = (asks[asking_rule, askers] * len(rules) + asking_rule) * size
    stop = offered.searchsorted(key + askers)
    owner, place = expand_ranges(np.maximum(offered.searchsorted(key), stop - how_many[asking_rule]), stop)
    return _codes(askers[owner], offered[place] % size, size)


def same(keys: NDArray, a: Ints, b: Ints, other_keys: Ints | None = None) -> Flags:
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
        if not parts:
            return cls(Pairs(*np.zeros((2, 0), dtype=np.int64)), np.zeros(0))
        anaphor = np.concatenate([part.pairs.anaphor for part in parts])
        antecedent = np.concatenate([part.pairs.antecedent for part in parts])
        return cls(Pairs(anaphor, antecedent), np.concatenate([part.probability for part in parts]))
