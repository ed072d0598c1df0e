"""The ways from parsed texts to chains. A resolver chooses one when it is loaded."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from corefine.calibration import calibrated
from corefine.encode.encoder import Encoder
from corefine.it.classifier import ItClassifier
from corefine.link.analysis import Analysis, Encoding
from corefine.link.learned import LearnedLinker
from corefine.link.links import Linked
from corefine.link.paper.linker import PaperLinker
from corefine.link.paper.pleonastic import pleonastic_decisions
from corefine.link.revision import revised
from corefine.mentions.finder import MarkableFinder
from corefine.parse.syntax import Syntax
from corefine.speakers.assignment import with_speakers
from corefine.speakers.model import SpeakerModel
from corefine.voices.layout import read_voices


class Method(Protocol):
    @property
    def links_by_contexts(self) -> bool:
        """Whether anything after `analyse` reads `Syntax.contexts`."""

    def analyse(self, parses: Sequence[Syntax]) -> list[Analysis]: ...

    def link(self, analyses: Sequence[Analysis]) -> list[Linked]: ...


@dataclass(frozen=True)
class LearnedMethod:
    it: ItClassifier
    encoder: Encoder | None
    linker: LearnedLinker
    speakers: SpeakerModel

    @cached_property
    def links_by_contexts(self) -> bool:
        forests = self.linker.forests.values()
        return self.encoder is None or any("context_similarity" in each.feature_names for each in forests)

    def analyse(self, parses: Sequence[Syntax]) -> list[Analysis]:
        return analyse(parses, self.it, self.encoder)

    def link(self, analyses: Sequence[Analysis]) -> list[Linked]:
        return [revised(self.linker, *each) for each in zip(analyses, self.unrevised(analyses), strict=True)]

    def unrevised(self, analyses: Sequence[Analysis]) -> list[Linked]:
        drawn = zip(analyses, self.linker.link(analyses), strict=True)
        spoken = [with_speakers(each.syntax, each.voices, linked, self.speakers) for each, linked in drawn]
        return calibrated(self.linker, analyses, spoken)


@dataclass(frozen=True)
class PaperMethod:
    finder: MarkableFinder
    linker: PaperLinker
    links_by_contexts = False

    def analyse(self, parses: Sequence[Syntax]) -> list[Analysis]:
        return [Analysis(each, read_voices(each), pleonastic_decisions(each), None) for each in parses]

    def link(self, analyses: Sequence[Analysis]) -> list[Linked]:
        markables = self.finder.find([(each.syntax, each.it) for each in analyses])
        return list(map(self.linker.link, (each.syntax for each in analyses), markables))


def analyse(parses: Sequence[Syntax], it: ItClassifier, encoder: Encoder | None) -> list[Analysis]:
    """Training and inference both go this way."""
    readings = iter(encoder.read_each([each for each in parses if each.size]) if encoder else ())
    encodings = [Encoding(encoder, next(readings)) if encoder and each.size else None for each in parses]
    # The model of *it* asks its own encoder, unless this is the same one and has the answers already.
    is_shared = encoder is not None and it.encoder is not None and encoder.has_weights_of(it.encoder)
    logits = {each: read.reading.it for each, read in zip(parses, encodings, strict=True) if read}
    decisions = it.classify(parses, logits if is_shared else None)
    return list(map(Analysis, parses, map(read_voices, parses), decisions, encodings))
