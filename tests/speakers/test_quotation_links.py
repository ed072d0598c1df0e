import pytest

from corefine.evaluate.hard_cases import HardCase


@pytest.mark.parametrize(
    "marked",
    [
        '"[I]1 lost the map," said [Edgar]1.\n\n"[I]2 never touched it," shrugged [Felix]2.'
        '\n\n"Then [I]3 shall draw another," smiled [Harriet]3.',
        "[Nell Carver]2 opened the clinic.\n\n“[I]1 have waited years for this.” -[Hugh Tarrant]1",
        '"[I]1 read it twice." — [Arthur Penn]1 "[I]2 wish [I]2 had written it." — [Joan Ferris]2',
        "'[I]1 saw nothin',' said [Alf]1.\n\n''Tis a lie, and [I]2 can prove it,' said [Mrs Gedge]2.",
        "Do you remember when [Sofia]1 moved the servers?\n\nYeah, you know how it is. You look at the bill "
        'and it\'s like "Why am [I]2 paying for this?" And then you just do it, right?',
    ],
)
def test_what_the_text_says_of_its_speakers(either, marked):
    case = HardCase.from_marked(marked)
    assert case.fault(either.resolve(case.text)) is None


def test_a_tag_names_the_addressee_or_says_there_is_none(either):
    resolution = either.resolve(
        '"Is it far?" asked Edith.\n\n"Three miles," said Walter.\n\n"So far," said Edith to herself.'
        '\n\n"Lead the way," said Walter to the Gryphon.'
    )
    *_, aside, order = resolution.quotations
    assert (aside.addressee_id, aside.addressee_confidence) == (None, None)
    assert "Gryphon" in resolution.entities[order.addressee_id].name
    assert 0.5 < order.addressee_confidence < 1
