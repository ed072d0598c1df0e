"""`corefine find`, `corefine cast`, `corefine graph` and `corefine report`."""

import json
import re
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corefine.cli.console import counted, one_line, printable, progress_bars, say
from corefine.cli.options import Force, ResultsFolder

if TYPE_CHECKING:
    from corefine.catalogue.cast import Cast
    from corefine.catalogue.excerpts import Excerpt
    from corefine.catalogue.search import Found, Hit

app = typer.Typer()

_SHOWN_FIELDS = 6
_FIELD_CHARS = 100

MinMentions = Annotated[int, typer.Option(min=1, metavar="N", help="Leave out those with fewer mentions.")]


@app.command(epilog='Example: corefine find out "Marie Curie"')
def find(
    out: ResultsFolder,
    query: Annotated[list[str], typer.Argument(metavar="QUERY", help="A name, a title or any words.")],
    limit: Annotated[int, typer.Option(min=1, help="Results to show.")] = 10,
    passages: Annotated[int, typer.Option(min=1, help="Passages to show for each result.")] = 5,
    as_json: Annotated[bool, typer.Option("--json", help="Print each result as a line of JSON.")] = False,
) -> None:
    """Rank the documents about a person, place or thing, with the passages that mention it."""
    from corefine.catalogue import search

    words = " ".join(query)
    found = search.find(out, words, limit, passages)
    for rank, hit in enumerate(found.hits, 1):
        if as_json:
            typer.echo(json.dumps(asdict(hit)))
            continue
        typer.echo(f"{rank}. {typer.style(_plain(hit.doc_id), bold=True)}: {_about(hit)}")
        if described := _described(hit, words):
            typer.echo(f"   {typer.style(described, dim=True)}")
        typer.echo("".join(f"   {_marked(passage)}\n" for passage in hit.passages))
    say(_outcome(found, words, limit))


@app.command(epilog="Example: corefine cast out persuasion.txt")
def cast(
    out: ResultsFolder,
    doc_id: Annotated[
        str | None, typer.Argument(metavar="[DOC_ID]", help="A document.", show_default="all of them")
    ] = None,
    min_mentions: MinMentions = 1,
    as_json: Annotated[bool, typer.Option("--json", help="Print each person as a line of JSON.")] = False,
) -> None:
    """List the people of a document, with their gender, aliases, mentions and quotations."""
    from corefine.catalogue.cast import read_casts

    for document in read_casts(out, doc_id, min_mentions):
        if not as_json:
            _print_cast(document, min_mentions)
            continue
        for person in document.people:
            typer.echo(json.dumps({"doc_id": document.doc_id, **asdict(person)}))


@app.command(epilog="Example: corefine graph out persuasion.txt -o persuasion.graphml")
def graph(
    out: ResultsFolder,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A .graphml or .csv file.")],
    doc_id: Annotated[
        str | None,
        typer.Argument(metavar="[DOC_ID]", help="A document.", show_default="the whole collection"),
    ] = None,
    min_mentions: MinMentions = 1,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
) -> None:
    """Write who stands with whom in a collection, or who speaks to whom in one document."""
    from corefine.catalogue.graph import write_graph
    from corefine.catalogue.graph_files import graph_files

    with progress_bars() as progress:
        sizes = write_graph(out, output, doc_id, min_mentions=min_mentions, force=force, progress=progress)
    files = " and ".join(map(str, graph_files(output)))
    edges, entities = counted(sizes.n_edges, "edge"), counted(sizes.n_nodes, "entity", "entities")
    say(f"Wrote {edges} among {entities} to {files}.")


@app.command(epilog="Example: corefine report out -o report")
def report(
    out: ResultsFolder,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Folder for the pages.")],
    force: Force = False,
) -> None:
    """Write the results as web pages that need no network."""
    from corefine.report.site import write_report

    with progress_bars() as progress:
        n_documents = write_report(out, output, force=force, progress=progress)
    say(f"Wrote a report of {counted(n_documents, 'document')}. Open {output / 'index.html'} in a browser.")


def _about(hit: "Hit") -> str:
    if hit.matched == "metadata":
        return "in the title or metadata"
    if hit.words_apart:
        return "the words are in the text, but not as a phrase"
    if hit.matched == "text":
        return f"{counted(hit.n_mentions, 'match', 'matches')} in the text"
    return f"{_plain(hit.name)} ({hit.semantic_class or 'key phrase'}), {counted(hit.n_mentions, 'mention')}"


def _described(hit: "Hit", query: str) -> str:
    """The title and the first fields. A field with a word of the query is always among them."""
    from corefine.names import fold

    wanted = set(fold(query))
    fields = sorted(hit.metadata.items(), key=lambda field: wanted.isdisjoint(fold(field[1])))
    pieces = [hit.title, *(f"{name}: {value}" for name, value in fields[:_SHOWN_FIELDS] if value)]
    lines = filter(None, map(one_line, pieces))
    return " | ".join(line[:_FIELD_CHARS] + "..." * (len(line) > _FIELD_CHARS) for line in lines)


def _outcome(found: "Found", query: str, limit: int) -> str:
    said = [
        f"Found in {counted(found.n_documents, 'document')}." if found.hits else f"Nothing matches {query!r}."
    ]
    if found.n_hits > limit:
        said.append(f"Raise --limit to see more than {limit}.")
    if found.suggestions:
        said.append(f"Did you mean {' or '.join(map(repr, found.suggestions))}?")
    return " ".join(said)


def _print_cast(document: "Cast", min_mentions: int) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    heading = ": ".join(filter(None, (document.doc_id, document.title)))
    typer.secho(one_line(heading), bold=True)
    if not document.people:
        few = f"Nobody has {min_mentions:,} mentions."
        typer.echo(f"{few if min_mentions > 1 else 'Nobody is named or quoted.'}\n")
        return
    numbers = (Column(name, justify="right") for name in ("Mentions", "Quotations"))
    table = Table(
        Column("Name", overflow="fold"),
        *numbers,
        Column("Gender"),
        Column("Aliases", overflow="fold"),
        box=None,
        pad_edge=False,
    )
    for person in document.people:
        counts = (f"{person.n_mentions:,}", f"{person.n_quotations:,}")
        table.add_row(one_line(person.name), *counts, person.gender, one_line("; ".join(person.aliases)))
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        # In a pipe, each person stays on one line.
        console.width = sys.maxsize
    with console.capture() as captured:
        console.print(table)
    typer.echo("".join(f"{line.rstrip()}\n" for line in captured.get().splitlines()))


def _plain(text: str) -> str:
    """On one line. The spaces at its ends stay, since it may be a piece of a passage."""
    return re.sub(r"\s+", " ", printable(text))


def _marked(passage: "Excerpt") -> str:
    pieces, done = ["..." * passage.cut[0]], 0
    for start, end in ((start - passage.start, end - passage.start) for start, end in passage.mentions):
        if start >= done:
            pieces += [
                _plain(passage.text[done:start]),
                typer.style(f"[{_plain(passage.text[start:end])}]", "cyan"),
            ]
            done = end
    return "".join(pieces) + _plain(passage.text[done:]) + "..." * passage.cut[1]
