from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefine.parse.syntax import Syntax
from corefine.voices.layout import read_voices


def read(parser, text):
    syntax = Syntax(parser.parse([text])[0])
    return syntax, read_voices(syntax)


def cut(syntax, first, stop):
    return syntax.parsed.text[slice(*syntax.parsed.offsets(first, stop))]


@pytest.mark.parametrize(
    ("text", "speaker"),
    [
        ('"Then I left," Ann said.', "Ann"),
        ("'Then I left,' said Ann.", "Ann"),
        ('"Then I left," went on the old woman.', "woman"),
        ('Ann told the boys\' father: "Then I left."', "Ann"),
        ('"Stop," Ann said. "Or I leave."', "Ann"),
        ('Ann said: "It was late.\n\n"Then I left."', "Ann"),
        ("\"Bo shouted, 'I won,' and ran,\" said Ann.", "Bo"),
        ("Bo: Well?\n\nAnn: Then I left.\n\nBo: Why?", "Ann"),
        ('"Stop," Ann said.\n\n"Then I leave."', ""),
        ("Ann said that I left.", ""),
    ],
)
def test_first_guess_at_the_speaker(parser, text, speaker):
    syntax, speech = read(parser, text)
    assert syntax.words[speech.speaker[syntax.words.index("I")]] == speaker


@pytest.mark.parametrize(
    "marked",
    [
        "{“Go home,”} said Ann, {“and stay there.”}",
        "{‘The boys’ hats aren’t here,’} said Ann.",
        "{'Give 'im 'is due, he's goin' home,'} said Ann.",
        "{'Where is 'Arry?'} said Ann. 'Enry came late. He had lost his hat. 'Enry's dog barked.",
        "{«Go home,»} said Ann. {« Why should I? »} asked Bo.",
        "{„Go home,“} said Ann.",
        "{``Go home,''} said Ann.",
        "{`Go home,'} said Ann.",
        "{\"He said {'I will not,'} and left,\"} said Ann.",
        '{"It was late.}\n\n{"We left."}\n\nAnn nodded.',
        'She sang: {"The sea is wide,\n\nThe night is long."} Then she sat.',
        "{— Go home,} said Ann.\n\n{— Why should I?}",
        'He said the plan {"would hurt our workers"} badly.',
        'The so-called "experts" read "The Old Man and the Sea" and "I Am Legend."',
        'Halden Inc. (the "Supplier") sells 5" nails and 6" screws.',
        "In the '90s the girls' team played rock 'n' roll.",
    ],
)
def test_quotations(parser, marked):
    text, expected, opened = "", [], []
    for character in marked:
        if character == "{":
            opened.append(len(text))
        elif character == "}":
            expected.append((opened.pop(), len(text)))
        else:
            text += character
    syntax, speech = read(parser, text)
    assert [syntax.parsed.offsets(quote.first, quote.stop) for quote in speech.quotes] == sorted(expected)


@pytest.mark.parametrize(
    ("shape", "names"),
    [
        ("{}: {}\n", ("Ann Lee", "Bob")),
        ("{}: {} ", ("Ann Lee", "Bob Ray")),
        ("{}: {}\r\n\r\n", ("MS. LEE", "THE COURT")),
        ("{}, staff writer: {}\n", ("ANN LEE", "BOB RAY")),
        ("**{}:** {}\n\n", ("Ann", "Bob")),
        ("**{}**: {}\n\n", ("Interviewer", "Speaker 2")),
        ("[00:01:12] {}: {}\n", ("Ann", "Bob")),
        ("{} (01:12): {}\n", ("Ann", "Bob")),
        ("{}  0:12\n{}\n\n", ("Ann Lee", "Speaker 1")),
        ("3/4/21, 10:15 - {}: {}\n", ("Ann", "Bob")),
        ("<{}> {}\n", ("ann", "bob_77")),
        ("{}: {}\n", ("Q", "A")),
        ("{}: {}\n", ("Speaker 1", "Speaker 2")),
        ("{}: {}\n", ("SPEAKER_00", "SPEAKER_01")),
        ("{}. {}\n", ("Q", "A")),
        ("[{}]: {}\n", ("SPEAKER_00", "SPEAKER_01")),
        ("{} - Acme Corp: {}\n", ("Ann Lee", "Tom Reed")),
        ("{}: {}\n", ("Lee, Ann", "Reed, Tom")),
        ("[{}] 10:02:10\n{}\n\n", ("Ann Lee", "Tom Reed")),
        ("{}\n  10:10 AM\n{}\n", ("Ann Lee", "Tom Reed")),
        ("0:0:3.0 --> 0:0:5.500\n{}\n{}\n\n", ("Ann Lee", "Tom Reed")),
        ("10:02:10 From {} to Everyone:\n\t{}\n", ("Ann Lee", "Tom Reed")),
        ("3/4/24, 10:15\u202fAM - {}: {}\n", ("Ann Lee", "+44 7700 900123")),
        ("[4.3.24, 10:15:02] ~ {} ⛵: {}\n", ("Ann", "tom@example.org")),
    ],
)
def test_two_turns(parser, shape, names):
    said = ("Do you like the boat?", "I love it.")
    syntax, speech = read(parser, "".join(map(shape.format, names, said)))
    assert [cut(syntax, plate.first, plate.stop).rstrip(".") for plate in speech.nameplates] == list(names)
    assert tuple(cut(syntax, turn.first, turn.stop) for turn in speech.turns) == said


@pytest.mark.parametrize("shape", ["{}. {}\n\n", "{}\n{}\n\n"])
def test_a_play_needs_no_colons(parser, shape):
    lines = ["Are you there?", "I am.", "Will you come?", "I will not."]
    _, speech = read(parser, "".join(map(shape.format, ["ORLA", "FINN"] * 2, lines)))
    assert [turn.speaker.person for turn in speech.turns] == [0, 1, 0, 1]


@pytest.mark.parametrize(
    "text",
    [
        "Note: I left early.\n\nWarning: you may slip.\n\nNote: I came back.",
        "Name: Ann Lee\nDirector: Bob Ray\nName: Cy Dunn\nDirector: Di Fox",
        "From: Leeds\nTo: York\n\nI took the slow train.",
        "Subjects: tax; roads.\n\nI thank you all for coming.\n\nThank you.\n\n[ends]",
        "09:00 Welcome: coffee\n10:00 Keynote: How I built a boat\n11:00 Break: tea",
        "I like this line.\n\n> I think, so I am.\n\nI always have.",
        "A. You mix the flour.\nB. You bake it.",
        "Step 1: You mix the flour.\n\nStep 2: You bake it.",
        "Battery: It lasts a day.\n\nScreen: You will like it.\n\nPrice: I paid too much.",
    ],
)
def test_headings_and_fields_are_no_turns(parser, text):
    assert read(parser, text)[1].turns == []


def test_short_labels_are_the_same_speaker(parser):
    names = ["Ann Lee", "Mr. Ray", "Mrs. Ray", "AL", "Lee", "Mr. Ray"]
    _, speech = read(parser, "".join(f"{name}: I see.\n\n" for name in names))
    assert [turn.speaker.person for turn in speech.turns] == [0, 1, 2, 0, 0, 1]


def test_given_labels_are_trusted(parser):
    parsed = parser.parse(["note: Fine.\n\nAnn: I quote.\n\nx 9: Good."])[0]
    syntax = Syntax(replace(parsed, speaker_labels=((0, 4), (28, 31))))
    turns = read_voices(syntax).turns
    assert [cut(syntax, turn.first, turn.stop) for turn in turns] == ["Fine.\n\nAnn: I quote.", "Good."]


PIECES = [*"\"'“”‘’«»—:,. \n", "\n\n", "Ann", "Q", " said ", " I go", "Bob: ", "``"]
PIECES += ["\n> ", "\nFrom: ", "\nTo: ", " wrote:", "\nDear ", "\nYours,\n", "10:15 ", "a@b.org", "🌻"]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_quotations_nest_and_turns_follow_each_other(parser, text):
    syntax, speech = read(parser, text)
    spans = [(quote.first, quote.stop) for quote in speech.quotes]
    assert all(0 <= first < stop <= syntax.size for first, stop in spans)
    assert not any(a < c < b < d for a, b in spans for c, d in spans)
    edges = [edge for turn in speech.turns for edge in (turn.first, turn.stop)]
    assert edges == sorted(edges)
