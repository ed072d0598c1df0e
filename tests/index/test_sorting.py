import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from corefine.index.building.sorting import number_tokens, sorted_set


@pytest.mark.parametrize("dtype", [np.uint32, np.uint64])
@settings(max_examples=150, derandomize=True, deadline=None)
@given(data=st.data())
def test_sorted_set(dtype, data):
    top = np.iinfo(dtype).max
    values = st.sampled_from([0, 1, top - 1, top]) | st.integers(0, top)
    rows = data.draw(arrays(dtype, st.tuples(st.integers(0, 40), st.integers(1, 5)), elements=values))
    assert list(map(tuple, sorted_set(rows).tolist())) == sorted(set(map(tuple, rows.tolist())))


def test_a_vocabulary_that_outgrows_the_first_hash_table():
    hashes = np.random.default_rng(0).integers(1, 2**63, (50_000, 3), np.uint64)[:, :2]
    vocabulary, ids = number_tokens(hashes)
    assert np.array_equal(vocabulary, np.unique(hashes))
    assert np.array_equal(vocabulary[ids - 2], hashes)
