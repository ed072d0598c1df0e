import json

import pytest

from corefine.read.reader import read_documents


def cut(document, spans):
    return [document.text[start:end] for start, end in spans]


def cues(*payloads, mark="."):
    times = [f"00:00:{second:02}{mark}000" for second in range(len(payloads) + 1)]
    return "".join(f"{n + 1}\n{times[n]} --> {times[n + 1]}\n{text}\n\n" for n, text in enumerate(payloads))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.vtt",
            "WEBVTT\nKind: captions\n\nNOTE made up\n\n"
            + cues(
                "<v Ann Lee>I bought</v>", "<v.loud Ann Lee>a <i>boat</i>.\n\nNOTE more", "<v Bob>Q&amp;A?"
            ),
        ),
        ("a.srt", cues("Ann Lee: I\nbought", "{\\an8}a boat.\nBob: Q&A?", mark=",").replace("\n", "\r\n")),
        ("stream", "WEBVTT\n\n" + cues("Ann Lee: I bought", "Ann Lee: a boat.", ">> Bob: Q&A?")),
        (
            "a.jsonl",
            json.dumps({"turns": [{"speaker": "Ann Lee", "text": "I bought a boat."}, ["Bob", "Q&A?"]]}),
        ),
    ],
    ids=["voices", "srt", "labels", "turns"],
)
def test_turns_with_speakers(read, name, content):
    (document,), problems = read(name, content)
    assert (document.text, problems) == ("Ann Lee: I bought a boat.\n\nBob: Q&A?", [])
    assert cut(document, document.speaker_labels) == ["Ann Lee", "Bob"]


def test_subtitles_without_names(text_of):
    film = cues(
        "[door opens]", "Remember: Ann said that", "Tom left.", "- Why?\n- In\n1990", "She knows", "No."
    )
    assert text_of("a.srt", film).split("\n\n") == [
        "[door opens]", "Remember: Ann said that Tom left.", "Why?", "In 1990", "She knows No.",
    ]  # fmt: skip


def test_rolling_captions_are_read_once(text_of):
    rolling = cues(
        " \nann<00:00:00.500><c> left</c>", "ann left\n ", "ann left\nat<00:00:02.500><c> noon</c>"
    )
    assert text_of("a.vtt", "WEBVTT\n\n" + rolling) == "ann left at noon"


SENTENCES = {"Ann": ["I", "ca", "n't"], "Bob": ["Go"]}
CONLL = "#begin document (d); part 000\n{}#end document\n".format(
    "".join(
        "".join(f"d 0 0 {w} X * - - - {who} * -\n" for w in words) + "\n" for who, words in SENTENCES.items()
    )
)
CONLLU = "# newdoc id = d\n" + "".join(
    f"# speaker = {who}\n"
    + "".join(
        f"{n}\t{w}" + "\t_" * 7 + f"\t{'SpaceAfter=No' * (w == 'ca') or '_'}\n"
        for n, w in enumerate(words, 1)
    )
    + "\n"
    for who, words in SENTENCES.items()
)
JSONLINES = json.dumps(
    {"doc_key": "d", "sentences": [*SENTENCES.values()], "speakers": [["Ann"] * 3, ["Bob"]], "clusters": []}
)


@pytest.mark.parametrize(
    ("name", "content"), [("a.v4_gold_conll", CONLL), ("a.conllu", CONLLU), ("a.jsonlines", JSONLINES)]
)
@pytest.mark.parametrize("named", [True, False])
def test_the_users_tokens_and_speakers(read, name, content, named):
    (document,), problems = read(name if named else "stream", content)
    assert (document.doc_id, document.text, document.metadata, problems) == (
        "d",
        "Ann: I can't\n\nBob: Go",
        {},
        [],
    )
    assert [cut(document, spans) for spans in document.sentences] == [*SENTENCES.values()]
    assert cut(document, document.speaker_labels) == [*SENTENCES]


def test_a_text_beside_its_tokens_is_kept_exactly(read):
    (document,), _ = read("a.jsonl", json.dumps({"text": " I can't.", "sentences": [["I", "can't", "."]]}))
    assert (document.text, document.sentences) == (" I can't.", (((1, 2), (3, 8), (8, 9)),))


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("a.conll", CONLL, CONLL.replace(" X * - - - Bob * -", "")),
        ("a.conllu", CONLLU, CONLLU.replace("1\tGo", "x\tGo")),
        ("a.jsonl", JSONLINES + "\n", '{"sentences": ["Ann left."]}\n'),
        ("a.jsonl", JSONLINES + "\n", '{"turns": [{"speaker": "Ann"}]}\n'),
    ],
    ids=["conll", "conllu", "sentences", "turns"],
)
def test_a_bad_document_costs_no_other(read, name, good, bad):
    documents, problems = read(name, good + bad + good)
    assert (len(documents), len(problems)) == (2, 1)


@pytest.mark.parametrize("name", ["a.conll", "a.srt"])
def test_another_format_under_the_extension_is_named(refusal, name):
    assert "unsupported format" in refusal(name, "Ann NNP B-PER\nleft VBD O\n")


@pytest.mark.parametrize(
    "name", ["Reed, Tom", "Tom Reed, PhD", "Tom Reed | Acme", "~ Tom", "tom@example.org", "+44 7700 900123"]
)
def test_whatever_stands_in_the_place_of_a_name_is_the_name(tmp_path, name):
    (path := tmp_path / "a.vtt").write_text("WEBVTT\n\n" + cues("Ann Lee: I came.", f"{name}: I saw."))
    [document] = read_documents(path)
    assert cut(document, document.speaker_labels) == ["Ann Lee", name]


@pytest.mark.parametrize(
    ("payloads", "speakers"),
    [
        (["<v Tom>I came.</v>", "I saw.", "<v >I left.</v>", "<v Tom>No.</v> Bang."], "Tom ? ? Tom ?"),
        (["[SPEAKER_00]: I came.", "[SPEAKER_01]: I saw."], "SPEAKER_00 SPEAKER_01"),
        (["ANN: I came.", "I saw.", "I won.", "I ran.", "man at back: I left.", "I hid."], "ANN ?"),
    ],
)
def test_a_speakers_claim_ends_where_another_may_begin(tmp_path, payloads, speakers):
    (path := tmp_path / "a.vtt").write_text("WEBVTT\n\n" + cues(*payloads))
    [document] = read_documents(path)
    assert cut(document, document.speaker_labels) == speakers.replace("?", "Unknown").split()
