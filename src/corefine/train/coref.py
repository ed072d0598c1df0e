"""Train a whole coreference model from annotated documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from corefine.encode.encoder import Encoder
from corefine.errors import CorefineError
from corefine.evaluate.gold import GoldDocument
from corefine.evaluate.gold_gap import PronounCase
from corefine.lexicon import load_lexicon
from corefine.link.analysis import Analysis, analyse
from corefine.link.model import save_coref_model
from corefine.mentions.finder import MarkableFinder
from corefine.numeric.trees import Forest
from corefine.parse.parser import BATCH_CHARS, load_parser
from corefine.parse.syntax import Syntax
from corefine.pipeline import load_it_finder
from corefine.train.alignment import place_clusters
from corefine.train.boosting import Booster
from corefine.train.labels import complete_labels, people_labels, pronoun_labels
from corefine.train.linker import FOLDS, Example, train_linker
from corefine.train.paper import paper_document, train_paper
from corefine.train.spans import train_edges
from corefine.workers.batches import batched_by_size
from corefine.workers.progress import SILENT, Progress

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

    @property
    def texts(self) -> list[str]:
        return [item.text for items in (self.documents, self.people, self.pronouns) for item in items]


def train_coref(
    data: TrainingData,
    model_folder: Path,
    booster: Booster,
    progress: Progress = SILENT,
    encoder: Encoder | None = None,
) -> None:
    """Without an encoder, a model for `--fast`."""
    sizes = [len(cluster) for document in data.documents for cluster in document.clusters]
    if max(sizes, default=0) < 2:
        raise CorefineError(
            "The training files mark no chain of two or more mentions. Check their annotation."
        )
    progress.start("Reading", len(data.texts), "documents")
    analyses = list(analyse_texts(data.texts, encoder, progress))
    marked = [
        (analysis.syntax, place_clusters(analysis.syntax, document.clusters))
        for analysis, document in zip(analyses, data.documents, strict=False)
    ]
    forests = train_edges(marked, booster)
    finder = MarkableFinder(Forest(forests["left"]), Forest(forests["right"]), load_lexicon())
    examples = list(make_examples(data, analyses, finder))
    if not any(example.complete for example in examples):
        raise CorefineError("The training files hold no noun phrase. Check that their text is English.")
    linker = train_linker(examples, sizes.count(1) > _SINGLETON_SHARE * len(sizes), booster, progress)
    forests |= train_paper([paper_document(*each, finder) for each in marked], finder.lexicon, booster)
    details = {
        "seed": booster.seed,
        "documents": len(analyses),
        "genres": sorted({document.genre for document in (*data.documents, *data.people)}),
        "commercial_ok": all(document.commercial_ok for document in (*data.documents, *data.people)),
    }
    save_coref_model(model_folder, forests | linker.models, linker.arrays, details)


def analyse_texts(texts: list[str], encoder: Encoder | None, progress: Progress) -> Iterator[Analysis]:
    classifier = load_it_finder(fast=encoder is None).classifier
    for batch in batched_by_size(texts, len, BATCH_CHARS):
        yield from analyse(list(map(Syntax, load_parser().parse(batch))), classifier, encoder)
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
