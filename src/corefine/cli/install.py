"""`corefine setup` and `corefine doctor`."""

from typing import Annotated

import typer

from corefine.cli.console import say
from corefine.cli.options import IndexFolder, ModelFolder
from corefine.errors import CorefineError

app = typer.Typer()


@app.command(epilog="Example: corefine setup --lucene --lm")
def setup(
    lucene: Annotated[bool, typer.Option("--lucene", help="Also Java and Pyserini (550 MB).")] = False,
    lm: Annotated[bool, typer.Option("--lm", help="Also KenLM. Compiles for a minute or two.")] = False,
) -> None:
    """Fetch the spaCy model, and on request what Lucene and KenLM need. What is installed is kept."""
    from corefine.install import requirements

    asked = {
        requirements.MODEL: True,
        requirements.JAVA: lucene,
        requirements.PYSERINI: lucene,
        requirements.KENLM: lm,
    }
    for part in filter(asked.get, asked):
        say(f"{part.name} is ready: {part.provide(say)}")


@app.command(epilog="Example: corefine doctor --index index/news")
def doctor(index: IndexFolder = None, model: ModelFolder = None) -> None:
    """Say what is present, what is missing and how to get it. Fails if `resolve` could not run."""
    from corefine.doctor import examine

    findings = examine(index, model)
    width = max(len(finding.name) for finding in findings)
    for finding in findings:
        state = "ok" if finding.present else "MISSING" if finding.required else "optional"
        print(f"{state:<8}  {finding.name:<{width}}  {finding.detail}")
    if missing := [finding.name for finding in findings if finding.required and not finding.present]:
        raise CorefineError(f"Not ready: {', '.join(missing)}. The lines marked MISSING give the fix.")
    say("corefine is ready.")
