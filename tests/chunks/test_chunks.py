import json
import re
from dataclasses import asdict, replace
from pathlib import Path
from uuid import UUID

import pyarrow.parquet as pq
import pytest
from annotated import annotated, write_results
from typer.testing import CliRunner

from corefine import CorefineError, Resolution
from corefine.chunks import chunk, read_chunks
from corefine.cli.main import app
from corefine.rewrite.edits import Edit, applied

FIXTURES = Path(__file__).parents[1] / "fixtures"


def findings(marked, *replaced, **about):
    """Each of `replaced` is a mention, its source, the new words and their confidence."""
    found = annotated("story", marked, **about)
    edits = [
        Edit(number, source, found.mentions[number].start, found.mentions[number].end, *rest)
        for number, source, *rest in replaced
    ]
    text, rows = applied(found.document.text, edits)
    return replace(found, resolved_text=text, substitutions=rows)


def resolution(found):
    rows = (found.mentions, found.entities, (), found.quotations, found.substitutions)
    return Resolution(found.document.text, found.resolved_text, *map(tuple, rows))


def texts(marked, size, *replaced):
    return [passage.text for passage in chunk(resolution(findings(marked, *replaced)), size)]


STORY = findings(
    "[Marie Curie|p1] came to [Paris|l1]. [She|p1] studied there.\n\n[She|p1] won, and [she|p1] taught.",
    *((number, 0, "Marie Curie", 0.95) for number in (2, 3, 4)),
    title="A life",
    metadata={"year": "1903"},
)


def test_only_the_first_mention_in_a_chunk_is_named():
    first, second = chunk(resolution(STORY), 60)
    assert first.text == "Marie Curie came to Paris. She studied there."
    assert second.text == "Marie Curie won, and she taught."
    assert STORY.document.text[second.start : second.end] == "She won, and she taught."
    assert [[entity.name for entity in c.entities] for c in (first, second)] == [
        ["Marie Curie", "Paris"],
        ["Marie Curie"],
    ]


@pytest.mark.parametrize(
    ("opening", "later", "expected"),
    [
        ("[Helen Okafor|p1]", "[Okafor|p1] left, and [Okafor|p1] won.", "Helen Okafor left, and Okafor won."),
        ("[Helen Okafor|p1]", "[Dr Okafor|p1] left the town.", "Dr Helen Okafor left the town."),
        ("[Helen Okafor|p1]", "We saw [Okafor's|p1] house.", "We saw Helen Okafor's house."),
        ("[Halden Foods|o1]", "[The company|o1] grew a lot.", "Halden Foods grew a lot."),
        ("[Halden Foods|o1]", "[The company that we like|o1] grew.", "The company that we like grew."),
        ("[Halden Foods|o1]", "That was [the winner|o1] then.", "That was the winner then."),
        ("[Helen Okafor|p1]", "We like the [Okafor|p1] Library.", "We like the Okafor Library."),
        ("[Halden Foods|o1]", "We like [HF|o1] a lot.", "We like HF (Halden Foods) a lot."),
        ("[Helen Okafor|p1]", '"[Okafor|p1] won," [Okafor|p1] said.', '"Okafor won," Helen Okafor said.'),
        ("[Helen Okafor|p1]", "[She|p1] left, and [Okafor|p1] won.", "She left, and Helen Okafor won."),
    ],
)
def test_short_names_and_descriptions_get_the_full_name(opening, later, expected):
    assert texts(f"{opening} was in the news again and again.\n\n{later}", 50)[1:] == [expected]


@pytest.mark.parametrize(
    ("opening", "later", "expected"),
    [
        ("[Overwhelmed UPS|o1] hires.", "[UPS|o1] is late, and [UPS|o1] is sorry.", "UPS"),
        ("We sell [Acme's Services|o1].", "[Services|o1] end, and [Services|o1] begin.", "Services"),
        ("[Angry Okafor|p1] quits", "[Okafor|p1] left, and [Okafor|p1] won.", "Okafor"),
        ("We read [angry Twitter|o1].", "[Twitter|o1] won, and [Twitter|o1] lost.", "Twitter"),
        ("We met [Amos Vane Jr.|p1] today.", "[Vane|p1] won, and [Vane|p1] lost.", "Vane"),
        ("We cloned [Murine Fhit|o1].", "[Fhit|o1] binds, and [Fhit|o1] acts.", "Fhit"),
        (
            "We sued [Obama State Office|o1].",
            "[State Office|o1] won, and [State Office|o1] lost.",
            "State Office",
        ),
        ("We use [Ansible|o1] and [Ansible Playbooks|o1].", "[Ansible|o1] runs well.", "Ansible"),
        ("We use [Meta Platforms|o1].", "[Meta|o1] won, and [Meta|o1] lost.", "Meta Platforms"),
        ("[Chapter 2 Margaret|p1] came.", "[Margaret|p1] won, and [Margaret|p1] lost.", "Margaret"),
        ("We saw [Cara mia|p1] today.", "[Cara|p1] won, and [Cara|p1] lost.", "Cara"),
        (
            "We met [Leader of the House|p1].",
            "[Leader of the House|p1] won, and lost.",
            "Leader of the House",
        ),
        ("We read [New York Times|o1].", "[Times|o1] won, and [Times|o1] lost.", "New York Times"),
    ],
)
def test_an_entity_is_named_as_the_document_usually_calls_it(opening, later, expected):
    last = chunk(
        resolution(findings(f"{opening}\n\nThat is all the news that there is for today, too.\n\n{later}")),
        50,
    )[-1]
    assert re.match(rf"{expected} [a-z]", last.text)
    assert [entity.name for entity in last.entities] == [expected]


def test_search_text_has_title_heading_and_doubtful_names():
    found = findings(
        "[Marie Curie|p1] joined [Halden Foods|o1] in the spring.\n\nLater life\n\nAll went well for a time."
        "\n\n[She|p1] left [the firm|o1] when [she|p1] won."
    )
    last = chunk(resolution(found), 40, min_confidence=1, title="Pioneers")[-1]
    assert last.text == "She left the firm when she won."
    passage = "She (Marie Curie) left the firm (Halden Foods) when she (Marie Curie) won."
    assert last.search_text == f"Pioneers\nLater life\n{passage}"


def test_ids_are_stable_and_differ_between_documents():
    def ids(found, **options):
        return [UUID(passage.uuid) for passage in chunk(resolution(found), 60, **options)]

    other = findings("Hello.")
    assert ids(STORY, doc_id="a")[0] == ids(other, doc_id="a")[0]
    assert len({*ids(STORY, doc_id="a"), *ids(STORY, doc_id="b"), *ids(STORY), *ids(other)}) == 7


@pytest.mark.parametrize(("confidence", "expected"), [(0.95, "Ann Lee"), (0.82, "Lee"), (0.5, "She")])
def test_a_replacement_grows_only_if_that_is_sure_too(confidence, expected):
    story = "[Ann Lee|p1] came. [Lee|p1] sat.\n\n[She|p1] left town."
    assert texts(story, 25, (2, 1, "Lee", confidence))[1] == f"{expected} left town."


@pytest.mark.parametrize(
    ("marked", "size", "expected"),
    [
        ("One two three.\n\nFour. Five six.", 25, ["One two three.", "Four. Five six."]),
        ("One.\r\n\r\nTwo three four. Five six.", 25, ["One.\r\n\r\nTwo three four.", "Five six."]),
        ("One two three.\n\nHeading\n\nFour five.", 25, ["One two three.", "Heading\n\nFour five."]),
        ("We sat. Mr. Lee came in.", 20, ["We sat.", "Mr. Lee came in."]),
        ("We sat. [Acme Inc. Europe|o1] won.", 22, ["We sat.", "Acme Inc. Europe won."]),
        ("We sat. A hard\nwrap ends no line.", 25, ["We sat.", "A hard\nwrap ends no line."]),
        ("One two three, four five six.", 20, ["One two three,", "four five six."]),
        ("abcdefg", 3, ["abc", "def", "g"]),
        (" \n", 3, []),
    ],
)
def test_cuts(marked, size, expected):
    assert texts(marked, size) == expected


@pytest.fixture
def out(tmp_path):
    write_results(tmp_path / "out", [annotated("empty", ""), annotated("short", "Hello."), STORY])
    return tmp_path / "out"


def run(*arguments):
    return CliRunner().invoke(app, ["chunks", *map(str, arguments)], catch_exceptions=False)


def test_stored_results_give_the_same_chunks_in_each_format(out, tmp_path):
    labels = {"doc_id": "story", "source": "story.txt", "title": "A life", "metadata": {"year": "1903"}}
    stored = list(read_chunks(out, 60))
    direct = chunk(resolution(STORY), 60, doc_id="story", title="A life")
    assert stored[1:] == [replace(passage, **labels) for passage in direct]
    for name in ("a.jsonl", "new/a.parquet"):
        assert "Wrote 3 chunks" in run(out, "-o", tmp_path / name, "--size", 60).output
    lines = list(map(json.loads, (tmp_path / "a.jsonl").read_text().splitlines()))
    assert lines == json.loads(json.dumps(list(map(asdict, stored))))
    assert lines == pq.read_table(tmp_path / "new/a.parquet").to_pylist(maps_as_pydicts="strict")


def test_nothing_is_overwritten_unasked(out, tmp_path):
    (tmp_path / "a.jsonl").write_text("mine")
    for arguments, message in [
        ([tmp_path / "a.jsonl"], "exists.*--force"),
        ([tmp_path / "a.csv"], "names no format"),
        ([out / "documents" / "part-000000.parquet", "--force"], "part of the results"),
    ]:
        with pytest.raises(CorefineError, match=message):
            run(out, "-o", *arguments)
    assert (tmp_path / "a.jsonl").read_text() == "mine"
    run(out, "-o", tmp_path / "a.jsonl", "--force")
    assert "Hello." in (tmp_path / "a.jsonl").read_text()


def test_wrong_input_is_refused(out, tmp_path):
    write_results(tmp_path / "it", [STORY], command="it")
    with pytest.raises(CorefineError, match="Run `corefine resolve`"):
        read_chunks(tmp_path / "it")
    with pytest.raises(CorefineError, match="size 0 holds nothing"):
        read_chunks(out, 0)


def test_results_of_version_1_get_names_from_their_links():
    chunks = read_chunks(FIXTURES / "v1" / "results", 45)
    assert [passage.text for passage in chunks] == [
        "Odette bought a boat.",
        "It is clear that Odette loves it.",
        "Odette sails every week.",
    ]
