"""The optional parts of an index: Lucene and KenLM. Nothing of theirs is imported unless it is asked for."""

import shutil
from collections.abc import Iterable, Iterator, Sized
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from corefine.errors import CorefineError
from corefine.index.store import Index
from corefine.index.table.layout import FULL_TEXT_FILE, LM_FOLDER, LUCENE_FOLDER, SENTENCES
from corefine.install.kenlm_tools import check_kenlm
from corefine.workers.garbage import release_freed_memory
from corefine.workers.progress import Progress

Batch = TypeVar("Batch", bound=Sized)


@dataclass(frozen=True)
class Extras:
    lucene: bool = False
    lm: bool = False
    lm_file: Path | None = None
    """The user's own ARPA or binary model, in place of one estimated from the sentences."""

    @property
    def need_text(self) -> bool:
        return self.lucene or self.lm

    def require(self, bases: list[Index]) -> None:
        """Fail now, and not after hours of indexing."""
        if self.lm and self.lm_file:
            raise CorefineError(
                f"An index holds one language model. Choose --lm or --lm-file {self.lm_file}."
            )
        for base in bases:
            if self.need_text and FULL_TEXT_FILE not in base.manifest["files"]:
                raise CorefineError(
                    f"The index at {base.folder} did not keep the text that Lucene and KenLM need. "
                    "Name its input files instead, or add --no-lucene --no-lm."
                )
        if self.lucene:
            from corefine.index.engines.lucene_jvm import require_lucene

            require_lucene()
        if self.lm or self.lm_file:
            check_kenlm()

    def adopt_model(self, folder: Path, memory: int) -> dict[str, Any]:
        """Returns what the manifest says of the user's model, if there is one."""
        if self.lm_file is None:
            return {}
        from corefine.index.engines.lm import import_lm

        return {"lm": import_lm(self.lm_file, folder / LM_FOLDER, memory=memory)}

    def build(
        self, bases: list[Index], texts: list[Path], folder: Path, memory: int, progress: Progress
    ) -> dict[str, Any]:
        """`folder` holds the finished tables. Returns what the manifest says of the parts."""
        if not self.need_text:
            return {}
        from corefine.index.building import fulltext

        path, total = folder / FULL_TEXT_FILE, SENTENCES.length(folder)

        def shown(task: str, batches: Iterable[Batch], count: int) -> Iterator[Batch]:
            progress.start(task, count, "sentences")
            for batch in batches:
                yield batch
                progress.advance(len(batch))

        files = [base.folder / FULL_TEXT_FILE for base in bases] + texts
        distinct = fulltext.first_occurrences(files, SENTENCES.mapped(folder)[:, 0])
        fulltext.write_sentences(path, shown("Keeping text", distinct, total))
        release_freed_memory()
        details = {}
        # KenLM goes first, since Java never gives its memory back.
        if self.lm:
            from corefine.index.engines.lm import build_lm

            batches = shown("KenLM", fulltext.read_sentences(path), total)
            details["lm"] = build_lm(batches, folder / LM_FOLDER, memory=memory)
        if self.lucene:
            from corefine.index.engines.lucene import build_lucene

            done = 0
            if bases and bases[0].manifest.get("lucene"):
                shutil.copytree(bases[0].folder / LUCENE_FOLDER, folder / LUCENE_FOLDER)
                done = bases[0].manifest["sentences"]
            batches = shown("Lucene", fulltext.read_sentences(path, skip=done), total - done)
            details["lucene"] = build_lucene(batches, folder / LUCENE_FOLDER, memory=memory, append=done > 0)
        return details
