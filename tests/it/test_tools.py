"""tools/it, for someone whose own text stands in for the corpus."""

import json
from pathlib import Path

import pyarrow as pa
import pytest

from corefine.errors import CorefineError


@pytest.fixture
def material(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "tools" / "it")
    import material

    rows = [
        {"document": name, "sentence_start": 0, "sentence_end": 9, "it_start": 0, "label": "referential"}
        for name in ("kept/1", "moved/1", "moved/2")
    ]
    monkeypatch.setattr(material, "_read_table", lambda name: rows)
    return material


def write_corpus(data, source, *texts):
    (data / "corpus").mkdir(exist_ok=True)
    rows = (json.dumps({"id": f"{source}/{number}", "text": text}) for number, text in enumerate(texts, 1))
    (data / "corpus" / f"{source}.jsonl.zst").write_bytes(pa.compress("\n".join(rows).encode(), "zstd"))


def test_the_published_corpus_needs_no_note(material, tmp_path):
    write_corpus(tmp_path, "kept", "It floats.")
    write_corpus(tmp_path, "moved", "It sinks.", "It leaks.")
    assert len(material.corpus_examples(tmp_path)) == 3 and material.stand_in_note(tmp_path) == ""


def test_a_source_whose_text_has_moved_is_left_out_whole(material, tmp_path):
    write_corpus(tmp_path, "kept", "It floats.")
    write_corpus(tmp_path, "moved", "It sinks.", "So it leaks.")
    assert [example.document for example in material.corpus_examples(tmp_path)] == ["kept/1"]
    assert "2 of the 3 labelled corpus sentences" in material.stand_in_note(tmp_path)


def test_own_text_stands_in(material, tmp_path):
    write_corpus(tmp_path, "own", "It floats.")
    assert material.corpus_examples(tmp_path) == [] and "3 of the 3" in material.stand_in_note(tmp_path)


def test_no_corpus_is_refused(material, tmp_path):
    with pytest.raises(CorefineError, match="make data CORPUS="):
        material.indexes(tmp_path)
