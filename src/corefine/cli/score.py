"""`corefine score`."""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

from corefine.cli import score_it
from corefine.cli.console import printable, progress_bars, say
from corefine.cli.options import (
    CorefMethod,
    Fast,
    Force,
    GenderTable,
    IndexFolder,
    MinConfidence,
    ModelFolder,
    Names,
)
from corefine.cli.train import Documents
from corefine.evaluate.markdown import figure_cell, markdown_table
from corefine.rewrite.policy import CHUNK_CHARS, MIN_CONFIDENCE

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from corefine.evaluate.scoring import Scorecard
    from corefine.results import Resolution
    from corefine.source import Source


class _CorefByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        named = not args or args[0] in (*self.commands, "--help")
        return super().parse_args(ctx, args if named else ["coref", *args])


app = typer.Typer(
    cls=_CorefByDefault,
    help="Score corefine against annotated data. `corefine score GOLD` is short for `score coref GOLD`.",
    epilog="Example: corefine score dev.conllu --method model --method paper",
    no_args_is_help=True,
)


@app.command(epilog="Example: corefine score coref dev.conllu --method model --method paper --by-genre")
def coref(
    gold: Annotated[
        list[Path],
        typer.Argument(
            metavar="GOLD",
            help="CoNLL-2012, CorefUD, JSON lines, corrections, marked cases, GAP, Winogender, PDNC, LitBank "
            "or questions.",
        ),
    ],
    method: Annotated[
        list[CorefMethod] | None, typer.Option(help="Repeat it to compare methods.", show_default="model")
    ] = None,
    documents: Documents = None,
    index: IndexFolder = None,
    model: ModelFolder = None,
    gender_table: GenderTable = None,
    names: Names = None,
    fast: Fast = False,
    min_confidence: MinConfidence = MIN_CONFIDENCE,
    singletons: Annotated[bool, typer.Option("--singletons", help="Count entities of one mention.")] = False,
    by_genre: Annotated[bool, typer.Option("--by-genre", help="Add CoNLL F1 for each genre.")] = False,
    split: Annotated[str, typer.Option(help="LitBank's split: train, dev or test.")] = "test",
    fold: Annotated[int, typer.Option(min=0, max=9, help="LitBank's fold.")] = 0,
    size: Annotated[
        int, typer.Option(min=1, help="For questions: the most characters in a chunk.")
    ] = CHUNK_CHARS,
    response: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Score another system's CoNLL, CorefUD or jsonlines.")
    ] = None,
    write: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write key and responses for the official scorers.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    force: Force = False,
) -> None:
    """Resolve the raw text of annotated documents and score the chains."""
    from corefine.workers.processes import use_one_thread

    use_one_thread()
    from corefine.evaluate.scoring import ChainOptions, score_files
    from corefine.run.settings import Settings

    def resolve(name: str, texts: "Sequence[str | Source]", **rewriting: Any) -> "Iterator[Resolution]":
        rewriting.setdefault("min_confidence", min_confidence)
        engine = Settings(
            "resolve", name, index, model, gender_table, names, fast=fast, **rewriting
        ).load_engine()
        progress.start(name, len(texts), "texts")
        for resolution in engine.stream(texts):
            progress.advance(1)
            yield resolution

    chosen = method or ([] if response else [CorefMethod.model])
    options = ChainOptions(
        singletons, by_genre, response, write, force, split, fold, size, min_confidence, documents or ()
    )
    with progress_bars() as progress:
        card = score_files(gold, {name.value: partial(resolve, name.value) for name in chosen}, options)
    for warning in card.warnings:
        say(warning)
    print(json.dumps(card.figures, indent=1) if as_json else printable(_as_markdown(card)))


app.command("it", epilog=score_it.EXAMPLE)(score_it.score_it)


def _as_markdown(card: "Scorecard") -> str:
    columns = list(card.figures.values())
    # Another system's file has chains, but no resolved text.
    rows = (
        [name, *(figure_cell(name, column[name]) if name in column else "" for column in columns)]
        for name in columns[-1]
    )
    return "\n".join([card.title, "", markdown_table(["", *card.figures], rows), "", *card.notes])
