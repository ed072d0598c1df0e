"""`corefine score it`."""

import json
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from corefine.cli.console import counted, progress_bars
from corefine.cli.options import Backend, Fast, IndexFolder, ModelFolder

EXAMPLE = "Example: corefine score it en_ewt-ud-dev.conllu --method model --method rule"


class ItMethod(StrEnum):
    model = "model"
    rule = "rule"
    paice_husk = "paice-husk"


def score_it(
    gold: Annotated[
        list[Path],
        typer.Argument(
            metavar="GOLD...", help="JSONL, UD CoNLL-U or Penn Treebank brackets; or folders of them."
        ),
    ],
    method: Annotated[
        list[ItMethod] | None, typer.Option(help="Repeat it to compare methods.", show_default="model")
    ] = None,
    split: Annotated[
        list[str] | None,
        typer.Option(help="Only JSONL rows of this split; may be repeated.", show_default="all"),
    ] = None,
    index: IndexFolder = None,
    model: ModelFolder = None,
    fast: Fast = False,
    backend: Backend = "ngram",
    paper_constants: Annotated[
        bool, typer.Option("--paper-constants", help="Give the rule the constants of the paper.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Label each 'it' in the raw text of annotated sentences and score the labels."""
    from corefine.workers.processes import use_one_thread

    use_one_thread()
    from corefine.evaluate import it_scores
    from corefine.evaluate.it_gold import read_gold_its
    from corefine.index.store import open_index
    from corefine.it.classifier import ItClassifier

    examples = read_gold_its(gold, split or ())
    opened = open_index(index)
    classifiers = {
        name.value: ItClassifier(
            opened, model, name.value, backend, paper_constants=paper_constants, fast=fast
        )
        for name in method or [ItMethod.model]
    }
    with progress_bars() as progress:
        decisions = it_scores.decide_all(examples, classifiers, progress)
    labels = [example.label for example in examples]
    scores = {
        name: it_scores.score_labels(labels, [d.label for d in made]) for name, made in decisions.items()
    }
    filtered = decisions.get("model") or decisions.get("rule")
    recall = it_scores.candidate_recall(labels, filtered) if filtered else None
    if as_json:
        figures = {name: {kind: asdict(s) for kind, s in by_kind.items()} for name, by_kind in scores.items()}
        print(
            json.dumps({"examples": len(examples), "candidate_recall": recall, "methods": figures}, indent=1)
        )
        return
    print(f"{counted(len(examples), 'use')} of 'it', with 95% bootstrap intervals\n")
    print(it_scores.as_markdown(scores))
    if recall is not None:
        print(f"\nCandidate recall for extraposition: {recall:.1f}")
