"""From parsed texts to what the linker reads. Training and inference both go this way."""

from collections.abc import Sequence
from dataclasses import dataclass

from corefine.encode.encoder import Encoder
from corefine.it.classifier import ItClassifier
from corefine.link.discourse import Discourse
from corefine.link.encoded import Encoding
from corefine.mentions.finder import MarkableFinder
from corefine.parse.syntax import Syntax
from corefine.results import ItDecision
from corefine.voices.layout import Voices, read_voices


@dataclass(frozen=True, slots=True)
class Analysis:
    syntax: Syntax
    voices: Voices
    it: dict[int, ItDecision]
    encoding: Encoding | None

    def discourse(self, finder: MarkableFinder, keep_tensor: bool = True) -> Discourse | None:
        """None for a text without a mention."""
        markables = finder.find(self.syntax, self.it, self.encoding.reading if self.encoding else None)
        return (
            Discourse(
                self.syntax, self.voices, finder.lexicon, markables, self.it, self.encoding, keep_tensor
            )
            if markables
            else None
        )


def analyse(parses: Sequence[Syntax], classifier: ItClassifier, encoder: Encoder | None) -> list[Analysis]:
    encodings = [
        Encoding(encoder, encoder.read(syntax)) if encoder and syntax.size else None for syntax in parses
    ]
    logits = {syntax: each.reading.it for syntax, each in zip(parses, encodings, strict=True) if each}
    return list(
        map(Analysis, parses, map(read_voices, parses), classifier.classify(parses, logits), encodings)
    )
