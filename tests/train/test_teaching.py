"""Learning from marks that cover only a few mentions."""

import json
import random
from pathlib import Path

import pytest
from correcting import at, write_lines
from hypothesis import given, settings
from hypothesis import strategies as st
from stories import PEOPLE, TEXT, THINGS, write_stories
from typer.testing import CliRunner

import corefine
from corefine.cli.train import app
from corefine.evaluate.marks import Mark, MarkedDocument
from corefine.link.revision import Standing, moved
from corefine.run.collection import run_collection
from corefine.run.settings import Settings
from corefine.source import Source
from corefine.train.coref import parse_sources
from corefine.train.teaching import split_marks

FIXTURES = Path(__file__).parents[1] / "fixtures"
NAMES = ["Ines Varga", "Paul Okoye", "Maria Lind", "David Roth", "Laura Chen", "Tom Reed"]


def train(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output


def mail(sender, reader, author, thing):
    """A secretary sends it, in the name of its author."""
    return (
        f"From: {sender}\nTo: {reader}\nSubject: The {thing}\n\nDictated by {author}.\n\n"
        f"I have ordered a {thing}. Anna liked it, and she will send it to you."
    )


def chain_of(model, text, wanted):
    found = corefine.load(model=model, fast=True).resolve(text)
    [mention] = [each for each in found.mentions if each.start == at(text, wanted)[0]]
    return [each.text for each in found.mentions if each.entity_id == mention.entity_id]


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    """The model of 40 mails, each with its *I* corrected, and what the command said."""
    folder, chance = tmp_path_factory.mktemp("mails"), random.Random(0)
    people = [chance.sample(NAMES, 3) for _ in range(40)]
    texts = [mail(*each, chance.choice(THINGS)) for each in people]
    inputs = write_lines(folder / "in.jsonl", *({"id": n, "text": text} for n, text in enumerate(texts)))
    run_collection([inputs], folder / "out", Settings(fast=True, exports=("jsonl",)), workers=1)
    corrections = (
        {"doc_id": number, "mention": at(text, "I"), "same_as": at(text, author)}
        for number, (text, (_, _, author)) in enumerate(zip(texts, people, strict=True))
    )
    path = write_lines(folder / "out" / "corrections.jsonl", *corrections)
    return folder / "model", train(path, "-o", folder / "model", "--fast")


NEW_MAIL = mail("Omar Haddad", "Rita Gomez", "Karl Weber", "printer")


def test_corrections_beat_a_rule_on_a_new_mail(taught):
    assert chain_of(None, NEW_MAIL, "I") == ["Omar Haddad", "I"]
    assert chain_of(taught[0], NEW_MAIL, "I") == ["Karl Weber", "I"]
    assert "gets 40 of the 40 marks right" in taught[1]
    assert "8 held-out marks: new model 100.0, shipped model 0.0" in taught[1]
    assert "Use the model" in taught[1]


@pytest.mark.parametrize("word", ["she", "it", "you"])
def test_what_was_not_marked_stays(taught, word):
    assert len(before := chain_of(None, NEW_MAIL, word)) > 1
    assert chain_of(taught[0], NEW_MAIL, word) == before


def test_a_corrected_export_beats_the_rule_too(taught, tmp_path):
    records = list(map(json.loads, (taught[0].parent / "out" / "results.jsonl").read_text().splitlines()))
    for record in records:
        entity = {each["start"]: each["entity_id"] for each in record["mentions"]}
        for each in record["mentions"]:
            if each["text"] == "I":
                each["entity_id"] = entity[at(record["text"], "by")[1] + 1]
    said = train(write_lines(tmp_path / "gold.jsonl", *records), "-o", tmp_path / "model", "--fast")
    assert chain_of(tmp_path / "model", NEW_MAIL, "I") == ["Karl Weber", "I"]
    assert "new model 100.0" in said


def cases(path, marked):
    rows = ({"marked": marked.format(*person, thing)} for person in PEOPLE for thing in THINGS)
    return write_lines(path, *rows)


def test_training_goes_on_from_a_users_model(taught, tmp_path):
    path = cases(tmp_path / "cases.jsonl", "{0} bought a {2}. Later {1} painted [it]0.")
    said = train(path, "-o", tmp_path / "model", "--model", taught[0])
    assert "new model 100.0, earlier model" in said
    assert [chain_of(tmp_path / "model", TEXT, word) for word in ("it", "she")] == [["it"], ["Helen", "she"]]
    assert chain_of(tmp_path / "model", NEW_MAIL, "I") == ["Karl Weber", "I"]


def test_whole_annotation_keeps_what_marks_have_taught(taught, tmp_path):
    train(write_stories(tmp_path / "gold.conll", 30), "-o", tmp_path / "model", "--model", taught[0])
    assert chain_of(tmp_path / "model", NEW_MAIL, "I") == ["Karl Weber", "I"]


def test_marks_that_nothing_can_be_learned_from_get_no_recommendation(tmp_path):
    path = cases(tmp_path / "cases.jsonl", "[{0}]1 bought a {2}. [Later]1 {1} painted it.")
    said = train(path, "-o", tmp_path / "model", "--model", FIXTURES / "v3" / "fast-model")
    assert "could learn nothing from 30" in said
    assert "The new model is no better" in said
    assert "Use the model" not in said


def test_a_handful_of_marks_is_refused(tmp_path):
    path = write_lines(tmp_path / "cases.jsonl", *[{"marked": "[Al]1 said [he]1 left."}] * 3)
    with pytest.raises(corefine.CorefineError, match="3 marks are too few"):
        train(path, "-o", tmp_path / "model")
    assert not (tmp_path / "model").exists()


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.integers(1, 40), min_size=1, max_size=12).filter(lambda sizes: sum(sizes) >= 10))
def test_about_a_fifth_of_the_marks_are_held_out(sizes):
    documents = [MarkedDocument("", Source(""), tuple(Mark((n, n)) for n in range(size))) for size in sizes]
    trained, held = split_marks(documents)
    assert [a.marks + b.marks for a, b in zip(trained, held, strict=True)] == [d.marks for d in documents]
    assert sum(sizes) // 5 <= sum(len(each.marks) for each in held) <= 0.4 * sum(sizes)


@pytest.fixture(scope="module")
def standing():
    method = corefine.load(fast=True).method
    text = "Anna met Tom. She liked him. Anna said, “I like you.” Tom smiled, and he left."
    [analysis] = method.analyse(parse_sources([Source(text)]))
    return Standing(method.linker, analysis, method.unrevised([analysis])[0])


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.dictionaries(st.integers(0, 8), st.integers(-1, 8), max_size=4))
def test_any_moves_give_links_that_point_back_and_join_what_was_asked(standing, targets):
    moves = {mention: (target, 0.7) for mention, target in targets.items() if target != mention}
    linked = moved(standing, moves)
    assert all(link.antecedent < number for number, link in enumerate(linked.links) if link)
    chain = linked.chain_numbers()
    assert all(chain[mention] == chain[target] for mention, (target, _) in moves.items() if target >= 0)
    assert moves or linked == standing.linked
