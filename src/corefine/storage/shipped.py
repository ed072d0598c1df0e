"""Where the package keeps its own index, lexicon and models."""

from pathlib import Path

from corefine.errors import CorefineError

PACKAGE_DATA = Path(__file__).parent.parent / "data"
MODEL_PARTS = ("it", "coref", "encoder")


def model_part(model_folder: Path | None, part: str, fast: bool = False) -> Path:
    """A model folder holds any of MODEL_PARTS, and the shipped models give the rest. With `fast`, the
    shipped `coref` is the one that needs no encoder."""
    held = [name for name in MODEL_PARTS if model_folder and (model_folder / name).exists()]
    if model_folder is None or (held and part not in held):
        return PACKAGE_DATA / "models" / ("fast" if fast and part == "coref" else "") / part
    return model_folder / part


def encoder_beside(part_folder: Path) -> Path:
    """Trees go with the encoder that they learned from, which was stored with them."""
    return model_part(part_folder.parent, "encoder")


def refusal_of_fast(model_folder: Path | None) -> CorefineError:
    return CorefineError(
        f"The model {model_folder} reads the encoder. Leave out --fast, or train it with --fast."
    )
