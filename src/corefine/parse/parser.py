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
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import NumpyOps

from corefine.install.spacy_model import find_model
from corefine.numeric.columns import Floats
from corefine.parse.borrowed import Lender
from corefine.parse.lemmas import LemmaCache
from corefine.parse.parsed import ParsedText
from corefine.parse.pieces import Piece, mark_sentences, mask, split_pieces, visible_characters
from corefine.parse.recogniser import NameRecogniser
from corefine.parse.tok2vec import Tok2Vec
from corefine.source import Source
from corefine.workers.batches import batched_by_size

BATCH_CHARS = 40_000
# spaCy keeps every word that it has met; starting afresh now and then keeps memory flat.
_MAX_VOCABULARY = 40_000
_READ: list[int | str] = ["LENGTH", "SPACY", "ORTH", "TAG", "DEP", "NORM", "HEAD"]
_NAMES: list[int | str] = ["ENT_IOB", "ENT_TYPE"]
_WRITTEN = [*_READ[3:], *_NAMES, "POS", "LEMMA"]


class Parser:
    def __init__(self) -> None:
        # spaCy's pipes and vocabulary serve one call at a time.
        self._lock = threading.Lock()
        self._load()

    def _load(self) -> None:
        # The stored strings name words that have vectors; look-ups need only their hashes.
        self._nlp = spacy.load(find_model(), exclude=["senter", "strings"])
        self._model = _identity(self._nlp)
        self._pipes: dict[str, Any] = dict(self._nlp.pipeline)
        self._encode = Tok2Vec(self._pipes["tok2vec"].model)
        self._lemmas = LemmaCache(self._nlp)
        self._recognise = NameRecogniser(self._pipes["ner"])
        for name in ("tagger", "parser", "ner"):
            for node in self._pipes[name].model.walk():
                node.ops = NumpyOps(use_blis=False)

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
                del self._nlp, self._pipes, self._encode, self._lemmas, self._recognise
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
        names = iter(
            self._annotate([doc for doc, done in zip(docs, lent, strict=True) if not done], entities)
        )
        for doc, done in zip(docs, lent, strict=True):
            name_columns = doc.to_array(_NAMES) if done else next(names)
            yield np.hstack([doc.to_array(_READ), name_columns]), np.asarray(doc.tensor)

    def _annotate(self, docs: list[Doc], entities: bool) -> list[NDArray[np.uint64]]:
        """Tag and parse in place, and return the columns of the names."""
        if not docs:
            return []
        tensor: Any
        for doc, tensor in zip(docs, self._encode(docs), strict=True):
            doc.tensor = tensor
        # The parser steps through Docs together, which goes best when they are of like length.
        by_length = sorted(docs, key=len)
        for name in ("tagger", "parser"):
            self._pipes[name].set_annotations(by_length, self._pipes[name].predict(by_length))
        return self._recognise(docs) if entities else [np.zeros((len(doc), 2), np.uint64) for doc in docs]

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
        columns: Any = np.hstack([tokens[:, 3:], self._lemmas.look_up(tokens[:, 2:5])])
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
