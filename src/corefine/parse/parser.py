"""The parser: `en_core_web_md`, run piece by piece and put together into one Doc for each text."""

import gc
import re
import threading
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any

import numpy as np
import spacy
from numpy.typing import NDArray
from spacy import attrs
from spacy.language import Language
from spacy.tokens import Doc

from corefine.install.spacy_model import find_model
from corefine.numeric.columns import Floats
from corefine.parse.borrowed import Lender
from corefine.parse.dependencies import DependencyParser
from corefine.parse.lemmas import LemmaCache
from corefine.parse.parsed import ParsedText
from corefine.parse.pieces import Piece, mark_sentences, mask, split_pieces, visible_characters
from corefine.parse.recogniser import NameRecogniser
from corefine.parse.tok2vec import Linear, Tok2Vec
from corefine.source import Source
from corefine.workers.batches import batched_by_size

BATCH_CHARS = 40_000
# spaCy keeps every word that it has met; starting afresh now and then keeps memory flat.
_MAX_VOCABULARY = 40_000
# spaCy would work out three times as many attributes of each new word, which nothing here reads.
_OF_WORDS = (attrs.LOWER, attrs.NORM, attrs.PREFIX, attrs.SUFFIX, attrs.SHAPE, attrs.IS_SPACE)
_COLUMNS: list[int | str] = ["LENGTH", "SPACY", "ORTH", "TAG", "DEP", "HEAD", "ENT_IOB", "ENT_TYPE", "NORM"]
_TAG, _ARCS, _NAMES = 3, slice(4, 6), slice(6, 8)
_WRITTEN = [*_COLUMNS[_TAG:], "POS", "LEMMA"]


class Parser:
    def __init__(self) -> None:
        # spaCy's tokenizer and vocabulary serve one call at a time.
        self._lock = threading.Lock()
        self._load()

    def _load(self) -> None:
        # The stored strings only name the words that have vectors, which `vectors.py` reads.
        self._nlp = spacy.load(find_model(), exclude=["senter", "strings", "vectors"])
        self._model = _identity(self._nlp)
        vocab: Any = self._nlp.vocab
        vocab.lex_attr_getters = {name: vocab.lex_attr_getters[name] for name in _OF_WORDS}
        pipes: dict[str, Any] = dict(self._nlp.pipeline)
        self._encode = Tok2Vec(pipes["tok2vec"].model)
        self._score_tags = Linear(pipes["tagger"].model.get_ref("softmax"))
        self._tags = np.array(list(map(vocab.strings.add, pipes["tagger"].labels)), np.uint64)
        self._find_arcs = DependencyParser(pipes["parser"])
        self._recognise = NameRecogniser(pipes["ner"])
        self._lemmas = LemmaCache(self._nlp)

    def is_model_of(self, nlp: Language) -> bool:
        return _identity(nlp) == self._model

    def parse(
        self,
        texts: Sequence[str | Source],
        *,
        entities: bool = True,
        only_near: re.Pattern[str] | None = None,
        stock_docs: Sequence[Doc] = (),
        cuts: Sequence[int] = (),
    ) -> list[ParsedText]:
        """With `only_near`, passages in which that pattern does not occur are left out. `stock_docs` are the
        same texts as the stock pipeline has analysed them; what fits of that is not parsed again. No token of
        a single text runs across the offsets `cuts`."""
        sources = [Source(text) if isinstance(text, str) else text for text in texts]
        masked = [mark_sentences(mask(source.text), source.sentences) for source in sources]
        pieces = [
            [piece for piece in split_pieces(text, cuts) if only_near is None or only_near.search(piece.text)]
            for text in masked
        ]
        lenders = [Lender.of(doc, text) for doc, text in zip(stock_docs, masked, strict=False)] or [
            None
        ] * len(texts)
        jobs = ((piece, lender) for group, lender in zip(pieces, lenders, strict=True) for piece in group)
        analyses = (
            analysis
            for batch in batched_by_size(jobs, lambda job: len(job[0].text), BATCH_CHARS)
            for analysis in self._analyse(batch, entities)
        )
        with self._lock:
            if len(self._nlp.vocab) > _MAX_VOCABULARY:
                # The old pipeline must go before the new one comes, and it is full of cycles.
                del self._nlp, self._encode, self._lemmas, self._recognise
                gc.collect()
                self._load()
            return [
                self._assemble(source.text, seen, group, islice(analyses, len(group)))
                for source, seen, group in zip(sources, masked, pieces, strict=True)
            ]

    def _analyse(
        self, jobs: list[tuple[Piece, Lender | None]], entities: bool
    ) -> Iterator[tuple[NDArray, Floats]]:
        docs = [self._nlp.tokenizer(piece.text) for piece, _ in jobs]
        lent = [
            bool(lender and lender.lend(piece, doc)) for (piece, lender), doc in zip(jobs, docs, strict=True)
        ]
        ours = self._annotate([doc for doc, done in zip(docs, lent, strict=True) if not done], entities)
        for doc, done in zip(docs, lent, strict=True):
            yield (doc.to_array(_COLUMNS), np.asarray(doc.tensor)) if done else next(ours)

    def _annotate(self, docs: list[Doc], entities: bool) -> Iterator[tuple[NDArray, Floats]]:
        """Each step takes all the Docs, while its weights are in the processor's cache."""
        tensors = self._encode(docs)
        tags = [self._tags[self._score_tags(tensor).argmax(axis=1)] for tensor in tensors]
        arcs, sentence_ends = zip(*map(self._find_arcs, docs, tensors), strict=True)
        names: list[Any] = self._recognise(docs, sentence_ends) if entities else [0] * len(docs)
        for doc, tensor, tag, arc, name in zip(docs, tensors, tags, arcs, names, strict=True):
            rows = doc.to_array(_COLUMNS)
            rows[:, _TAG], rows[:, _ARCS], rows[:, _NAMES] = tag, arc, name
            yield rows, tensor

    def _assemble(
        self, text: str, masked: str, pieces: list[Piece], analyses: Iterator[tuple[NDArray, Floats]]
    ) -> ParsedText:
        vocab = self._nlp.vocab
        if not pieces:
            nothing = np.zeros(0, dtype=np.int64)
            return ParsedText(text, Doc(vocab), nothing, nothing, nothing)
        tokens, tensor, sizes = _join(analyses)
        firsts = np.cumsum(sizes) - sizes
        spaces = tokens[:, 1].astype(bool)
        spaces[firsts[1:] - 1] = True
        doc = Doc(vocab, words=tokens[:, 2].tolist(), spaces=spaces.tolist())
        doc.tensor = tensor
        columns: Any = np.hstack([tokens[:, _TAG:], self._lemmas.look_up(tokens[:, 2:5])])
        doc.from_array(_WRITTEN, columns)

        lengths = tokens[:, 0].astype(np.int64)
        before = np.cumsum(lengths) - lengths
        before += np.repeat([piece.first_character for piece in pieces] - before[firsts], sizes)
        starts, ends = visible_characters(masked)
        paragraph_starts = firsts[[piece.opens_paragraph for piece in pieces]]
        return ParsedText(text, doc, starts[before], ends[before + lengths - 1], paragraph_starts)


def _identity(nlp: Language) -> tuple[str, ...]:
    return tuple(nlp.meta[key] for key in ("lang", "name", "version"))


def _join(analyses: Iterator[tuple[NDArray, Floats]]) -> tuple[NDArray, NDArray, NDArray[np.int64]]:
    """The pieces' rows end to end, and how many each has. Buffers grow in place, so a book is held once."""
    tokens, tensor, sizes = bytearray(), bytearray(), []
    for attributes, vectors in analyses:
        tokens += attributes.tobytes()
        tensor += vectors.tobytes()
        sizes.append(len(attributes))
    shape = sum(sizes), -1
    return (
        np.frombuffer(tokens, np.uint64).reshape(shape),
        np.frombuffer(tensor, np.float32).reshape(shape),
        np.array(sizes),
    )


def load_parser() -> Parser:
    with _LOADING:
        return _shared_parser()


_LOADING = threading.Lock()
_shared_parser = cache(Parser)
