import csv
import io
import json
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from read.samples import quick


def pairs(documents):
    return [(document.doc_id, document.text) for document in documents]


@quick
@given(st.lists(st.text(), min_size=1), st.booleans(), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_jsonl_text_is_kept_exactly(read, texts, escaped, encoding):
    lines = "".join(json.dumps({"text": text}, ensure_ascii=escaped) + "\r\n" for text in texts)
    documents, problems = read("a.jsonl", lines.encode(encoding))
    assert ([document.text for document in documents], problems) == (texts, [])


def test_jsonl_from_an_old_mac(read):
    documents, _ = read("a.jsonl", '{"text": "Zoë"}\r{"text": "b"}\r')
    assert [document.text for document in documents] == ["Zoë", "b"]


def test_bad_jsonl_lines_are_named_and_the_rest_kept(read):
    lines = ['{"id": 0, "text": "a"}', "{oops", "", "[1]", '{"text": null}', '{"body": "x"}', "[" * 100_000]
    lines += ['{"Text": "b\\ud83d", "score": NaN, "url": "http://example.org"}']
    documents, problems = read("a.jsonl", "\n".join(lines))
    assert pairs(documents) == [("0", "a"), ("a.jsonl:8", "b\ufffd")]
    assert documents[1].url == "http://example.org"
    assert [problem.record for problem in problems] == ["line 2", "line 4", "line 5", "line 6", "line 7"]
    assert "'body'" in problems[3].reason and "--text-column" in problems[3].reason


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_a_json_array(read, name, indent):
    content = json.dumps([{"id": "x", "text": "a"}, {"id": "y", "text": "b"}], indent=indent)
    assert pairs(read(name, content)[0]) == [("x", "a"), ("y", "b")]


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n1,"Zoë left, sadly."\n2,Yes\n',
        "ID;Text\r\n1;Zoë left, sadly.\r\n2;Yes\r\n".encode("cp1252"),
        "id\ttext\r\n1\tZoë left, sadly.\r\n2\tYes".encode("utf-16"),
        '\ufeffSurvey, 2020,\n,,\nid,text,\n\n1,"Zoë left, sadly.",\n,,\n2,Yes,\n',
        'sep=;\rid;text\r1;"Zoë left, sadly."\r2;Yes\r',
        'id, text\n1, "Zoë left, sadly."\n2, Yes\n',
    ],
)
def test_csv_as_people_save_it(read, content):
    documents, problems = read("A.CSV", content)
    assert (pairs(documents), problems) == ([("1", "Zoë left, sadly."), ("2", "Yes")], [])


@quick
@given(
    st.lists(st.text('ab,;"\t\n é').map("x{}x".format), min_size=1), st.sampled_from(",;\t|"), st.booleans()
)
def test_csv_round_trip(read, texts, delimiter, with_ids):
    # Quoted lines that each hold tabs cannot be told from rows.
    assume(delimiter != "\t" or not any("\t" in text and "\n" in text for text in texts))
    buffer = io.StringIO()
    rows = [("text", "id"), *((text, number) for number, text in enumerate(texts))]
    csv.writer(buffer, delimiter=delimiter).writerows(row[: 1 + with_ids] for row in rows)
    assert [document.text for document in read("a.csv", buffer.getvalue())[0]] == texts


def test_csv_text_is_never_cut_in_silence(read):
    documents, problems = read("a.csv", 'id,text\n1,Ann left, sadly\n2,Yes\n3,\n4,"Open\n5,No\n')
    assert pairs(documents) == [("2", "Yes"), ("5", "No")]
    assert [problem.record for problem in problems] == ["line 2", "line 4", "line 5"]
    assert read("one.csv", "text\nAnn left, sadly\n")[0][0].text == "Ann left, sadly"
    assert read("a.tsv", 'id\ttext\n1\t"Go," she said.\n')[0][0].text == '"Go," she said.'


def test_columns_can_be_named(read, refusal):
    content = "Export\nkey,body\nk,Yes\n"
    assert pairs(read("a.csv", content, text_column="body", id_column="key")[0]) == [("k", "Yes")]
    assert "'key', 'body'" in refusal("a.csv", content)
    assert "--id-column" in refusal("a.csv", content, text_column="body", id_column="name")
    assert "2 columns" in refusal("a.csv", "text,text\na,b\n")


def test_parquet_keeps_the_row_groups_around_a_corrupt_one(read, tmp_path):
    path = tmp_path / "a.parquet"
    table = pa.table({"text": ["a", None, "c", "d", "e", "f"], "id": range(6), "url": ["u"] * 6})
    pq.write_table(table, path, row_group_size=2)
    start = pq.read_metadata(path).row_group(1).column(0).dictionary_page_offset
    data = path.read_bytes()
    documents, problems = read("a.parquet", data[:start] + b"\xff" * 12 + data[start + 12 :])
    assert pairs(documents) == [("0", "a"), ("4", "e"), ("5", "f")]
    assert [problem.record for problem in problems] == ["row 2", "rows 3-4"]


@pytest.mark.parametrize(
    "texts",
    [
        ['"Stop, said Ann.', "Tom ran.", 'Bob is 6 feet 2"', "Ann ran."],
        ['"Stop," said Ann.', '"Hello there', "Tom ran.", "Ann ran."],
        ['"One', '"Two', 'Three"'],
    ],
)
def test_a_stray_quotation_mark_in_tsv_is_text(read, texts):
    documents, problems = read("a.tsv", "id\ttext\n" + "".join(f"{n}\t{t}\n" for n, t in enumerate(texts)))
    assert ([document.text for document in documents], problems) == (texts, [])


@pytest.mark.parametrize(
    "rows", ["1,text,Ann left.\n2,text,Tom ran.", "a,image,Ann\nb,text,Tom", "\n1,text,Ann"]
)
def test_a_data_row_is_no_header(refusal, rows):
    assert "no column 'text' (found: 'id', 'type', 'body')" in refusal("a.csv", "id,type,body\n" + rows)


def test_a_json_array_of_strings(read):
    assert pairs(read("a.json", '[\n "Ann left.",\n "Tom ran."]')[0]) == [
        ("a.json:1", "Ann left."),
        ("a.json:2", "Tom ran."),
    ]


def test_the_other_plain_fields_are_kept(read, tmp_path):
    row = {"id": 1, "text": "a", "Title": "Boats", "year": 1990, "tags": ["x", "y"], "vector": [0.5]}
    row["metadata"] = {"url": "http://example.org", "year": 1991}
    kept = {"year": "1990", "tags": "x; y", "url": "http://example.org", "metadata.year": "1991"}
    pq.write_table(pa.Table.from_pylist([row | {"date": date(2020, 5, 1)}]), tmp_path / "a.parquet")
    for (document,), _ in read("a.jsonl", json.dumps(row | {"date": "2020-05-01"})), read("a.parquet"):
        assert (document.title, document.url) == ("Boats", "http://example.org")
        assert document.metadata == kept | {"date": "2020-05-01"}
    (document,), _ = read("a.csv", "title,text,Author,note\nBoats,a,Ann,\n")
    assert (document.title, document.metadata) == ("Boats", {"author": "Ann"})
