"""Train a whole coreference model from annotated documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from corefine.encode.encoder import Encoder
from corefine.errors import CorefineError
from corefine.evaluate.gold import GoldDocument
from corefine.evaluate.gold_gap import PronounCase
from corefine.lexicon import load_lexicon
from corefine.link.analysis import Analysis, analyse
from corefine.link.model import CorefModel, save_coref_model
from corefine.mentions.finder import MarkableFinder
from corefine.numeric.trees import Forest
from corefine.parse.parser import BATCH_CHARS, load_parser
from corefine.parse.syntax import Syntax
from corefine.pipeline import load_it_finder
from corefine.speakers.assignment import with_speakers
from corefine.train.alignment import place_clusters
from corefine.train.boosting import Booster
from corefine.train.labels import complete_labels, people_labels, pronoun_labels
from corefine.train.linker import FOLDS, Example, train_linker
from corefine.train.paper import paper_document, train_paper
from corefine.train.spans import train_edges
from corefine.train.substitutes import train_sources
from corefine.workers.batches import batched_by_size
from corefine.workers.progress import SILENT, Progress
from corefine.workers.threads import one_thread

PLENTY_OF_LINKS = 10_000
"""Enough for a forest that starts from nothing to replace a shipped one."""
_PEOPLE_WEIGHT, _PRONOUN_WEIGHT = 0.4, 2.0
# A set without singletons still has a stray one here and there.
_SINGLETON_SHARE = 0.1


@dataclass(frozen=True)
class TrainingData:
    documents: Sequence[GoldDocument]
    """Fully annotated. The model follows their conventions."""
    people: Sequence[GoldDocument] = ()
    """Documents that teach only the links between mentions of people."""
    pronouns: Sequence[PronounCase] = ()
    seen_by_teachers: bool = False
    """The encoder's teachers were trained on these documents."""

    @property
    def texts(self) -> list[str]:
        return [item.text for items in (self.documents, self.people, self.pronouns) for item in items]

    @property
    def n_links(self) -> int:
        return sum(len(cluster) - 1 for document in self.documents for cluster in document.clusters)

    @property
    def marks_singletons(self) -> bool:
        sizes = [len(cluster) for document in self.documents for cluster in document.clusters]
        return sizes.count(1) > _SINGLETON_SHARE * len(sizes)


class CorefTrainer:
    """Parses the texts and trains the forests that read no encoder, once for any number of models.

    With `start`, trees are added to that model's, and what cannot be extended is kept unless there is plenty
    to learn it from.
    """

    def __init__(
        self,
        data: TrainingData,
        booster: Booster,
        progress: Progress = SILENT,
        start: CorefModel | None = None,
    ) -> None:
        self._data, self._progress, self._start = data, progress, start
        self._booster = booster = replace(booster, earlier=start.texts() if start else {})
        progress.start("Parsing", len(data.texts), "documents")
        self.parses: list[Syntax] = []
        for batch in batched_by_size(data.texts, len, BATCH_CHARS):
            self.parses += map(Syntax, load_parser().parse(batch))
            progress.advance(len(batch))
        marked = [
            (syntax, place_clusters(syntax, document.clusters))
            for syntax, document in zip(self.parses, data.documents, strict=False)
        ]
        self._forests = forests = dict(booster.earlier) | train_edges(marked, booster)
        self._finder = finder = MarkableFinder(
            Forest(forests["left"]), Forest(forests["right"]), load_lexicon()
        )
        self._learns_all = not start or data.n_links >= PLENTY_OF_LINKS
        if self._learns_all:
            forests |= train_paper(
                [paper_document(*each, finder) for each in marked], finder.lexicon, booster
            )

    def train(self, model_folder: Path, encoder: Encoder | None = None, skipped: int = 0) -> None:
        """Without an encoder, a model for `--fast`. The linker leaves out the first `skipped` documents: it
        would trust the encoder too far on those that it was tuned on."""
        data, booster, progress = self._data, self._booster, self._progress
        analyses = list(analyse_parses(self.parses[skipped:], encoder, progress))
        examples = list(
            make_examples(replace(data, documents=data.documents[skipped:]), analyses, self._finder)
        )
        if not any(example.complete for example in examples):
            raise CorefineError("The training files hold no noun phrase. Check that their text is English.")
        with one_thread():
            arrays = self._start.arrays if self._start else None
            linker = train_linker(
                examples, data.marks_singletons, booster, progress, arrays, data.seen_by_teachers
            )
        forests = self._forests | linker.models
        if self._learns_all:
            analysis_of = {analysis.syntax: analysis for analysis in analyses}
            unseen = [(analysis_of[e.discourse.syntax], linked, e.gold or []) for e, linked in linker.unseen]
            spoken = ((a, with_speakers(a.syntax, a.voices, linked), gold) for a, linked, gold in unseen)
            forests |= train_sources(spoken, booster)
        details = {
            "seed": booster.seed,
            "documents": len(self.parses),
            "genres": sorted({document.genre for document in (*data.documents, *data.people)}),
            "commercial_ok": all(document.commercial_ok for document in (*data.documents, *data.people)),
            **({"extends": self._start.checksum} if self._start else {}),
        }
        save_coref_model(model_folder, forests, linker.arrays, details)


def analyse_parses(parses: list[Syntax], encoder: Encoder | None, progress: Progress) -> Iterator[Analysis]:
    progress.start("Reading", len(parses), "documents")
    classifier = load_it_finder(fast=encoder is None).classifier
    for batch in batched_by_size(parses, lambda syntax: len(syntax.parsed.text), BATCH_CHARS):
        yield from analyse(batch, classifier, encoder)
        progress.advance(len(batch))


def make_examples(data: TrainingData, analyses: list[Analysis], finder: MarkableFinder) -> Iterator[Example]:
    items = [*data.documents, *data.people, *data.pronouns]
    for number, (item, analysis) in enumerate(zip(items, analyses, strict=True)):
        discourse, fold = analysis.discourse(finder), number % FOLDS
        if discourse is None:
            continue
        if isinstance(item, PronounCase):
            yield Example(discourse, pronoun_labels(discourse, item), fold, weight=_PRONOUN_WEIGHT)
            continue
        assert isinstance(item, GoldDocument)
        gold = place_clusters(analysis.syntax, item.clusters)
        if number < len(data.documents):
            yield Example(discourse, complete_labels(discourse, gold), fold, gold)
        else:
            yield Example(discourse, people_labels(discourse, gold), fold, weight=_PEOPLE_WEIGHT)
