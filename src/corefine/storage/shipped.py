"""Where the package keeps its own index, lexicon and models."""

from pathlib import Path

PACKAGE_DATA = Path(__file__).parent.parent / "data"


def model_half(model_folder: Path | None, half: str) -> Path:
    """A model folder holds `it` and `coref`. Where it holds only one, the shipped model gives the other."""
    held = [name for name in ("it", "coref") if model_folder and (model_folder / name).exists()]
    if model_folder is None or (held and half not in held):
        return PACKAGE_DATA / "models" / half
    return model_folder / half
