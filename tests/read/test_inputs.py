import io
import shutil
import sys
from pathlib import Path

import pytest
from read import samples

from corefine.errors import CorefineError
from corefine.read.inputs import find_inputs, name_inputs
from corefine.read.reader import read_documents
from corefine.report.site import write_report


def test_folders_are_walked_in_order_and_each_file_comes_once(tmp_path):
    for name in ("b.txt", "a/c.png", ".git/config", "a/.DS_Store", "a/~$draft.docx"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("x")
    (tmp_path / "a/loop").symlink_to(tmp_path)
    assert find_inputs([tmp_path / "b.txt", tmp_path]) == [tmp_path / "a/c.png", tmp_path / "b.txt"]


def test_an_id_is_the_path_within_the_named_folder(tmp_path):
    def ids(*paths):
        names = name_inputs(paths, find_inputs(paths))
        return [item.doc_id for path, name in names.items() for item in read_documents(path, name=name)]

    for name in ("box1/letter.txt", "box2/letter.txt", "box2/notes.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("text\nIt rained.")
    everything = ["box1/letter.txt", "box2/letter.txt", "box2/notes.csv:1"]
    assert ids(tmp_path) == ids(tmp_path / "box1", tmp_path / "box2") == everything
    assert ids(tmp_path / "box1") == ids(tmp_path / "box1/letter.txt") == ["letter.txt"]
    (tmp_path / "box1/letter.txt").unlink()
    assert ids(tmp_path) == everything[1:]


def test_what_corefine_wrote_is_no_input_but_a_users_files_beside_it_are(tmp_path):
    shutil.copytree(Path(__file__).parent.parent / "fixtures" / "v1", tmp_path, dirs_exist_ok=True)
    write_report(tmp_path / "catalogued", tmp_path / "report")
    shutil.copytree(tmp_path / "report", tmp_path / "report of 0.1.0")
    (tmp_path / "report of 0.1.0/.corefine-report").write_bytes(b"")
    shutil.copytree(tmp_path / "results", tmp_path / "stopped")
    (tmp_path / "stopped/run.json").rename(tmp_path / "stopped/unfinished.json")
    mine = [tmp_path / name for name in ("index.json", "report/a.txt", "results/documents/b.txt", "run.json")]
    for path in mine:
        path.write_text('{\n "text": "It rained."}')
    assert find_inputs([tmp_path]) == mine
    assert tmp_path / "results/it/part-000000.parquet" in find_inputs([tmp_path / "results/it"])


def test_a_missing_path_and_an_empty_folder_are_errors(tmp_path):
    with pytest.raises(CorefineError, match="no file or folder"):
        find_inputs([tmp_path / "absent"])
    with pytest.raises(CorefineError, match="holds no files"):
        find_inputs([tmp_path])


@pytest.mark.parametrize(
    "content",
    [
        b"It rained.",
        b'{"text": "It rained."}\n',
        b"<!DOCTYPE html><p>It rained.",
        b'id;"Text"\r\n1;It rained.\r\n',
        samples.pdf([(50, 700, 10, "It rained.")]),
    ],
)
def test_standard_input_is_told_by_its_content(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    (path,) = find_inputs([Path("-")])
    assert [(document.source, document.text) for document in read_documents(path)] == [("-", "It rained.")]


@pytest.mark.parametrize(
    "prose", ["Text, images and sound\nIt rained.", "Call, text, or write.", "Text\nIt."]
)
def test_prose_that_names_the_text_column_is_no_table(text_of, prose):
    assert text_of("note", prose) == prose


@pytest.mark.parametrize(
    "parts",
    [
        [("It’s Zoë", "utf-8"), ("’s “café”, née…", "cp1252")],
        [("It", "utf-8-sig"), ("’s", "cp1252")],
        [("Москва", "utf-8"), ("’s", "cp1252")],
        [("“CAFÉ” was “fermé…”", "cp1252")],
    ],
)
def test_each_part_of_a_file_keeps_its_encoding(text_of, parts):
    content = b"".join(text.encode(encoding) for text, encoding in parts)
    assert text_of("a.txt", content) == "".join(text for text, _ in parts)


def test_a_bad_byte_costs_one_character(text_of):
    assert text_of("a.txt", b"\x93It\x94 \x81") == "“It” \ufffd"
    assert text_of("a.txt", "It is".encode("utf-16")[:-1]) == "It i\ufffd"


def test_a_file_name_that_is_not_utf8_can_be_stored(read):
    (document,), _ = read("caf\udce9.txt", "It rained.")
    assert document.doc_id == "caf\\xe9.txt"


def test_what_cannot_be_read_is_named(refusal):
    assert "unsupported file type .png" in refusal("photo.PNG", b"\x89PNG")
    assert "not text" in refusal("program", b"\x7fELF\0\0\0")
    assert refusal("picture.html", "<img src=scan.png>") == "holds no text"
    assert refusal("blank.jsonl", "") == "holds no text"
    assert "corefine crawl" in refusal("wet.paths", "crawl-data/x.warc.wet.gz\n")
    assert "cannot be opened" in refusal("gone.txt")
    for name in ("a.pdf", "a.docx", "a.epub", "a.parquet"):
        assert "damaged" in refusal(name, "It rained.")


@pytest.mark.parametrize(("name", "content"), [("a.txt", ""), ("a.txt", " \n"), ("a.md", "")])
def test_an_empty_text_file_is_an_empty_document(read, name, content):
    documents, errors = read(name, content)
    assert [(document.doc_id, document.text) for document in documents] == [(name, content)] and not errors


def test_a_ruined_archive_is_no_empty_document(refusal):
    assert "corrupt" in refusal("a.txt.gz", b"\x1f\x8b\x08garbage")


def test_a_missing_extra_is_named(refusal, monkeypatch):
    monkeypatch.delitem(sys.modules, "corefine.read.pdf", raising=False)
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    assert "`documents` extra" in refusal("a.pdf", samples.pdf([]))
