import gzip

import pytest

from corefine.errors import CorefineError

FRENCH = (
    "Le bateau est parti ce matin avec tous les marins, et nous avons attendu sur le quai pendant des heures."
)


def test_each_drop_is_counted_under_its_reason(index_of):
    page = "Home\nContact us\nIt rains.\nThis site uses cookies to serve you.\nWhat it costs\n"
    page += "© Acme. All rights reserved."
    index = index_of([page, "IT  RAINS. It’s wet.", "it's wet.", FRENCH])
    assert index.manifest["drops"] == {
        "unreadable": 0,
        "not_english": 1,
        "boilerplate_fragment": 2,
        "boilerplate_notice": 2,
        "excluded": 0,
        "duplicate": 2,
    }
    assert index.counter().count_many(["it rains", "it's wet", "what it costs", "this site"]) == [1, 1, 1, 0]


def test_a_sentence_that_repeats_a_phrase_counts_it_each_time(index_of):
    assert index_of(["And " + "it is " * 30 + "so."] * 2).counter().count("it is it") == 29


@pytest.mark.parametrize("separator", ["\n\n", " "])
def test_a_long_document_is_cut_between_sentences(index_of, sentences, table_bytes, monkeypatch, separator):
    book = separator.join(map(" ".join, sentences(5, 100)))
    whole = index_of([book])
    monkeypatch.setattr("corefine.index.building.chunks.MAX_PIECE_CHARS", 400)
    assert table_bytes(index_of([book])) == table_bytes(whole)


def conllu(*words):
    return "".join(f"{number}\t{word}" + "\t_" * 8 + "\n" for number, word in enumerate(words, 1))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("test.jsonl", b'{"text": "Look. it is n\'t easy to sail"}\n'),
        ("test.tsv", b"ID\tText\n1\tIt isn't easy to sail!\n"),
        ("test.conllu", conllu("It", "is", "n't", "easy", "to", "sail", ".").encode()),
        ("test.CONLLU.gz", gzip.compress(b"# text = It isn't easy to sail.\r\n", mtime=0)),
    ],
    ids=["jsonl", "tsv", "words", "comment"],
)
def test_evaluation_sentences_are_left_out(index_of, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    index = index_of(["“It isn’t easy to sail.” It isn't easy to row."], exclude=[tmp_path])
    assert index.counter().count_many(["it isn't easy to sail", "it isn't easy"]) == [0, 1]
    assert index.manifest["drops"]["excluded"] == 1


@pytest.mark.parametrize("name", ["test.jsonl", "test.conllu", "test.conllu.gz"])
def test_an_exclusion_that_cannot_be_read_stops_the_build(index_of, tmp_path, name):
    (tmp_path / name).write_text('{"text": "cut sho')
    with pytest.raises(CorefineError, match=f"--exclude .*{name}"):
        index_of(["It rains."], exclude=[tmp_path / name])


def test_input_with_nothing_to_index_says_why(index_of):
    with pytest.raises(CorefineError, match=r"no English sentence .*not_english: 1"):
        index_of([FRENCH])
