"""The same tables come out however the work is split, interrupted or merged."""

import itertools
import subprocess
import sys
from pathlib import Path

import pytest

from corefine.errors import CorefineError
from corefine.index.building.build import Recipe, build_index
from corefine.index.building.merge import merge_recipe
from corefine.index.building.prune import prune_index
from corefine.index.building.resources import Resources, parse_memory
from corefine.index.store import open_index
from corefine.workers.progress import Silent

ONE = Resources(1)


class Interrupt(Silent):
    def __init__(self, action, task="Sorting"):
        self.action, self.task = action, task

    def start(self, task, total, unit):
        if task == self.task:
            self.action()


def names(folder):
    return {path.name for path in folder.iterdir()}


def stop():
    raise KeyboardInterrupt


@pytest.mark.parametrize("workers", [1, 2])
def test_any_number_of_workers_gives_the_same_bytes(files, reference, tiny_pieces, tmp_path, workers):
    assert build_index(Recipe(files), tmp_path, Resources(workers)).checksum == reference.checksum


KILLED_AGAIN_AND_AGAIN = """
import os, random, signal, sys
from pathlib import Path
from corefine.index.building import shards
from corefine.index.building import union
from corefine.index.building.build import Recipe, Resources, build_index

shards._SHARD_BYTES, shards.CHUNK_CHARS, union.FAN_IN = 1, 10_000, 3
output, *files = map(Path, sys.argv[1:])
build_index(Recipe(files), output.with_name("warm"), Resources(1))
for attempt in range(300):
    if not os.fork():
        steps = [random.Random(attempt).randint(1, 40 + 10 * attempt)]

        def count_down(event, arguments):
            steps[0] -= event in ("open", "os.rename", "os.remove", "os.mkdir", "os.rmdir")
            if steps[0] == 0 and event != "os.kill":
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(count_down)
        build_index(Recipe(files), output, Resources(1), force=True)
        os._exit(0)
    if (status := os.waitstatus_to_exitcode(os.wait()[1])) != -signal.SIGKILL:
        print(attempt)
        sys.exit(status)
"""


def test_a_build_killed_at_random_points_resumes(files, reference, tmp_path):
    command = [sys.executable, "-c", KILLED_AGAIN_AND_AGAIN, tmp_path / "index", *files]
    assert int(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout) > 10
    assert open_index(tmp_path / "index", verify=True).checksum == reference.checksum
    assert names(tmp_path / "index") == names(reference.folder)


def test_resuming_reads_nothing_twice_and_refuses_other_inputs(files, reference, tmp_path, monkeypatch):
    with pytest.raises(KeyboardInterrupt):
        build_index(Recipe(files), tmp_path, ONE, progress=Interrupt(stop))
    with pytest.raises(CorefineError, match="is unfinished"):
        open_index(tmp_path)
    with pytest.raises(CorefineError, match="begun with other inputs"):
        build_index(Recipe(files[1:]), tmp_path, ONE)
    monkeypatch.delattr("corefine.index.building.shards.read_documents")
    assert build_index(Recipe(files), tmp_path, ONE).checksum == reference.checksum


def test_two_builds_cannot_share_a_folder(files, reference, tmp_path):
    def intrude():
        with pytest.raises(CorefineError, match="Another corefine"):
            build_index(Recipe(files[:1]), tmp_path, ONE, force=True)

    assert (
        build_index(Recipe(files), tmp_path, ONE, progress=Interrupt(intrude)).checksum == reference.checksum
    )


def test_force_replaces_only_the_index_and_only_at_the_end(files, reference, tmp_path):
    old = prune_index(reference.folder, tmp_path).checksum
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(CorefineError, match="--force"):
        build_index(Recipe(files), tmp_path, ONE)
    with pytest.raises(KeyboardInterrupt):
        build_index(Recipe(files), tmp_path, ONE, force=True, progress=Interrupt(stop))
    assert open_index(tmp_path, verify=True).checksum == old
    build_index(Recipe(files), tmp_path, ONE, force=True)
    assert names(tmp_path) == {"notes.txt", *names(reference.folder)}


@pytest.mark.parametrize("name", ["index.json", "sources.jsonl"])
def test_force_never_overwrites_a_file_of_the_users(files, tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(CorefineError, match="in the way"):
        build_index(Recipe(files), tmp_path, ONE, force=True)
    assert (tmp_path / name).read_text() == "{}"


def test_merging_equals_building_both(files, reference, table_bytes, tiny_pieces, tmp_path):
    first = build_index(Recipe(files[:2]), tmp_path / "first", ONE).folder
    second = build_index(Recipe(files[2:]), tmp_path / "second", ONE).folder
    for paths, output in [([second, first], tmp_path / "both"), ([first, *files[2:]], first)]:
        merged = build_index(merge_recipe(paths), output, ONE, force=True)
        assert table_bytes(merged) == table_bytes(reference)
        for key in ("tokens", "sentences", "documents", "drops"):
            assert merged.manifest[key] == reference.manifest[key]


@pytest.mark.parametrize("moved", [0, 1, 4])
def test_a_merge_in_place_that_is_cut_short_loses_nothing(files, reference, table_bytes, tmp_path, moved):
    build_index(Recipe(files[:2]), tmp_path, ONE)
    replace, moves = Path.replace, itertools.count()

    def replace_or_stop(path, target):
        if Path(target).parent == tmp_path and next(moves) == moved:
            stop()
        return replace(path, target)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", replace_or_stop)
        build_index(merge_recipe([tmp_path, reference.folder]), tmp_path, ONE, force=True)
    with pytest.raises(CorefineError, match="is unfinished"):
        open_index(tmp_path)
    merged = build_index(merge_recipe([tmp_path, reference.folder]), tmp_path, ONE, force=True)
    assert table_bytes(merged) == table_bytes(reference)


def test_a_merge_keeps_excluding(index_of, write_corpus, tmp_path):
    held_out = write_corpus(["It is a test."])
    base = index_of(["It is a boat."], exclude=[held_out])
    assert build_index(merge_recipe([base.folder, held_out]), tmp_path, ONE).counter().count("it is a") == 1


def test_pruned_indexes_do_not_merge(reference, tmp_path):
    pruned = prune_index(reference.folder, tmp_path / "pruned")
    with pytest.raises(CorefineError, match="is pruned"):
        build_index(merge_recipe([reference.folder, pruned.folder]), tmp_path / "merged", ONE)


def test_the_memory_budget_limits_the_workers():
    assert [Resources(64, parse_memory(size)).processes for size in ("500MB", "2 gb", "1.5TiB")] == [1, 4, 64]
    with pytest.raises(CorefineError, match="at least 500MB"):
        Resources(1, parse_memory("100M"))
    with pytest.raises(CorefineError, match="not a size"):
        parse_memory("lots")
