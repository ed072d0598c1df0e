"""Decode the speakers of all speeches together, as a conditional random field.

The state at a speech is who speaks and who last spoke before that speaker. From one speech to the next the
speaker stays, the other of the two returns, or a third comes in. So one tag names every second turn of a long
exchange, in both directions.
"""

from typing import NamedTuple

import numpy as np

from corefine.numeric.columns import Doubles, Flags, Ints
from corefine.numeric.compiled import compiled

_MAX_SCORE = 20.0


class Beliefs(NamedTuple):
    speaks: Doubles
    """The probability of each option."""
    spoke_last: Doubles
    """The probability that it is the last other speaker."""
    moves: Doubles
    """For each speech, the probabilities that the speaker stays and that the other returns."""


def decode_exchange(
    speech: Ints,
    chain: Ints,
    opens: Flags,
    scores: Doubles,
    moves: Doubles,
    may_be_unknown: Flags | None = None,
) -> Beliefs:
    """Options are sorted by speech and chain, and score against 0 for an unknown speaker. `moves` scores
    staying and returning against 0 for a third speaker. Where `opens`, nothing carries over. Training
    bars the unknown speaker except where `may_be_unknown`."""
    n_speeches = len(opens)
    bounds = speech.searchsorted(np.arange(n_speeches + 1))
    # Slot 0 of a speech is the unknown speaker, and its options follow.
    size = int(chain.max(initial=0)) + 1
    keys = speech * size + chain
    found = np.minimum(keys.searchsorted(keys + size), len(keys) - 1)
    carries = (keys[found] == keys + size) & ~opens[speech[found]]
    next_slot = np.where(carries, found - bounds[speech[found]] + 1, 0)
    beliefs = Beliefs(np.zeros(len(keys)), np.zeros(len(keys)), np.zeros((n_speeches, 2)))
    squares = np.append(0, np.cumsum((np.diff(bounds) + 1) ** 2))
    weights = np.exp(np.minimum(scores, _MAX_SCORE))
    unknown = np.ones(n_speeches) if may_be_unknown is None else may_be_unknown.astype(np.float64)
    _forward_backward(
        bounds,
        squares,
        next_slot,
        weights,
        unknown,
        np.exp(np.clip(moves, -_MAX_SCORE, _MAX_SCORE)),
        *beliefs,
    )
    return beliefs


@compiled
def _forward_backward(
    bounds: Ints,
    squares: Ints,
    next_slot: Ints,
    weights: Doubles,
    unknown: Doubles,
    moves: Doubles,
    speaks: Doubles,
    spoke_last: Doubles,
    moved: Doubles,
) -> None:
    """Square tables by the slots of the last other speaker and of the speaker, stored flat."""
    n_speeches = len(unknown)
    entering, leaving = np.zeros(squares[-1]), np.zeros(squares[-1])
    totals = np.zeros(n_speeches)
    entering[0] = 1.0
    for speech in range(n_speeches):
        base, at, slots = bounds[speech] - 1, squares[speech], bounds[speech + 1] - bounds[speech] + 1
        for last in range(slots):
            spoke = 0.0
            for other in range(slots):
                spoke += entering[at + other * slots + last]
            leaving[at + last * slots] = spoke * unknown[speech]
            totals[speech] += leaving[at + last * slots]
            for own in range(1, slots):
                if own != last:
                    returns = entering[at + own * slots + last]
                    mass = max(spoke - returns, 0.0) + returns * moves[speech, 1]
                    mass += entering[at + last * slots + own] * moves[speech, 0]
                    leaving[at + last * slots + own] = mass * weights[base + own]
                    totals[speech] += mass * weights[base + own]
        if speech + 1 < n_speeches:
            next_slots = bounds[speech + 2] - bounds[speech + 1] + 1
            for last in range(slots):
                row = squares[speech + 1] + (next_slot[base + last] if last else 0) * next_slots
                for own in range(slots):
                    column = next_slot[base + own] if own else 0
                    entering[row + column] += leaving[at + last * slots + own] / totals[speech]

    ahead = np.zeros(squares[-1])
    for speech in range(n_speeches - 1, -1, -1):
        base, at, slots = bounds[speech] - 1, squares[speech], bounds[speech + 1] - bounds[speech] + 1
        rest = np.zeros((slots, slots))
        for last in range(slots):
            for own in range(slots):
                later = 1.0
                if speech + 1 < n_speeches:
                    next_slots = bounds[speech + 2] - bounds[speech + 1] + 1
                    row = squares[speech + 1] + (next_slot[base + last] if last else 0) * next_slots
                    later = ahead[row + (next_slot[base + own] if own else 0)]
                later /= totals[speech]
                belief = leaving[at + last * slots + own] * later
                if own:
                    speaks[base + own] += belief
                if last:
                    spoke_last[base + last] += belief
                if own == 0 or own != last:
                    rest[last, own] = later * (weights[base + own] if own else unknown[speech])
        for own in range(slots):
            anyone = 0.0
            for following in range(slots):
                anyone += rest[own, following]
            for last in range(slots):
                stays = rest[last, own] * moves[speech, 0] if own else 0.0
                back = rest[own, last] if last else 0.0
                ahead[at + last * slots + own] = max(anyone - back, 0.0) + back * moves[speech, 1] + stays
                moved[speech, 0] += entering[at + last * slots + own] * stays
                moved[speech, 1] += entering[at + last * slots + own] * back * moves[speech, 1]
