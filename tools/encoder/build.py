"""Rebuild the shipped encoder from public models and data. See docs/reference/data.md.

Usage: PYTHONPATH=tools python -m encoder.build DATA [FOLDER] [--work DIR] [--slim UNCUT]
"""

import argparse
import sys
from functools import partial
from pathlib import Path

from encoder.lessons import lessons
from encoder.passages import corpus_texts, novels, passages, relearning_passages
from encoder.recipe import Recipe, build_encoder
from encoder.slim import Slimming, slim
from sources.github import GitHub

from corefine.cli.console import progress_bars, say
from corefine.crawl.transfer import Server
from corefine.errors import CorefineError
from corefine.storage.files import published
from corefine.storage.shipped import model_part


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path, nargs="?", default=model_part(None, "encoder"))
    parser.add_argument(
        "--work", type=Path, default=Path("build/encoder"), help="for the steps that are done"
    )
    parser.add_argument("--slim", type=Path, metavar="UNCUT", help="only slim this stored encoder, on a CPU")
    parser.add_argument("--archives-url", default="https://codeload.github.com", help="or a mirror's")
    options = parser.parse_args()
    archives = Server(options.archives_url, retries=3)

    def unlabelled() -> list[str]:
        return list(
            passages([*corpus_texts(options.data), *novels(GitHub(archives, archives), options.data)])
        )

    uncut, to_relearn = options.slim or options.work / "student", relearning_passages(options.data)
    with progress_bars() as progress:
        if not (options.slim or uncut.exists()):
            with published(uncut) as student:
                build_encoder(
                    Recipe(), partial(lessons, options.data), unlabelled, options.work, student, progress
                )
        slim(uncut, to_relearn, options.folder, Slimming(), progress)
    say(f"Wrote {options.folder}. The shipped trees read it, so run `make train` next.")


if __name__ == "__main__":
    try:
        main()
    except CorefineError as error:
        sys.exit(str(error))
