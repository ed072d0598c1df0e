"""What the stages before the linker have found in a text."""

from dataclasses import dataclass

from corefine.encode.encoder import Encoder, Reading
from corefine.parse.syntax import Syntax
from corefine.results import ItDecision
from corefine.voices.layout import Voices


@dataclass(frozen=True, slots=True)
class Encoding:
    """An encoder with its reading of one document."""

    encoder: Encoder
    reading: Reading


@dataclass(frozen=True, slots=True)
class Analysis:
    syntax: Syntax
    voices: Voices
    it: dict[int, ItDecision]
    encoding: Encoding | None
