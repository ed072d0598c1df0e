"""`corefine serve`."""

import signal
import sys
from importlib.util import find_spec
from typing import Annotated

import typer

from corefine.cli.console import counted, say
from corefine.cli.options import (
    AnyLanguage,
    CorefMethod,
    CorrectionsFile,
    Fast,
    GenderTable,
    IdColumn,
    IndexFolder,
    Method,
    MinConfidence,
    ModelFolder,
    Names,
    Replace,
    TextColumn,
    settings_of,
)
from corefine.errors import CorefineError
from corefine.rewrite.policy import MIN_CONFIDENCE

app = typer.Typer()

Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]
AllowedHosts = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="A name by which callers reach the server. May be repeated."),
]


def require_serve_extra(command: str) -> None:
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise CorefineError(
            f"`corefine {command}` needs FastAPI and uvicorn. Install corefine's `serve` extra."
        )


@app.command(epilog="Example: corefine serve --port 8000 --workers 2")
def serve(
    port: Port = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but loopback needs a token in COREFINE_TOKEN.")
    ] = "127.0.0.1",
    allow_host: AllowedHosts = None,
    workers: Annotated[int, typer.Option(min=1, help="Worker processes, each with its own models.")] = 1,
    queue: Annotated[int, typer.Option(min=0, help="The most requests that may wait for a worker.")] = 64,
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
) -> None:
    """Keep the models loaded, and answer POST /resolve and POST /chunks over HTTP."""
    require_serve_extra("serve")
    from corefine.workers.processes import use_one_thread

    use_one_thread()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    from corefine.serve.listening import listen

    listener = listen(host, port, allow_host or ())
    from corefine.serve.service import run_service

    settings = settings_of("resolve", locals())
    ready = f"Serving on {listener.url} with {counted(workers, 'worker')}. Ctrl-C stops it."
    run_service(listener, settings, workers, queue, lambda: say(ready))
