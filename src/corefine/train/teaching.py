"""Teach a model what a user has marked in their documents, and check it on marks that it never saw."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from corefine.errors import CorefineError
from corefine.evaluate.marks import MarkedDocument, judge
from corefine.link.model import load_coref_model, save_coref_model
from corefine.link.revision import FOREST
from corefine.methods import LearnedMethod
from corefine.pipeline import Resolver, load
from corefine.results import Resolution
from corefine.train.boosting import Booster
from corefine.train.coref import parse_sources
from corefine.train.held_out import Comparison
from corefine.train.revision import Lesson, lesson_of, sampled_share, train_on_marks
from corefine.workers.progress import Progress

MIN_MARKS = 10
_SHARE = 5


@dataclass(frozen=True)
class Taught:
    comparison: Comparison
    n_marks: int
    n_right: int
    """Under the stored model, which has learned from them all."""
    n_unusable: int
    moved: float
    """The percentage of all mentions in the held-out documents that get another antecedent."""


def check_enough(documents: Sequence[MarkedDocument]) -> None:
    if (count := sum(len(document.marks) for document in documents)) < MIN_MARKS:
        raise CorefineError(
            f"{count} marks are too few to learn from: at least {MIN_MARKS} are needed. "
            "`corefine resolve --corrections` applies any number."
        )


def split_marks(documents: Sequence[MarkedDocument]) -> tuple[list[MarkedDocument], list[MarkedDocument]]:
    """Each document twice: with the marks to train on, and with the fifth that is held out. These are whole
    documents' marks, but where one document has too many."""
    order = random.Random(0).sample(range(len(documents)), len(documents))
    total = sum(len(document.marks) for document in documents)
    wanted, cuts = total // _SHARE, {}
    for number in order:
        size = len(documents[number].marks)
        held = 0 if wanted <= 0 else size if size <= wanted + total // _SHARE else wanted
        cuts[number], wanted = size - held, wanted - held
    return (
        [replace(each, marks=each.marks[: cuts[number]]) for number, each in enumerate(documents)],
        [replace(each, marks=each.marks[cuts[number] :]) for number, each in enumerate(documents)],
    )


def teach(
    documents: Sequence[MarkedDocument],
    model: Path,
    index: Path | None,
    earlier: Resolver,
    seed: int,
    progress: Progress,
) -> Taught:
    """Changes the coreference model in `model`. `earlier` is the one that the user has now."""
    stored = load_coref_model(model)
    # On so few rows, threads spend their time waiting for each other.
    booster = Booster(seed, threads=1, earlier=stored.texts())
    trained, held = split_marks(documents)
    trial, whole = _lessons(load(index, model), trained, documents, progress)

    def learned(lessons: list[Lesson]) -> Resolver:
        text = train_on_marks(lessons, booster)
        forests = {**booster.earlier, **({FOREST: text} if text else {})}
        save_coref_model(model, forests, stored.arrays, stored.details)
        progress.advance(1)
        return load(index, model)

    progress.start("Learning from the marks", 2, "models")
    held = [document for document in held if document.marks]
    new, old = (_resolved(resolver, held) for resolver in (learned(trial), earlier))
    n_held = sum(len(document.marks) for document in held)
    of_new, of_old = (100 * _n_right(held, resolutions) / n_held for resolutions in (new, old))
    return Taught(
        Comparison("Percent right", n_held, "mark", of_new, of_old, needs_gain=True),
        sum(len(document.marks) for document in documents),
        _n_right(documents, _resolved(learned(whole), documents)),
        sum(lesson.n_unusable for lesson in whole),
        _moved(old, new),
    )


def _lessons(
    resolver: Resolver, some: Sequence[MarkedDocument], every: Sequence[MarkedDocument], progress: Progress
) -> tuple[list[Lesson], list[Lesson]]:
    method = resolver.method
    assert isinstance(method, LearnedMethod)
    share = sampled_share(sum(len(document.source.text) for document in every))
    progress.start("Reading the marked texts", len(every), "documents")
    trial, whole = [], []
    for part, document in zip(some, every, strict=True):
        [analysis] = method.analyse(parse_sources([document.source]))
        [linked] = method.unrevised([analysis])
        whole.append(lesson_of(method.linker, analysis, linked, document.marks, share))
        if part.marks == document.marks:
            trial.append(whole[-1])
        elif part.marks:
            trial.append(lesson_of(method.linker, analysis, linked, part.marks, share))
        progress.advance(1)
    return trial, whole


def _resolved(resolver: Resolver, documents: Sequence[MarkedDocument]) -> list[Resolution]:
    return list(resolver.stream([document.source for document in documents]))


def _n_right(documents: Sequence[MarkedDocument], resolutions: Sequence[Resolution]) -> int:
    return sum(fault is None for _, fault in judge(documents, resolutions))


def _moved(before: Sequence[Resolution], after: Sequence[Resolution]) -> float:
    """A mention has moved if it has gained an antecedent, or left the chain of the one that it had."""
    moved = total = 0
    for old, new in zip(before, after, strict=True):
        now = {(mention.start, mention.end): mention for mention in new.mentions}
        found = [now.get((mention.start, mention.end)) for mention in old.mentions]
        for mention, same in zip(old.mentions, found, strict=True):
            if mention.antecedent_id is None:
                moved += bool(same and same.antecedent_id is not None)
            else:
                other = found[mention.antecedent_id]
                moved += not (same and other and same.entity_id == other.entity_id)
        total += len(found)
    return 100 * moved / max(total, 1)
