import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from corefine.index.building import key_ranges
from corefine.index.building.key_ranges import KeyRange, Slice
from corefine.index.building.sorting import number_tokens, sorted_set
from corefine.index.building.table_writers import write_on_workers
from corefine.index.table import checksums
from corefine.index.table.layout import VOCABULARY
from corefine.workers.pool import Pool
from corefine.workers.progress import SILENT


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


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sets(st.integers(0, 300), max_size=200), min_size=1, max_size=5), st.integers(1, 400))
def test_ranges_and_blocks_of_any_size_give_the_union(tmp_path_factory, runs, block_bytes):
    slices = []
    for keys in filter(None, runs * 2):
        folder = tmp_path_factory.mktemp("run")
        VOCABULARY.write(folder, np.array(sorted(keys)))
        slices.append(Slice(VOCABULARY, folder, folder / "unused", 0, len(keys)))
    whole, target = KeyRange(VOCABULARY, slices), tmp_path_factory.mktemp("union")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(key_ranges, "PART_BYTES", 400)
        patch.setattr(key_ranges, "MAX_PARTS", 4)
        patch.setattr(checksums, "BLOCK_BYTES", block_bytes)
        assert max(part.n_bytes for part in whole.parts()) <= 500 + 8 * len(slices)
        write_on_workers(whole, VOCABULARY.path(target), target, Pool(3), SILENT)
    assert VOCABULARY.read(target)[:, 0].tolist() == sorted(set().union(*runs))
    assert list(target.iterdir()) == [VOCABULARY.path(target)]
