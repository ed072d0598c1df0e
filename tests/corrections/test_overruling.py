"""Corrections of links and speakers, through the real pipeline."""

import pickle

import pytest
from correcting import at, write_lines
from hypothesis import given, settings
from hypothesis import strategies as st

import corefine
from corefine.corrections import Correction

FIRM = "Greta Lind met Odette Moss at the yard. Odette Moss owns a boat. She took her crew, and she won."
TALK = 'Greta met Nils and Milo. "I lost my keys," Nils said. Milo laughed. It is clear that he is tired.'


def corrected(resolver, text, *records):
    corrections = tuple(Correction.from_dict({"doc_id": "d"} | record) for record in records)
    return resolver.resolve(corefine.Source(text, corrections=corrections))


def mention(found, place):
    [only] = (each for each in found.mentions if [each.start, each.end, each.text] == place)
    return only


def name_of(found, *words):
    return found.entities[mention(found, at(found.text, *words)).entity_id].name


def test_a_link_overrules_the_model_and_puts_the_next_pronouns_in_doubt(resolver):
    assert name_of(resolver.resolve(FIRM), "She") == "Odette Moss"
    found = corrected(resolver, FIRM, {"mention": at(FIRM, "She"), "same_as": at(FIRM, "Greta Lind")})
    assert name_of(found, "She") == "Greta Lind"
    assert mention(found, at(FIRM, "her")).score < 0.5
    assert name_of(found, "Odette Moss", 1) == "Odette Moss"
    she = mention(found, at(FIRM, "She"))
    assert (she.method, she.score) == ("correction", 1.0)
    assert "boat. Greta Lind took her crew" in found.resolved_text
    assert [edit.confidence for edit in found.substitutions if edit.mention_id == she.mention_id] == [1.0]


def test_a_pronoun_takes_along_those_that_hang_on_it(fast_resolver):
    before = fast_resolver.resolve(FIRM)
    assert mention(before, at(FIRM, "her")).antecedent_id == mention(before, at(FIRM, "She")).mention_id
    found = corrected(fast_resolver, FIRM, {"mention": at(FIRM, "She"), "same_as": at(FIRM, "Greta Lind")})
    assert name_of(found, "her") == "Greta Lind"


@pytest.mark.parametrize("verdict", [{"same_as": None}, {"not_same_as": at(FIRM, "Odette Moss")}])
def test_a_wrong_link_is_cut_and_its_pronoun_is_left_as_it_is(resolver, verdict):
    found = corrected(resolver, FIRM, {"mention": at(FIRM, "She"), **verdict})
    assert name_of(found, "She") not in ("Odette Moss", "Greta Lind")
    assert "boat. She took" in found.resolved_text


def test_a_pronoun_with_no_link_leaves_a_name_that_follows_it(fast_resolver):
    text = "Ann Lee: Did you hear?\nTom Reed: Yes, I heard.\nAnn Lee: Good.\nTom Reed: Fine."
    assert name_of(fast_resolver.resolve(text), "you") == "Tom Reed"
    found = corrected(fast_resolver, text, {"mention": at(text, "you"), "same_as": None})
    assert (name_of(found, "you"), name_of(found, "I")) == ("you", "Tom Reed")


def test_a_later_line_overrules_an_earlier_one(fast_resolver):
    she = {"mention": at(FIRM, "She")}
    greta, odette = (she | {"same_as": at(FIRM, name)} for name in ("Greta Lind", "Odette Moss"))
    assert name_of(corrected(fast_resolver, FIRM, greta, odette), "She") == "Odette Moss"
    assert name_of(corrected(fast_resolver, FIRM, odette, greta), "She") == "Greta Lind"
    denial = she | {"not_same_as": odette["same_as"]}
    assert name_of(corrected(fast_resolver, FIRM, odette, denial), "She") == "She"
    assert name_of(corrected(fast_resolver, FIRM, denial, odette), "She") == "Odette Moss"


@pytest.mark.parametrize(
    ("slip", "meant"),
    [
        ({"same_as": at(TALK, "Milo")}, {"same_as": None}),
        ({"same_as": at(TALK, "Milo")}, {"same_as": at(TALK, "Nils")}),
        ({"same_as": at(TALK, "Milo")}, {"not_same_as": at(TALK, "Milo")}),
        ({"same_as": at(TALK, "met")}, {"same_as": None}),
    ],
)
def test_a_line_that_is_overruled_leaves_no_trace(fast_resolver, slip, meant):
    greta = {"mention": at(TALK, "Greta")}
    assert corrected(fast_resolver, TALK, greta | slip, greta | meant) == corrected(
        fast_resolver, TALK, greta | meant
    )


def test_parting_two_takes_back_only_a_link_between_them(fast_resolver):
    first, second = (at(FIRM, "Odette Moss", nth) for nth in (0, 1))
    found = corrected(
        fast_resolver,
        FIRM,
        {"mention": second, "same_as": first},
        {"mention": at(FIRM, "She"), "same_as": second},
        {"mention": at(FIRM, "she"), "same_as": at(FIRM, "She")},
        {"mention": second, "not_same_as": at(FIRM, "she")},
    )
    entity = mention(found, first).entity_id
    assert mention(found, second).entity_id == entity != mention(found, at(FIRM, "she")).entity_id


@pytest.mark.parametrize("speaker", [None, at(TALK, "Greta")])
def test_a_speaker_does_not_take_along_a_name_that_is_linked_to_the_first_person(fast_resolver, speaker):
    link = {"mention": at(TALK, "Nils", 1), "same_as": at(TALK, "I")}
    found = corrected(
        fast_resolver, TALK, link, {"quotation": at(TALK, "I lost my keys"), "speaker": speaker}
    )
    assert (name_of(found, "Greta"), name_of(found, "Nils", 1)) == ("Greta", "Nils")
    assert (
        len({mention(found, at(TALK, *words)).entity_id for words in [("Nils",), ("I",), ("Nils", 1)]}) == 1
    )


def test_words_that_were_no_mention_become_one(fast_resolver):
    text = "The Moss yard closed. She had run the place."
    found = corrected(fast_resolver, text, {"mention": at(text, "She"), "same_as": at(text, "Moss")})
    assert found.resolved_text == "The Moss yard closed. Moss had run the place."


def test_a_linked_it_is_referential(fast_resolver):
    text = "Nils wrote a letter. It is clear that he is tired."
    assert fast_resolver.resolve(text).it[0].label == "extraposition"
    found = corrected(fast_resolver, text, {"mention": at(text, "It"), "same_as": at(text, "a letter")})
    assert (found.it[0].label, name_of(found, "It")) == ("referential", "a letter")


def test_a_speaker_overrules_the_tag_and_takes_the_first_person_along(fast_resolver):
    said = {"quotation": at(TALK, "I lost my keys")}
    found = corrected(fast_resolver, TALK, said | {"speaker": at(TALK, "Greta")})
    [quotation] = found.quotations
    assert (found.entities[quotation.speaker_id].name, quotation.confidence) == ("Greta", 1.0)
    assert (name_of(found, "I"), name_of(found, "my")) == ("Greta", "Greta")
    for verdict in ({"speaker": None}, {"not_speaker": at(TALK, "Nils")}):
        found = corrected(fast_resolver, TALK, said | verdict)
        assert (found.quotations[0].speaker_id, found.quotations[0].confidence) == (None, None)
        assert name_of(found, "I") != "Nils"


def test_a_speaker_makes_a_quotation_of_words_without_marks(fast_resolver):
    text = "Greta stood up. Close the gate."
    found = corrected(
        fast_resolver, text, {"quotation": at(text, "Close the gate"), "speaker": at(text, "Greta")}
    )
    assert [(text[each.start : each.end], each.speaker_id) for each in found.quotations] == [
        ("Close the gate", 0)
    ]


def test_a_new_quotation_takes_the_place_of_one_that_it_crosses(fast_resolver):
    words = at(TALK, 'my keys," Nils said')
    found = corrected(fast_resolver, TALK, {"quotation": words, "speaker": at(TALK, "Greta")})
    assert [[each.start, each.end] for each in found.quotations] == [words[:2]]


def partition(found):
    return {frozenset((each.start, each.end) for each in chain) for chain in found.chains}


@pytest.mark.parametrize("text", [FIRM, TALK])
def test_confirming_what_was_found_changes_no_chain(fast_resolver, text):
    found = fast_resolver.resolve(text)
    places = [[each.start, each.end, each.text] for each in found.mentions]
    links = [
        {"mention": places[each.mention_id], "same_as": places[each.antecedent_id]}
        for each in found.mentions
        if each.antecedent_id is not None
    ]
    assert len(links) > 2
    for chosen in (*([link] for link in links), links):
        assert partition(corrected(fast_resolver, text, *chosen)) == partition(found)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 99), st.integers(0, 99), st.booleans()), min_size=1, max_size=6))
def test_the_last_word_on_a_pair_always_holds_and_links_stay_inside_their_chains(fast_resolver, verdicts):
    text = f"{FIRM} {TALK}"
    places = [[each.start, each.end, each.text] for each in fast_resolver.resolve(text).mentions]
    pairs = [(places[one % len(places)], places[other % len(places)], same) for one, other, same in verdicts]
    if not (pairs := [pair for pair in pairs if pair[0] != pair[1]]):
        return
    records = ({"mention": one, "same_as" if same else "not_same_as": other} for one, other, same in pairs)
    found = corrected(fast_resolver, text, *records)
    one, other, same = pairs[-1]
    assert (mention(found, one).entity_id == mention(found, other).entity_id) == same
    for each in found.mentions:
        if each.antecedent_id is not None:
            assert each.antecedent_id < each.mention_id
            assert found.mentions[each.antecedent_id].entity_id == each.entity_id


def test_load_gives_each_text_its_own_corrections_and_warns_of_the_rest(fast_resolver, tmp_path):
    link = {"doc_id": "7", "mention": at(FIRM, "She"), "same_as": at(FIRM, "Greta Lind")}
    resolver = corefine.load(fast=True, corrections=write_lines(tmp_path / "said.jsonl", link))
    own, other = pickle.loads(pickle.dumps(resolver)).stream([FIRM, FIRM], ["7", "8"])
    assert (name_of(own, "She"), other) == ("Greta Lind", fast_resolver.resolve(FIRM))
    with pytest.warns(corefine.CorrectionWarning, match="Give its `doc_id`"):
        assert resolver.resolve(FIRM) == other
    moved = f"Oh. {FIRM}"
    with pytest.warns(corefine.CorrectionWarning, match=r"line 1: the text at 65 to 68 .* not 'She'"):
        assert resolver.resolve(moved, "7") == fast_resolver.resolve(moved)


def test_a_mention_that_crosses_a_later_one_is_passed_over(fast_resolver):
    crossing = {"mention": at(FIRM, "She"), "same_as": at(FIRM, "Lind met")}
    later = {"mention": at(FIRM, "she"), "same_as": at(FIRM, "Greta Lind")}
    assert corrected(fast_resolver, FIRM, crossing, later) == corrected(fast_resolver, FIRM, later)


@pytest.mark.parametrize(
    ("row", "text", "apart"),
    [
        ("Barack Obama,Obama,person,masculine", "Barack Obama spoke. Mrs. Obama smiled.", True),
        ("Barack Obama,Obama,person,", "Barack Obama spoke. Mrs. Obama smiled.", True),
        ("Barack Obama,Obama,person,masculine", "Barack Obama spoke. Mr. Obama smiled.", False),
    ],
)
def test_a_title_that_contradicts_a_listed_name_keeps_it_away(tmp_path, row, text, apart):
    (tmp_path / "names.csv").write_text(f"name,aliases,class,gender\n{row}\n")
    first, second = corefine.load(fast=True, names=tmp_path / "names.csv").resolve(text).mentions
    assert (first.entity_id != second.entity_id) == apart


def test_a_titled_person_is_not_the_listed_firm(tmp_path):
    (tmp_path / "names.csv").write_text("name,aliases,class\nFord Motor,Ford,organisation\n")
    found = corefine.load(fast=True, names=tmp_path / "names.csv").resolve(
        "Ford Motor grew. Dr. Ford smiled."
    )
    assert (found.mentions[1].semantic_class, found.mentions[1].method == "names") == ("person", False)
