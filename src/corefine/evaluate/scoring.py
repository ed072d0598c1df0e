"""`corefine score coref`: tell the kind of gold data, run each method on its raw text, and gather figures."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from corefine.errors import CorefineError
from corefine.evaluate import datasets
from corefine.evaluate.chain_scores import (
    Clusters,
    align_response,
    annotatable,
    calibration_of_scores,
    clusters_of,
    score_chains,
)
from corefine.evaluate.gold_gap import read_gap, read_winogender
from corefine.evaluate.gold_questions import read_questions
from corefine.evaluate.gold_quotations import read_litbank_quotations, read_novels
from corefine.evaluate.hard_cases import EVERY_PRONOUN, read_hard_cases
from corefine.evaluate.kinds import CASES, CHAINS, CORRECTIONS, SOME_CHAINS, kind_of, read_marks
from corefine.evaluate.marks import judge
from corefine.evaluate.official import check_free, write_official
from corefine.evaluate.pronoun_scores import score_gap, score_winogender
from corefine.evaluate.replacement_scores import score_replacements
from corefine.evaluate.retrieval_scores import score_retrieval
from corefine.evaluate.speaker_scores import score_novels, score_speakers
from corefine.results import Resolution
from corefine.rewrite.policy import CHUNK_CHARS, MIN_CONFIDENCE

Resolve = Callable[..., Iterator[Resolution]]
"""Takes texts and, for hard cases, the arguments `min_confidence` and `replace` of `load`."""


@dataclass(frozen=True)
class ChainOptions:
    """What applies only to some kinds of gold data."""

    singletons: bool = False
    by_genre: bool = False
    response: Path | None = None
    write_to: Path | None = None
    force: bool = False
    split: str = "test"
    fold: int = 0
    chunk_size: int = CHUNK_CHARS
    min_confidence: float = MIN_CONFIDENCE
    documents: Sequence[Path] = ()


@dataclass(frozen=True)
class Scorecard:
    title: str
    figures: dict[str, dict[str, float]]
    """By method, then by name. All are percentages, but for a ratio and a count of cases."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """What could not be scored."""


def score_files(paths: Sequence[Path], methods: Mapping[str, Resolve], options: ChainOptions) -> Scorecard:
    kinds = {kind_of(path): path for path in paths}
    if len(kinds) > 1:
        first, second, *_ = kinds.values()
        raise CorefineError(
            f"{first} and {second} are different kinds of gold data. Score them one at a time."
        )
    [kind] = kinds
    if options.documents and kind != CORRECTIONS:
        raise CorefineError(f"{paths[0]} holds its own texts. Use --documents with a corrections file.")
    name = paths[0].name if len(paths) == 1 else f"{len(paths)} files"
    if kind in (CHAINS, "LitBank"):
        return _score_chains(name, kind, paths, methods, options)
    if options.response or options.write_to:
        raise CorefineError(
            f"{name} holds {kind}. Use --response and --write with CoNLL-2012 or CorefUD files."
        )
    if kind in ("PDNC", "LitBank's speakers"):
        return _score_speakers(name, kind, paths, methods, options)
    if kind == "questions":
        return _score_questions(name, paths, methods, options)
    if kind in (CORRECTIONS, SOME_CHAINS):
        return _score_marks(name, paths, methods, options)
    if kind == CASES:
        return _score_hard_cases(name, paths, methods)
    read, score = (read_gap, score_gap) if kind == "GAP" else (read_winogender, score_winogender)
    cases = [case for path in paths for case in read(path)]
    if not cases:
        raise CorefineError(f"{name} has a header and no rows. Check the file.")
    texts = [case.text for case in cases]
    figures = {method: score(cases, resolve(texts)) for method, resolve in methods.items()}
    return Scorecard(f"{name}. {kind} cases: {len(cases):,}", figures)


def _score_chains(
    name: str, kind: str, paths: Sequence[Path], methods: Mapping[str, Resolve], options: ChainOptions
) -> Scorecard:
    if kind == "LitBank":
        name += f", {options.split} split of fold {options.fold}"
        documents = [d for path in paths for d in datasets.read_litbank(path, options.split, options.fold)]
    else:
        documents = datasets.read_gold(paths)
    if not any(options.singletons or len(c) > 1 for document in documents for c in document.clusters):
        raise CorefineError(f"{name} has no chain to score. Give a file with coreference annotation.")
    if options.write_to and not all(document.tokens for document in documents if document.clusters):
        raise CorefineError(f"{name} has no tokens, which the official scorers need. Leave out --write.")
    if options.write_to and not options.force:
        check_free(options.write_to, [*methods, *["response"] * bool(options.response)])
    predicted: dict[str, list[Clusters]] = {}
    if options.response:
        predicted["response"] = align_response(
            documents, datasets.read_gold([options.response], response=True)
        )
    beyond_chains: dict[str, dict[str, float]] = {}
    for method, resolve in methods.items():
        resolutions = list(resolve([document.source for document in documents]))
        predicted[method] = list(map(annotatable, documents, map(clusters_of, resolutions)))
        beyond_chains[method] = score_replacements(documents, resolutions) | calibration_of_scores(
            documents, resolutions
        )
    if options.write_to:
        write_official(options.write_to, documents, predicted, singletons=options.singletons)
    figures = {
        method: score_chains(documents, clusters, singletons=options.singletons, by_genre=options.by_genre)
        | beyond_chains.get(method, {})
        for method, clusters in predicted.items()
    }
    counted = "with" if options.singletons else "without"
    return Scorecard(f"{name}, {counted} singletons. Documents: {len(documents):,}", figures)


def _score_speakers(
    name: str, kind: str, paths: Sequence[Path], methods: Mapping[str, Resolve], options: ChainOptions
) -> Scorecard:
    if kind == "PDNC":
        novels = [novel for path in paths for novel in read_novels(path)]
        texts, score = [novel.text for novel in novels], partial(score_novels, novels)
    else:
        name += f", {options.split} split of fold {options.fold}"
        gold = [pair for path in paths for pair in read_litbank_quotations(path, options.split, options.fold)]
        texts = [document.text for document, _ in gold]
        score = partial(score_speakers, [quotations for _, quotations in gold])
    figures = {method: score(resolve(texts)) for method, resolve in methods.items()}
    return Scorecard(f"{name}. Documents: {len(texts):,}", figures)


def _score_questions(
    name: str, paths: Sequence[Path], methods: Mapping[str, Resolve], options: ChainOptions
) -> Scorecard:
    documents = [document for path in paths for document in read_questions(path)]
    if not (n_questions := sum(len(document.questions) for document in documents)):
        raise CorefineError(f"{name} holds no question. Give each its `question`, `start` and `end`.")
    texts, size = [document.text for document in documents], options.chunk_size
    figures = {
        method: score_retrieval(documents, resolve(texts), size, options.min_confidence)
        for method, resolve in methods.items()
    }
    return Scorecard(f"{name}, BM25 over chunks of {size:,} characters. Questions: {n_questions:,}", figures)


def _score_marks(
    name: str, paths: Sequence[Path], methods: Mapping[str, Resolve], options: ChainOptions
) -> Scorecard:
    marking = read_marks(paths, options.documents)
    if not (marks := [mark for document in marking.documents for mark in document.marks]):
        raise CorefineError(f"{name} marks no two mentions in one text, so there is nothing to score.")
    n_speakers = sum(mark.is_quotation for mark in marks)
    counts = f"Marked links: {len(marks) - n_speakers:,}. Marked speakers: {n_speakers:,}"
    card = Scorecard(f"{name}. Documents: {len(marking.documents):,}. {counts}", {}, warnings=marking.notes())
    for method, resolve in methods.items():
        judged = judge(marking.documents, resolve([document.source for document in marking.documents]))
        card.figures[method] = {
            f"{what} right": 100 * faults.count(None) / len(faults)
            for what, is_quotation in (("links", False), ("speakers", True))
            if (faults := [fault for mark, fault in judged if mark.is_quotation == is_quotation])
        }
        card.notes.extend(f"{method} fails {mark.origin}: {fault}" for mark, fault in judged if fault)
    return card


def _score_hard_cases(name: str, paths: Sequence[Path], methods: Mapping[str, Resolve]) -> Scorecard:
    cases = [case for path in paths for case in read_hard_cases(path)]
    card = Scorecard(f"{name}. Cases: {len(cases):,}", {})
    for method, resolve in methods.items():
        answers = zip(cases, resolve([case.text for case in cases], **EVERY_PRONOUN), strict=True)
        faults = [
            f"{method} fails {case.kind}: {fault}"
            for case, answer in answers
            if (fault := case.fault(answer))
        ]
        card.figures[method] = {"cases passed": len(cases) - len(faults)}
        card.notes.extend(faults)
    return card
