import json
from dataclasses import replace
from pathlib import Path

import pytest
from annotated import annotated, write_marked, write_results
from hypothesis import example, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from corefine.catalogue.cast import read_casts
from corefine.catalogue.search import find
from corefine.cli.catalogue import app
from corefine.errors import CorefineError
from corefine.read.items import Document
from corefine.tables.rows import Findings

ROOT = Path(__file__).parents[2]
STORY = annotated(
    "story",
    '[A cat|a1] said "Go". [Ann Lee|p1] left [Oslo|l1] with [a man|p2]. "No", said [Ann|p1]. '
    '"Why?" [She|p1] sat. [A sign|t1] read "Stop".',
    said=[('"Go"', "a1"), ('"Stop"', "t1"), ('"No"', "p1"), ('"Why?"', None)],
    title="A [bold]tale\x1bc :cat:",
)


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return write_results(
        tmp_path_factory.mktemp("out"), [annotated("a", "Rain."), annotated("b", "[Bo|p1]"), STORY]
    )


def unfound_names(out):
    """Each name and alias of a cast that does not lead `find` to that person's first mention."""
    return [
        name
        for cast in read_casts(out)
        for person in cast.people
        for name in (person.name, *person.aliases)
        if not any(
            hit.doc_id == cast.doc_id and any(person.mentions[0] in p.mentions for p in hit.passages)
            for hit in find(out, name, limit=100, passages=100).hits
        )
    ]


def test_the_cast_has_the_named_people_and_whoever_speaks(out):
    (cast,) = read_casts(out, "story")
    assert [(p.name, p.aliases, p.n_mentions, p.n_quotations) for p in cast.people] == [
        ("Ann Lee", ["Ann"], 3, 1),
        ("A cat", [], 1, 1),
    ]
    assert [STORY.document.text[slice(*span)] for span in cast.people[0].quotations] == ['"No"']
    assert [len(cast.people) for cast in read_casts(out)] == [0, 1, 2]
    assert unfound_names(out) == []


def test_groups_bare_pronouns_and_stray_repeats_are_no_members(tmp_path):
    marked = '[Ann|p1] met [an Italian|p2] and [Normans|p3]. "Hm," [he|p4] said. [She|p1] wrote "[Ann|p5]".'
    story = annotated("story", marked, said=[('"Hm,"', "p4")])
    mentions = [replace(m, number="plural") if m.text == "Normans" else m for m in story.mentions]
    (cast,) = read_casts(write_results(tmp_path, [replace(story, mentions=mentions)]))
    assert [(person.name, person.n_mentions) for person in cast.people] == [("Ann", 2)]


def test_the_command_prints_a_table_or_json(out):
    assert CliRunner().invoke(app, ["cast", str(out), "story"]).stdout.splitlines() == [
        "story: A [bold]tale c :cat:",
        "Name     Mentions  Quotations  Gender    Aliases",
        "Ann Lee         3           1  feminine  Ann",
        "A cat           1           1  unknown",
        "",
    ]
    main = CliRunner().invoke(app, ["cast", str(out), "--min-mentions", "2", "--json"]).stdout
    assert [(row["name"], row["gender"]) for row in map(json.loads, main.splitlines())] == [
        ("Ann Lee", "feminine")
    ]
    first = CliRunner().invoke(app, ["cast", str(out), "--json"]).stdout.splitlines()[0]
    assert json.loads(first).items() >= {"doc_id": "b", "name": "Bo", "mentions": [[0, 2]]}.items()


def test_errors_name_the_cause(out, tmp_path):
    with pytest.raises(CorefineError, match=r"no document 'stroy'.*such as 'story'"):
        read_casts(out, "stroy")
    with pytest.raises(CorefineError, match="corefine it"):
        read_casts(write_marked(tmp_path, "It rained.", command="it"))


@pytest.mark.parametrize("version", ["v1", "v2", "v3", "v4"])
def test_stored_results_have_a_cast(version):
    cast, *_ = read_casts(ROOT / "tests/fixtures" / version / "catalogued")
    assert [(person.name, person.n_mentions) for person in cast.people] == [("Ann Lee", 2)]


NAMES = [
    "Sir Walter Elliot", "Sir Walter", "William Walter Elliot", "Mr Elliot", "Mrs. Elliot’s", "Elliot",
    "Walter", "Lady Russell", "the Admiral", "Captain", "Mr", "X", "Dr. J. R. Núñez Jr.", "President Elliot",
    "Elliot & Co", "a Mr Elliot", "Dear Miss Elliot",
]  # fmt: skip
TEXTS = st.lists(st.tuples(st.sampled_from(NAMES), st.sampled_from("123")), min_size=1, max_size=6)


@settings(derandomize=True, deadline=None, max_examples=25)
@example([[("a Mr Elliot", "1"), ("Elliot", "2"), ("William Walter Elliot", "2")]])
@given(st.lists(TEXTS, min_size=1, max_size=3))
def test_every_name_is_found_however_the_chains_fall(tmp_path_factory, texts):
    marked = [" and ".join(f"[{name}|p{chain}]" for name, chain in text) for text in texts]
    assert unfound_names(write_marked(tmp_path_factory.mktemp("out"), *marked)) == []


def test_a_name_from_a_wrong_link_is_found_only_in_its_document(tmp_path):
    write_marked(tmp_path, "[William Elliot|p1] or [Lady Russell|p1]", "[William Elliot|p1]")
    assert [hit.doc_id for hit in find(tmp_path, "Lady Russell").hits] == ["0"]


def test_every_name_in_the_examples_is_found(resolver, tmp_path):
    documents = [Document(path.name, "", path.read_text()) for path in sorted(ROOT.glob("examples/*.txt"))]
    write_results(tmp_path, [Findings.of(document, resolver(document.text)) for document in documents])
    assert sum(len(cast.people) for cast in read_casts(tmp_path)) > 2
    assert unfound_names(tmp_path) == []
