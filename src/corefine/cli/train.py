"""`corefine train`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corefine.cli.console import counted, progress_bars, say
from corefine.cli.options import Force
from corefine.errors import CorefineError

if TYPE_CHECKING:
    from corefine.train.user_model import Outcome

app = typer.Typer()

Documents = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="PATH",
        help="The results or the inputs that hold the texts of a corrections file. May be repeated.",
        show_default="the results beside the file",
    ),
]


def _files(description: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="FILE", help=f"{description} May be repeated.")


@app.command(epilog="Example: corefine train train.conllu -o my-model")
def train(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Folder for the model.")],
    gold: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="GOLD...",
            help="CoNLL-2012, CorefUD or JSON lines with every chain marked; corrections; or marked cases.",
        ),
    ] = None,
    documents: Documents = None,
    model: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Your model to go on from.", show_default="the shipped models"),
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
    """Train the coreference models, the model of 'it', or both, and compare them with the earlier ones."""
    if not (gold or it):
        raise CorefineError(
            "There is nothing to train on. Name annotated files or corrections, or use --it FILE."
        )

    from corefine.evaluate.datasets import read_gold
    from corefine.evaluate.gold_gap import read_gap
    from corefine.evaluate.it_gold import read_gold_its
    from corefine.evaluate.kinds import PARTIAL_KINDS, kind_of, read_marks
    from corefine.train.coref import TrainingData
    from corefine.train.own_encoder import can_fine_tune
    from corefine.train.user_model import Request, train_model

    started = time.monotonic()
    in_part = [path for path in gold or () if kind_of(path) in PARTIAL_KINDS]
    whole = [path for path in gold or () if path not in in_part]
    if not whole and (people or gap or (from_scratch and in_part)):
        raise CorefineError(
            "--people, --gap and --from-scratch need a file in which every chain is marked. Name one as GOLD."
        )
    marking = read_marks(in_part, documents or ())
    for note in marking.notes():
        say(note)
    cases = [case for path in gap or () for case in read_gap(path)]
    chains = TrainingData(read_gold(whole), read_gold(people or ()), cases) if whole else None
    wants_tuning = bool(whole) and not (fast or frozen)
    request = Request(
        chains,
        read_gold_its(it) if it else None,
        index or (),
        fast=fast,
        fine_tune=wants_tuning and can_fine_tune(),
        from_scratch=from_scratch,
        seed=seed,
        marks=marking.documents if in_part else None,
        start=model,
    )
    if wants_tuning and not request.fine_tune:
        say("The encoder stays as it is. To fine-tune it too, install corefine's extra `train`.")
    with progress_bars() as progress:
        outcome = train_model(request, output, progress, force=force)
    amounts = {
        counted(outcome.n_documents, "document"): whole,
        counted(outcome.taught.n_marks if outcome.taught else 0, "mark"): in_part,
        f"{counted(outcome.n_its, 'use')} of 'it'": it,
    }
    given = [amount for amount, files in amounts.items() if files]
    say(f"Trained {output} on {' and '.join(given)} in {time.monotonic() - started:.0f} s.")
    _say_verdict(outcome, len(given), output, "earlier" if model else "shipped")


def _say_verdict(outcome: "Outcome", n_kinds: int, output: Path, earlier: str) -> None:
    if taught := outcome.taught:
        say(f"The new model gets {taught.n_right:,} of the {taught.n_marks:,} marks right.")
        if taught.n_unusable:
            say(
                f"It could learn nothing from {taught.n_unusable:,} of the marks. They are on words that it "
                "does not take for a mention, on mentions that it never compares, or on a quotation with "
                "no 'I'. `corefine score` lists what is still wrong."
            )
    for each in outcome.comparisons:
        verdict = (
            " The new model is worse." * each.is_worse + " The new model is no better." * each.is_in_vain
        )
        say(
            f"{each.measure} on {counted(each.count, f'held-out {each.unit}')}: "
            f"new model {each.new:.1f}, {earlier} model {each.earlier:.1f}.{verdict}"
        )
    if taught:
        say(f"It changes the link of {taught.moved:.1f}% of all mentions in the held-out texts.")
    if any(each.is_worse or each.is_in_vain for each in outcome.comparisons):
        say(f"Keep to the {earlier} model, or train on more data.")
    elif len(outcome.comparisons) < n_kinds:
        say("There are too few uses of 'it' to hold any out. Check the model with `corefine score it` first.")
    else:
        say(f"Use the model with --model {output}.")
