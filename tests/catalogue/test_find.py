import json
import subprocess
import sys
from pathlib import Path

import pytest
from annotated import annotated, write_marked, write_results
from hypothesis import given, settings
from hypothesis import strategies as st
from searches import DOCUMENTS, QUERIES
from typer.testing import CliRunner

from corefine.catalogue.excerpts import choose_excerpts
from corefine.catalogue.search import find
from corefine.cli.catalogue import app
from corefine.errors import CorefineError


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return write_marked(
        tmp_path_factory.mktemp("out"),
        "A letter from [Marie Curie|p1] was under [the sea wall|t1].\x1bc",
        "[Pierre Curie|p1] taught. [He|p1] cycled.",
        "😀 [Marie Curie|p1] met Dr. Lee. It rained. [Curie|p1] left.\n\nLater [she|p1] won\na prize.",
    )


def test_documents_are_ranked_and_pronouns_are_found(out):
    hits = find(out, "marie curie").hits
    assert [(hit.doc_id, hit.n_mentions) for hit in hits] == [("2", 3), ("0", 1)]
    texts = [passage.text for passage in hits[0].passages]
    assert texts == ["😀 Marie Curie met Dr. Lee.", "Curie left.", "Later she won\na prize."]
    assert [p.text for p in find(out, "Marie Curie", passages=2).hits[0].passages] == [texts[0], texts[2]]


@pytest.mark.parametrize(
    ("query", "documents"),
    [
        ("Curie", "012"),
        ("Prof. Pierre Curie", "1"),
        ("Curie, Marie", "02"),
        ("sea walls", "0"),
        ("Irène Curie", ""),
    ],
)
def test_queries(out, query, documents):
    assert "".join(sorted(hit.doc_id for hit in find(out, query).hits)) == documents


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    return write_results(tmp_path_factory.mktemp("searched"), DOCUMENTS)


@pytest.mark.parametrize("query", QUERIES)
def test_the_table_of_queries(searched, query):
    shown = {}
    for hit in find(searched, query).hits:
        marked = [p.text[start - p.start : end - p.start] for p in hit.passages for start, end in p.mentions]
        shown.setdefault(hit.doc_id, next((words for words in marked if words != "he"), None))
    assert list(shown.items()) == QUERIES[query]


def test_a_near_miss_says_so(searched):
    assert [hit.words_apart for hit in find(searched, "pure radium").hits] == [False, False, True]
    assert "not as a phrase" in CliRunner().invoke(app, ["find", str(searched), "queen of hearts"]).stdout


def test_the_longest_query_is_searched(searched):
    assert find(searched, " ".join(chr(0x4E00 + n) for n in range(500))).hits == []


def test_the_command_prints_plain_passages(out):
    printed = CliRunner().invoke(app, ["find", str(out), "Marie", "Curie"], color=True).stdout
    assert "[she]" in printed and "\x1bc" not in printed
    first = CliRunner().invoke(app, ["find", str(out), "Marie Curie", "--json", "--limit", "1"])
    assert json.loads(first.stdout)["passages"][0]["mentions"] == [[2, 13]]
    assert "2 documents" in first.stderr


def test_find_does_not_load_the_parser(out):
    command = [sys.executable, "-X", "importtime", "-c", "from corefine.cli.main import main; main()"]
    done = subprocess.run([*command, "find", out, "Curie"], capture_output=True, text=True, check=True)
    assert "Pierre Curie" in done.stdout and "spacy\n" not in done.stderr


def test_errors_name_the_cause(out, tmp_path):
    with pytest.raises(CorefineError, match="no words"):
        find(out, "?!")
    with pytest.raises(CorefineError, match="limit is 1,000"):
        find(out, "a " * 600)
    with pytest.raises(CorefineError, match="corefine it"):
        find(write_marked(tmp_path / "it", "It rained.", command="it"), "rain")
    table = write_marked(tmp_path / "damaged", "[Ann|p1]") / "catalogue/entities.parquet"
    table.write_bytes(table.read_bytes()[::-1])
    with pytest.raises(CorefineError, match="damaged"):
        find(tmp_path / "damaged", "Ann")


def test_an_empty_collection(tmp_path):
    assert find(write_marked(tmp_path), "Ann").hits == []


@pytest.mark.parametrize("version", ["v1", "v2", "v3", "v4"])
def test_a_stored_catalogue_opens(version):
    stored = Path(__file__).parents[1] / "fixtures" / version / "catalogued"
    (hit,) = find(stored, "Ann Lee").hits
    assert [passage.text for passage in hit.passages] == ["Ann Lee has a boat.", "She sails."]
    assert [(hit.matched, hit.passages[0].text) for hit in find(stored, "sails").hits] == [
        ("text", "She sails.")
    ]
    assert find(stored, "Ann Lea").suggestions == ["Ann Lee"]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    found = [
        annotated("review", "[Jane Austen|p1] is read by [Helen Okafor|p2].", title="On Jane Austen's heirs"),
        annotated(
            "novel",
            "\nIt was 1814. [Anne|p1] waited.",
            title="Persuasion",
            metadata={"author": "Austen, Jane"},
        ),
        annotated(
            "apart", "Pure salts glow. So does radium, OR NOT.", metadata={"shelf": "Austen \x1bc Jane 7"}
        ),
        annotated("phrase", "😀\0\1 They made café au lait. Then they made pure RADIUM."),
        annotated("family", "[Mr Musgrove|p1], [he|p1] and [Mrs Musgrove|p2]."),
    ]
    return write_results(tmp_path_factory.mktemp("library"), found)


def test_titles_and_metadata_are_searched_and_shown(library):
    hits = find(library, "jane austen").hits
    assert [(hit.doc_id, hit.matched) for hit in hits] == [
        ("novel", "metadata"),
        ("review", "entity"),
        ("apart", "metadata"),
    ]
    assert (hits[0].title, hits[0].metadata) == ("Persuasion", {"author": "Austen, Jane"})
    assert [passage.text for passage in hits[0].passages] == ["It was 1814."]
    printed = CliRunner().invoke(app, ["find", str(library), "Austen"], color=True).stdout
    assert "Persuasion | author: Austen, Jane" in printed and "\x1bc" not in printed


def test_the_words_of_the_text_are_searched_with_the_phrase_first(library):
    def matches(query):
        return [
            (
                hit.doc_id,
                [p.text[start - p.start : end - p.start] for p in hit.passages for start, end in p.mentions],
            )
            for hit in find(library, query).hits
        ]

    assert matches("pure radium") == [
        ("phrase", ["pure RADIUM"]),
        ("apart", ["Pure salts glow. So does radium"]),
    ]
    assert matches("cafe") == [("phrase", ["café"])]
    assert matches("salt") == [("apart", ["salts"])]
    assert matches('radium OR "NOT') == [("apart", ["radium, OR NOT"])]
    assert matches("radi*") == matches("words:radium") == []


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.sampled_from([*"\"'*^:()-+{}\0\udc80_ ", " AND ", "NEAR(", "Mr "]), max_size=5))
def test_a_query_stays_text(library, pieces):
    assert find(library, "".join(["zebra ", *pieces])).hits == []


def test_a_title_narrows_a_surname(library):
    assert [hit.name for hit in find(library, "Mrs. Musgrove").hits] == ["Mrs Musgrove"]
    assert [hit.name for hit in find(library, "Musgrove").hits] == ["Mr Musgrove", "Mrs Musgrove"]
    assert [hit.name for hit in find(library, "Dr Okafor").hits] == ["Helen Okafor"]


@pytest.mark.parametrize(
    ("query", "names"),
    [("Okafur", ["Helen Okafor"]), ("Dr Helne Okafur", ["Helen Okafor"]), ("Okafor", []), ("Zanzibar", [])],
)
def test_near_names_are_suggested(library, query, names):
    assert find(library, query).suggestions == names
    said = CliRunner().invoke(app, ["find", str(library), query]).stderr
    assert ("Did you mean 'Helen Okafor'?" in said) == bool(names)


@settings(derandomize=True, deadline=None)
@given(st.text("Ab .\n”", min_size=1, max_size=500), st.data())
def test_passages_hold_their_mentions(text, data):
    spans = st.tuples(st.integers(0, len(text) - 1), st.integers(1, 30))
    mentions = [
        {"start": start, "end": min(start + length, len(text)), "kind": "name"}
        for start, length in data.draw(st.lists(spans, max_size=8))
    ]
    passages = choose_excerpts(text, mentions, 8)
    assert sum(len(passage.mentions) for passage in passages) == len(mentions)
    for passage in passages:
        assert passage.text == text[passage.start : passage.end]
        assert all(passage.start <= start and end <= passage.end for start, end in passage.mentions)


@pytest.mark.parametrize("title", ["Senator", "Bishop", "Rabbi", "Admiral", "Lady", "Sister", "Mme"])
def test_a_person_is_found_without_any_title(tmp_path, title):
    out = write_marked(tmp_path, f"[{title} Ann Lee|p1] spoke.", "[Martin Luther King Jr.|p1] spoke.")
    assert [hit.doc_id for hit in find(out, "Ann Lee").hits] == ["0"]
    assert [hit.doc_id for hit in find(out, "Martin Luther King Jr").hits] == ["1"]
