import textwrap

import pytest

from corefine.parse.pieces import mask, split_pieces

PROSE = (
    'Mr. Okafor told The Herald on Monday that the well-known museum would open in May. "It was a hard '
    'year. We lost the roof," he said, and thanked Ann Lee, Bob Ray and Carl Diaz. Their plan is simple: '
    "mend the walls - all of them - by June 3. She agreed."
)


def paragraphs(text):
    found = []
    for piece in split_pieces(mask(text)):
        found += [piece.text] if piece.opens_paragraph else [f"{found.pop()} {piece.text}"]
    return found


@pytest.mark.parametrize("prose", [PROSE, PROSE.upper(), "Tom met Margaret Stone in Lisbon. He left."])
def test_prose_may_be_wrapped_at_any_width(prose):
    for width in range(12, 200):
        wrapped = textwrap.fill(prose, width, break_on_hyphens=False)
        assert paragraphs(wrapped) == [prose], width


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Attendees", "Ann Lee", "Bob Ray", "Carl Diaz"],
        ["Ann: I bought a boat", "Bob: what is it for", "Ann: I love it"],
        ["[10:02] ann: i bought a boat and", "[10:03] bob: do you like it?"],
        ["hey", "are you there?", "i bought a boat"],
        ["Ann Lee", "12 High Street", "Leeds LS1 4AB"],
        ["Dear Ann,", "Thank you for the boat. It floats.", "Regards,", "Bob"],
        ["We still need these for the trip:", "milk", "brown eggs", "bread"],
        ["- mend the roof", "- paint the wall", "- thank Ann."],
        ["Council approves the budget", "It was late."],
        ['"Come," said Ann.', '"No," said Bob.'],
        ["Where is Ann", "She left", "I told you so."],
        ["The flood", PROSE, PROSE],
    ],
)
def test_other_lines_stand_alone(lines, line_end):
    assert paragraphs(line_end.join(lines)) == lines


def test_wrapped_lines_may_stand_among_others():
    blocks = ["The Flood", PROSE, "- Ann Lee", "- " + PROSE]
    assert paragraphs("\n".join(textwrap.fill(block, 70) for block in blocks)) == blocks


def test_a_quotation_may_have_a_sentence_on_each_line():
    text = 'Ann spoke.\n"I left.\nI was tired," she said.'
    assert paragraphs(text) == ["Ann spoke.", '"I left. I was tired," she said.']


@pytest.mark.parametrize(
    ("marked", "clean"),
    [
        ("Tom met Margaret.1 Tom thanked Margaret.1.", "Tom met Margaret. Tom thanked Margaret."),
        ('"Go home."12,14-16 She went,3 and he stayed.', '"Go home." She went, and he stayed.'),
        ("Marie Curie¹ won.² She[a] left.[3, 4]", "Marie Curie won. She left."),
    ],
)
def test_note_marks_are_hidden(marked, clean):
    assert paragraphs(marked) == [clean]


@pytest.mark.parametrize(
    "text",
    ["See Fig.1 And No.2.", "Load libc.so.6 Then wait.", "It is 3.5 M and 20 km².", "Use Python 3.11."],
)
def test_other_numbers_stay(text):
    assert paragraphs(text) == [text]
