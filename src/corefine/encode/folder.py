"""The files of a stored encoder."""

import shutil
from pathlib import Path
from typing import Any

from corefine.encode.inputs import Framing
from corefine.storage.manifest import StoredFormat

ENCODER_FORMAT = StoredFormat("encoder", "model.json", 1, "corefine train")
GRAPHS = ("words", "mentions", "spans", "pairs")
CONFIG, TOKENIZER = "config.json", "tokenizer.json"


def stored_framing(folder: Path) -> Framing:
    return Framing(**ENCODER_FORMAT.open(folder).get("windows", {}))


def copy_encoder(source: Path, folder: Path, **details: Any) -> None:
    """The copy can be written to, whatever the rights of `source`. `details` go into its manifest."""
    manifest = ENCODER_FORMAT.open(source, checksums=True)
    folder.mkdir(parents=True, exist_ok=True)
    names = {*manifest["files"], *(path.name for path in source.glob("NOTICE.txt"))}
    copies = [shutil.copyfile(source / name, folder / name) for name in names]
    ENCODER_FORMAT.seal(folder, copies, manifest | details)
