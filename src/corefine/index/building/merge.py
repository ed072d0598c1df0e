"""Work out what `index merge` is to build."""

from collections.abc import Sequence
from pathlib import Path

from corefine.errors import CorefineError
from corefine.index.building.build import Recipe
from corefine.index.building.extras import Extras
from corefine.index.building.workspace import recover
from corefine.index.store import open_index
from corefine.index.table import layout


def merge_recipe(
    paths: Sequence[Path], lucene: bool | None = None, lm: bool | None = None, lm_file: Path | None = None
) -> Recipe:
    """`paths` are indexes and new input files. The result has the parts that any of the indexes has."""
    marks = (layout.INDEX_FORMAT.manifest_name, layout.WORK_FOLDER, layout.VOCABULARY.path(Path()))
    folders = [path for path in paths if any((path / mark).exists() for mark in marks)]
    if not folders:
        raise CorefineError(f"{paths[0]} is no index, nor is any other path. Use `corefine index build`.")
    for folder in folders:
        recover(folder)
    manifests = [open_index(folder).manifest for folder in folders]
    models = [manifest["lm"]["source"] for manifest in manifests if manifest.get("lm")]
    if lucene is None:
        lucene = any(manifest.get("lucene") for manifest in manifests)
    if lm is None and lm_file is None and models:
        lm = "estimated" in models
        if not lm:
            from corefine.index.engines.lm import MODEL_FILE

            owner = next(
                folder for folder, manifest in zip(folders, manifests, strict=True) if manifest.get("lm")
            )
            lm_file = owner / layout.LM_FOLDER / MODEL_FILE
    inputs = [path for path in paths if path not in folders]
    return Recipe(inputs, folders, extras=Extras(lucene, bool(lm), lm_file))
