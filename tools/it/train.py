"""Train the shipped model of *it*: python tools/it/train.py DATA [MODEL_FOLDER]"""

import argparse
import sys
from pathlib import Path

from material import indexes, stand_in_note, training_examples

from corefine.cli.console import progress_bars, say
from corefine.encode.encoder import Encoder
from corefine.errors import CorefineError
from corefine.storage.shipped import PACKAGE_DATA, model_part
from corefine.train.it import Groundwork


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("model", type=Path, nargs="?", default=PACKAGE_DATA / "models")
    arguments = parser.parse_args()
    examples, built = training_examples(arguments.data), indexes(arguments.data)
    folder = arguments.model / "it"
    with progress_bars() as progress:
        groundwork = Groundwork.of(examples, list(built.values()), progress)
        groundwork.write_model(folder, Encoder(model_part(None, "encoder")), progress)
    used = len(groundwork.data.examples)
    trained = f"Trained {folder} on {used:,} examples and {len(built)} indexes."
    say(stand_in_note(arguments.data) + trained)


if __name__ == "__main__":
    try:
        main()
    except CorefineError as error:
        sys.exit(str(error))
