"""A corrections file as partial annotation. Its texts lie in a folder of results, or in the inputs."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from corefine.corrections import Correction, Corrections, fit
from corefine.errors import CorefineError
from corefine.evaluate.marks import Mark, MarkedDocument
from corefine.read.inputs import find_inputs, name_inputs
from corefine.read.items import Document
from corefine.read.reader import read_documents
from corefine.source import Source
from corefine.tables.by_document import NO_ROWS, rows_by_document
from corefine.tables.folder import RESULTS_FORMAT, open_results
from corefine.tables.original import with_given_labels


@dataclass
class Marking:
    documents: list[MarkedDocument] = field(default_factory=list)
    stale: list[str] = field(default_factory=list)
    """For each correction that no longer fits its text: where it stands, and why."""
    n_of_catalogue: int = 0
    """These say nothing of the links within a document."""

    def notes(self) -> list[str]:
        of_catalogue = f"Corrections of the catalogue, which play no part here: {self.n_of_catalogue:,}."
        return [f"Left out {line}." for line in self.stale] + [of_catalogue] * bool(self.n_of_catalogue)


def add_corrections(marking: Marking, path: Path, places: Sequence[Path]) -> None:
    """Without `places`, the texts are those of the results beside the file."""
    every = Corrections.read(path)
    corrections = every.of_documents
    if not corrections:
        raise CorefineError(f"{path} corrects no link and no speaker. Only those can be scored or learned.")
    if not places and not _holds_results(path.parent):
        raise CorefineError(
            f"The texts that {path} corrects are needed. Name their results or inputs with --documents."
        )
    doc_ids = dict.fromkeys(each.doc_id for each in corrections)
    sources = dict(_sources(places or [path.parent], doc_ids))
    fitted = {doc_id: fit(every.of(doc_id), source.text) for doc_id, source in sources.items()}
    standing = {doc_id: usable for doc_id, (usable, _) in fitted.items() if usable}
    lost = every.without_document(doc_ids.keys() - sources.keys())
    stale = [f"{path.name}, {each}" for each in sorted(chain(lost, *(rest for _, rest in fitted.values())))]
    if not standing:
        raise CorefineError(
            f"No correction fits its text ({stale[0]}). Name the right texts with --documents."
        )
    marking.stale += stale
    marking.n_of_catalogue += len(every.of_catalogue)
    marking.documents += (
        MarkedDocument(doc_id, sources[doc_id], tuple(_mark(each, path) for each in own))
        for doc_id, own in standing.items()
    )


def _holds_results(path: Path) -> bool:
    return (path / RESULTS_FORMAT.manifest_name).is_file()


def _sources(places: Sequence[Path], wanted: Collection[str]) -> Iterator[tuple[str, Source]]:
    for folder in filter(_holds_results, places):
        results = open_results(folder)
        for part in range(results.n_parts):
            ids = results.read_part("documents", part, ["doc_id"])["doc_id"].to_pylist()
            if not (rows := [(row, doc_id) for row, doc_id in enumerate(ids) if doc_id in wanted]):
                continue
            texts = results.read_part("documents", part, ["text"])["text"]
            quotations = results.read_part("quotations", part, ["doc_id", "start", "confidence"])
            held = rows_by_document(quotations)
            for row, doc_id in rows:
                own = quotations[held.get(doc_id, NO_ROWS)].to_pydict()
                starts = zip(own["start"], own["confidence"], strict=True)
                yield doc_id, with_given_labels(texts[row].as_py(), starts)
    inputs = [place for place in places if not _holds_results(place)]
    for file, name in name_inputs(inputs, find_inputs(inputs)).items():
        for item in read_documents(file, name=name):
            if isinstance(item, Document) and item.doc_id in wanted:
                yield item.doc_id, item.as_source()


def _mark(correction: Correction, path: Path) -> Mark:
    other, is_quotation = correction.other, correction.kind.endswith("speaker")
    return Mark(
        correction.subject.span,
        other.span if other and correction.confirms else None,
        (other.span,) if other and not correction.confirms else (),
        is_first=not (other or is_quotation),
        is_alone=is_quotation and not other,
        is_quotation=is_quotation,
        origin=f"{path.name}, line {correction.line}",
    )
