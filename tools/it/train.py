"""Train the shipped model of *it*: python tools/it/train.py DATA [MODEL_FOLDER]"""

import argparse
import sys
from pathlib import Path

from material import indexes, training_examples

from corefine.cli.console import progress_bars, say
from corefine.errors import CorefineError
from corefine.storage.shipped import PACKAGE_DATA
from corefine.train.it import train_it


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("model", type=Path, nargs="?", default=PACKAGE_DATA / "models")
    arguments = parser.parse_args()
    examples, built = training_examples(arguments.data), indexes(arguments.data)
    with progress_bars() as progress:
        used = train_it(examples, list(built.values()), arguments.model / "it", progress)
    say(f"Trained {arguments.model / 'it'} on {used:,} examples and {len(built)} indexes.")


if __name__ == "__main__":
    try:
        main()
    except CorefineError as error:
        sys.exit(str(error))
