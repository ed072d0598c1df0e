"""Everything a user can choose that changes the tables."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Protocol

from corefine.read.items import ReadOptions
from corefine.rewrite.policy import MIN_CONFIDENCE
from corefine.source import Source
from corefine.workers.garbage import collector_paused, freeze_modules

NOT_ENGLISH = "not English; corefine reads only English, and --any-language turns this check off"
_PATHS = ("index", "model", "gender_table", "names", "corrections")


class Engine(Protocol):
    """A Resolver or an ItFinder."""

    @property
    def provenance(self) -> dict[str, str]: ...

    def stream(self, texts: Sequence[str | Source]) -> Iterator[Any]: ...


@dataclass(frozen=True)
class Settings:
    command: str = "resolve"
    """`resolve` or `it`."""
    method: str = "model"
    index: Path | None = None
    model: Path | None = None
    gender_table: Path | None = None
    names: Path | None = None
    backend: str = "ngram"
    paper_constants: bool = False
    text_column: str = "text"
    id_column: str = "id"
    exports: tuple[str, ...] = ()
    """Keys of EXPORTS."""
    any_language: bool = False
    fast: bool = False
    min_confidence: float = MIN_CONFIDENCE
    replace: tuple[str, ...] = ()
    corrections: Path | None = None
    """No engine loads these: each document brings its own."""

    @property
    def read_options(self) -> ReadOptions:
        return ReadOptions(self.text_column, self.id_column)

    @collector_paused()
    def load_engine(self) -> Engine:
        from corefine import pipeline

        freeze_modules()
        shared: dict[str, Any] = {
            "index": self.index,
            "model": self.model,
            "method": self.method,
            "fast": self.fast,
        }
        if self.command == "it":
            return pipeline.load_it_finder(
                **shared, backend=self.backend, paper_constants=self.paper_constants
            )
        return pipeline.load(
            **shared,
            gender_table=self.gender_table,
            names=self.names,
            min_confidence=self.min_confidence,
            replace=self.replace,
        )

    def with_absolute_paths(self) -> "Settings":
        """A Dask worker has a working folder of its own."""
        return replace(self, **{name: path.absolute() for name in _PATHS if (path := getattr(self, name))})

    def as_json(self) -> dict[str, Any]:
        paths = {name: str(path) for name in _PATHS if (path := getattr(self, name))}
        if self.corrections:
            # `corefine review` adds to this file, from whichever folder it is run.
            paths["corrections"] = str(self.corrections.absolute())
        return asdict(self) | paths | {"exports": list(self.exports), "replace": sorted(set(self.replace))}
