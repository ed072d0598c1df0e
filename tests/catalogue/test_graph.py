import csv
from dataclasses import replace
from pathlib import Path

import networkx as nx
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from annotated import annotated, write_marked, write_results
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from corefine.catalogue import store
from corefine.catalogue.graph import write_graph
from corefine.catalogue.graph_files import Graph, graph_writer
from corefine.cli.catalogue import app
from corefine.errors import CorefineError
from corefine.tables.folder import RESULTS_FORMAT, open_results, part_path

TALK = annotated(
    "talk",
    '"One," said [Ann Lee|p1] to [Bo Ray|p2]. "Two," [she|p1] said. '
    '"Three," said [the cook|p3]. "Four." "Five."',
    said=[('"One,"', "p1"), ('"Two,"', "p1"), ('"Three,"', "p3"), ('"Four."', "p2"), ('"Five."', "p1")],
)
TALK = replace(
    TALK,
    quotations=[
        replace(q, addressee_id=to) for q, to in zip(TALK.quotations, [1, 1, 0, None, 0], strict=True)
    ],
)


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    trip = "[Ann Lee|p1] met [Bo Ray|p2]. In [Oslo|l1], [she|p1] paid [Bo Ray|p2] [her|p1] dues. [Rome|l2]."
    return write_results(
        tmp_path_factory.mktemp("out"), [annotated("trip", trip), annotated("x", "No."), TALK]
    )


def ties(path, *columns):
    graph = nx.read_graphml(path)
    names, order = dict(graph.nodes(data="name")), tuple if graph.is_directed() else sorted
    return {
        tuple(order([names[one], names[other]])): tuple(data[column] for column in columns)
        for one, other, data in graph.edges(data=True)
    }


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_collection_ties_those_who_share_a_sentence(out, tmp_path):
    assert write_graph(out, tmp_path / "all.graphml") == (4, 3)
    assert ties(tmp_path / "all.graphml", "weight", "n_documents") == {
        ("Ann Lee", "Bo Ray"): (3, 2),
        ("Ann Lee", "Oslo"): (1, 1),
        ("Bo Ray", "Oslo"): (1, 1),
    }
    ann, *_ = nx.read_graphml(tmp_path / "all.graphml").nodes.values()
    assert ann == {"name": "Ann Lee", "semantic_class": "person", "n_mentions": 5, "n_documents": 2}
    assert write_graph(out, tmp_path / "main.graphml", min_mentions=2) == (2, 1)


def test_a_document_ties_speakers_to_their_addressees(out, tmp_path):
    ran = CliRunner().invoke(app, ["graph", str(out), "talk", "-o", str(tmp_path / "talk.graphml")])
    assert "Wrote 2 edges among 3 entities" in ran.stderr
    assert ties(tmp_path / "talk.graphml", "weight") == {
        ("Ann Lee", "Bo Ray"): (2,),
        ("the cook", "Ann Lee"): (1,),
    }
    assert write_graph(out, tmp_path / "empty.graphml", "x") == (0, 0)


def with_column(path, name, values):
    table = pq.read_table(path)
    table = table.drop_columns([name]) if name in table.column_names else table
    pq.write_table(table.append_column(name, pa.array(values)), path)


def test_an_unsure_addressee_makes_no_tie(tmp_path):
    out = write_results(tmp_path / "out", [TALK])
    run = open_results(out).run
    with_column(part_path(out, "quotations", 0), "addressee_confidence", [0.5, None, 0.51, None, None])
    RESULTS_FORMAT.seal(out, out.glob("*/part-*"), {key: run[key] for key in ("command", "parts", "rows")})
    write_graph(out, tmp_path / "talk.graphml", "talk")
    assert ties(tmp_path / "talk.graphml", "weight") == {
        ("Ann Lee", "Bo Ray"): (1,),
        ("the cook", "Ann Lee"): (1,),
    }


@pytest.mark.parametrize(("doc_id", "others"), [(None, []), ("talk", ["chain-2"])])
def test_the_key_of_an_entity_is_its_id(tmp_path, doc_id, others):
    folder = write_results(tmp_path / "out", [TALK]) / store.FOLDER
    with_column(folder / store.ENTITIES.entries, "entity_key", ['ann "&" lee', "bo"])
    store.CATALOGUE_FORMAT.seal(folder, [folder / name for name in store.FILES], {})
    write_graph(tmp_path / "out", tmp_path / "g.graphml", doc_id)
    assert list(nx.read_graphml(tmp_path / "g.graphml")) == ['ann "&" lee', "bo", *others]


def test_csv_has_the_edges_and_the_nodes(out, tmp_path):
    write_graph(out, tmp_path / "ties.csv")
    first, *_ = rows_of(tmp_path / "ties.csv")
    names = {row["id"]: row["name"] for row in rows_of(tmp_path / "ties.nodes.csv")}
    assert (names[first["source"]], first["target_name"], first["weight"]) == ("Ann Lee", "Bo Ray", "3")


def write_names(path, names):
    nodes = [(f"n{number}", name) for number, name in enumerate(names)]
    graph_writer(path, False)(Graph(False, {"name": str}, nodes, {}, []))


def test_a_spreadsheet_keeps_names_as_text(tmp_path):
    changed, kept = ["=cmd|x", " +1", "-A", "@home", "007", "1/2", "1e5", "TRUE"], ['Zoë; "Z"', "3M", "e"]
    write_names(tmp_path / "g.csv", changed + kept)
    assert [row["name"] for row in rows_of(tmp_path / "g.nodes.csv")] == [f"'{n}" for n in changed] + kept


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.text("<>&\"']a😀\x00\x1b\uffff", min_size=1))
def test_any_name_comes_back_from_graphml(tmp_path_factory, name):
    write_names(path := tmp_path_factory.mktemp("graph") / "g.graphml", [name])
    assert nx.read_graphml(path).nodes["n0"]["name"] == name.translate(dict.fromkeys([0, 27, 0xFFFF], " "))


def test_a_long_list_of_names_gives_ties_in_proportion(tmp_path):
    out = write_marked(tmp_path / "out", ", ".join(f"[Ann Lee{n}x|p{n}]" for n in range(200)))
    n_nodes, n_edges = write_graph(out, tmp_path / "g.csv")
    assert n_nodes == 200 and 200 < n_edges <= 10 * 200


@pytest.mark.parametrize("version", ["v1", "v2", "v3", "v4"])
def test_stored_results_have_a_graph(tmp_path, version):
    stored = Path(__file__).parents[1] / "fixtures" / version / "catalogued"
    first = open_results(stored).read("documents", ["doc_id"])["doc_id"][0].as_py()
    for doc_id in (None, first):
        write_graph(stored, tmp_path / "g.graphml", doc_id, force=True)
        assert "Ann Lee" in nx.get_node_attributes(nx.read_graphml(tmp_path / "g.graphml"), "name").values()


def test_errors_name_the_cause_and_nothing_is_lost(out, tmp_path):
    with pytest.raises(CorefineError, match=r"\.graphml or \.csv"):
        write_graph(out, tmp_path / "g.json")
    with pytest.raises(CorefineError, match="no document 'tlak'"):
        write_graph(out, tmp_path / "g.csv", "tlak")
    (tmp_path / "g.nodes.csv").write_text("mine")
    with pytest.raises(CorefineError, match="--force"):
        write_graph(out, tmp_path / "g.csv")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
