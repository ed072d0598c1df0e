"""Files as other programs write them: partitioned tables, rolling captions, word pieces."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from corefine.read.inputs import find_inputs
from corefine.read.reader import read_documents


@pytest.mark.parametrize(
    "content",
    [
        "id,text,author\nr1,Ann left, and she took the boat",
        "id,text,author,year\nr1,Yes, she took the boat,",
        "text;author\nAnn left; she took the boat",
        "id,title,text\nr1,Old boats, and how to sail them",
    ],
)
def test_a_sentence_that_runs_into_the_next_cell(refusal, content):
    assert "part of a sentence" in refusal("a.csv", content)


@pytest.mark.parametrize(
    "content",
    [
        "id, text, author\nr1, Ann left, bob",
        "id,text,author\nr1, Ann left, bob",
        'id,text,author\nr1,"Ann left", bob',
        "id,text,author\nr1,Ann left,bob",
        "id,text,author\nr1,Ann left, Bob",
    ],
)
def test_cells_that_are_plainly_apart(text_of, content):
    assert text_of("a.csv", content) == "Ann left"


def test_maps_structs_and_partitions_of_parquet(tmp_path):
    moment = pa.scalar(1_700_000_000_123_456_789, pa.timestamp("ns"))
    table = {
        "text": ["Ann left.", "Bo stayed."],
        "author": ["Ann Lee/Ray", None],
        "metadata": pa.array([[("title", "Boats")], None], pa.map_(pa.string(), pa.string())),
        "seen": pa.array([[("first", moment.value)], []], pa.map_(pa.string(), moment.type)),
        "mail": pa.array(
            [{"sent": {"at": moment.value}}, None], pa.struct({"sent": pa.struct({"at": moment.type})})
        ),
    }
    pq.write_to_dataset(pa.table(table), tmp_path, ["author"])
    (tmp_path / "_SUCCESS").touch()
    ann, bo = (document for path in find_inputs([tmp_path]) for document in read_documents(path))
    when = "2023-11-14 22:13:20.123456789"
    assert (ann.title, ann.metadata) == (
        "Boats",
        {"author": "Ann Lee/Ray", "seen.first": when, "mail.sent.at": when},
    )
    assert (bo.text, bo.metadata) == ("Bo stayed.", {})


def srt(cues):
    return "".join(
        f"{at + 1}\n00:00:{at:02},000 --> 00:00:{at:02},900\n{cue}\n\n" for at, cue in enumerate(cues)
    )


@pytest.mark.parametrize(
    "cues",
    [
        [" \nso ann", "so ann\n ", "so ann\ngot a", "got a\n ", "got a\nred boat", "red boat\nred boat"],
        ["so ann", "so ann\ngot a", "so ann\ngot a\nred boat", "got a\nred boat\nred boat"],
        ["so", "so ann", "so ann got", "so ann got\na red", "a red boat", "a red boat\nred boat"],
    ],
)
def test_rolling_captions_are_read_once(text_of, cues):
    assert text_of("a.srt", srt(cues)) == "so ann got a red boat red boat"


@pytest.mark.parametrize(
    "cues", [["Row, row.", "Row, row.", "Row, row."], ["No.", "No.\nStop it.", "Why?", "It leaks.", "Oh."]]
)
def test_what_is_said_twice_stays_twice(text_of, cues):
    assert text_of("a.srt", srt(cues)).split() == " ".join(cues).split()


@pytest.mark.parametrize(
    ("pieces", "more"),
    [
        ("[CLS] Z ##o ##ë left . [SEP]|[CLS] She ran . We did . [SEP]", {}),
        (
            "<s> ĠZ o Ã« Ġleft . </s>|<s> ĠShe Ġran . ĠWe Ġdid . </s>",
            {"sentence_map": [0] * 7 + [1] * 4 + [2] * 4},
        ),
        ("<s> ▁Z o ë ▁left . </s>|<s> ▁She ▁ran . ▁We ▁did . </s>", {}),
        (
            "[CLS] z ##o ##e left . [SEP]|[CLS] she ran . we did . [SEP]",
            {"tokens": ["Zoë", "left", ".", "She", "ran", ".", "We", "did", "."]},
        ),
    ],
)
def test_word_pieces_are_joined(read, refusal, pieces, more):
    places = [0, 0, 0, 0, 1, 2, 2, 3, 3, 4, 5, 6, 7, 8, 8]
    record = {"sentences": [segment.split() for segment in pieces.split("|")], "subtoken_map": places, **more}
    (document,), _ = read("a.jsonlines", json.dumps(record))
    assert document.text == "Zoë left. She ran. We did."
    assert list(map(len, document.sentences)) == [3, 3, 3]
    assert "subtoken_map" in refusal("b.jsonlines", json.dumps(record | {"subtoken_map": [0]}))
