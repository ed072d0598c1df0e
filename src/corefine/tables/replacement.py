"""How new results take the place of finished ones: they are made out of sight, then moved in."""

import json
from pathlib import Path

from corefine.storage.own_files import own_files
from corefine.storage.staging import Staging

FINISHED = "run.json"
CATALOGUE = "catalogue"


def staging_of(folder: Path) -> Staging:
    return Staging(folder, ".corefine-next", FINISHED, _old_files)


def _old_files(folder: Path) -> list[Path]:
    """The catalogue's manifest goes last, so that it can be read again after a kill."""
    listed = map(Path, json.loads((folder / FINISHED).read_bytes())["files"])
    catalogue = list(own_files(folder / CATALOGUE, ["catalogue.json"]))
    files = [*(folder / name for name in listed), *reversed(catalogue)]
    return [
        file for file in files if file.is_relative_to(folder) and ".." not in file.relative_to(folder).parts
    ]
