"""`corefine chunks`."""

from pathlib import Path
from typing import Annotated

import typer

from corefine.cli.console import STANDARD_OUTPUT, counted, progress_bars, say, write_lines
from corefine.cli.options import ResultsFolder
from corefine.errors import CorefineError
from corefine.rewrite.policy import CHUNK_CHARS, MIN_CONFIDENCE

app = typer.Typer()


@app.command(epilog="Example: corefine chunks out -o chunks.jsonl --size 800")
def chunks(
    out: ResultsFolder,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A .jsonl or .parquet file, or -.")
    ],
    size: Annotated[int, typer.Option(min=1, help="The most characters in a chunk.")] = CHUNK_CHARS,
    min_confidence: Annotated[
        float, typer.Option(metavar="P", min=0, max=1, help="The least confidence at which a name is put in.")
    ] = MIN_CONFIDENCE,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
) -> None:
    """Cut the documents into passages that can each be read alone."""
    from corefine.chunks import read_chunks, write_chunks
    from corefine.run.exports import json_line
    from corefine.tables.folder import open_results

    if output == STANDARD_OUTPUT:
        write_lines(map(json_line, read_chunks(out, size, min_confidence=min_confidence)))
        return
    if output.resolve() in {(out / name).resolve() for name in open_results(out).run["files"]}:
        raise CorefineError(f"{output} is part of the results. Choose another name.")
    with progress_bars() as progress:
        found = read_chunks(out, size, min_confidence=min_confidence, progress=progress)
        written = write_chunks(found, output, force=force)
    say(f"Wrote {counted(written, 'chunk')} to {output}.")
