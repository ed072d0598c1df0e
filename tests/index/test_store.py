import json
import random
import shutil
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import pytest

from corefine.errors import CorefineError
from corefine.index.building.build import build_index
from corefine.index.building.merge import merge_recipe
from corefine.index.building.resources import Resources
from corefine.index.store import STARTER_INDEX, open_index
from corefine.index.summary import describe

V1 = Path(__file__).parent.parent / "fixtures" / "v1"
V2 = V1.with_name("v2")
PATTERNS = ["it is|was|'s clear that", "makes it easy", "which leaks", "it sinks"]


@pytest.mark.parametrize("name", ["index", "index-pruned"])
def test_version_1_opens(name):
    assert open_index(V1 / name, verify=True).counter().count_many(PATTERNS) == [3, 1, 1, 0]


def test_version_1_lucene_and_kenlm_open():
    index = open_index(V1 / "index")
    assert [hit.text for hit in index.lucene.search("new sail", 5)] == ["A new sail makes it easy to win."]
    assert index.language_model.score("it is clear that") > index.language_model.score("that clear is it")


def test_version_1_merges_with_new_files(write_corpus, tmp_path):
    new = write_corpus(["It is clear that Odette sails. It is clear that she rows."])
    merged = build_index(merge_recipe([V1 / "index", new]), tmp_path, Resources(1))
    assert merged.counter().count(PATTERNS[0]) == merged.counter("lucene").count(PATTERNS[0]) == 4


def test_version_2_opens_and_merges_with_version_1(tmp_path):
    index = open_index(V2 / "index", verify=True)
    assert (index.manifest["format_version"], index.counter().count_many(PATTERNS)) == (2, [3, 1, 1, 0])
    merged = build_index(merge_recipe([V2 / "index", V1 / "index"], False, False), tmp_path, Resources(1))
    assert (merged.manifest["format_version"], merged.counter().count_many(PATTERNS)) == (1, [3, 1, 1, 0])


def test_a_long_files_checksum_is_that_of_its_blocks_digests():
    listed = open_index(V2 / "index").manifest["files"]["from-left.bin"]
    content, step = (V2 / "index" / "from-left.bin").read_bytes(), listed["block_bytes"]
    digests = [sha256(content[start : start + step]).digest() for start in range(0, len(content), step)]
    assert len(digests) == 2
    assert listed["sha256"] == sha256(b"".join(digests)).hexdigest()


@pytest.mark.parametrize("value", ["0", "-1", "null", "1.5", "64"])
def test_a_wrong_block_size_is_damage(tmp_path, value):
    manifest = shutil.copytree(V2 / "index", tmp_path / "index") / "index.json"
    manifest.write_text(manifest.read_text().replace('"block_bytes": 128', f'"block_bytes": {value}'))
    with pytest.raises(CorefineError, match="damaged"):
        open_index(manifest.parent)


def test_the_starter_index_is_small_and_holds_no_text():
    index = open_index(verify=True)
    assert sum(path.stat().st_size for path in STARTER_INDEX.iterdir()) <= 25_000_000
    assert (index.before, index.after, index.pruning) == (1, 8, {"min_count": 2, "short": 5})
    assert index.counter().count("it is clear that") > 10 * index.counter().count("who is clear that")


@pytest.fixture(params=["v1/index", "v1/index-pruned", "v2/index"])
def copy(request, tmp_path):
    return shutil.copytree(V1.parent / request.param, tmp_path / "index")


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda path: path.unlink(), "is missing"),
        (lambda path: path.write_bytes(path.read_bytes()[:-4]), "is truncated"),
        (lambda path: path.write_bytes(path.read_bytes()[::-1]), "does not match its checksum"),
    ],
)
def test_a_damaged_table_is_named(copy, harm, cause):
    harm(next(copy.glob("from-anchor.*")))
    with pytest.raises(CorefineError, match=rf"damaged: from-anchor\.\w+ {cause}"):
        open_index(copy)


def test_another_format_version_is_refused(copy):
    manifest = copy / "index.json"
    manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "format_version": 3}))
    with pytest.raises(CorefineError, match="format version 3"):
        open_index(copy)


def test_no_change_to_the_manifest_gives_a_traceback_or_a_wrong_count(copy):
    original = (copy / "index.json").read_text()
    content = json.loads(original)
    places = [(key,) for key in content]
    places += [(key, inner) for key, value in content.items() if isinstance(value, dict) for inner in value]
    for *outer, key in places:
        for value in (None, -1, 2, 10**30, "x", [], {}, ...):
            changed = json.loads(original)
            holder = changed[outer[0]] if outer else changed
            holder[key] = value
            if value is ...:
                del holder[key]
            (copy / "index.json").write_text(json.dumps(changed))
            with suppress(CorefineError):
                index = open_index(copy)
                assert list(describe(index))
                assert index.counter().count_many(PATTERNS) == [3, 1, 1, 0], (outer, key, value)


def test_damage_to_an_index_too_large_to_checksum_gives_no_traceback(copy, monkeypatch):
    monkeypatch.setattr("corefine.index.store._QUICKLY_CHECKED_BYTES", 0)
    path, pick = next(copy.glob("from-anchor.*")), random.Random(0)
    original = path.read_bytes()
    for _ in range(150):
        place = pick.randrange(len(original))
        path.write_bytes(
            original[:place] + bytes([original[place] ^ pick.randint(1, 255)]) + original[place + 1 :]
        )
        with suppress(CorefineError):
            open_index(copy).counter().estimate_many(PATTERNS)
        with pytest.raises(CorefineError, match="checksum"):
            open_index(copy, verify=True)
