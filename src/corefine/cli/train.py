"""`corefine train`."""

import time
from pathlib import Path
from typing import Annotated

import typer

from corefine.cli.console import counted, progress_bars, say
from corefine.cli.options import Force
from corefine.errors import CorefineError

app = typer.Typer()


def _files(description: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="FILE", help=f"{description} May be repeated.")


@app.command(epilog="Example: corefine train train.conllu -o my-model")
def train(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Folder for the model.")],
    gold: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="GOLD...", help="CoNLL-2012, CorefUD or jsonlines files in which every chain is marked."
        ),
    ] = None,
    people: Annotated[
        list[Path] | None, _files("Like GOLD, but teaches only the links between people.")
    ] = None,
    gap: Annotated[list[Path] | None, _files("Pronouns and candidate names, in GAP's format.")] = None,
    it: Annotated[
        list[Path] | None, _files("Labelled uses of 'it': JSONL, CoNLL-U or Penn brackets.")
    ] = None,
    index: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="Indexes to train 'it' on.", show_default="the starter index"),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1, help="Seed of the coreference models.")] = 0,
    force: Force = False,
) -> None:
    """Train the coreference models, the model of 'it', or both. The shipped one stands in for the other."""
    if not (gold or it) or ((people or gap) and not gold):
        raise CorefineError(
            "There is nothing to train on. Name CoNLL-2012 or CorefUD files, or use --it FILE."
        )
    for half in [output / name for name, wanted in (("it", it), ("coref", gold)) if wanted]:
        if half.exists() and not force:
            raise CorefineError(f"{half} exists. Choose another folder, or replace the model with --force.")

    from corefine.evaluate.datasets import read_gold
    from corefine.evaluate.gold_gap import read_gap
    from corefine.evaluate.it_gold import read_gold_its
    from corefine.index.store import open_index
    from corefine.train.boosting import Booster
    from corefine.train.coref import TrainingData, train_coref
    from corefine.train.it import train_it

    started = time.monotonic()
    cases = [case for path in gap or () for case in read_gap(path)]
    data = TrainingData(read_gold(gold or ()), read_gold(people or ()), cases)
    its, indexes = (read_gold_its(it) if it else []), [open_index(folder) for folder in index or ()]
    # Fail now, not after the training, if the folder cannot be made.
    output.mkdir(parents=True, exist_ok=True)
    with progress_bars() as progress:
        if it:
            train_it(its, indexes or [open_index()], output / "it", progress)
        if gold:
            train_coref(data, output, Booster(seed), progress)
    documents = counted(len(data.documents) + len(data.people) + len(cases), "document")
    say(
        f"Trained on {documents} and {counted(len(its), 'use')} of 'it' in {time.monotonic() - started:.0f} "
        f"s. Use the model with --model {output}."
    )
