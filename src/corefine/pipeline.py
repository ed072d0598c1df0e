"""The one pipeline behind the command line, the Python interface and the spaCy component."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from spacy.tokens import Doc

from corefine.encode.encoder import Encoder
from corefine.entities.resolution import build_resolution
from corefine.errors import CorefineError, check_choice
from corefine.index.store import open_index
from corefine.it.classifier import ItClassifier
from corefine.lexicon import Lexicon, load_lexicon
from corefine.link.analysis import Analysis, analyse
from corefine.link.learned import LearnedLinker
from corefine.link.links import Linked
from corefine.link.model import CorefModel, load_coref_model
from corefine.link.paper.linker import PaperLinker
from corefine.link.paper.pleonastic import pleonastic_decisions
from corefine.mentions.finder import MarkableFinder
from corefine.parse.parser import BATCH_CHARS, load_parser
from corefine.parse.syntax import Syntax
from corefine.read.limits import MAX_DOCUMENT_CHARS
from corefine.results import METHODS, ItDecision, Resolution
from corefine.rewrite.policy import MIN_CONFIDENCE, Policy
from corefine.rewrite.rewriter import Rewriter
from corefine.source import Source, Span
from corefine.speakers.assignment import with_speakers
from corefine.speakers.model import SPEAKER_MODEL_FOLDER, SPEAKER_MODEL_FORMAT
from corefine.storage.shipped import model_part, refusal_of_fast
from corefine.voices.layout import read_voices
from corefine.workers.batches import batched_by_size
from corefine.workers.garbage import collector_paused, release_freed_memory
from corefine.workers.reloading import Reloadable, remembered
from corefine.workers.threads import one_thread

_BOOK_CHARS = 500_000
_IT = re.compile(r"(?<![a-z])(?:its?|tis|twas)(?![a-z])", re.IGNORECASE)

Place = str | os.PathLike[str] | None


class ItFinder(Reloadable):
    """Labels every *it*, and parses only the passages that hold one."""

    def __init__(self, classifier: ItClassifier, index_checksum: str) -> None:
        self.classifier = classifier
        self.provenance = {"index": index_checksum, "it_model": classifier.checksum}
        if classifier.encoder:
            self.provenance["encoder"] = classifier.encoder.checksum
        self._parser = load_parser()

    def stream(self, texts: Iterable[str | Source]) -> Iterator[tuple[ItDecision, ...]]:
        # Empty texts count too, so that a stream of them is not read to its end.
        sources = map(_checked, _several(texts))
        for batch in batched_by_size(sources, lambda source: len(source.text) + 20, 4 * BATCH_CHARS):
            with one_thread():
                parsed = self._parser.parse(batch, entities=False, only_near=_IT)
                found = self.classifier.classify(list(map(Syntax, parsed)))
            yield from (tuple(decisions.values()) for decisions in found)


class Resolver(Reloadable):
    """Threads may share one."""

    def __init__(
        self,
        it_finder: ItFinder,
        model: CorefModel,
        lexicon: Lexicon,
        method: str,
        encoder: Encoder | None,
        policy: Policy,
    ) -> None:
        self._it, self._encoder = it_finder.classifier, encoder
        self._finder = MarkableFinder(model.forests["left"], model.forests["right"], lexicon)
        self._linker = LearnedLinker(model.forests, model.arrays)
        self._paper = None if method == "model" else PaperLinker(model.forests, method, lexicon)
        self._rewriter = Rewriter.of(model, encoder is not None, policy, it_finder.classifier.counter)
        self._parser = load_parser()
        self.provenance = {**it_finder.provenance, **lexicon.provenance, "coref_model": model.checksum}
        """Checksums of the index, models and tables in use."""
        self.provenance["speaker_model"] = SPEAKER_MODEL_FORMAT.checksum(SPEAKER_MODEL_FOLDER)
        if encoder:
            self.provenance["encoder"] = encoder.checksum

    def resolve(self, text: str | Source) -> Resolution:
        source = _checked(text)
        resolution = self._resolve(source, ())
        _release_after(source.text)
        return resolution

    __call__ = resolve

    def stream(self, texts: Iterable[str | Source]) -> Iterator[Resolution]:
        """One result for each text, in order. Texts are read one at a time, so any number will do."""
        return map(self.resolve, _several(texts))

    def resolve_parsed(self, doc: Doc) -> Resolution:
        """For a Doc that `en_core_web_md` has analysed, which saves most of the parse."""
        return self._resolve(_checked(doc.text), [doc])

    def link_before_speakers(self, text: str) -> tuple[Analysis, Linked | None]:
        """What the model of speakers is given, and so learns from. None for a text without a mention."""
        with one_thread():
            analysis = self._analyse(_checked(text), ())
            return analysis, self._link(analysis)

    def _resolve(self, source: Source, stock_docs: Sequence[Doc]) -> Resolution:
        with one_thread(), collector_paused():
            analysis = self._analyse(source, stock_docs)
            syntax, linked = analysis.syntax, self._link(analysis)
            _release_after(source.text)
            if linked is None:
                linked = Linked([], [])
            elif not self._paper:
                linked = with_speakers(syntax, analysis.voices, linked)
            resolution = build_resolution(syntax, linked, tuple(analysis.it.values()))
            resolution = self._rewriter.rewrite(
                resolution, syntax, analysis.voices, linked, analysis.encoding
            )
            return replace(resolution, sentences=source.sentences or _sentences(syntax))

    def _analyse(self, source: Source, stock_docs: Sequence[Doc]) -> Analysis:
        """Texts share no batch: BLAS rounds a row by its place in the matrix, which can move a score, and an
        update must give the rows of a fresh run."""
        [parsed] = self._parser.parse([source], stock_docs=stock_docs)
        syntax = Syntax(replace(parsed, speaker_labels=source.speaker_labels))
        if self._paper:
            return Analysis(syntax, read_voices(syntax), pleonastic_decisions(syntax), None)
        return analyse([syntax], self._it, self._encoder)[0]

    def _link(self, analysis: Analysis) -> Linked | None:
        if self._paper:
            return self._paper.link(analysis.syntax, self._finder.find(analysis.syntax, analysis.it))
        discourse = analysis.discourse(self._finder, keep_tensor=analysis.encoding is None)
        _release_after(analysis.syntax.parsed.text)
        return self._linker.link(discourse) if discourse else None


@remembered
@collector_paused()
def load(
    index: Place = None,
    model: Place = None,
    method: str = "model",
    gender_table: Place = None,
    names: Place = None,
    *,
    fast: bool = False,
    min_confidence: float = MIN_CONFIDENCE,
    replace: Iterable[str] = (),
) -> Resolver:
    """With no arguments, the starter index and the models inside the package. `fast` does without the
    encoder, as the papers' methods and a model that names none of its features always do.

    A pronoun is replaced if the new words are right with at least `min_confidence`. `replace` lists what
    else to replace: "quotations", "participants" (*I*, *you*, *we*) or "descriptions".
    """
    policy = Policy.of(min_confidence, replace)
    check_choice("method", method, METHODS)
    coref_model = load_coref_model(_path(model), fast or method != "model")
    if fast and method == "model" and coref_model.reads_encoder:
        raise refusal_of_fast(_path(model))
    needs_encoder = method == "model" and coref_model.reads_encoder
    encoder = Encoder(model_part(_path(model), "encoder")) if needs_encoder else None
    lexicon = load_lexicon(_path(gender_table), _path(names))
    # A user's own model of *it* may read the encoder where the coreference model does not.
    own_it = method == "model" and model is not None and (Path(model) / "it").exists()
    it_method = "model" if method == "model" else "rule"
    it_finder = load_it_finder(index, model, it_method, fast=fast or not (needs_encoder or own_it))
    return Resolver(it_finder, coref_model, lexicon, method, encoder, policy)


@remembered
@collector_paused()
def load_it_finder(
    index: Place = None,
    model: Place = None,
    method: str = "model",
    backend: str = "ngram",
    paper_constants: bool = False,
    *,
    fast: bool = False,
) -> ItFinder:
    opened = open_index(_path(index))
    classifier = ItClassifier(
        opened, _path(model), method, backend, paper_constants=paper_constants, fast=fast
    )
    return ItFinder(classifier, opened.checksum)


def _sentences(syntax: Syntax) -> tuple[tuple[Span, ...], ...]:
    tokens = tuple(zip(syntax.parsed.starts.tolist(), syntax.parsed.ends.tolist(), strict=True))
    return tuple(tokens[first:stop] for first, stop in pairwise(syntax.sentence_starts.tolist()))


def _release_after(text: str) -> None:
    if len(text) > _BOOK_CHARS:
        release_freed_memory()


def _path(place: Place) -> Path | None:
    return None if place is None else Path(place)


def _several(texts: Iterable[str | Source]) -> Iterable[str | Source]:
    if isinstance(texts, str):
        raise TypeError("stream() takes several texts; for one, call resolve()")
    return texts


def _checked(text: str | Source) -> Source:
    if not isinstance(text, str | Source):
        raise TypeError(f"a text must be a str or a Source, not {type(text).__name__}")
    source = Source(text) if isinstance(text, str) else text
    if (length := len(source.text)) > MAX_DOCUMENT_CHARS:
        raise CorefineError(
            f"A text of {length:,} characters is past the limit of {MAX_DOCUMENT_CHARS:,}. Split it."
        )
    return source
