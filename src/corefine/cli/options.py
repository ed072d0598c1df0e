"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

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


class CorefMethod(StrEnum):
    model = "model"
    paper = "paper"
    tree = "tree"
