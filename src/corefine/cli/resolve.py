"""`corefine resolve`, `corefine it` and `corefine explain`."""

import os
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from corefine.cli.console import STANDARD_OUTPUT, counted, one_line, progress_bars, say, write_lines
from corefine.cli.options import (
    AnyLanguage,
    Backend,
    CorefMethod,
    CorrectionsFile,
    Fast,
    Force,
    GenderTable,
    IdColumn,
    IndexFolder,
    Method,
    MinConfidence,
    ModelFolder,
    Names,
    Replace,
    Scheduler,
    TextColumn,
    Workers,
    settings_of,
)
from corefine.rewrite.policy import MIN_CONFIDENCE

if TYPE_CHECKING:
    from corefine.corrections import Unapplied
    from corefine.run.collection import Outcome
    from corefine.run.settings import Settings

app = typer.Typer()

_INPUTS = typer.Argument(metavar="INPUT", help="Files, folders, or - for standard input.")
OutputFolder = Annotated[
    Path,
    typer.Option(
        "--output", "-o", metavar="OUT", help="Folder for the tables, or - for JSON lines on standard output."
    ),
]
Jsonl = Annotated[bool, typer.Option("--jsonl", help="Also write OUT/results.jsonl.")]


@app.command(epilog="Example: corefine resolve articles/ -o results")
def resolve(
    output: OutputFolder,
    inputs: Annotated[list[Path] | None, _INPUTS] = None,
    index: IndexFolder = None,
    model: ModelFolder = None,
    method: Method = CorefMethod.model,
    fast: Fast = False,
    min_confidence: MinConfidence = MIN_CONFIDENCE,
    replace: Replace = None,
    gender_table: GenderTable = None,
    names: Names = None,
    corrections: CorrectionsFile = None,
    text_column: TextColumn = "text",
    id_column: IdColumn = "id",
    any_language: AnyLanguage = False,
    jsonl: Jsonl = False,
    jsonlines: Annotated[
        bool, typer.Option("--jsonlines", help="Also write OUT/results.jsonlines: tokens and clusters.")
    ] = False,
    corefud: Annotated[bool, typer.Option("--corefud", help="Also write OUT/results.conllu.")] = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    update: Annotated[
        bool, typer.Option("--update", help="Add new documents to OUT, and renew changed ones.")
    ] = False,
    prune: Annotated[
        bool,
        typer.Option("--prune", help="With --update, drop the documents that the inputs no longer hold."),
    ] = False,
    force: Force = False,
) -> None:
    """Find the mentions and entities of documents, and write them as tables. Run it again to resume."""
    if update and force:
        raise typer.BadParameter("--update keeps what is unchanged, and --force does not. Give one of them.")
    if prune and not update:
        raise typer.BadParameter("--prune is part of an update. Add --update.")
    if not inputs and (prune or not update):
        raise typer.BadParameter("Name an INPUT. Only --update without --prune needs none.")
    if output == STANDARD_OUTPUT and (update or jsonlines or corefud):
        raise typer.BadParameter("--update, --jsonlines and --corefud need a folder. Name one with -o.")
    settings = settings_of("resolve", locals())
    _run(inputs or [], output, settings, workers, scheduler, force, update, prune)


@app.command(epilog="Example: corefine it articles/ -o results --method rule")
def it(
    inputs: Annotated[list[Path], _INPUTS],
    output: OutputFolder,
    index: IndexFolder = None,
    model: ModelFolder = None,
    method: Annotated[
        Literal["model", "rule", "paice-husk"],
        typer.Option(help="The trained model, the paper's rule or its baseline."),
    ] = "model",
    fast: Fast = False,
    backend: Backend = "ngram",
    paper_constants: Annotated[
        bool, typer.Option("--paper-constants", help="Do not scale the rule's constants to the index.")
    ] = False,
    text_column: TextColumn = "text",
    id_column: IdColumn = "id",
    any_language: AnyLanguage = False,
    jsonl: Jsonl = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    force: Force = False,
) -> None:
    """Say of each "it" in documents whether it refers to anything. Run it again to resume."""
    settings = settings_of("it", locals())
    _run(inputs, output, settings, workers, scheduler, force)


@app.command(epilog='Example: corefine explain "Odette bought a boat. It is clear that she loves it."')
def explain(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="English text, or - for standard input.")],
    index: IndexFolder = None,
    model: ModelFolder = None,
    method: Method = CorefMethod.model,
    fast: Fast = False,
    min_confidence: MinConfidence = MIN_CONFIDENCE,
    replace: Replace = None,
    gender_table: GenderTable = None,
    names: Names = None,
    any_language: AnyLanguage = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object instead.")] = False,
) -> None:
    """Show the chains of a text, and the evidence behind each "it"."""
    from corefine.cli.explanation import show_explanation
    from corefine.errors import CorefineError
    from corefine.read.language import is_english
    from corefine.read.streams import decode
    from corefine.run.settings import NOT_ENGLISH
    from corefine.workers.processes import use_one_thread

    if Path(text).suffix and os.path.isfile(text):  # noqa: PTH113 - Path.is_file raises on a long text
        raise CorefineError(f"{text} is a file, and explain takes text. Run `corefine explain - < {text}`.")
    text = decode(sys.stdin.buffer.read() if text == "-" else os.fsencode(text))
    if not any_language and not is_english(text):
        raise CorefineError(f"{text[:40]!r} is {NOT_ENGLISH}.")
    use_one_thread()
    settings = settings_of("resolve", locals())
    [resolution] = settings.load_engine().stream([text])
    if as_json:
        from corefine.run.exports import json_line

        write_lines([json_line(resolution.to_dict())])
    else:
        show_explanation(resolution)


def _run(
    inputs: list[Path],
    output: Path,
    settings: "Settings",
    workers: int | None,
    scheduler: str | None,
    force: bool,
    update: bool = False,
    prune: bool = False,
) -> None:
    from corefine.workers.processes import use_one_thread

    use_one_thread()
    from corefine.run.trial import blaming_install

    if output == STANDARD_OUTPUT:
        with blaming_install(ImportError):
            _pipe(inputs, settings, workers, scheduler)
        return
    with blaming_install():
        from corefine.run.collection import run_collection
        from corefine.run.writing import NothingProcessed
        from corefine.tables.replacement import DEFAULT_CORRECTIONS, FINISHED

    try:
        with blaming_install(ImportError), progress_bars() as progress:
            outcome = run_collection(
                inputs,
                output,
                settings,
                workers=workers,
                scheduler=scheduler,
                force=force,
                update=update,
                prune=prune,
                progress=progress,
            )
    except KeyboardInterrupt:
        starts_afresh = force and not (output / FINISHED).exists()
        say(f"Stopped. Run the command again{', without --force,' if starts_afresh else ''} to resume.")
        raise
    except NothingProcessed as error:
        say(str(error))
        raise typer.Exit(1) from None
    _summarise(outcome, prune)
    if settings.corrections:
        from corefine.catalogue.corrected import unapplied_in

        _report_unapplied(unapplied_in(output), settings.corrections)
    elif settings.command == "resolve" and (waiting := output / DEFAULT_CORRECTIONS).is_file():
        say(f"The corrections in {waiting} are not applied. To apply them, add --corrections {waiting}.")


def _pipe(inputs: list[Path], settings: "Settings", workers: int | None, scheduler: str | None) -> None:
    from corefine.run.piping import Tally, answer_lines

    tally = Tally()
    with closing(answer_lines(inputs, settings, tally, workers, scheduler)) as lines:
        write_lines(lines)
    _report_unapplied(sorted(tally.unapplied), settings.corrections)
    if tally.errors:
        say(f'{counted(tally.errors, "input")} not processed: see the lines that have "error".')
        if not tally.documents:
            raise typer.Exit(1)


def _report_unapplied(unapplied: "Sequence[Unapplied]", path: Path | None) -> None:
    if unapplied:
        say(f"{counted(len(unapplied), 'correction')} in {path} not applied:")
        say("\n".join(f"  {one_line(str(each))}" for each in unapplied))


def _summarise(outcome: "Outcome", prune: bool) -> None:
    results, rows = outcome.results, outcome.results.run["rows"]
    found = [counted(rows["it"], 'use of "it"', 'uses of "it"')]
    if results.run["command"] == "resolve":
        found = [
            counted(rows["mentions"], "mention"),
            counted(rows["entities"], "entity", "entities"),
            *found,
        ]
    say(f"Wrote {counted(rows['documents'], 'document')} to {results.folder}: {', '.join(found)}.")
    if outcome.kept_documents is not None:
        advised = outcome.advised_documents
        again = f"{advised:,} resolved again for corrections or names, " if advised else ""
        changed = max(rows["documents"] - outcome.kept_documents - advised, 0)
        say(
            f"Update: {changed:,} new or changed, {again}"
            f"{outcome.kept_documents:,} kept, {len(outcome.dropped_ids):,} dropped."
        )
        for doc_id in outcome.dropped_ids:
            say(f"  dropped {one_line(doc_id)}")
    elif outcome.dropped_ids:
        dropped = counted(len(outcome.dropped_ids), "document")
        say(f"Dropped {dropped} of the old results, such as {one_line(outcome.dropped_ids[0])}.")
    if outcome.absent_documents:
        absent = counted(outcome.absent_documents, "stored document")
        say(
            f"Kept {absent} whose input could not be read, or whose folder is empty. "
            "To drop them, mend or remove that file, link or folder."
            if prune
            else f"Kept {absent} that the inputs did not give. --prune drops those that are gone."
        )
    if outcome.resumed_documents:
        say(f"Resumed after {counted(outcome.resumed_documents, 'document')} of an earlier run.")
    if renamed := results.run["renamed_ids"]:
        say(f"{counted(renamed, 'repeated id')} got a suffix such as #2.")
    if rows["errors"]:
        say(f"{counted(rows['errors'], 'input')} not processed, listed in {results.folder / 'errors'}:")
        say("\n".join(results.first_errors()))
