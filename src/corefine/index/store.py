"""Open an index."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corefine.errors import CorefineError
from corefine.index.counting import Counter
from corefine.index.table.checksums import verify_files
from corefine.index.table.layout import (
    FROM_LEFT,
    INDEX_FORMAT,
    LM_FOLDER,
    LUCENE_FOLDER,
    VOCABULARY,
    WINDOW_TABLES,
    WORK_FOLDER,
    Table,
    details_checksum,
)
from corefine.index.table.ngram import NgramCounter
from corefine.index.table.windows import PrunedWindows, WholeWindows, Windows, pruned_path
from corefine.storage.shipped import PACKAGE_DATA
from corefine.storage.staging import SEALED_FOLDER

if TYPE_CHECKING:
    from corefine.index.engines.lm import LanguageModel
    from corefine.index.engines.lucene import LuceneCounter

STARTER_INDEX = PACKAGE_DATA / "starter-index"
_QUICKLY_CHECKED_BYTES = 64 << 20


class Index:
    def __init__(self, folder: Path, manifest: dict[str, Any]) -> None:
        self.folder = folder
        self.manifest = manifest
        self.n_tokens: int = manifest["tokens"]
        """The size of the corpus: the tokens of its distinct sentences."""
        self.pruning: dict[str, Any] | None = manifest["pruning"]
        self.before: int = manifest["window"]["before"]
        self.after: int = manifest["window"]["after"]

    @cached_property
    def checksum(self) -> str:
        return INDEX_FORMAT.checksum(self.folder)

    def counter(self, backend: str = "ngram") -> Counter:
        if backend == "ngram":
            return self._ngram
        if backend == "lucene":
            return self.lucene
        raise CorefineError(f"There is no back end {backend!r}. Choose ngram or lucene.")

    @cached_property
    def lucene(self) -> "LuceneCounter":
        if self.manifest.get("lucene") is None:
            raise CorefineError(f"The index at {self.folder} has no Lucene part. Build one with --lucene.")
        from corefine.index.engines.lucene import LuceneCounter

        return LuceneCounter(self.folder / LUCENE_FOLDER, self.manifest["lucene"])

    @cached_property
    def language_model(self) -> "LanguageModel | None":
        if self.manifest.get("lm") is None:
            return None
        from corefine.index.engines.lm import LanguageModel

        return LanguageModel(self.folder / LM_FOLDER)

    def _windows(self, table: Table) -> Windows:
        if self.pruning is None:
            return WholeWindows(table.mapped(self.folder))
        width = self.after + (table is FROM_LEFT)
        return PrunedWindows(pruned_path(table, self.folder), self.manifest["rows"][table.name], width)

    @cached_property
    def _ngram(self) -> NgramCounter:
        min_count = self.pruning["min_count"] if self.pruning else 1
        tables = list(map(self._windows, WINDOW_TABLES))
        return NgramCounter(VOCABULARY.mapped(self.folder)[:, 0], tables, self.before, self.after, min_count)


def open_index(folder: Path | None = None, *, verify: bool = False) -> Index:
    """Open the index in `folder`, or the starter index.

    Every file's size is checked. So is its checksum, if the index is small or `verify` is set.
    """
    folder = STARTER_INDEX if folder is None else Path(folder)
    work = folder / WORK_FOLDER
    if (work / SEALED_FOLDER).exists() or (
        work.exists() and not (folder / INDEX_FORMAT.manifest_name).exists()
    ):
        raise CorefineError(
            f"The index at {folder} is unfinished. Run its command again to resume the build."
        )
    manifest = INDEX_FORMAT.open(folder)
    if not _is_consistent(folder, manifest):
        raise INDEX_FORMAT.damaged(folder, f"{INDEX_FORMAT.manifest_name} has been changed")
    if verify or sum(file["bytes"] for file in manifest["files"].values()) <= _QUICKLY_CHECKED_BYTES:
        verify_files(folder, manifest["files"])
    return Index(folder, manifest)


def _is_consistent(folder: Path, manifest: dict[str, Any]) -> bool:
    if manifest.get("details_sha256") != details_checksum(manifest):
        return False
    tables = [
        pruned_path(table, folder) if manifest["pruning"] else table.path(folder) for table in WINDOW_TABLES
    ]
    return all(path.name in manifest["files"] for path in (VOCABULARY.path(folder), *tables))
