"""Write a graph as GraphML, or as two tables of CSV."""

import csv
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

from corefine.errors import CorefineError
from corefine.storage.files import published

_GRAPHML_TYPES = {str: "string", int: "long"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# A spreadsheet would run these as formulas, or turn them into numbers, dates or truth values.
_NOT_KEPT_AS_TEXT = re.compile(r"\s*[=+\-@＝＋－＠].*|\W*\d[\W\de]*|true|false", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True, slots=True)
class Graph:
    is_directed: bool
    node_columns: dict[str, type]
    nodes: list[tuple]
    """The id, and then the columns. The first of those is the name."""
    edge_columns: dict[str, type]
    edges: Iterable[tuple]
    """The ids of the two ends, and then the columns."""


class Sizes(NamedTuple):
    n_nodes: int
    n_edges: int


def graph_files(path: Path) -> list[Path]:
    """In CSV, `path` has the edges and a second file the nodes."""
    if path.suffix.lower() == ".graphml":
        return [path]
    if path.suffix.lower() == ".csv":
        return [path, path.with_suffix(f".nodes{path.suffix}")]
    raise CorefineError(f"{path} names no format for a graph. End the name in .graphml or .csv.")


def graph_writer(path: Path, force: bool) -> Callable[[Graph], Sizes]:
    """Refuses a bad name at once, before the graph is made."""
    files = graph_files(path)
    for file in files:
        if file.is_dir():
            raise CorefineError(f"{file} is a folder. Give the name of a file.")
        if file.exists() and not force:
            raise CorefineError(f"{file} exists. Choose another name, or replace it with --force.")

    def write(graph: Graph) -> Sizes:
        path.parent.mkdir(parents=True, exist_ok=True)
        with published(path) as partial:
            if len(files) == 1:
                return Sizes(len(graph.nodes), _write_graphml(graph, partial))
            with published(files[1]) as nodes:
                return _write_tables(graph, nodes, partial)

    return write


def _write_graphml(graph: Graph, path: Path) -> int:
    def data(kind: str, columns: Iterable[str], values: list) -> str:
        pairs = zip(columns, values, strict=True)
        return "".join(f'<data key="{kind}_{name}">{escape(str(value))}</data>' for name, value in pairs)

    n_edges = 0
    with path.open("w", encoding="utf-8") as file:

        def line(xml: str) -> None:
            print(_NOT_IN_XML.sub(" ", xml), file=file)

        line('<?xml version="1.0" encoding="UTF-8"?>')
        line('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">')
        for kind, columns in (("node", graph.node_columns), ("edge", graph.edge_columns)):
            for name, holds in columns.items():
                described = f'attr.name="{name}" attr.type="{_GRAPHML_TYPES[holds]}"'
                line(f'<key id="{kind}_{name}" for="{kind}" {described}/>')
        line(f'<graph edgedefault="{"directed" if graph.is_directed else "undirected"}">')
        for node, *values in graph.nodes:
            line(f"<node id={quoteattr(node)}>{data('node', graph.node_columns, values)}</node>")
        for source, target, *values in graph.edges:
            ends = f"source={quoteattr(source)} target={quoteattr(target)}"
            line(f"<edge {ends}>{data('edge', graph.edge_columns, values)}</edge>")
            n_edges += 1
        line("</graph>\n</graphml>")
    return n_edges


def _write_tables(graph: Graph, nodes: Path, edges: Path) -> Sizes:
    names = {node: name for node, name, *_ in graph.nodes}
    named_edges = ((*edge, names[edge[0]], names[edge[1]]) for edge in graph.edges)
    return Sizes(
        _write_csv(nodes, ["id", *graph.node_columns], graph.nodes),
        _write_csv(
            edges, ["source", "target", *graph.edge_columns, "source_name", "target_name"], named_edges
        ),
    )


def _write_csv(path: Path, header: list[str], rows: Iterable[tuple]) -> int:
    # Without the byte order mark, Excel misreads every accent.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerow(header)
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        return sum(bool(writer.writerow(map(_as_text, row))) for row in rows)


def _as_text(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _NOT_KEPT_AS_TEXT.fullmatch(value) else value
