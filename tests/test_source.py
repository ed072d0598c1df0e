import pytest

from corefine import CorefineError, Source, load
from corefine.source import token_ranges


def cut(source, spans):
    return [source.text[start:end] for start, end in spans]


def test_turns_become_labelled_paragraphs():
    source = Source.from_turns(
        [(None, "Music"), ("Ann Lee", " Hi. "), {"speaker": 2, "text": "Yes"}, ("", "No")]
    )
    assert source.text == "Music\n\nAnn Lee: Hi.\n\nSpeaker 2: Yes\n\nUnknown: No"
    assert cut(source, source.speaker_labels) == ["Ann Lee", "Speaker 2", "Unknown"]


def test_tokens_keep_their_places_among_the_labels():
    sentences = [["I", "ca", "n't", "."], [], ["Go", "!"], ["Why", "?"]]
    source = Source.from_sentences(sentences, [["Ann_Lee"] * 4, "Ann Lee", "Ann Lee", "Bob"])
    assert source.text == "Ann Lee: I can't. Go!\n\nBob: Why?"
    assert [cut(source, spans) for spans in source.sentences] == sentences
    assert token_ranges(source.sentences, [(0, 7), (9, 10), (12, 20)]) == [None, (0, 0), (1, 4)]


@pytest.mark.parametrize(
    "arguments", [("Ann left",), (["Ann", "left"],), ([["Ann", 1]],), ([[""]],), ([["Ann"]], ["A", "B"])]
)
def test_what_is_no_list_of_tokens_is_refused(arguments):
    with pytest.raises(CorefineError, match="Give"):
        Source.from_sentences(*arguments)


def test_chains_come_back_in_the_users_tokens():
    source = Source.from_sentences([["Mary Stone", "bought", "a", "boat", "."], ["She", "loves", "it."]])
    assert load().resolve(source).token_clusters == [[(0, 0), (5, 5)], [(2, 3), (7, 7)]]
