import gzip
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefine.errors import CorefineError
from corefine.evaluate.datasets import read_gold
from corefine.evaluate.gold_gap import GAP_COLUMNS, read_gap, read_winogender
from corefine.evaluate.hard_cases import read_hard_cases
from corefine.source.tokens import detokenize


def conllu(*lines):
    """A word is given as "ID FORM MISC"."""
    blanks = "\t".join("_" * 7)
    return "".join(
        (line if line[:1] in "#" else "{}\t{}\t{blanks}\t{}".format(*line.split(), blanks=blanks)) + "\n"
        for line in lines
    )


COREFUD = conllu(
    "# newdoc id = GUM_fiction_boat",
    "# global.Entity = eid-etype-head-other",
    "1-2 Odette's _",
    "1 Odette Entity=(e2-object-3(e1-person-1",
    "2 's Entity=e1)",
    "3 boat Entity=e2)",
    "4 sank SpaceAfter=No",
    "5 . _",
    "",
    "# newpar",
    "1 She Entity=(e1-person-1)",
    "1.1 it Entity=(e2-object-1)",
    "2 wept _",
    "",
    "# newdoc id = second",
    "1 Nils Entity=(e3[1/2]-person-1)",
    "2 and _",
    "3 Greta Entity=(e3[2/2]-person-1)",
)
CONLL = """#begin document (nw/port/01); part 001
x 0 0 `` `` * -
x 0 1 Odette NNP * (2|(1
x 0 2 's POS * 1)
x 0 3 boat NN * 2)
x 0 4 sank VBD * -
x 0 5 . . * -
x 0 6 '' '' * -

x 0 0 She PRP * (1)
#end document
"""
GAP = "\t".join(GAP_COLUMNS) + "\nc1\tAnn told Bea that she won.\tshe\t18\tAnn\t0\tTRUE\tBea\t9\tFalse\n"


def words(document):
    return [[document.text[start:end] for start, end in cluster] for cluster in document.clusters]


@pytest.mark.parametrize(
    ("name", "encode"),
    [
        ("a.conllu", str.encode),
        ("a.conllu.GZ", lambda text: gzip.compress(text.encode())),
        ("a.txt", lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.conllu", lambda text: text.encode("utf-16")),
    ],
)
def test_corefud(tmp_path, name, encode):
    (tmp_path / name).write_bytes(encode(COREFUD))
    first, second = read_gold([tmp_path / name])
    assert first.text == "Odette's boat sank.\n\nShe wept"
    assert words(first) == [["Odette's", "She"], ["Odette's boat"]]
    assert first.tokens[:2] == [(0, 6), (6, 8)]
    assert (first.entity_types, first.sentence_starts) == (["person", "object"], [0, 5])
    assert (first.genre, first.commercial_ok, second.commercial_ok) == ("fiction", False, True)
    assert words(second) == [["Nils and Greta"]]


@pytest.mark.parametrize("separator", ["   ", "\t"])
def test_conll_2012(tmp_path, separator):
    # Between tabs, LitBank writes nothing where OntoNotes writes a hyphen.
    content = CONLL.replace("* -", "* ") if separator == "\t" else CONLL
    lines = [line if line.startswith("#") else line.replace(" ", separator) for line in content.split("\n")]
    (tmp_path / "a.conll").write_text("\n".join(lines))
    [document] = read_gold([tmp_path / "a.conll"])
    assert (document.doc_id, document.genre) == ("nw/port/01:1", "nw")
    assert document.text == '"Odette\'s boat sank." She'
    assert words(document) == [["Odette's", "She"], ["Odette's boat"]]


def test_two_columns_with_starred_entities(tmp_path):
    (tmp_path / "a").write_text("#begin document one\n\nAsh\t(1)\nwon\t-\nhe\t(1*)\n#end document one\n")
    assert words(read_gold([tmp_path / "a"])[0]) == [["Ash", "he"]]


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ('" I ca n\'t , " he said -LRB- twice -RRB- .', '"I can\'t," he said (twice).'),
        ('" Go . | Now ! " | She went .', '"Go. Now!" She went.'),
        ("the boys ' well - known ' game ' cost $ 5", "the boys' well-known 'game' cost $5"),
        ("“ We ’ll see _ them _ ” -- or can not", "“We’ll see _them_” -- or cannot"),
    ],
)
def test_detokenize(tokens, text):
    assert detokenize([sentence.split() for sentence in tokens.split("|")])[0] == text


def test_gap_and_winogender(tmp_path):
    (tmp_path / "gap.tsv").write_text(GAP)
    [case] = read_gap(tmp_path / "gap.tsv")
    assert (case.pronoun, case.a, case.a_coref, case.b, case.b_coref) == (
        (18, 21),
        (0, 3),
        True,
        (9, 12),
        False,
    )
    (tmp_path / "w.tsv").write_text(
        "sentid\tsentence\ncook.guest.1.male.txt\tThe cook fed the guest as he sat.\n"
    )
    [case] = read_winogender(tmp_path / "w.tsv")
    assert [case.text[slice(*span)] for span in (case.pronoun, case.a, case.b)] == ["he", "cook", "guest"]
    assert (case.gender, case.a_coref, case.b_coref) == ("masculine", False, True)


READERS = {
    COREFUD: lambda path: read_gold([path]),
    CONLL: lambda path: read_gold([path]),
    GAP: lambda path: list(read_gap(path)),
    '{"marked": "[Ann]1 lost [[her]1 hat]2."}': lambda path: list(read_hard_cases(path)),
}


@pytest.mark.parametrize(
    ("content", "old", "new", "message"),
    [
        (COREFUD, "Entity=e2)", "_", "line 4: the mention of entity e2 is never closed"),
        (COREFUD, "Entity=e1)", "Entity=e9)", r"line 5: e9\) closes a mention that was never opened"),
        (COREFUD, "sank\t_", "sank", "line 7: CoNLL-U has 10 columns between tabs, not 9"),
        (COREFUD, "4\tsank", "x\tsank", "line 7: 'x' is no word number"),
        (COREFUD, "1-2", "1-9", "line 3: the multiword token"),
        (CONLL, "* 2)", "* 2", "line 5: '2' is not made of"),
        (CONLL, "#end document", "", "line 1: the document nw/port/01:1 has no `#end document`"),
        (CONLL, "sank VBD * -", "", "line 6: CoNLL-2012 has 5 or more columns, not 3"),
        (GAP, "\t18", "\t17", "line 2: the text does not have 'she' at offset 17"),
        (GAP, "TRUE", "yes", "line 2: A-coref is 'yes'"),
    ],
    ids=lambda value: value[:12],
)
def test_malformed_files_are_refused_with_their_line(tmp_path, content, old, new, message):
    (tmp_path / "file").write_text(content.replace(old, new))
    with pytest.raises(CorefineError, match=message):
        READERS[content](tmp_path / "file")


@settings(derandomize=True, deadline=None, max_examples=600)
@given(st.sampled_from(list(READERS)), st.data())
def test_mangled_files_are_read_or_refused(tmp_path_factory, content, data):
    read, path = READERS[content], tmp_path_factory.getbasetemp() / "mangled"
    for _ in range(data.draw(st.integers(1, 3))):
        at, cut = data.draw(st.integers(0, len(content))), data.draw(st.integers(0, 6))
        content = (
            content[:at] + data.draw(st.text('()[]|-./#=_ \t\n012²e"', max_size=3)) + content[at + cut :]
        )
    path.write_text(content)
    with suppress(CorefineError):
        for document in read(path):
            for start, end in (span for cluster in getattr(document, "clusters", ()) for span in cluster):
                assert 0 <= start < end <= len(document.text)


def test_jsonlines_as_gold_and_as_a_response(tmp_path):
    path = tmp_path / "a.jsonlines"
    row = {
        "doc_key": "nw/a_0",
        "sentences": [["Ann", "Lee", "left", "."], ["She", "ran"]],
        "speakers": ["A", "B"],
    }
    path.write_text(
        json.dumps(row | {"clusters": [[[4, 4], [0, 1]]], "predicted_clusters": [[[0, 0], [4, 4]]]})
    )
    [gold], [response] = read_gold([path]), read_gold([path], response=True)
    assert (gold.doc_id, gold.genre, gold.text, gold.sentence_starts) == (
        "nw/a_0",
        "nw",
        "Ann Lee left. She ran",
        [0, 4],
    )
    assert (gold.clusters, response.clusters) == ([[(0, 7), (14, 17)]], [[(0, 3), (14, 17)]])
    path.write_text(json.dumps(row | {"clusters": [[[4, 6]]]}))
    with pytest.raises(CorefineError, match=r"line 1: \[4, 6\] is not a first and a last token from 0 to 5"):
        read_gold([path])


@pytest.mark.parametrize("content", ["Ann left.", '{"text": "Ann left."}', "<doc/>", "Ann NNP B-PER"])
def test_an_unsupported_format_is_named_as_such(tmp_path, content):
    (tmp_path / "file").write_text(content)
    with pytest.raises(CorefineError, match="unsupported format"):
        read_gold([tmp_path / "file"])
