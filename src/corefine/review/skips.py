"""The dealt cases that a reader could not judge. They correct nothing, so they lie beside the corrections."""

from pathlib import Path

import orjson

from corefine.corrections import Words
from corefine.errors import CorefineError
from corefine.review.places import Place
from corefine.storage.files import published


class Skips:
    def __init__(self, corrections: Path) -> None:
        # Hidden, so that it is never read as a document.
        self._path = corrections.with_name(f".{corrections.name}.skipped")

    def read(self) -> dict[str, list[Place]]:
        """For each kind of sample, the latest last."""
        try:
            stored = orjson.loads(self._path.read_bytes()) if self._path.exists() else {}
            return {kind: [(doc, Words(*words)) for doc, words in held] for kind, held in stored.items()}
        except (ValueError, TypeError, AttributeError) as error:
            cause = f"{self._path} is damaged. Delete it: it only lists the cases that were skipped."
            raise CorefineError(cause) from error

    def write(self, sample: str, places: list[Place]) -> None:
        with published(self._path) as partial:
            partial.write_bytes(orjson.dumps(self.read() | {sample: places}, default=list))
