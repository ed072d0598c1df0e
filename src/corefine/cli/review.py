"""`corefine review`."""

import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from corefine.cli.console import counted, say
from corefine.cli.options import ResultsFolder
from corefine.cli.serve import AllowedHosts, Port, require_serve_extra

app = typer.Typer()


@app.command(epilog="Example: corefine review out")
def review(
    out: ResultsFolder,
    corrections: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Where the verdicts go.",
            show_default="the file that OUT was made with, or else OUT/corrections.jsonl",
        ),
    ] = None,
    port: Port = 8001,
    allow_host: AllowedHosts = None,
) -> None:
    """Judge and correct the results in a browser, and measure how often they are right."""
    require_serve_extra("review")
    from corefine.review.app import make_app
    from corefine.review.desk import Desk
    from corefine.serve.listening import TOKEN_VARIABLE, listen

    desk = Desk(out, corrections)
    held = counted(len(desk.corrections()), "correction")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    listener = listen("127.0.0.1", port, allow_host or ())
    say(f"Each verdict is added to {desk.file}, which holds {held}.")
    if listener.token:
        say(f"The browser will ask for a password. Give {TOKEN_VARIABLE}, with any user name.")
    say(f"Serving on {listener.url} for review. Open that in a browser. Ctrl-C stops it.")
    with listener.bound:
        listener.serve(make_app(desk), for_browser=True)
