"""Texts and their annotation as tensors. A span is named by its first word * MAX_WIDTH + its width - 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from corefine.encode.inputs import CLASSES, MAX_WIDTH, Framing, Words, windows
from corefine.encode.vocabulary import Vocabulary
from corefine.evaluate.gold import GoldDocument

NO_WORD, NO_CLASS = -1, -100


class Batch(NamedTuple):
    """The arguments of `EncoderNetwork.words`, then the key of each word, or NO_WORD past a text's end."""

    ids: Tensor
    shapes: Tensor
    first: Tensor
    last: Tensor
    mask: Tensor
    keys: Tensor

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(tensor.to(device) for tensor in self))


@dataclass(frozen=True)
class Batcher:
    vocabulary: Vocabulary
    framing: Framing

    def __call__(self, texts: Sequence[Words]) -> Batch:
        framed = [list(windows(words, self.vocabulary, self.framing)) for words in texts]
        every = [window for text in framed for window in text]
        ids, firsts, lasts, done = _padded([window.ids for window in every]), [], [], 0
        for text in framed:
            placed = list(zip(text, ids.shape[1] * (done + np.arange(len(text))), strict=True))
            firsts.append(np.concatenate([window.first + offset for window, offset in placed]))
            lasts.append(np.concatenate([window.last + offset for window, offset in placed]))
            done += len(text)
        return Batch(
            ids,
            _padded([window.shapes for window in every]),
            _padded(firsts),
            _padded(lasts),
            _padded([np.ones_like(window.ids) for window in every]),
            _padded([words.keys for words in texts], NO_WORD),
        )


def _padded(rows: Sequence[NDArray], fill: int = 0) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=fill)


def gold_spans(documents: Sequence[GoldDocument], texts: Sequence[Words]) -> tuple[Tensor, Tensor]:
    """[document, span]: its entity, counted from 1, and its class."""
    entity = np.zeros((len(texts), max(len(words.keys) for words in texts) * MAX_WIDTH), dtype=np.int64)
    classes = np.full_like(entity, NO_CLASS)
    for row, (document, words) in enumerate(zip(documents, texts, strict=True)):
        for number, cluster in enumerate(document.clusters):
            kind = document.entity_types[number] if document.entity_types else ""
            for start, end in cluster:
                first = words.ends.searchsorted(start, "right")
                width = words.starts.searchsorted(end) - first
                if 0 < width <= MAX_WIDTH:
                    span = first * MAX_WIDTH + width - 1
                    entity[row, span] = number + 1
                    classes[row, span] = CLASSES.index(kind) if kind in CLASSES else NO_CLASS
    return torch.from_numpy(entity), torch.from_numpy(classes)
