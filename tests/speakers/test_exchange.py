from itertools import product

import numpy as np
import pytest

from corefine.speakers.exchange import decode_exchange


def weight_of(speakers, scores, moves):
    """Speaker 0 is unknown, and so never the same as another."""
    total, last, current = 0.0, 0, 0
    for speech, speaker in enumerate(speakers):
        total += scores[speech, speaker - 1] if speaker else 0
        if speaker and speaker == current:
            total += moves[speech, 0]
        else:
            total += moves[speech, 1] if speaker and speaker == last else 0
            last, current = current, speaker
    return np.exp(total)


@pytest.mark.parametrize("seed", range(5))
def test_beliefs_are_those_of_all_sequences(seed):
    chance = np.random.default_rng(seed)
    scores, moves = chance.normal(size=(5, 3)), chance.normal(scale=2, size=(5, 2))
    expected = np.zeros((5, 4))
    for speakers in product(range(4), repeat=5):
        expected[range(5), speakers] += weight_of(speakers, scores, moves)
    speech, chain = np.divmod(np.arange(15), 3)
    beliefs = decode_exchange(speech, chain, np.arange(5) == 0, scores.ravel(), moves)
    assert beliefs.speaks == pytest.approx((expected / expected[0].sum())[:, 1:].ravel())


def test_one_tag_settles_a_long_exchange():
    speech, chain = np.divmod(np.arange(4000), 2)
    scores, moves = np.full(4000, 3.0), np.tile([-10.0, 15.0], (2000, 1))
    scores[2000] = 15
    speaks = decode_exchange(speech, chain, np.arange(2000) == 0, scores, moves).speaks
    assert np.all(speaks[::4] > 0.9)
    assert np.all(speaks[3::4] > 0.9)
