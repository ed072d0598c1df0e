import pytest

from corefine.evaluate.hard_cases import HardCase
from corefine.source import Source


@pytest.mark.parametrize(
    "marked",
    [
        "[Dana]1:\n\n[I]2 have paid the invoice. Did [you]1 see it?\n\n[Megan]2",
        "From: [Tom Reed]1\nTo: [Dana Cole]2\n\n[Dana]2,\n\n[I]1 paid. Can [you]2 file it?\n\n[Tom]1",
        "On 3 May, [Lotte Berg]1 wrote:\n> [I]1 booked the hall.\n\nThanks. [I]2 will come.\n\n[Imran]2",
        "[Helen]1:\n\n[I]2 have moved the meeting. [I]2 was ill.",
        "Hey [Tom]1,\n\n[I]2 met [Tom Baker]3 at the fair. Did [you]1?\n\n[Ann]2",
        "The Gate\nby [Celia Dunne]1\n\n[I]2 was mending the gate when [my]2 sister came.",
        '[Acme Ltd]1 ("we") hosts [Brill LLC]2 ("you"). [We]1 keep [your]2 files. Rows between [us]3 end.',
    ],
)
def test_participants_follow_the_layout(resolver, marked):
    case = HardCase.from_marked(marked)
    assert case.fault(resolver.resolve(case.text)) is None


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("Dana:\n\nI have paid the invoice.\n\nMegan", "Megan has paid the invoice.\n\nMegan"),
        ("Dana: I have paid the invoice.", "I have paid the invoice."),
        (
            "From: Ann Lee\nTo: Bo Ray\n\nI have paid.\n\nRegards,\nTom Reed",
            "I have paid.\n\nRegards,\nTom Reed",
        ),
        ('Acme Ltd ("we") runs the service. We may close it.', "Acme Ltd may close the service."),
        ('Brill, Inc. ("we") runs it. We may close.', "Brill, Inc. may close."),
        ("Ann: What do you want?\nPM: I want a surplus.", "PM: The PM wants a surplus."),
        ("Ann: What do you want?\nTreasurer: I want a surplus.", "The Treasurer wants a surplus."),
        (
            "10:02 <ann> Did you?\n10:03 <nomad> I did.\n10:04 <ann> Thanks.",
            "> Nomad did.\n10:04 <ann> Thanks.",
        ),
        ("Ann: What do you want?\nBaker: I want a surplus.", "Baker: Baker wants a surplus."),
        (
            "ann\nSeptember 22, 2024, 2:43pm\n\nCan you?\n\nTom\nSeptember 23, 2024, 7:20am\n\nI can.",
            "Tom can.",
        ),
        (Source.from_turns([("Ann Lee (Guest)", "I sold my boat.")]), "Ann Lee sold Ann Lee's boat."),
        (Source.from_turns([("Reed, Tom", "I broke my leg.")]), "Tom Reed broke Tom Reed's leg."),
        (Source.from_turns([("Ann", "Hello."), ("🌻", "I broke my leg.")]), "I broke my leg."),
    ],
)
def test_resolved_text(resolver, text, ending):
    assert resolver.resolve(text).resolved_text.endswith(ending)


def test_only_the_user_and_the_file_are_certain(resolver):
    mail = "From: Ann Lee\nTo: Bo Ray\n\nI have paid.\n\nOn Monday, Bo Ray wrote:\n> I am waiting."
    certain = {
        mail: [False, False],
        Source(mail, ((6, 13),)): [True, False],
        "Ann: I came.\nBob: I saw.": [False, False],
        "1/2/24, 9:15 - Ann: I came.\n1/2/24, 9:16 - Bob: I saw.": [True, True],
    }
    for text, expected in certain.items():
        assert [row.confidence == 1 for row in resolver.resolve(text).quotations] == expected
