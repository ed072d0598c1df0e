import re
import textwrap
import unicodedata
from pathlib import Path

import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from corefine import Source
from corefine.install.spacy_model import find_model
from corefine.parse.pieces import MAX_SENTENCE_CHARS, mask, split_pieces
from corefine.parse.vectors import vector_rows, word_vectors

PARAGRAPH = (
    "Zoë Müller, who runs the café in Lisbon, said on Monday that she couldn't pay her suppliers. "
    '"It\'s been a hard year," she told the Herald, and the two banks have frozen their loans.'
)
TREE = ["TAG", "DEP", "HEAD", "SENT_START", "ENT_IOB", "ENT_TYPE"]


def analysis(doc):
    return [(t.text, t.tag_, t.pos_, t.lemma_, t.dep_, t.head.i, t.ent_iob_, t.ent_type_) for t in doc]


@pytest.fixture(scope="module")
def stock_pipeline():
    return spacy.load(find_model())


def test_the_analysis_is_that_of_the_stock_pipeline(parser, stock_pipeline):
    root = Path(__file__).parents[2]
    files = sorted([*root.glob("tools/coref/*.txt"), *root.glob("examples/*.txt")])
    texts = [re.sub(r"\[|\]\d*", "", file.read_text(encoding="utf-8")) for file in files]
    pieces = [piece.text for text in texts for piece in split_pieces(mask(text[:4000]))]
    ours = [parsed.doc for parsed in parser.parse(pieces)]
    assert sum(map(len, ours)) > 3000
    for doc, stock in zip(ours, stock_pipeline.pipe(pieces), strict=True):
        assert analysis(doc) == analysis(stock)
        np.testing.assert_allclose(doc.tensor, stock.tensor, atol=1e-3)


def test_the_word_vectors_are_those_of_the_stock_pipeline(stock_pipeline):
    table = stock_pipeline.vocab.vectors
    words = np.array([*table.key2row], np.uint64)
    assert vector_rows(words).tolist() == list(table.key2row.values())
    unknown = np.array([0, 2**64 - 1], np.uint64)
    assert vector_rows(unknown, otherwise=7).tolist() == [7, 7] and not word_vectors(unknown).any()
    assert np.array_equal(word_vectors(words[:9]), table.data[table.find(keys=words[:9].tolist())])


JUMBLES = st.lists(st.sampled_from(PARAGRAPH.split()), min_size=1, max_size=25).map(" ".join)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(JUMBLES)
def test_jumbled_words_are_parsed_as_the_stock_pipeline_does(parser, stock_pipeline, text):
    """They make the parser take moves back, and break sentences, far more than prose does."""
    [ours], stock = parser.parse([text]), stock_pipeline(text)
    assert ours.doc.to_array(TREE).tolist() == stock.to_array(TREE).tolist()


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(JUMBLES, min_size=2, max_size=6))
def test_no_bit_of_a_parse_depends_on_the_texts_beside_it(parser, texts):
    for text, together in zip(texts, parser.parse(texts), strict=True):
        [alone] = parser.parse([text])
        assert analysis(together.doc) == analysis(alone.doc)
        assert together.doc.tensor.tobytes() == alone.doc.tensor.tobytes()


@pytest.mark.parametrize(
    "saved",
    [
        textwrap.fill(PARAGRAPH, 30),
        textwrap.fill(PARAGRAPH, 30).replace("\n", "\r\n"),
        PARAGRAPH.replace(" ", "\u00a0"),
        PARAGRAPH.replace(". ", ".[12]   "),
        PARAGRAPH.replace("'", "’").replace('"It', "“It").replace('," ', ",” "),
        PARAGRAPH.replace('"It', "``It").replace('," ', ",'' "),
        PARAGRAPH.replace("'", "´").replace("Lisbon", "👍🏽 😀Lisbon"),
        PARAGRAPH.replace("hard", "_hard_").replace("suppliers", "sup\u00adpliers"),
        "\ufeff" + unicodedata.normalize("NFD", PARAGRAPH),
    ],
)
def test_the_way_a_text_was_saved_changes_nothing(parser, saved):
    clean, other = parser.parse([PARAGRAPH, saved])
    assert analysis(other.doc) == analysis(clean.doc)
    assert unicodedata.normalize("NFC", saved[slice(*other.offsets(0, 1))]) == "Zoë"


def test_a_line_may_break_after_a_hyphen(parser):
    clean, wrapped = parser.parse(["Ann Lloyd-Jones left.", "Ann Lloyd-\nJones left."])
    assert analysis(wrapped.doc) == analysis(clean.doc)


def test_starting_afresh_changes_nothing(parser, monkeypatch):
    [before] = parser.parse([PARAGRAPH])
    monkeypatch.setattr("corefine.parse.parser._MAX_VOCABULARY", 0)
    [after] = parser.parse([PARAGRAPH])
    assert after.doc.vocab is not before.doc.vocab
    assert analysis(after.doc) == analysis(before.doc)


def test_forgetting_words_changes_nothing(parser, monkeypatch):
    texts = [PARAGRAPH, "Ann left.", "Nils sold boats.", "Ann sold hers.", PARAGRAPH]
    expected = [analysis(parser.parse([text])[0].doc) for text in texts]
    for module in ("tok2vec", "lemmas"):
        monkeypatch.setattr(f"corefine.parse.{module}.REMEMBERED_WORDS", 6)
    forgetful = type(parser)()
    assert [analysis(forgetful.parse([text])[0].doc) for text in texts] == expected
    forgetful.parse(["Greta"])
    assert len(forgetful._encode._row_of_key) == len(forgetful._lemmas._known) == 1


def test_a_blank_line_ends_a_sentence(parser):
    [parsed] = parser.parse(["Council approves the\n\nBudget talks resumed."])
    assert parsed.paragraph_starts.tolist() == [0, 3]
    assert parsed.doc[3].is_sent_start


def test_the_users_sentences_stay_apart(parser):
    [parsed] = parser.parse([Source.from_sentences([["We", "met", "Ann"], ["Lee", "too"]])])
    assert parsed.doc[3].is_sent_start and parsed.paragraph_starts.tolist() == [0]
    assert parsed.offsets(3, 4) == (11, 14)


def test_a_dash_is_a_token_beside_punctuation(parser):
    assert [token.text for token in parser.parse(['"Well!"—she left.'])[0].doc][3:6] == ['"', "—", "she"]


@pytest.mark.parametrize(
    "text", ["Do it;then go", "Why?it broke", "Fix it-- now", "I saw it- really", "<b>it.</b>"]
)
def test_it_is_a_token_beside_any_punctuation(parser, text):
    assert "it" in [token.text for token in parser.parse([text])[0].doc]


def test_only_passages_near_a_pattern_are_parsed(parser):
    text = "No such word here.\n\nWe like it."
    [parsed] = parser.parse([text], entities=False, only_near=re.compile(r"\bit\b"))
    assert [text[slice(*parsed.offsets(t.i, t.i + 1))] for t in parsed.doc] == ["We", "like", "it", "."]


@pytest.mark.parametrize("text", ["word " * 5000, "!" * 20_000, "Ann, " * 5000])
def test_pieces_are_bounded_and_lose_nothing(text):
    pieces = [piece.text for piece in split_pieces(text)]
    assert max(map(len, pieces)) <= MAX_SENTENCE_CHARS
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.text(
        st.sampled_from("ab1 \n\r\t._-—[]'`\"\u0301\u200b\u3000\x00\ud800😀") | st.characters(), max_size=40
    )
)
def test_every_token_has_its_place_in_the_text(parser, text):
    [parsed] = parser.parse([text])
    assert np.all(parsed.starts < parsed.ends)
    assert np.all(parsed.ends[:-1] <= parsed.starts[1:])
    for token, start, end in zip(parsed.doc, parsed.starts, parsed.ends, strict=True):
        assert not token.is_space
        if text[start:end].isascii() and text[start:end].isalnum():
            assert token.text == text[start:end]
