"""Where the package keeps its own index, lexicon and models."""

from pathlib import Path

from corefine.errors import CorefineError

PACKAGE_DATA = Path(__file__).parent.parent / "data"
MODEL_PARTS = ("it", "coref", "encoder")


def model_part(model_folder: Path | None, part: str, fast: bool = False) -> Path:
    """A model folder holds any of MODEL_PARTS, and the shipped models give the rest. With `fast` they are
    those that need no encoder."""
    held = [name for name in MODEL_PARTS if model_folder and (model_folder / name).exists()]
    if model_folder is None or (held and part not in held):
        return PACKAGE_DATA / "models" / ("fast" if fast else "") / part
    return model_folder / part


def refusal_of_fast(model_folder: Path | None) -> CorefineError:
    return CorefineError(
        f"The model {model_folder} reads the encoder. Leave out --fast, or train it with --fast."
    )
