import json
import re

import pytest

from corefine import CorefineError
from corefine.corrections import Correction, Words, append_correction, read_corrections, remove_correction

SHE, ZOE = Words(20, 23, "She"), Words(0, 3, "Zoë")
EVERY_KIND = [
    Correction("same_as", "a", SHE, ZOE, sample="replacement"),
    Correction("same_as", "a", SHE),
    Correction("not_same_as", "a", SHE, ZOE),
    Correction("speaker", "a", Words(30, 35, "“Go.”"), ZOE),
    Correction("speaker", "a", Words(30, 35, "“Go.”")),
    Correction("not_speaker", "a", Words(30, 35, "“Go.”"), ZOE),
    Correction("merge_with", "a", ZOE, ZOE, "b"),
    Correction("split_from", "a", ZOE, ZOE, "b"),
    Correction("name", "a", ZOE, name="Zoë Vane"),
    Correction("drop", "a", ZOE),
]


def test_every_kind_comes_back_as_it_was_written(tmp_path):
    for correction in EVERY_KIND:
        append_correction(tmp_path / "c.jsonl", correction)
    read = read_corrections(tmp_path / "c.jsonl")
    assert read == EVERY_KIND and [each.line for each in read] == list(range(1, 11))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_file_that_an_editor_saved_is_read_added_to_and_undone(tmp_path, encoding, end):
    path = tmp_path / "c.jsonl"
    lines = [json.dumps(each.to_dict() | {"note": "mine"}, ensure_ascii=False) for each in EVERY_KIND[:4]]
    path.write_bytes((end * 2).join(lines).encode(encoding))
    append_correction(path, EVERY_KIND[4])
    assert read_corrections(path) == EVERY_KIND[:5]
    assert remove_correction(path, EVERY_KIND[1]) and not remove_correction(path, EVERY_KIND[1])
    assert read_corrections(path) == [EVERY_KIND[0], *EVERY_KIND[2:5]]
    assert path.read_text(encoding="utf-8").count("mine") == 3


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{doc_id", "is not JSON"),
        ("[]", "no JSON object"),
        ('{"doc_id": "a", "mention": [0, 2, "He"]}', "must have `mention` with `same_as`"),
        ('{"mention": [0, 2, "He"], "same_as": null}', "no `doc_id`"),
        ('{"doc_id": "a", "mention": [0, 2], "same_as": null}', "Give [start, end, words]"),
        ('{"doc_id": "a", "mention": [0, 1, "He"], "same_as": null}', "cannot run from 0 to 1"),
        ('{"doc_id": "a", "mention": [0, 2, "He"], "not_same_as": null}', "`not_same_as` is None"),
        ('{"doc_id": "a", "mention": [0, 2, "He"], "same_as": [0, 2, "He"]}', "the same place"),
        ('{"doc_id": "a", "entry": [0, 2, "Al"], "drop": false}', "must be true"),
        ('{"doc_id": "a", "entry": [0, 2, "Al"], "name": " "}', "Give the new name"),
        ('{"doc_id": "a", "entry": [0, 2, "Al"], "merge_with": [3, 5, "Al"]}', "must be an object"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(tmp_path, line, cause):
    (tmp_path / "c.jsonl").write_text(f"\n{line}\n")
    with pytest.raises(CorefineError, match=f"line 2.*{re.escape(cause)}"):
        read_corrections(tmp_path / "c.jsonl")
