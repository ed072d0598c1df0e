"""Rebuild the shipped encoder from public models and data. See docs/training.md.

Usage: PYTHONPATH=tools python -m encoder.build DATA [FOLDER] [--work DIR]
"""

import argparse
import sys
from functools import partial
from pathlib import Path

from encoder.lessons import lessons
from encoder.passages import corpus_texts, novels, passages
from sources.github import GitHub

from corefine.cli.console import progress_bars, say
from corefine.crawl.transfer import Server
from corefine.errors import CorefineError
from corefine.storage.shipped import model_part
from corefine.train.encoder.recipe import Recipe, build_encoder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path, nargs="?", default=model_part(None, "encoder"))
    parser.add_argument("--work", type=Path, default=Path("build/encoder"), help="for teachers and labels")
    parser.add_argument("--archives-url", default="https://codeload.github.com", help="or a mirror's")
    options = parser.parse_args()
    archives = Server(options.archives_url, retries=3)

    def unlabelled() -> list[str]:
        return list(
            passages([*corpus_texts(options.data), *novels(GitHub(archives, archives), options.data)])
        )

    with progress_bars() as progress:
        build_encoder(
            Recipe(), partial(lessons, options.data), unlabelled, options.work, options.folder, progress
        )
    say(f"Wrote {options.folder}. The shipped trees read it, so run `make train` next.")


if __name__ == "__main__":
    try:
        main()
    except CorefineError as error:
        sys.exit(str(error))
