"""Train the shipped linkers, the model of speakers and the calibrators, on data that allows commercial use.

Each stage learns from what the earlier ones make of the texts, so they are trained in one run and in the
order in which they work. The encoder and the model of *it* come before them all.

Usage: python tools/train_models.py DATA [FOLDER]
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

from coref.material import training_data
from speakers.forests import save_speaker_model, train_speakers
from speakers.lessons import Lesson, marked_transcript
from speakers.material import SpokenText, training_texts, transcripts, written

from corefine.cli.console import progress_bars
from corefine.encode.encoder import Encoder
from corefine.it.classifier import ItClassifier
from corefine.link.analysis import Analysis
from corefine.link.links import Linked
from corefine.parse.parser import load_parser
from corefine.parse.syntax import Syntax
from corefine.pipeline import load_it_finder
from corefine.speakers.model import load_speaker_model
from corefine.storage.shipped import PACKAGE_DATA, model_part
from corefine.train.boosting import Booster
from corefine.train.coref import CorefTrainer, TrainedLinker, analyse_parses
from corefine.workers.progress import Progress

# The encoder's teachers saw the training documents, so its links are right more often there than elsewhere.
_ODDS_ON_NEW_TEXT = 0.7


@dataclass(frozen=True)
class Stages:
    """All that runs before the speakers are chosen."""

    it: ItClassifier
    encoder: Encoder | None
    trained: TrainedLinker

    def link(self, texts: list[SpokenText], progress: Progress) -> list[tuple[SpokenText, Analysis, Linked]]:
        parses = [Syntax(parsed) for text in texts for parsed in load_parser().parse([text.text])]
        analyses = list(analyse_parses(parses, self.it, self.encoder, progress))
        linked = self.trained.weights.load(self.trained.recipe).link(analyses)
        return [each for each in zip(texts, analyses, linked, strict=True) if each[2].markables]


def train_linker(trainer: CorefTrainer, encoder: Encoder | None) -> Stages:
    it = load_it_finder(fast=encoder is None).classifier
    return Stages(it, encoder, trainer.train_linker(it, encoder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path, nargs="?", default=PACKAGE_DATA / "models")
    options = parser.parse_args()
    data, folder, booster = options.data, options.folder, Booster()
    with progress_bars() as progress:
        trainer = CorefTrainer(training_data(data), booster, progress)
        default = train_linker(trainer, Encoder(model_part(None, "encoder")))
        fast = train_linker(trainer, None)

        texts = [*training_texts(data, "train"), *(text for text in written() for _ in range(2))]
        # The model serves both linkers, so it learns from the faults of each.
        lessons = [
            Lesson(text, analysis.syntax, analysis.voices, linked)
            for text, analysis, linked in default.link(texts[::2], progress)
            + fast.link(texts[1::2], progress)
        ]
        details = {
            "seed": booster.seed,
            "documents": len({text.source for text in texts}),
            "commercial_ok": True,
        }
        save_speaker_model(folder / "speakers", train_speakers(lessons, booster), details)

        speakers, talks = load_speaker_model(folder / "speakers"), list(transcripts(data, "train"))
        for stages, own_folder, odds in ((default, folder, _ODDS_ON_NEW_TEXT), (fast, folder / "fast", 1.0)):
            turns = [marked_transcript(*each) for each in stages.link(talks, progress)]
            trainer.finish(stages.trained, speakers, own_folder, odds, turns)


if __name__ == "__main__":
    main()
