import pytest

from corefine.parse.syntax import Syntax
from corefine.voices.definitions import find_definitions
from corefine.voices.nameplates import name_within
from corefine.voices.turns import find_turns


def voices(parser, text):
    """For each *I*, the first name that the layout gives to its writer, and to its reader."""
    syntax = Syntax(parser.parse([text])[0])
    turns, plates = find_turns(syntax)
    names = {
        plate.person: text[slice(*syntax.parsed.offsets(plate.first, plate.stop))] for plate in plates[::-1]
    }
    found = []
    for token in (token for token, word in enumerate(syntax.words) if word == "I"):
        turn = next((turn for turn in turns if turn.first <= token < turn.stop), None)
        parties = (turn.speaker, turn.hearer) if turn else (None, None)
        found.append(">".join(names.get(party and party.person, "") for party in parties))
    return found


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "quoted",
    [
        "On Mon, Mar 4, 2024 at 10:15\u202fAM May Chen <may@example.org>\nwrote:\n\n> I left.",
        "> On 4 Mar 2024, at 10:15, May Chen <may@example.org> wrote:\n> \n> I left.",
        "On Mon, Mar 04, 2024 at 10:15:31AM +0100, May Chen wrote:\n> I left.",
        "On 3 May, May Chen wrote:\n> I left.",
        "On Mon, 4 Mar 2024 at 10:15, May Chen <may@example.org> wrote:\nI left.",
        "May Chen <may@example.org> writes:\n\n> I left.",
        "-----Original Message-----\nFrom: May Chen [mailto:may@example.org]\nSent: Monday\n\nI left.",
        "________\n*From:* May Chen\n*Sent:* Monday\n*Subject:* van\n\nI left.",
        "---------- Forwarded message ---------\nFrom: May Chen <may@example.org>\nDate: Monday\n\nI left.",
        'Begin forwarded message:\n\n> From: "May Chen" <may@example.org>\n> Subject: van\n>\n> I left.',
    ],
)
def test_a_quoted_message_is_its_own_writers(parser, quoted, line_end):
    text = f"I agree with this.\n\nBest,\nTom\n\n{quoted}".replace("\n", line_end)
    assert [found.partition(">")[0] for found in voices(parser, text)] == ["Tom", "May Chen"]


HEAD = "From: Ann Lee <ann@example.org>\nTo: Tom Reed <tom@example.org>\nSubject: van\n\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dana:\n\nI have paid.\n\nMegan", ["Megan>Dana"]),
        ("Rosa: I have paid.\n\nMegan", ["Megan>Rosa"]),
        (
            "Dear Mr. Ray,\n\nI paid.\n\nYours,\nAnn Lee\nHead of Sales\n\nP.S. I left.",
            ["Ann Lee>Mr. Ray"] * 2,
        ),
        ("I read it.\n\nDear Clara,\n\nI sail.\n\nYours,\nEdmund\n\nI wept.", [">", "Edmund>Clara", ">"]),
        ("Hi Ann, Tom and Bo,\n\nI paid.\n\nRegards,\nMegan", ["Megan>"]),
        ("Dear Tom,\n\nI paid.\n\nSincerely,\nPaul Grant\nMaria Lopez", [">Tom"]),
        ("I have read it.\n\nThanks, Dmitri", [">"]),
        ("Hi Sara,\n\nI asked these people:\n\nMartin\nJulia", [">Sara"]),
        (HEAD + "I paid.", ["Ann Lee>Tom Reed"]),
        (HEAD + "Hi all,\n\nI paid.", ["Ann Lee>"]),
        (HEAD.replace("\nSub", "\nCc: bo@example.org\nSub") + "I paid.", ["Ann Lee>"]),
        (HEAD.replace("Tom Reed <tom@example.org>", "Bo Ray, Tom Reed") + "I paid.", ["Ann Lee>"]),
        (HEAD.replace(">\nTo", "> on behalf of Bo Ray\nTo") + "I paid.", [">Tom Reed"]),
        (HEAD + "I asked her. Here is what she wrote:\n\nI fell.", ["Ann Lee>Tom Reed", ">"]),
        (HEAD + "> I fell.\n\nI am sorry.", [">", "Ann Lee>Tom Reed"]),
        (HEAD + "I paid.\n\nBob: I did not.", ["Ann Lee>Tom Reed", ">"]),
        ("My answers are inline.\n\n" + HEAD + "When is it?\nI will ask.", [">"]),
        ("On Monday at 09:00, Ada Finch wrote:\nI need it.\n\nI sent it.", ["Ada Finch>", ">"]),
        (
            HEAD + "On Monday, Tom Reed wrote:\n> On Sunday, Bo Ray wrote:\n"
            ">> I fell.\n> I saw.\n\nI know.\n\n> I ran.",
            ["Bo Ray>Tom Reed", "Tom Reed>Bo Ray", "Ann Lee>Tom Reed", "Tom Reed>Bo Ray"],
        ),
        ("Ann: I came.\nBob: I saw.\nman at the back: I left.\nAnn: I know.", ["Ann>", "Bob>", ">", "Ann>"]),
        ("Ann:\nI came.\n\nBob:\nI saw him.\n\nAnn:\nI know who.\n\nTom", ["Ann>", "Bob>", "Ann>"]),
        (
            "1/2/24, 9:15 - Ann: I came.\n1/2/24, 9:16 - 🌻: I saw.\n1/2/24, 9:17 - Ann: I left.",
            ["Ann>", ">", "Ann>"],
        ),
        (
            "10:02:10 From Ann to Tom (Direct Message): I came.\n10:02:30 From Bo to Everyone: I saw.",
            ["Ann>Tom", "Bo>"],
        ),
    ],
)
def test_writer_and_reader(parser, text, expected):
    assert voices(parser, text) == expected


@pytest.mark.parametrize(
    ("place", "name"),
    [
        ("Tom Reed | Acme", "Tom Reed"),
        ("Tom Reed, PhD", "Tom Reed"),
        ("~ Tom ⛵", "Tom"),
        ("Ann Lee (Guest)", "Ann Lee"),
        ('"van Dijk, Anna"', "van Dijk, Anna"),
        ("Zhang, Wei", "Zhang, Wei"),
        ("Reed, Sales", "Reed"),
        ("+1 (555) 010-9999", "+1 (555) 010-9999"),
        ("🌻", ""),
    ],
)
def test_the_name_within_its_place(place, name):
    assert place[slice(*name_within(place, 0, len(place)))] == name


@pytest.mark.parametrize(
    ("text", "parties"),
    [
        ('Acme Ltd ("we") runs it.', {"we": "Acme Ltd"}),
        (
            'Between Brill, Inc., a Delaware company ("Brill," "we," or "us"), and the customer ("you").',
            {"we": "Brill, Inc.", "you": "the customer"},
        ),
        (
            "Here “we” and “our” mean Tarn plc. “You” means the Tenant.",
            {"we": "Tarn plc", "you": "the Tenant"},
        ),
        ('Oak Homes of 12 High Street, Bath (the "Landlord" or "we") lets it.', {"we": "Oak Homes"}),
        ("Welcome to Tiller Bank (we, us, our).", {"we": "Tiller Bank"}),
        ('Brill GmbH and its affiliates ("we") keep it.', {"we": None}),
        ('Brill GmbH and Tarn plc ("we") keep it.', {"we": None}),
        ('"We" means Tarn Holdings and its subsidiaries.', {"we": None}),
        ('"You" means the person who opens an account.', {"you": None}),
        ('Goods from the United States ("US") are taxed.', {}),
    ],
)
def test_defined_parties(text, parties):
    assert {family: party and text[slice(*party)] for _, family, party in find_definitions(text)} == parties
