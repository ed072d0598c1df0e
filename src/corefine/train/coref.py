"""Train a whole coreference model from annotated documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from corefine.calibration import calibrated
from corefine.encode.encoder import Encoder
from corefine.errors import CorefineError
from corefine.evaluate.gold import GoldDocument
from corefine.evaluate.gold_gap import PronounCase
from corefine.it.classifier import ItClassifier
from corefine.lexicon import load_lexicon
from corefine.link.analysis import Analysis
from corefine.link.learned import LearnedLinker
from corefine.link.model import CorefModel, save_coref_model
from corefine.mentions.finder import MarkableFinder, ranked_edges
from corefine.methods import analyse
from corefine.numeric.trees import Forest
from corefine.parse.parser import BATCH_CHARS, load_parser
from corefine.parse.syntax import Syntax
from corefine.pipeline import load_it_finder
from corefine.source import Source
from corefine.speakers.assignment import with_speakers
from corefine.speakers.model import SpeakerModel, load_speaker_model
from corefine.train.alignment import place_clusters
from corefine.train.boosting import Booster
from corefine.train.calibration import Marked, train_calibrator
from corefine.train.examples import FOLDS, Example
from corefine.train.labels import complete_labels, people_labels, pronoun_labels
from corefine.train.linker import LinkerTrainer, Weights
from corefine.train.paper import paper_document, train_paper
from corefine.train.recipes import WIDE, WIDE_FORESTS, WITH_ENCODER, WITH_PARSER, Recipe
from corefine.train.revision import train_on_chains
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

    @property
    def sources(self) -> list[Source]:
        documents = [document.source for document in (*self.documents, *self.people)]
        return documents + [Source(case.text) for case in self.pronouns]

    @property
    def n_links(self) -> int:
        return sum(len(cluster) - 1 for document in self.documents for cluster in document.clusters)

    @property
    def marks_singletons(self) -> bool:
        sizes = [len(cluster) for document in self.documents for cluster in document.clusters]
        return sizes.count(1) > _SINGLETON_SHARE * len(sizes)


@dataclass(frozen=True)
class TrainedLinker:
    recipe: Recipe
    weights: Weights
    unseen: list[Marked]
    """The fully annotated documents, each as linked by models that never saw it."""
    people: list[Marked]
    """Likewise those that mark only people."""
    folds: list[int]
    """Of each of `unseen`."""
    partial: list[Weights]
    """Those that never saw each fold."""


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
        progress.start("Parsing", len(data.sources), "documents")
        self.parses: list[Syntax] = []
        for batch in batched_by_size(data.sources, lambda source: len(source.text), BATCH_CHARS):
            self.parses += parse_sources(batch)
            progress.advance(len(batch))
        marked = [
            (syntax, place_clusters(syntax, document.clusters))
            for syntax, document in zip(self.parses, data.documents, strict=False)
        ]
        self._forests = forests = dict(booster.earlier) | train_edges(marked, WITH_PARSER, booster)
        finder = MarkableFinder(
            ranked_edges({side: Forest(forests[side]) for side in ("left", "right")}), load_lexicon()
        )
        if not start or data.n_links >= PLENTY_OF_LINKS:
            forests |= train_paper(
                [paper_document(*each, finder) for each in marked], finder.lexicon, booster
            )

    def train(self, model_folder: Path, encoder: Encoder | None = None, skipped: int = 0) -> None:
        """All the steps of a user's model, with the shipped models of *it* and of speakers."""
        it = load_it_finder(fast=encoder is None).classifier
        self.finish(self.train_linker(it, encoder, skipped), load_speaker_model(), model_folder, revises=True)

    def train_linker(self, it: ItClassifier, encoder: Encoder | None, skipped: int = 0) -> TrainedLinker:
        """Without an encoder, the linker of `--fast`. It leaves out the first `skipped` documents: it would
        trust the encoder too far on those that it was tuned on."""
        recipe, booster = WITH_ENCODER if encoder else WITH_PARSER, self._booster
        data = replace(self._data, documents=self._data.documents[skipped:])
        if encoder and self._start and self._start.is_shipped and data.n_links >= PLENTY_OF_LINKS:
            kept = {name: text for name, text in booster.earlier.items() if name not in WIDE_FORESTS}
            recipe, booster = WIDE, replace(booster, earlier=kept)
        recipe = recipe.extending(booster.earlier)
        start = Weights(self._forests, self._start.arrays if self._start else {})
        with one_thread():
            analyses = list(analyse_parses(self.parses[skipped:], it, encoder, self._progress))
            examples = list(make_examples(data, analyses, start.load(recipe)))
            if not any(example.complete for example in examples):
                raise CorefineError(
                    "The training files hold no noun phrase. Check that their text is English."
                )
            trainer = LinkerTrainer(recipe, start, examples, booster, self._progress)
            weights, unseen = trainer.train(data.marks_singletons)
        marked: dict[bool, list[Marked]] = {True: [], False: []}
        for example, linked in unseen:
            marked[example.complete].append((example.analysis, linked, example.gold or []))
        weights = Weights(self._forests | weights.forests, weights.arrays)
        folds = [example.fold for example, _ in unseen if example.complete]
        return TrainedLinker(recipe, weights, marked[True], marked[False], folds, trainer.without_each_fold())

    def finish(
        self,
        trained: TrainedLinker,
        speakers: SpeakerModel,
        model_folder: Path,
        odds: float = 1.0,
        transcripts: Sequence[Marked] = (),
        *,
        revises: bool = False,
    ) -> None:
        """Train what follows the speakers, and store the model. The odds that a link or a replacement is
        right on new text are `odds` times those here. `transcripts` teach only the calibrator. With
        `revises`, the annotation may overrule the rules of wording."""
        recipe, data, booster = trained.recipe, self._data, self._booster
        weights = Weights(dict(trained.weights.forests), trained.weights.arrays)
        spoken, people, turns = (
            [
                (each, with_speakers(each.syntax, each.voices, linked, speakers), gold)
                for each, linked, gold in part
            ]
            for part in (trained.unseen, trained.people, transcripts)
        )
        weights.forests |= train_calibrator(recipe, weights.load(recipe), spoken + turns, booster, odds)
        linker = weights.load(recipe)
        final, final_people = (
            [(each, calibrated(linker, [each], [linked])[0], gold) for each, linked, gold in part]
            for part in (spoken, people)
        )
        weights.forests |= train_sources(final, booster, final_people, odds)
        if revises:
            linkers = [
                Weights(weights.forests | own.forests, own.arrays).load(recipe) for own in trained.partial
            ]
            drawn = zip((linkers[fold] for fold in trained.folds), final, strict=True)
            weights.forests |= train_on_chains(list(drawn), replace(booster, threads=1))
        details = {
            "linker": recipe.name,
            "ranks_edges": recipe.ranks_edges,
            "seed": booster.seed,
            "documents": len(self.parses),
            "genres": sorted({document.genre for document in (*data.documents, *data.people)}),
            "commercial_ok": all(document.commercial_ok for document in (*data.documents, *data.people)),
            **({"extends": self._start.checksum} if self._start else {}),
        }
        save_coref_model(model_folder, weights.forests, weights.arrays, details)


def parse_sources(sources: Sequence[Source]) -> list[Syntax]:
    parses = zip(sources, load_parser().parse(sources), strict=True)
    return [Syntax(replace(parsed, speaker_labels=source.speaker_labels)) for source, parsed in parses]


def analyse_parses(
    parses: list[Syntax], it: ItClassifier, encoder: Encoder | None, progress: Progress
) -> Iterator[Analysis]:
    progress.start("Reading", len(parses), "documents")
    for batch in batched_by_size(parses, lambda syntax: len(syntax.parsed.text), BATCH_CHARS):
        yield from analyse(batch, it, encoder)
        progress.advance(len(batch))


def make_examples(data: TrainingData, analyses: list[Analysis], linker: LearnedLinker) -> Iterator[Example]:
    items = [*data.documents, *data.people, *data.pronouns]
    found = zip(items, analyses, linker.discourses(analyses), strict=True)
    for number, (item, analysis, discourse) in enumerate(found):
        fold = number % FOLDS
        if discourse is None:
            continue
        if isinstance(item, PronounCase):
            yield Example(analysis, discourse, pronoun_labels(discourse, item), fold, weight=_PRONOUN_WEIGHT)
            continue
        assert isinstance(item, GoldDocument)
        gold = place_clusters(analysis.syntax, item.clusters)
        if number < len(data.documents):
            yield Example(analysis, discourse, complete_labels(discourse, gold), fold, gold, complete=True)
        else:
            yield Example(
                analysis, discourse, people_labels(discourse, gold), fold, gold, weight=_PEOPLE_WEIGHT
            )
