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
    fast: Annotated[bool, typer.Option("--fast", help="Train models that do without the encoder.")] = False,
    frozen: Annotated[
        bool, typer.Option("--frozen", help="Leave the encoder as it is, and train only the trees.")
    ] = False,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Do not build on the shipped trees.")
    ] = False,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1, help="Seed of the coreference models.")] = 0,
    force: Force = False,
) -> None:
    """Train the coreference models, the model of 'it', or both, and compare them with the shipped ones."""
    if not (gold or it) or ((people or gap) and not gold):
        raise CorefineError(
            "There is nothing to train on. Name CoNLL-2012 or CorefUD files, or use --it FILE."
        )

    from corefine.evaluate.datasets import read_gold
    from corefine.evaluate.gold_gap import read_gap
    from corefine.evaluate.it_gold import read_gold_its
    from corefine.train.coref import TrainingData
    from corefine.train.own_encoder import can_fine_tune
    from corefine.train.user_model import Request, train_model

    started = time.monotonic()
    cases = [case for path in gap or () for case in read_gap(path)]
    chains = TrainingData(read_gold(gold), read_gold(people or ()), cases) if gold else None
    wants_tuning = bool(gold) and not (fast or frozen)
    request = Request(
        chains,
        read_gold_its(it) if it else None,
        index or (),
        fast=fast,
        fine_tune=wants_tuning and can_fine_tune(),
        from_scratch=from_scratch,
        seed=seed,
    )
    if wants_tuning and not request.fine_tune:
        say("The encoder stays as it is. To fine-tune it too, install corefine's extra `train`.")
    with progress_bars() as progress:
        outcome = train_model(request, output, progress, force=force)
    uses = f"{counted(outcome.n_its, 'use')} of 'it'"
    amounts = [
        text for text, given in ((counted(outcome.n_documents, "document"), gold), (uses, it)) if given
    ]
    say(f"Trained {output} on {' and '.join(amounts)} in {time.monotonic() - started:.0f} s.")
    for each in outcome.comparisons:
        verdict = " The new model is worse." if each.is_worse else ""
        say(
            f"{each.measure} on {counted(each.count, f'held-out {each.unit}')}: "
            f"new model {each.new:.1f}, shipped model {each.shipped:.1f}.{verdict}"
        )
    if any(each.is_worse for each in outcome.comparisons):
        say("Keep to the shipped model, or train on more data.")
    elif len(outcome.comparisons) < bool(gold) + bool(it):
        say("There are too few uses of 'it' to hold any out. Check the model with `corefine score it` first.")
    else:
        say(f"Use the model with --model {output}.")
