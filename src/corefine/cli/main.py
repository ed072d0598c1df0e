"""The `corefine` command."""

import gc
import sys
from importlib import metadata
from typing import Annotated

import typer

from corefine.cli import catalogue, chunks, crawl, index, install, resolve, review, score, serve, train
from corefine.cli.console import in_words, say
from corefine.errors import CorefineError

app = typer.Typer(
    help="Offline English coreference: who and what a text talks about.",
    epilog='Example: corefine explain "Odette bought a boat. She loves it."',
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in (resolve, serve, catalogue, review, chunks, crawl, train, install):
    app.add_typer(module.app)
app.add_typer(score.app, name="score")
app.add_typer(index.app, name="index")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"corefine {metadata.version('corefine')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # As on standard error, a letter that the terminal lacks is escaped.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except (CorefineError, OSError) as error:
        say(f"corefine: {in_words(error)}")
        sys.exit(1)
    finally:
        # The process is about to end, and a last collection over the models would only delay that.
        gc.freeze()
