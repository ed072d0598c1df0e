import pytest

from corefine.parse.syntax import Syntax
from corefine.voices.quotations import find_quotations
from corefine.voices.tags import hearer_of


def read(parser, text):
    syntax = Syntax(parser.parse([text])[0])
    return syntax, find_quotations(syntax)


@pytest.mark.parametrize(
    ("text", "speaker"),
    [
        ('"I never touched it," shrugged Felix.', "Felix"),
        ('"I never touched it," Felix shrugged.', "Felix"),
        ("'I have a rug,' put in the driver.", "driver"),
        ('"I read it twice." — Ann Lee', "Lee"),
        ('"I read it twice."\n\n-Ann Lee, who farms near Leeds', "Lee"),
        ('And Felix was like, "I never touched it."', "Felix"),
        ('"I never touched it," was the reply.', None),
        ('"I was" — Ann\'s voice broke — "only asking."', None),
        ('- "I read it twice."\n\n- Ann Lee', None),
    ],
)
def test_a_tag_is_known_by_its_place(parser, text, speaker):
    syntax, [quote, *_] = read(parser, text)
    bound = [syntax.words[tag.subject] for tag in (quote.before, quote.after) if tag.is_bound]
    assert bound == ([speaker] if speaker else [])


@pytest.mark.parametrize(
    ("text", "hearer", "is_told"),
    [
        ('"Go home," he said to the Gryphon.', "Gryphon", True),
        ('"Go home," said Ann to herself.', "herself", True),
        ('Ann told her: "Go home."', "her", True),
        ('"Go home," said Ann, looking at Bob.', "Bob", False),
        ('Ann turned to Bob and said, "Go home."', "Bob", False),
        ('"Go home," said Ann. She ran to Bob.', "", False),
    ],
)
def test_whom_a_tag_turns_to(parser, text, hearer, is_told):
    syntax, [quote] = read(parser, text)
    tag = max(quote.before, quote.after)
    token, says_so = hearer_of(syntax, tag.verb, tag.subject)
    assert (syntax.words[token], says_so) == (hearer, is_told)


@pytest.mark.parametrize(
    "speeches",
    [
        ["'I saw nothin',' said Alf.", "''Tis a lie,' said Meg."],
        ["''Course I did,' said Alf.", "'Twas my fault,' said Meg."],
        ["‘’Twasn’t me,’ said Alf.", "''Go home,'' said Meg."],
        ["'Go. 'Tis late, and they are in bed,' said Alf."],
    ],
)
def test_an_elision_may_follow_the_opening_mark(parser, speeches):
    syntax, quotes = read(parser, "\n\n".join(speeches))
    found = [syntax.parsed.text[slice(*syntax.parsed.offsets(quote.first, quote.stop))] for quote in quotes]
    assert found == [speech.split(" said")[0] for speech in speeches]
