"""py3langid's model, unpacked once and kept beside Numba's compiled code.

Unpacking it takes over half a second and 100 MB in each process. Mapped files take neither.
"""

from contextlib import suppress
from pathlib import Path

import numpy as np
import py3langid
from numpy.typing import NDArray
from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier
from py3langid.modelio import load_model

from corefine.numeric.compiled import cache_folder
from corefine.storage.files import published

_PARTS = ("weights", "priors", "codes", "moves", "rows", "features")
"""As `load_model` returns them."""


def load_identifier() -> LanguageIdentifier:
    folder = cache_folder()
    weights, priors, codes, moves, rows, features = _kept_in(folder) if folder else _unpacked()
    return LanguageIdentifier(
        weights, priors, codes.tolist(), moves.data, features.data, norm_probs=True, tk_row=rows.data
    )


def _unpacked() -> list[NDArray]:
    return list(map(np.asarray, load_model(MODEL_DIR / MODEL_FILE)))


def _kept_in(folder: Path) -> list[NDArray]:
    """Files that cannot be read or written cost time, and never the run."""
    paths = [folder / f"py3langid-{py3langid.__version__}-{part}.npy" for part in _PARTS]
    with suppress(OSError, ValueError):
        return [np.asarray(np.lib.format.open_memmap(path, "r")) for path in paths]
    parts = _unpacked()
    with suppress(OSError):
        for path, part in zip(paths, parts, strict=True):
            path.unlink(missing_ok=True)
            with published(path, racing=True) as partial, partial.open("wb") as file:
                np.save(file, part)
    return parts
