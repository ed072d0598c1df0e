"""The one pipeline behind the command line, the Python interface and the spaCy component."""

import os
import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, pairwise, repeat, starmap
from pathlib import Path

from spacy.tokens import Doc

from corefine.corrections import Corrections, fit
from corefine.encode.encoder import Encoder
from corefine.entities.resolution import build_resolution
from corefine.errors import CorefineError, CorrectionWarning, check_choice
from corefine.index.store import open_index
from corefine.it.classifier import ItClassifier
from corefine.lexicon import load_lexicon
from corefine.link.analysis import Analysis
from corefine.link.encoded.linker import EncoderLinker
from corefine.link.learned import LearnedLinker
from corefine.link.links import Linked
from corefine.link.model import PARSER_LINKER, load_coref_model
from corefine.link.paper.linker import PaperLinker
from corefine.link.parsed.linker import ParserLinker
from corefine.mentions.finder import MarkableFinder, parsed_edges, ranked_edges
from corefine.methods import LearnedMethod, Method, PaperMethod
from corefine.overrule.applying import with_corrected_chains, with_corrected_it, with_corrected_mentions
from corefine.parse.parsed import ParsedText
from corefine.parse.parser import BATCH_CHARS, load_parser
from corefine.parse.syntax import Syntax
from corefine.read.limits import MAX_DOCUMENT_CHARS
from corefine.results import METHODS, ItDecision, Resolution
from corefine.rewrite.policy import MIN_CONFIDENCE, Policy
from corefine.rewrite.rewriter import Rewriter
from corefine.source import Source, Span
from corefine.speakers.model import SPEAKER_MODEL_FOLDER, SPEAKER_MODEL_FORMAT, load_speaker_model
from corefine.storage.shipped import encoder_beside, refusal_of_fast
from corefine.workers.batches import batched_by_size
from corefine.workers.garbage import collector_paused, release_freed_memory
from corefine.workers.reloading import Reloadable, remembered
from corefine.workers.threads import one_thread

_BOOK_CHARS = 500_000
_TOGETHER_CHARS = 8_000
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
        self, method: Method, rewriter: Rewriter, provenance: dict[str, str], corrections: Corrections
    ) -> None:
        self._method, self._rewriter, self._parser = method, rewriter, load_parser()
        self._corrections = corrections
        self.provenance = provenance | corrections.checksums()
        """Checksums of the index, models and tables in use."""

    def resolve(self, text: str | Source, doc_id: str | None = None) -> Resolution:
        """`doc_id` says which of the loaded corrections are those of this text."""
        return self._resolve([self._with_corrections(text, doc_id)])[0]

    __call__ = resolve

    @property
    def method(self) -> Method:
        """For training, which needs what lies between the stages."""
        return self._method

    def stream(
        self, texts: Iterable[str | Source], doc_ids: Iterable[str] | None = None
    ) -> Iterator[Resolution]:
        """One result for each text, in order. The short texts of a list go through each stage together,
        which is quicker. An iterator is read one text at a time, since it may be waiting for an answer."""
        named = zip(_several(texts), repeat(None) if doc_ids is None else doc_ids, strict=doc_ids is not None)
        if not isinstance(texts, Collection):
            return starmap(self.resolve, named)
        batches = _short_ones_together(starmap(self._with_corrections, named))
        return chain.from_iterable(map(self._resolve, batches))

    def resolve_parsed(self, doc: Doc) -> Resolution:
        """For a Doc that `en_core_web_md` has analysed, which saves most of the parse."""
        return self._resolve([doc.text], [doc])[0]

    def _with_corrections(self, text: str | Source, doc_id: str | None) -> str | Source:
        if not self._corrections.of_documents:
            return text
        source, own = _checked(text), self._corrections.of("" if doc_id is None else str(doc_id))
        if doc_id is None and not own:
            message = "No correction is applied to a text without an id. Give its `doc_id`."
            warnings.warn(message, CorrectionWarning, stacklevel=3)
        for unapplied in fit(own, source.text)[1]:
            warnings.warn(f"A correction is not applied, {unapplied}.", CorrectionWarning, stacklevel=3)
        return replace(source, corrections=(*own, *source.corrections))

    def _resolve(self, texts: Sequence[str | Source], stock_docs: Sequence[Doc] = ()) -> list[Resolution]:
        sources = [with_corrected_mentions(_checked(text)) for text in texts]
        with one_thread(), collector_paused():
            parses = list(map(self._syntax, sources, self._parser.parse(sources, stock_docs=stock_docs)))
            analyses = list(map(with_corrected_it, self._method.analyse(parses), sources))
            if not self._method.links_by_contexts:
                for syntax in parses:
                    syntax.drop_contexts()
            _release_after(sources)
            linked = list(map(with_corrected_chains, parses, self._method.link(analyses), sources))
            _release_after(sources)
            found = [
                build_resolution(each.syntax, chains, tuple(each.it.values()))
                for each, chains in zip(analyses, linked, strict=True)
            ]
            return list(map(self._rewritten, sources, analyses, linked, found))

    def _syntax(self, source: Source, parsed: ParsedText) -> Syntax:
        if source.mentions and (cuts := parsed.within_tokens([*chain.from_iterable(source.mentions)])):
            [parsed] = self._parser.parse([source], cuts=cuts)
        return Syntax(replace(parsed, speaker_labels=source.speaker_labels, mentions=source.mentions))

    def _rewritten(self, source: Source, analysis: Analysis, linked: Linked, found: Resolution) -> Resolution:
        found = self._rewriter.rewrite(found, analysis.syntax, analysis.voices, linked, analysis.encoding)
        return replace(found, sentences=source.sentences or _sentences(analysis.syntax))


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
    corrections: Place = None,
) -> Resolver:
    """With no arguments, the starter index and the models inside the package. `fast` does without the
    encoder, as the papers' methods and a model that was trained with `--fast` always do.

    A pronoun is replaced if the new words are right with at least `min_confidence`. `replace` lists what
    else to replace: "quotations", "participants" (*I*, *you*, *we*) or "descriptions".

    `corrections` is a file of links and speakers that overrule the models.
    """
    corrected = Corrections.read(_path(corrections))
    policy = Policy.of(min_confidence, replace)
    check_choice("method", method, METHODS)
    coref_model = load_coref_model(_path(model), fast or method != "model")
    lexicon = load_lexicon(_path(gender_table), _path(names))
    forests, encoder = coref_model.forests, None
    chosen: Method
    if method != "model":
        it_finder = load_it_finder(index, model, "rule", fast=True)
        finder = MarkableFinder(ranked_edges(forests), lexicon)
        chosen = PaperMethod(finder, PaperLinker(forests, method, lexicon))
    else:
        linker: LearnedLinker
        finder = MarkableFinder(ranked_edges(forests) if coref_model.ranks_edges else parsed_edges, lexicon)
        if coref_model.linker == PARSER_LINKER:
            linker = ParserLinker(forests, coref_model.arrays, finder)
        elif fast:
            raise refusal_of_fast(_path(model))
        else:
            linker = EncoderLinker(forests, coref_model.arrays, finder)
            encoder = Encoder(encoder_beside(coref_model.folder))
        # A user's own model of *it* may read the encoder where the coreference model does not.
        own_it = model is not None and (Path(model) / "it").exists()
        it_finder = load_it_finder(index, model, fast=fast or not (encoder or own_it))
        chosen = LearnedMethod(it_finder.classifier, encoder, linker, load_speaker_model())
    provenance = {**it_finder.provenance, **lexicon.provenance, "coref_model": coref_model.checksum}
    provenance["speaker_model"] = SPEAKER_MODEL_FORMAT.checksum(SPEAKER_MODEL_FOLDER)
    if encoder and (of_it := provenance.setdefault("encoder", encoder.checksum)) != encoder.checksum:
        provenance |= {"encoder": encoder.checksum, "it_encoder": of_it}
    return Resolver(
        chosen,
        Rewriter.of(coref_model, encoder is not None, policy, it_finder.classifier.counter),
        provenance,
        corrected,
    )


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


def _short_ones_together(texts: Iterable[str | Source]) -> Iterator[list[str | Source]]:
    """Any other stands alone, so that the texts before one that is refused get their results."""

    def length(text: object) -> int:
        text = text.text if isinstance(text, Source) else text
        return len(text) + 20 if isinstance(text, str) else _TOGETHER_CHARS

    for are_short, group in groupby(texts, lambda text: length(text) < _TOGETHER_CHARS):
        yield from batched_by_size(group, length, _TOGETHER_CHARS if are_short else 0)


def _release_after(sources: Sequence[Source]) -> None:
    if len(sources[0].text) > _BOOK_CHARS:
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
