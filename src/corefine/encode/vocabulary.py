"""Words as the ids of their pieces.

Each word is cut alone: tokenizers 1 gives no offsets by which to find the words among a text's pieces.
"""

from functools import lru_cache
from pathlib import Path
from typing import Any

import orjson
from tokenizers import Tokenizer

_REMEMBERED_WORDS = 50_000


class Vocabulary:
    def __init__(self, description: str) -> None:
        """`description` is the content of a tokenizer.json."""
        self.description = orjson.dumps(orjson.loads(description) | {"truncation": None, "padding": None})
        tokenizer: Any = Tokenizer.from_str(self.description.decode())
        # Version 1 encodes only once compiled. Transformers, and so the extra `train`, needs version 0.
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        self.pieces = lru_cache(_REMEMBERED_WORDS)(self._pieces)

    @classmethod
    def load(cls, path: Path) -> "Vocabulary":
        return cls(path.read_text(encoding="utf-8"))

    def save(self, path: Path) -> None:
        path.write_bytes(self.description)

    @property
    def enclosing_ids(self) -> list[int]:
        """The ids that open and close a window."""
        return self._tokenizer.encode("").ids

    def _pieces(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids
