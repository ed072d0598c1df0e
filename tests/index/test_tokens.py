import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefine.index.building.scan import ScannedText
from corefine.index.building.sentences import find_sentences
from corefine.index.tokens import token_hash, tokenize


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("It’s CLEAR, isn`t it?", "it 's clear , is n't it ?"),
        ("They'd've said we can't, and cannot", "they 'd 've said we ca n't , and can not"),
        ("O'Brien's 'sample'", "o ' brien 's ' sample '"),
        ("“well-known” 3.5%", '" well - known " 3 . 5 %'),
        ("Cafe\u0301\u00a0de\u00adlights ⛵\ufe0f😀", "café delights ⛵ 😀"),
        ("snake_case|pipe", "snake case pipe"),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text) == tokens.split()


PIECES = st.sampled_from([*"nNtsd'’ .\r\n_\u0301\u00ad\ud800\0é😀İ\u2000", "n't", "can", "not", "ll", "it"])
TEXTS = st.lists(PIECES | st.characters(), max_size=25).map("".join)


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.lists(TEXTS, max_size=3))
def test_compiled_scan_gives_the_same_tokens(texts):
    expected = [token for text in texts for token in tokenize(text)]
    scanned = ScannedText(texts)
    assert scanned.tokens.hashes.tolist() == list(map(token_hash, expected))
    found = find_sentences(scanned.tokens)
    assert " ".join(scanned.spell(found.firsts, found.stops)).split() == expected


def test_every_character_of_the_basic_plane_scans_alike():
    text = " ".join(f"a{chr(code)}b" for code in range(0x10000))
    assert ScannedText([text]).tokens.hashes.tolist() == list(map(token_hash, tokenize(text)))


@pytest.mark.parametrize(
    "marked",
    [
        "It rains. ^It pours! ^Does it? ^yes it does.",
        "Dr. Okafor paid $3.50 to J. K. Lund of Acme Inc. in the U.S. Senate.",
        "He left the U.S. ^It was late.",
        '"Is it?" he asked. ^"It is." ^They left (at last.) ^So did we... and fast.',
        "It is a line that was\r\nwrapped by the\nLondon printer.",
        "A heading\n^Its first line\r\n\r\n^and a new paragraph",
    ],
)
def test_sentences_begin_at_the_marks(marked):
    scanned = ScannedText([marked.replace("^", "")])
    found = find_sentences(scanned.tokens)
    assert scanned.spell(found.firsts, found.stops) == [
        " ".join(tokenize(part)) for part in marked.split("^")
    ]
