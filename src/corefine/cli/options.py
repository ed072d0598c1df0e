"""Options that several commands share."""

from collections.abc import Mapping
from dataclasses import fields
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from corefine.rewrite.policy import REPLACEABLE

if TYPE_CHECKING:
    from corefine.run.settings import Settings

Workers = Annotated[int | None, typer.Option(min=1, help="Worker processes.", show_default="all cores")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")]
Force = Annotated[bool, typer.Option("--force", help="Replace what corefine wrote there before.")]
Fast = Annotated[bool, typer.Option("--fast", help="Do without the encoder: faster, and less accurate.")]
IndexFolder = Annotated[
    Path | None, typer.Option("--index", metavar="DIR", help="Index.", show_default="the starter index")
]
ModelFolder = Annotated[
    Path | None, typer.Option("--model", metavar="DIR", help="Models.", show_default="the shipped models")
]
GenderTable = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Your own gender counts, in the Bergsma-Lin format.")
]
Names = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Your own names: CSV with name, aliases, class, gender.")
]
CorrectionsFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Your corrections, as `corefine review` writes them.")
]
TextColumn = Annotated[
    str, typer.Option(metavar="NAME", help="Where JSONL, CSV and Parquet rows have their text.")
]
IdColumn = Annotated[str, typer.Option(metavar="NAME", help="Where they have their id.")]
AnyLanguage = Annotated[bool, typer.Option("--any-language", help="Do not check that texts are English.")]
Replace = Annotated[
    list[str] | None,
    typer.Option(metavar="WHAT", help=f"Also replace these: {', '.join(REPLACEABLE)}. May be repeated."),
]
MinConfidence = Annotated[
    float,
    typer.Option(metavar="P", min=0, max=1, help="The least confidence at which a pronoun is replaced."),
]
ResultsFolder = Annotated[Path, typer.Argument(metavar="OUT", help="A folder that `corefine resolve` wrote.")]
Backend = Annotated[Literal["ngram", "lucene"], typer.Option(help="What counts the queries.")]


class CorefMethod(StrEnum):
    model = "model"
    paper = "paper"
    tree = "tree"


Method = Annotated[
    CorefMethod, typer.Option(help="The trained model, the paper's method or one decision tree.")
]


def settings_of(command: str, options: Mapping[str, Any]) -> "Settings":
    """Takes each of a command's options that has the name of a setting or of an export."""
    from corefine.run.settings import Settings

    chosen = {field.name: options[field.name] for field in fields(Settings) if field.name in options}
    chosen["method"], chosen["replace"] = str(options["method"]), tuple(options.get("replace") or ())
    exports = tuple(name for name in ("jsonl", "jsonlines", "corefud") if options.get(name))
    return Settings(command, **chosen, exports=exports)
