"""Train a whole coreference model from annotated documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from corefine.errors import CorefineError
from corefine.evaluate.gold import GoldDocument
from corefine.evaluate.gold_gap import PronounCase
from corefine.it.classifier import ItClassifier
from corefine.lexicon import load_lexicon
from corefine.link.discourse import Discourse
from corefine.link.model import save_coref_model
from corefine.mentions.finder import MarkableFinder
from corefine.numeric.trees import Forest
from corefine.parse.parser import BATCH_CHARS, load_parser
from corefine.parse.syntax import Syntax
from corefine.pipeline import load_it_finder
from corefine.results import ItDecision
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

Analysis = tuple[Syntax, dict[int, ItDecision]]


@dataclass(frozen=True)
class TrainingData:
    documents: Sequence[GoldDocument]
    """Fully annotated. The model follows their conventions."""
    people: Sequence[GoldDocument] = ()
    """Documents that teach only the links between mentions of people."""
    pronouns: Sequence[PronounCase] = ()


def train_coref(
    data: TrainingData, model_folder: Path, booster: Booster, progress: Progress = SILENT
) -> None:
    sizes = [len(cluster) for document in data.documents for cluster in document.clusters]
    if max(sizes, default=0) < 2:
        raise CorefineError(
            "The training files mark no chain of two or more mentions. Check their annotation."
        )
    texts = [item.text for items in (data.documents, data.people, data.pronouns) for item in items]
    progress.start("Parsing", len(texts), "documents")
    analyses = list(_analyse(texts, load_it_finder().classifier, progress))
    gold = [
        place_clusters(syntax, document.clusters)
        for (syntax, _), document in zip(analyses, [*data.documents, *data.people], strict=False)
    ]
    n_complete = len(data.documents)
    forests = train_edges([(analyses[number][0], gold[number]) for number in range(n_complete)], booster)
    lexicon = load_lexicon()
    finder = MarkableFinder(Forest(forests["left"]), Forest(forests["right"]), lexicon)

    examples = []
    for number, (syntax, it) in enumerate(analyses):
        if not (markables := finder.find(syntax, it)):
            continue
        discourse, fold = Discourse(syntax, lexicon, markables, it), number % FOLDS
        if number < n_complete:
            examples.append(Example(discourse, complete_labels(discourse, gold[number]), fold))
        elif number < len(gold):
            examples.append(
                Example(discourse, people_labels(discourse, gold[number]), fold, False, _PEOPLE_WEIGHT)
            )
        else:
            labels = pronoun_labels(discourse, data.pronouns[number - len(gold)])
            examples.append(Example(discourse, labels, fold, False, _PRONOUN_WEIGHT))
    if not any(example.complete for example in examples):
        raise CorefineError("The training files hold no noun phrase. Check that their text is English.")
    linker = train_linker(examples, sizes.count(1) > _SINGLETON_SHARE * len(sizes), booster, progress)
    complete = [paper_document(analyses[number][0], gold[number], finder) for number in range(n_complete)]
    forests |= train_paper(complete, lexicon, booster)
    details = {
        "seed": booster.seed,
        "documents": len(texts),
        "genres": sorted({document.genre for document in (*data.documents, *data.people)}),
        "commercial_ok": all(document.commercial_ok for document in (*data.documents, *data.people)),
    }
    save_coref_model(model_folder, forests | linker.models, linker.arrays, details)


def _analyse(texts: list[str], classifier: ItClassifier, progress: Progress) -> Iterator[Analysis]:
    for batch in batched_by_size(texts, len, BATCH_CHARS):
        parses = list(map(Syntax, load_parser().parse(batch)))
        yield from zip(parses, classifier.classify(parses), strict=True)
        progress.advance(len(batch))
