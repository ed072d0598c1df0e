import gzip
import json
import random

import pytest
from read.samples import epub, pdf, response, warc_record, wet_record

from corefine.read.archives import zstd

PAGE = (
    "<nav><a href=/>Home</a></nav><main><h1>Café</h1><p>It is easy to find.</p></main><footer>Legal</footer>"
)


def numbers(documents):
    return [int(document.url.rpartition("/")[2]) for document in documents]


@pytest.mark.parametrize("pack", [bytes, gzip.compress, zstd.compress])
def test_each_wet_line_is_a_block(read, pack):
    records = [warc_record("warcinfo", "", b"software: x"), wet_record(1), wet_record(2)]
    documents, problems = read("a.warc.wet.gz", b"".join(map(pack, records)))
    assert (numbers(documents), problems) == ([1, 2], [])
    assert documents[0].text == "Page 1\n\nIt rained."


def test_warc_gives_the_main_content_of_pages_only(read):
    packed = gzip.compress(PAGE.encode())
    encoded = "Content-Type: TEXT/HTML; charset=utf-8\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked"
    records = [
        response("<http://x/1>", PAGE.encode("cp1252"), headers="Content-Type: text/html; charset=latin1"),
        response("http://x/2", b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed), headers=encoded),
        response("http://x/3", PAGE.encode(), status="404 Not Found"),
        response("http://x/4", b"\x89PNG", headers="Content-Type: image/png"),
        response("http://x/5", PAGE.encode(), headers="Content-Type: text/html; charset=no-such"),
        response("http://x/6", b"<div>" * 50_000 + PAGE.encode()),
    ]
    documents, problems = read("a.warc", b"".join(records))
    assert (numbers(documents), problems) == ([1, 2, 5, 6], [])
    assert {document.text for document in documents[:3]} == {"Café\n\nIt is easy to find."}


def test_crawled_files_are_read_or_named(read):
    paper = pdf([(50, 700, 10, "It rained.")])
    records = [
        response("http://x/get.php/1", paper, headers="Content-Type: application/pdf"),
        response("http://x/2", paper),
        response("http://x/3", epub(), headers="Content-Type: application/epub+zip"),
        response("http://x/4", paper[:60], headers="Content-Type: application/pdf"),
    ]
    documents, (problem,) = read("a.warc", b"".join(records))
    assert numbers(documents) == [1, 2, 3] and all(one.doc_id == one.url for one in documents)
    assert [one.text for one in documents] == ["It rained.", "It rained.", read("a.epub", epub())[0][0].text]
    assert (problem.record, problem.source) == ("http://x/4", documents[0].source)


def test_a_crawled_text_file_is_a_document_unless_it_is_for_crawlers(read):
    text, plain = "Zoë bought a boat.\n\nIt sank.", "Content-Type: text/plain"
    records = [
        response("http://x/1", text.encode(), headers=plain),
        response("http://x/2", text.encode("cp1252"), headers=f"{plain}; charset=iso-8859-1"),
        warc_record("resource", "ftp://x/3", text.encode()),
        response("http://x/robots.txt", b"User-agent: *", headers=plain),
        warc_record("resource", "metadata://gnu.org/software/wget/warc/wget.log", b"Saving to: index.html"),
    ]
    documents, problems = read("a.warc", b"".join(records))
    assert (numbers(documents), problems) == ([1, 2, 3], [])
    assert {document.text for document in documents} == {text}


def test_one_stray_byte_does_not_garble_a_page(text_of):
    body = "<p>It’s Zoë".encode() + b"\x92s boat."
    record = response("http://x/1", body, headers="Content-Type: text/html; charset=UTF8")
    assert text_of("a.warc", record) == "It’s Zoë’s boat."


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("chunked", [False, True])
def test_headers_may_name_encodings_that_are_gone(text_of, packed, chunked):
    body = gzip.compress(PAGE.encode()) if packed else PAGE.encode()
    body = b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body) if chunked else body
    headers = "Content-Type: text/html\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked"
    assert text_of("a.warc", response("http://x/1", body, headers=headers)) == "Café\n\nIt is easy to find."


def test_the_identified_type_decides_what_is_a_page(read):
    def identified(kind, record):
        return record.replace(
            b"\r\n", b"\r\nWARC-Date: 2020-05-01\r\nWARC-Identified-Payload-Type: %s\r\n" % kind, 1
        )

    page = f"<title>Boats</title>{PAGE}".encode()
    records = [
        identified(b"text/html", response("http://x/1", page, headers="Content-Type: text/plain")),
        identified(b"application/json", response("http://x/2", b'{"a": 1}')),
        response("http://x/3", b"\x89PNG"),
    ]
    (document,), problems = read("a.warc", b"".join(records))
    assert (document.title, document.metadata, problems) == (
        "Boats",
        {"date": "2020-05-01", "url": "http://x/1"},
        [],
    )


@pytest.mark.parametrize(
    "bad",
    [
        wet_record(2, 5),
        wet_record(2, 23),
        wet_record(2, 9999),
        wet_record(2, "x"),
        wet_record(2, 10**12),
        b"WXRC" + wet_record(2)[4:],
    ],
)
def test_a_corrupt_record_is_named_and_the_rest_kept(read, bad):
    documents, problems = read("a.wet", wet_record(1) + bad + wet_record(3))
    assert (numbers(documents), len(problems)) == ([1, 3], 1)


def test_damage_anywhere_in_a_gzip_member_costs_only_that_record(read):
    first, middle, last = (gzip.compress(wet_record(number), mtime=0) for number in (1, 2, 3))
    for place in (0, *range(10, len(middle))):
        damaged = middle[:place] + bytes([middle[place] ^ 0x55]) + middle[place + 1 :]
        documents, problems = read("a.wet.gz", first + damaged + last)
        assert numbers(documents) == [1, 3]
        assert [problem.record for problem in problems] == [f"byte {len(first)}"]


@pytest.mark.parametrize("pack", [gzip.compress, zstd.compress])
def test_a_truncated_archive_keeps_its_start(read, pack):
    generator = random.Random(0)
    texts = [generator.randbytes(200).hex() for _ in range(2000)]
    packed = pack("".join(json.dumps({"text": text}) + "\n" for text in texts).encode())
    documents, (problem,) = read("c4.json.gz", packed[: len(packed) // 2])
    assert len(documents) > 600 and [document.text for document in documents] == texts[: len(documents)]
    assert "truncated" in problem.reason


def test_half_a_text_is_not_a_document(refusal):
    assert "truncated" in refusal(
        "a.txt.gz", gzip.compress(random.Random(0).randbytes(9000).hex().encode())[:-99]
    )


def test_zstandard_with_a_128_mib_window(text_of):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 27})
    assert text_of("a.jsonl.zst", packer.compress(b'{"text": "Yes"}') + packer.flush()) == "Yes"
