"""An update in which only corrections of the catalogue have changed. It loads no model and reads no text."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from corefine.corrections import Corrections
from corefine.run.ledger import LEDGER, Input
from corefine.run.plan import ADVICE, Plan
from corefine.storage.manifest import write_json
from corefine.tables.folder import Results
from corefine.tables.replacement import CATALOGUE, FINISHED

_OF_CATALOGUE = "catalogue_corrections"


def changes_only_catalogue(
    results: Results, checksums: dict[str, str], inputs: Sequence[Input], prune: bool
) -> bool:
    """`checksums` are those of the user's names and corrections."""
    stored = results.run["checksums"]
    changed = {name for name in ADVICE if stored.get(name) != checksums.get(name)}
    if changed != {_OF_CATALOGUE} or not all(given.key for given in inputs):
        return False
    held = set(results.read(LEDGER, ["file_key"])["file_key"].unique().to_pylist())
    if prune and not held <= {given.key for given in inputs}:
        return False
    last_read = results.run["inputs"]
    return all(given.key in held or last_read.get(str(given.path)) == given.checksum for given in inputs)


def write_recatalogued(results: Results, plan: Plan, corrections: Corrections, folder: Path) -> None:
    """Into the empty `folder`, which shares with `results` the files that stay the same."""
    from corefine.catalogue.corrected import correct_catalogue
    from corefine.catalogue.store import KEPT, UNCORRECTED, open_catalogue

    catalogue = open_catalogue(results)
    for name in (KEPT, *UNCORRECTED, *(catalogue.files.keys() & UNCORRECTED.values())):
        catalogue.path(name)
    for name in (*results.run["files"], *(f"{CATALOGUE}/{name}" for name in catalogue.files)):
        _share(results.folder / name, folder / name)
    checksums = {name: value for name, value in results.run["checksums"].items() if name != _OF_CATALOGUE}
    renewed = {"settings": plan["settings"], "checksums": checksums | corrections.checksums()}
    write_json(folder / FINISHED, results.run | renewed)
    correct_catalogue(folder, corrections, catalogue.files)


def _share(source: Path, target: Path) -> None:
    target.parent.mkdir(exist_ok=True)
    try:
        os.link(source, target)
    except OSError:
        # FAT and some network disks have no links.
        shutil.copyfile(source, target)
