"""Offline English coreference resolution: `corefine.load().resolve(text)`."""

import os
from typing import TYPE_CHECKING, Any

from corefine.errors import CorefineError, CorrectionWarning
from corefine.results import Entity, ItDecision, Mention, Query, Quotation, Resolution, Substitution
from corefine.source import Source
from corefine.workers.garbage import collector_paused

if TYPE_CHECKING:
    from corefine.pipeline import ItFinder, Resolver, load, load_it_finder

# Unless this is set, importing ONNX Runtime stores a device id and starts to upload usage data.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__all__ = [
    "CorefineError",
    "CorrectionWarning",
    "Entity",
    "ItDecision",
    "ItFinder",
    "Mention",
    "Query",
    "Quotation",
    "Resolution",
    "Resolver",
    "Source",
    "Substitution",
    "load",
    "load_it_finder",
]


def __getattr__(name: str) -> Any:
    """The pipeline imports spaCy, which commands such as `--help` must not wait for."""
    if name not in __all__:
        raise AttributeError(f"module 'corefine' has no attribute {name!r}")
    with collector_paused():
        from corefine import pipeline

    return getattr(pipeline, name)
