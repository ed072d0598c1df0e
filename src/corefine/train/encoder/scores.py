"""A network's scores for a batch: of every span, and of every pair of the likeliest spans."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from corefine.encode.facts import pair_facts
from corefine.encode.inputs import MAX_WIDTH
from corefine.train.encoder.batches import NO_WORD
from corefine.train.encoder.network import IMPOSSIBLE, EncoderNetwork

_SPANS_PER_WORD = 0.3
_PAST_THE_END = -40


class Links(NamedTuple):
    same: Tensor
    """[document, later span, earlier span]: the logit that they are one entity."""
    antecedents: Tensor
    """The same with a first column for having none: the scores of a softmax."""
    classes: Tensor


def mention_logits(network: EncoderNetwork, words: Tensor, keys: Tensor, schemes: range) -> Tensor:
    """[scheme, document, span]"""
    last = torch.arange(keys.shape[1])[:, None] + torch.arange(MAX_WIDTH)
    outside = last.to(keys.device) >= (keys != NO_WORD).sum(1)[:, None, None]
    return network.mentions(words, schemes).masked_fill(outside, _PAST_THE_END).flatten(2)


def likeliest(scores: Tensor, at_least: int = 0) -> Tensor:
    """The spans of each document that are compared, in the order of the text."""
    count = max(int(_SPANS_PER_WORD * scores.shape[1] / MAX_WIDTH) + 4, at_least)
    return scores.topk(count).indices.sort().values


def span_edges(chosen: Tensor, words: Tensor) -> tuple[Tensor, Tensor]:
    first = chosen // MAX_WIDTH
    return first, (first + chosen % MAX_WIDTH).clamp(max=words.shape[1] - 1)


def link(
    network: EncoderNetwork, words: Tensor, keys: Tensor, chosen: Tensor, logits: Tensor, scheme: int = 0
) -> Links:
    """`logits` says of each of `chosen` whether it is a mention."""
    first, last = span_edges(chosen, words)
    vectors, heads, classes = network.spans(words, first, last, scheme)
    count = chosen.shape[1]
    a, b = torch.tril_indices(count, count, -1)
    columns = (tensor.numpy(force=True) for tensor in (keys, first, last - first + 1, heads.flatten(1)))
    shared = np.arange(count) * MAX_WIDTH, a.numpy(), b.numpy()
    facts = np.stack([pair_facts(k, f, w, h, *shared) for k, f, w, h in zip(*columns, strict=True)])
    a, b = a.to(words.device), b.to(words.device)
    same, score = network.pairs(vectors, vectors, a, b, torch.from_numpy(facts).to(words.device))

    def square(values: Tensor) -> Tensor:
        empty = values.new_full((len(values), count * count), IMPOSSIBLE)
        return empty.index_copy(1, a * count + b, values).unflatten(1, (count, count))

    chance = functional.logsigmoid(logits)
    return Links(
        square(same), functional.pad(square(score) + chance[:, :, None] + chance[:, None], (1, 0)), classes
    )
