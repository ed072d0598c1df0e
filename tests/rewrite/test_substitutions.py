"""The rows of edits, and the confidence, with the shipped models."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corefine
from corefine.chunks import chunk
from corefine.rewrite.policy import MIN_CONFIDENCE, REPLACEABLE

ROOT = Path(__file__).parents[2]
STORY = (ROOT / "examples" / "night-ferry.txt").read_text(encoding="utf-8")
PIECES = (
    "Ann Lee bought a boat.|Acme Inc. hired Tom.|She loves it.|He’s sold her car.|They've two cats.|"
    'The company\'s boss left.|"I like them," Lee said.|Its 😀 café shut.|'
    "Tom: I am late.\nAnn: You are.|\n\n|\r\n"
)
TEXTS = st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=3), max_size=10).map(" ".join)


@pytest.fixture(scope="module")
def everything():
    return corefine.load(fast=True, min_confidence=0, replace=REPLACEABLE)


def applied(text, rows, start=0, end=None):
    text = text[:end]
    for row in reversed(rows):
        text = text[: row.start] + row.replacement + text[row.end :]
    return text[start:]


def assert_offsets_lead_back(text, rewritten, rows, original_span):
    edit_at = {place: row for row in rows for place in range(row.resolved_start, row.resolved_end)}
    for row in rows:
        assert rewritten[row.resolved_start : row.resolved_end] == row.replacement
    for place, character in enumerate(rewritten):
        start, end = original_span(place, place + 1)
        if row := edit_at.get(place):
            assert (start, end) == (row.start, row.end)
        else:
            assert text[start:end] == character


@settings(max_examples=80, deadline=None, derandomize=True)
@given(TEXTS, st.integers(1, 90))
def test_rows_turn_the_text_into_the_resolved_text_and_the_chunks(everything, text, size):
    found = everything.resolve(text)
    assert applied(text, found.substitutions) == found.resolved_text
    assert found.original_span(0, len(found.resolved_text)) == (0, len(text))
    assert_offsets_lead_back(text, found.resolved_text, found.substitutions, found.original_span)
    for row in found.substitutions:
        entities = {found.mentions[n].entity_id for n in (row.mention_id, row.source_id) if n is not None}
        assert len(entities) == 1 and 0 <= row.confidence <= 1
    chunks = chunk(found, size, min_confidence=0)
    assert "".join("".join(text[c.start : c.end].split()) for c in chunks) == "".join(text.split())
    for passage in chunks:
        assert 0 < len(passage.text) <= size
        assert applied(text, passage.substitutions, passage.start, passage.end) == passage.text
        assert_offsets_lead_back(text, passage.text, passage.substitutions, passage.original_span)


def test_a_clear_case_is_replaced_and_a_doubtful_one_is_not(resolver):
    found = resolver.resolve("Odette bought a boat. It is clear that she loves it.")
    assert found.resolved_text == "Odette bought a boat. It is clear that Odette loves the boat."
    assert found.original_offset(found.resolved_text.index("loves")) == found.text.index("loves")
    doubtful = "Tom Reed, Bill Hart and Sam Lund came in together. He sat down."
    assert resolver.resolve(doubtful).resolved_text == doubtful


def test_labelled_turns_name_their_speakers():
    found = corefine.load(min_confidence=0.5).resolve(
        "INTERVIEWER: I like the pots.\nPRIYA NAIR: I make pots in my garage.\n"
        "INTERVIEWER: Do you teach?\nPRIYA NAIR: Yes."
    )
    assert found.resolved_text == (
        "INTERVIEWER: The Interviewer likes the pots.\n"
        "PRIYA NAIR: Priya Nair makes pots in Priya Nair's garage.\n"
        "INTERVIEWER: Does Priya Nair teach?\nPRIYA NAIR: Yes."
    )


def test_a_lower_cut_replaces_more():
    replaced = []
    for least in (1, MIN_CONFIDENCE, 0):
        rows = corefine.load(fast=True, min_confidence=least).resolve(STORY).substitutions
        assert all(row.confidence >= least for row in rows)
        replaced.append({row.mention_id for row in rows})
    assert replaced[0] < replaced[1] < replaced[2]


@pytest.mark.parametrize("options", [{"model": ROOT / "tests/fixtures/v1/coref-model"}, {"method": "paper"}])
def test_a_model_without_its_own_confidence_borrows_one(options):
    found = corefine.load(min_confidence=0.1, **options).resolve("Tom Reed lost his hat.")
    assert found.resolved_text == "Tom Reed lost Tom Reed's hat."


def test_wrong_options_are_refused(resolver):
    with pytest.raises(corefine.CorefineError, match="80 is no probability"):
        corefine.load(min_confidence=80)
    with pytest.raises(corefine.CorefineError, match=r"no 'quotes' to replace\. Choose quotations"):
        corefine.load(replace=["quotes"])
    with pytest.raises(ValueError, match="-1 to -1 is no span"):
        resolver.resolve("Hello").original_offset(-1)
