"""Cross-validation over EWT and GUM train and dev: what the counts and KenLM add, and what size does.

Every fold trains the whole model, and calibrates the rule, without that fold's documents. The encoder is
the shipped one, whose teachers saw all but the non-commercial documents, so those are also scored apart.
"""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import material
import numpy as np

from corefine.encode.encoder import Encoder
from corefine.evaluate.it_scores import ANY, KINDS, KindScore, score_labels
from corefine.evaluate.markdown import markdown_table
from corefine.it.classifier import choose_labels
from corefine.it.counts import verdicts
from corefine.it.paper.rule import PAPER_CONSTANTS, constants_for
from corefine.storage.shipped import model_part
from corefine.train.it import FOLDS, Answers, FirstStage, TrainingSet, assign_folds, calibrate, fit_model

Scores = dict[str, KindScore]
Run = tuple[str, str]
"""A method and an index."""
SHIPPED = (("model", "pruned"), ("fast", "pruned"))
METHODS = {
    "model": "Default",
    "fast": "Fast",
    "rule": "Rule",
    "paper": "Rule, paper's constants",
}


def cross_validation_tables(data: Path, plot: Path) -> str:
    scored = material.treebank_examples(data, "train", "dev")
    both = TrainingSet.of([*material.training_examples(data), *(e for e in scored if not e.commercial_ok)])
    answers = {name: Answers.of(index, both.readings) for name, index in material.indexes(data).items()}
    by_run = _predict(both, answers)

    # An *it* that the tokenizer does not find has no row, and counts as referential.
    row_of = {example.example_id: row for row, example in enumerate(both.examples)}
    rows = [row_of.get(example.example_id, -1) for example in scored]
    gold = [example.label for example in scored]
    made = {run: [found.get(row, ("referential", 0.0)) for row in rows] for run, found in by_run.items()}
    scores = {run: score_labels(gold, [label for label, _ in labels]) for run, labels in made.items()}
    unseen = [place for place, example in enumerate(scored) if not example.commercial_ok]
    unseen_scores = {
        run: score_labels([gold[at] for at in unseen], [made[run][at][0] for at in unseen]) for run in SHIPPED
    }
    _plot(scores, answers, plot)
    return f"{material.stand_in_note(data)}{_by_kind(scores, unseen_scores)}\n\n{_by_index(scores, answers)}"


def _by_kind(scores: dict[Run, Scores], unseen_scores: dict[Run, Scores]) -> str:
    def row(title: str, by_run: dict[Run, Scores], kind: str) -> list[object]:
        found = [by_run[run][kind] for run in SHIPPED]
        return [title.format(cases=found[0].gold), *(f"{each.f1.value:.1f}" for each in found)]

    rows = [row(f"`{kind}`, {{cases}} cases", scores, kind) for kind in KINDS]
    rows.append(row("Any kind, {cases} cases", scores, ANY))
    rows.append(row("… in text that the teachers did not see", unseen_scores, ANY))
    return markdown_table(["F1", *(METHODS[method] for method, _ in SHIPPED)], rows)


def _predict(data: TrainingSet, answers: dict[str, Answers]) -> dict[Run, dict[int, tuple[str, float]]]:
    """By method and index, the label and probability of each row."""
    made: dict[Run, dict[int, tuple[str, float]]] = defaultdict(dict)
    folds = assign_folds(data.groups)
    usable = np.array([example.commercial_ok for example in data.examples])
    logits = data.read(Encoder(model_part(None, "encoder")), np.arange(len(folds)))
    without_lm = {
        f"{name} without KenLM": replace(answers[name], fluent=np.full_like(answers[name].fluent, np.nan))
        for name in material.WITH_KENLM
    }
    for fold in range(FOLDS):
        seen, unseen = np.flatnonzero((folds != fold) & usable), np.flatnonzero(folds == fold)
        calibration = calibrate(data, list(answers.values()), seen)
        evidence = {name: each.evidence(calibration) for name, each in (answers | without_lm).items()}
        evidence["none"] = np.full_like(evidence["full"], np.nan)
        first = FirstStage.fit(data, seen)
        observations, readings = data.observations.select(unseen), [data.readings[row] for row in unseen]
        for method, ask in (("model", logits.__getitem__), ("fast", None)):
            model = fit_model(data, first, [evidence[name] for name in answers], ask)
            countless = fit_model(data, first, [evidence["none"]], ask)
            for name, table in evidence.items():
                judge = (countless if name == "none" else model).judge
                judged = choose_labels(
                    *judge(observations, table[unseen], logits[unseen].__getitem__), readings
                )
                made[method, name].update(zip(unseen.tolist(), (each[:2] for each in judged), strict=True))
        for name, each in answers.items():
            for method, constants in (
                ("rule", constants_for(each.n_tokens, calibration)),
                ("paper", PAPER_CONSTANTS),
            ):
                ruled = verdicts([each.counts[row] for row in unseen], constants)
                made[method, name].update(
                    dict.fromkeys(unseen[np.equal(ruled, True)].tolist(), ("extraposition", 1.0))
                )
    return made


def _by_index(scores: dict[Run, Scores], answers: dict[str, Answers]) -> str:
    titles = {"none": "No index"}
    for name, each in answers.items():
        size = f"{each.n_tokens / 1e6:.1f}M tokens"
        if name in material.WITH_KENLM:
            titles |= {name: f"{size}, with KenLM", f"{name} without KenLM": "… without"}
        else:
            titles[name] = "… pruned" if name == "pruned" else size

    def cell(method: str, name: str) -> str:
        found = scores.get((method, name))
        return f"{found['extraposition'].f1.value:.1f}" if found else ""

    rows = ([title, *(cell(method, name) for method in METHODS)] for name, title in titles.items())
    return markdown_table(["Extraposition F1", *METHODS.values()], rows)


def _plot(scores: dict[Run, Scores], answers: dict[str, Answers], path: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    names = [name for name in answers if name != "pruned"]
    sizes = [answers[name].n_tokens for name in names]
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    for (method, title), marker in zip(METHODS.items(), "oDs^", strict=True):
        f1 = [scores[method, name]["extraposition"].f1 for name in names]
        axes.plot(sizes, [each.value for each in f1], marker=marker, label=title)
        axes.fill_between(sizes, [each.low for each in f1], [each.high for each in f1], alpha=0.15)
    axes.axhline(
        scores["fast", "none"]["extraposition"].f1.value, color="grey", ls=":", label="Fast, without counts"
    )
    axes.set(xscale="log", xlabel="Tokens in the index", ylabel="Extraposition F1", ylim=(0, 100))
    axes.set_title("EWT and GUM, cross-validation, with 95% intervals")
    axes.legend(loc="lower right")
    axes.grid(alpha=0.3)
    path.parent.mkdir(parents=True, exist_ok=True)
    with matplotlib.rc_context({"svg.hashsalt": "corefine", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None})
