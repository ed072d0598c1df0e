"""Builds on a real Dask cluster, whose workers are processes of their own."""

import os
import signal

import pytest
from distributed import LocalCluster

from corefine.index.building.build import Recipe, build_index
from corefine.index.building.merge import merge_recipe
from corefine.index.building.resources import Resources
from corefine.index.store import open_index
from corefine.index.table import checksums
from corefine.index.table.layout import Table
from corefine.workers.progress import Silent


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as started:
        yield started


def test_no_table_passes_through_the_commands_process(
    cluster, files, reference, table_bytes, tiny_pieces, tmp_path
):
    base = build_index(Recipe(files[:1]), tmp_path / "base", Resources(1))
    read_here = set()

    def noted(function, name_of):
        return lambda first, *rest: read_here.add(name_of(first)) or function(first, *rest)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(checksums, "BLOCK_BYTES", 10_000)
        patch.setattr("corefine.index.store._QUICKLY_CHECKED_BYTES", 0)
        patch.setattr(checksums, "read_stretch", noted(checksums.read_stretch, lambda path: path.stem))
        for method in ("read_into", "row_reader", "mapped"):
            patch.setattr(Table, method, noted(getattr(Table, method), lambda table: table.name))
        recipe = merge_recipe([base.folder, *files[1:]])
        index = build_index(recipe, tmp_path / "index", Resources(scheduler=cluster.scheduler_address))
    assert read_here == {"excluded", "sources", "skipped"}
    assert open_index(index.folder, verify=True).manifest["format_version"] == 2
    assert table_bytes(index) == table_bytes(reference)
    assert index.manifest["files"].keys() == reference.manifest["files"].keys()
    for key in ("tokens", "sentences", "drops", "rows"):
        assert index.manifest[key] == reference.manifest[key]


def test_workers_are_killed_while_reading_and_in_the_last_sort(
    cluster, files, reference, tiny_pieces, tmp_path
):
    killed = {}

    class Killer(Silent):
        def start(self, task, total, unit):
            self.task = task.split()[0]

        def advance(self, amount):
            busy = [state.name for state in cluster.scheduler.workers.values() if state.processing]
            if busy and self.task in {"Indexing", "Sorting"} - killed.keys():
                killed[self.task] = cluster.workers[busy[0]].pid
                os.kill(killed[self.task], signal.SIGKILL)

    resources = Resources(scheduler=cluster.scheduler_address)
    index = build_index(Recipe(files), tmp_path, resources, progress=Killer())
    assert len(killed) == 2
    assert index.checksum == reference.checksum
