import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefine.evaluate.hard_cases import HardCase
from corefine.link.links import Link, Linked
from corefine.mentions.markable import Markable
from corefine.source import Source


@pytest.mark.parametrize(
    "marked",
    [
        "[Tim Smith]1: Do [you]2 like [your]2 job?\n[Maria Lopez]2: [I]2 love [my]2 job.",
        "[Ann]1: [I]1 am here.\nUnknown: [I]2 am not.\n[Ann]1: Who else?\nUnknown: [I]3 am.",
        "[Q]1: Where were [you]2 on Monday?\n\n[A]2: [I]2 was at home.\n\n[Q]1: Tell [me]1 more.",
        "[Ann Lee]1: [I]1 met [Mrs Ray]3.\n[Mr Ray]2: Did [you]1?\n[LEE]1: [I]1 did, [my friend]2.",
        "[Ann]1: [I]1 can drive.\n[Bob]2: [I]2 cannot.\n[Cy]3: [Ann]1, will [you]1 take [me]3?",
        '[Ann]1: What did [you]2 hear?\n[Bob]2: [Eve]3 said, "[I]3 am leaving," and [I]2 laughed.',
        "[Ann]1: How does one bake it? [I]1 forget.\n[Bob]2: Well, [I]2 think that "
        "if [you]3 want a good crust, then the oven has to be very hot, "
        "and the dough has to rest for a long time before that.",
        "[Ann]1: How are [you]2?\n[Bob]2: Fine. Some of [you]3 wrote to [me]2.",
        "[Ann]1: What is it?\n[Bob]2: [I]2 wanted to show [you]3 guys [my]2 shoes.",
        '"[I]1 have [your]2 keys," said [Ann]1.\n\n"Give them to [me]2," said [Tom]2.'
        '\n\n"Will [you]2 pay [me]1?"',
        '[Ann Lee]1 runs the mill.\n\n"[I]1 bought it in May," [Lee]1 said.'
        '\n\n[Tom Ray]2 wrote: "[I]2 sold it."',
    ],
)
def test_participants_follow_their_speakers(either, marked):
    case = HardCase.from_marked(marked)
    assert case.fault(either.resolve(case.text)) is None


def voices(resolution):
    names = {entity.entity_id: entity.name for entity in resolution.entities}
    return [(names.get(q.speaker_id), names.get(q.addressee_id)) for q in resolution.quotations]


def test_untagged_turns_alternate(either):
    lines = [
        '"Is it far?" asked Edith.',
        '"Three miles," said Walter.',
        '"Can we walk it?"',
        '"Not by dark."',
    ]
    lines += ['"Then what shall we do?"', '"Wait for the carrier."', '"When does he pass?"', '"At six."']
    found = voices(either.resolve("\n\n".join(lines)))
    assert [speaker for speaker, _ in found] == ["Edith", "Walter"] * 4
    assert [addressee for _, addressee in found[:6]] == ["Walter", "Edith"] * 3


def test_an_unknown_speaker_stays_unlinked(either):
    resolution = either.resolve('The door opened.\n\n"I have lost my way."')
    assert voices(resolution) == [(None, None)]
    assert [[mention.text for mention in chain] for chain in resolution.chains] == [["I", "my"]]


def test_given_labels_are_speakers_whatever_they_look_like(either):
    resolution = either.resolve(Source("x_1: Are you there?\n\nnote: I am.", ((0, 3), (21, 25))))
    assert voices(resolution) == [("x_1", "note"), ("note", "x_1")]
    assert [resolution.text[q.start : q.end] for q in resolution.quotations] == ["Are you there?", "I am."]


PIECES = [
    '"',
    "'",
    "\n\n",
    "\nAnn: ",
    "\nQ: ",
    "\nA: ",
    "Bob Ray",
    " said ",
    "I ",
    "you ",
    ", sir",
    ".",
    "?",
    "he ",
]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_gives_a_sound_result(resolver, text):
    resolution = resolver.resolve(text)
    spans = [(mention.start, mention.end) for mention in resolution.mentions]
    assert spans == sorted(set(spans), key=lambda span: (span[0], -span[1]))
    for mention in resolution.mentions:
        if mention.antecedent_id is not None:
            assert mention.antecedent_id < mention.mention_id
            assert resolution.mentions[mention.antecedent_id].entity_id == mention.entity_id
    for quotation in resolution.quotations:
        assert quotation.start < quotation.end
        assert quotation.speaker_id is None or 0 < quotation.confidence <= 1


@settings(derandomize=True)
@given(st.lists(st.tuples(st.integers(-2, 6), st.integers(0, 3), st.booleans()), max_size=8))
def test_regrouping_gives_the_groups(rows):
    markables = [Markable(number, number + 1, number, False, "nominal") for number in range(len(rows))]
    links = [Link(target, 0.5, "model") if 0 <= target < n else None for n, (target, _, _) in enumerate(rows)]
    groups = [group for _, group, _ in rows]
    moved = {number: 0.9 for number, (_, _, is_moved) in enumerate(rows) if is_moved}
    assert Linked(markables, links).regrouped(groups, moved).chain_numbers() == list(
        map(groups.index, groups)
    )
