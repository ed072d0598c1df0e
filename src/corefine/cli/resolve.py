"""`corefine resolve`, `corefine it` and `corefine explain`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from corefine.cli.console import counted, progress_bars, say
from corefine.cli.options import (
    CorefMethod,
    Force,
    GenderTable,
    IndexFolder,
    ModelFolder,
    Names,
    Scheduler,
    Workers,
)

if TYPE_CHECKING:
    from corefine.run.collection import Outcome
    from corefine.run.settings import Settings

app = typer.Typer()

_ERRORS_SHOWN = 5

Inputs = Annotated[
    list[Path], typer.Argument(metavar="INPUT", help="Files, folders, or - for standard input.")
]
OutputFolder = Annotated[Path, typer.Option("--output", "-o", metavar="OUT", help="Folder for the tables.")]
TextColumn = Annotated[
    str, typer.Option(metavar="NAME", help="Where JSONL, CSV and Parquet rows have their text.")
]
IdColumn = Annotated[str, typer.Option(metavar="NAME", help="Where they have their id.")]
Jsonl = Annotated[bool, typer.Option("--jsonl", help="Also write OUT/results.jsonl.")]
Method = Annotated[
    CorefMethod, typer.Option(help="The trained model, the paper's method or one decision tree.")
]


@app.command(epilog="Example: corefine resolve articles/ -o results")
def resolve(
    inputs: Inputs,
    output: OutputFolder,
    index: IndexFolder = None,
    model: ModelFolder = None,
    method: Method = CorefMethod.model,
    gender_table: GenderTable = None,
    names: Names = None,
    text_column: TextColumn = "text",
    id_column: IdColumn = "id",
    jsonl: Jsonl = False,
    corefud: Annotated[bool, typer.Option("--corefud", help="Also write OUT/results.conllu.")] = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    force: Force = False,
) -> None:
    """Find the mentions and entities of documents, and write them as tables. Run it again to resume."""
    from corefine.run.settings import Settings

    settings = Settings(
        "resolve",
        method.value,
        index,
        model,
        gender_table=gender_table,
        names=names,
        text_column=text_column,
        id_column=id_column,
        exports=("jsonl",) * jsonl + ("corefud",) * corefud,
    )
    _run(inputs, output, settings, workers, scheduler, force)


@app.command(epilog="Example: corefine it articles/ -o results --method rule")
def it(
    inputs: Inputs,
    output: OutputFolder,
    index: IndexFolder = None,
    model: ModelFolder = None,
    method: Annotated[
        Literal["model", "rule", "paice-husk"],
        typer.Option(help="The trained model, the paper's rule or its baseline."),
    ] = "model",
    backend: Annotated[Literal["ngram", "lucene"], typer.Option(help="What counts the queries.")] = "ngram",
    paper_constants: Annotated[
        bool, typer.Option("--paper-constants", help="Do not scale the rule's constants to the index.")
    ] = False,
    text_column: TextColumn = "text",
    id_column: IdColumn = "id",
    jsonl: Jsonl = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    force: Force = False,
) -> None:
    """Say of each "it" in documents whether it refers to anything. Run it again to resume."""
    from corefine.run.settings import Settings

    settings = Settings(
        "it",
        method,
        index,
        model,
        backend=backend,
        paper_constants=paper_constants,
        text_column=text_column,
        id_column=id_column,
        exports=("jsonl",) * jsonl,
    )
    _run(inputs, output, settings, workers, scheduler, force)


@app.command(epilog='Example: corefine explain "Odette bought a boat. It is clear that she loves it."')
def explain(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="English text, or - for standard input.")],
    index: IndexFolder = None,
    model: ModelFolder = None,
    method: Method = CorefMethod.model,
    gender_table: GenderTable = None,
    names: Names = None,
) -> None:
    """Show the chains of a text, and the evidence behind each "it"."""
    from corefine.cli.explanation import show_explanation
    from corefine.errors import CorefineError
    from corefine.read.language import is_english
    from corefine.read.streams import decode
    from corefine.run.settings import Settings
    from corefine.workers.processes import use_one_thread

    if Path(text).suffix and os.path.isfile(text):  # noqa: PTH113 - Path.is_file raises on a long text
        raise CorefineError(f"{text} is a file, and explain takes text. Run `corefine explain - < {text}`.")
    text = decode(sys.stdin.buffer.read() if text == "-" else os.fsencode(text))
    if not is_english(text):
        raise CorefineError(f"{text[:40]!r} is not English, and corefine reads only English.")
    use_one_thread()
    settings = Settings("resolve", method.value, index, model, gender_table=gender_table, names=names)
    show_explanation(next(settings.load_engine().stream([text])))


def _run(
    inputs: list[Path],
    output: Path,
    settings: "Settings",
    workers: int | None,
    scheduler: str | None,
    force: bool,
) -> None:
    from corefine.workers.processes import use_one_thread

    use_one_thread()
    from corefine.run.collection import run_collection

    try:
        with progress_bars() as progress:
            outcome = run_collection(
                inputs, output, settings, workers=workers, scheduler=scheduler, force=force, progress=progress
            )
    except KeyboardInterrupt:
        say(f"Stopped. Run the command again{', without --force,' if force else ''} to resume.")
        raise
    _summarise(outcome)
    if not outcome.results.run["rows"]["documents"]:
        raise typer.Exit(1)


def _summarise(outcome: "Outcome") -> None:
    results, rows = outcome.results, outcome.results.run["rows"]
    found = [counted(rows["it"], 'use of "it"', 'uses of "it"')]
    if results.run["command"] == "resolve":
        found = [
            counted(rows["mentions"], "mention"),
            counted(rows["entities"], "entity", "entities"),
            *found,
        ]
    say(f"Wrote {counted(rows['documents'], 'document')} to {results.folder}: {', '.join(found)}.")
    if outcome.resumed_documents:
        say(f"Resumed after {counted(outcome.resumed_documents, 'document')} of an earlier run.")
    if renamed := results.run["renamed_ids"]:
        say(f"{counted(renamed, 'repeated id')} got a suffix such as #2.")
    if rows["errors"]:
        say(f"{counted(rows['errors'], 'input')} not processed, listed in {results.folder / 'errors'}:")
        errors = (row for part in results.parts("errors") for row in part[:_ERRORS_SHOWN].to_pylist())
        for _, error in zip(range(_ERRORS_SHOWN), errors, strict=False):
            say(f"  {', '.join(filter(None, (error['source'], error['record'])))}: {error['reason']}")
        if rows["errors"] > _ERRORS_SHOWN:
            say(f"  and {rows['errors'] - _ERRORS_SHOWN:,} more")
