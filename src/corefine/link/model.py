"""The stored coreference model: LightGBM text files and one archive of plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from corefine.numeric.trees import Forest
from corefine.storage.manifest import StoredFormat
from corefine.storage.shipped import PACKAGE_DATA, model_part

COREF_MODEL_FORMAT = StoredFormat("coreference model", "model.json", 4, "corefine train")
ENCODER_LINKER, PARSER_LINKER = "encoder", "parser"
_ARRAYS = "arrays.npz"


@dataclass(frozen=True)
class CorefModel:
    forests: dict[str, Forest]
    arrays: dict[str, NDArray]
    checksum: str
    folder: Path
    linker: str
    """`encoder` or `parser`."""
    ranks_edges: bool
    """Whether the linker uses the rankers of edges. The paper's methods always do."""
    details: dict[str, Any]
    """What `save_coref_model` needs to store it again."""

    @property
    def is_shipped(self) -> bool:
        return self.folder.is_relative_to(PACKAGE_DATA)

    def texts(self) -> dict[str, str]:
        """The forests as LightGBM wrote them."""
        return {name: (self.folder / f"{name}.txt").read_text(encoding="utf-8") for name in self.forests}


def load_coref_model(model_folder: Path | None, fast: bool = False) -> CorefModel:
    folder = model_part(model_folder, "coref", fast)
    manifest = COREF_MODEL_FORMAT.open(folder, checksums=True)
    try:
        with np.load(folder / _ARRAYS, allow_pickle=False) as archive:
            arrays = dict(archive)
    except (OSError, ValueError, BadZipFile) as error:
        raise COREF_MODEL_FORMAT.damaged(folder, f"{_ARRAYS} cannot be read") from error
    texts = [folder / name for name in manifest["files"] if name != _ARRAYS]
    forests = {path.stem: Forest.load(path) for path in texts}
    # Before format version 3, only the names of the features told.
    reads_encoder = any(forest.reads_encoder for forest in forests.values())
    linker = manifest.get("linker", ENCODER_LINKER if reads_encoder else PARSER_LINKER)
    if linker not in (ENCODER_LINKER, PARSER_LINKER):
        raise COREF_MODEL_FORMAT.damaged(folder, f"there is no linker {linker!r}")
    checksum = COREF_MODEL_FORMAT.checksum(folder)
    return CorefModel(forests, arrays, checksum, folder, linker, manifest.get("ranks_edges", True), manifest)


def save_coref_model(
    model_folder: Path, forests: Mapping[str, str], arrays: Mapping[str, NDArray], details: dict[str, Any]
) -> None:
    folder = model_folder / "coref"
    folder.mkdir(parents=True, exist_ok=True)
    np.savez(folder / _ARRAYS, allow_pickle=False, **arrays)
    paths = {folder / f"{name}.txt": text for name, text in forests.items()}
    for path, text in paths.items():
        path.write_text(text, encoding="utf-8")
    COREF_MODEL_FORMAT.seal(folder, [folder / _ARRAYS, *paths], details)
