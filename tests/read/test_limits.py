import gzip
import json
import random
import tracemalloc
import zipfile

import pytest
from read import samples

from corefine.read.archives import zstd
from corefine.read.limits import MAX_DOCUMENT_CHARS, MAX_RECORD_BYTES, TOO_LARGE, TOO_LONG


def test_long_markdown_is_refused_before_it_is_parsed(refusal):
    assert "limit" in refusal("a.md", "*a* " * (MAX_DOCUMENT_CHARS // 3))


def test_the_document_limit_is_exact(read, monkeypatch):
    monkeypatch.setattr("corefine.read.reader.MAX_DOCUMENT_CHARS", 100)
    monkeypatch.setattr("corefine.read.streams.MAX_RECORD_BYTES", 1000)
    texts = ["a" * 100, "a" * 101, "a" * 1000, "b"]
    documents, problems = read("a.jsonl", "\n".join(json.dumps({"text": text}) for text in texts))
    assert [len(document.text) for document in documents] == [100, 1]
    assert [problem.reason for problem in problems] == [TOO_LONG, TOO_LARGE]


@pytest.mark.parametrize("name", ["a.txt.zst", "a.jsonl.zst", "a.csv.zst", "a.warc.zst"])
def test_an_archive_of_100_gigabytes_is_refused_in_bounded_memory(read, name):
    packed = zstd.compress(b"a" * 10_000_000) * 10_000
    tracemalloc.start()
    documents, problems = read(name, packed)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert documents == [] and "limit" in problems[-1].reason
    assert peak < 4 * MAX_RECORD_BYTES


@pytest.mark.parametrize("name", ["a.docx", "a.epub"])
def test_a_zip_that_expands_too_far_is_refused(refusal, tmp_path, name):
    with zipfile.ZipFile(tmp_path / name, "w") as archive:
        archive.writestr("word/document.xml", "x")
        archive.filelist[0].file_size = 1 << 30
    assert "limit" in refusal(name)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.wet", b"".join(map(samples.wet_record, range(3)))),
        ("a.wet.gz", b"".join(gzip.compress(samples.wet_record(number), mtime=0) for number in range(3))),
        ("a.warc", samples.response("http://x", b"<p>It rained.</p>") * 2),
        ("a.jsonl", b'{"id": 1, "text": "a\\u00e9"}\n{"text": "b"}\n'),
        ("a.csv", b'Title\nid,text\n1,"a, ""b""\nc"\n2,d\n'),
        ("a.html", b"<h1>A</h1><pre>b\nc</pre><p>d<br>e</p>"),
        ("a.md", b"---\na: [b, c]\nd: &e {f: g}\n---\n<div>\nA[^1] <b>c</b>\nD: e\n\n[^1]: f"),
        ("a.vtt", b"WEBVTT\n\n1\n00:01.000 --> 00:02.000\n<v A>b\n\n00:09.000 --> 00:10.000\n- C: d\n-\n"),
        ("a.conll", b"#begin document (a); part 0\na 0 0 It - (0)\n\na 0 0 is - -\n#end document\n"),
        ("a.conllu", b"# newdoc\n1-2\tIt's" + b"\t_" * 8 + b"\n1\tIt" + b"\t_" * 8 + b"\n2\t's" + b"\t_" * 8),
        ("a.jsonlines", b'{"sentences": [["a"]], "speakers": [["b"]]}\n{"turns": [{"text": "c"}]}'),
        ("a.epub", samples.epub()),
        ("a.pdf", samples.pdf([(50, 700, 10, "It rai-"), (50, 688, 10, "ned.")], [(50, 700, 10, "Yes.")])),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_mutated_files_give_storable_documents_or_a_reason(read, name, content):
    generator = random.Random(name)
    for _ in range(150):
        data = bytearray(content)
        for _ in range(generator.randint(1, 4)):
            start, other = generator.randrange(len(data)), generator.randrange(len(data))
            patch = generator.choice([generator.randbytes(1), b"", data[other : other + 12]])
            data[start : start + generator.randint(0, 4)] = patch
        documents, problems = read(name, bytes(data))
        assert documents or problems
        assert all((document.doc_id + document.text).encode() for document in documents)
        assert all(problem.reason and "\n" not in problem.reason for problem in problems)
        if name not in ("a.epub", "a.pdf"):
            # That reason is the last resort, for an exception that our own parsers did not foresee.
            assert not any(problem.reason.startswith("damaged, or not") for problem in problems)
