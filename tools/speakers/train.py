"""Train the shipped model of speakers, on data that allows commercial use.

Usage: python tools/speakers/train.py DATA [FOLDER]
"""

import argparse
from pathlib import Path

from forests import save_speaker_model, train_speakers
from lessons import link_lessons
from material import training_texts, written

from corefine.speakers.model import SPEAKER_MODEL_FOLDER
from corefine.train.boosting import Booster


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path, nargs="?", default=SPEAKER_MODEL_FOLDER)
    options = parser.parse_args()
    texts = list(training_texts(options.data, "train"))
    texts += [text for text in written() for _ in range(2)]
    # The model serves both linkers, so it learns from the faults of each.
    lessons = [*link_lessons(texts[::2], fast=False), *link_lessons(texts[1::2], fast=True)]
    booster = Booster(threads=1)
    details = {"seed": booster.seed, "documents": len({text.source for text in texts}), "commercial_ok": True}
    save_speaker_model(options.folder, train_speakers(lessons, booster), details)


if __name__ == "__main__":
    main()
