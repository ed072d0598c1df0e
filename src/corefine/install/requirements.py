"""The parts that `corefine setup` provides: how to find each, and how to fetch it."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from corefine.errors import CorefineError
from corefine.install import java, kenlm_tools, spacy_model


@dataclass(frozen=True)
class Part:
    name: str
    find: Callable[[], Path]
    install: Callable[[], None]

    def provide(self, announce: Callable[[str], None]) -> Path:
        """What is already installed is kept."""
        try:
            return self.find()
        except CorefineError:
            announce(f"Installing {self.name}...")
        self.install()
        importlib.invalidate_caches()
        return self.find()


MODEL = Part(f"spaCy model {spacy_model.MODEL}", spacy_model.find_model, spacy_model.install_model)
JAVA = Part("Java 21", java.find_java, java.install_java)
PYSERINI = Part("Pyserini", java.find_pyserini, java.install_pyserini)
KENLM = Part("KenLM", kenlm_tools.check_kenlm, kenlm_tools.install_kenlm)
