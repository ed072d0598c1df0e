"""Cut from a BERT the attention heads and neurons that matter least for the time that they take.

What is left of a block is refitted to stand in for what was cut. The method is the optimal brain surgeon
(Hassibi and Stork 1993), with the curvature of each block taken as a product of two small matrices.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from corefine.encode.inputs import READ_SCHEMES
from corefine.train.encoder.batches import NO_WORD, Batch
from corefine.train.encoder.losses import IT_KEY
from corefine.train.encoder.network import EncoderNetwork, resize
from corefine.train.encoder.scores import likeliest, link, mention_logits

# A head's time for each of its dimensions, against a neuron's, in ONNX Runtime on AVX2 with full windows.
_ATTENTION_COST = 4.0
_NEURONS_AT_ONCE = 32
_DAMPING = 1e-3


@dataclass(frozen=True)
class Block:
    """A layer's attention, or its feed-forward part."""

    openings: tuple[nn.Linear, ...]
    closing: nn.Linear
    head_size: int = 0

    @property
    def unit(self) -> int:
        """How many inner dimensions one cut takes."""
        return self.head_size or _NEURONS_AT_ONCE

    @property
    def unit_cost(self) -> float:
        return self.unit * (_ATTENTION_COST if self.head_size else 1.0)

    @property
    def cost(self) -> float:
        return self.closing.in_features / self.unit * self.unit_cost


def blocks(network: EncoderNetwork) -> Iterator[Block]:
    layers: Any = network.encoder.get_submodule("encoder.layer")
    for layer in layers:
        heads = layer.attention.self
        openings = heads.query, heads.key, heads.value
        yield Block(openings, layer.attention.output.dense, heads.attention_head_size)
        yield Block((layer.intermediate.dense,), layer.output.dense)


def cost(network: EncoderNetwork) -> float:
    """The time that the layers take, in neurons."""
    return sum(block.cost for block in blocks(network))


def top_layers(network: EncoderNetwork, uncut_layers: int) -> int:
    """How many of the top layers together take no more time than `uncut_layers` did."""
    config = network.encoder.config
    allowed = uncut_layers * (_ATTENTION_COST * config.hidden_size + config.intermediate_size)
    layers = torch.tensor([block.cost for block in blocks(network)]).view(-1, 2).sum(1)
    return int((layers.flip(0).cumsum(0) <= allowed).sum())


def cut(network: EncoderNetwork, batches: Iterable[Batch], wanted: float) -> None:
    """Until its `cost` is at most `wanted`, or each block is down to one unit."""
    patients = [_Patient(*each) for each in zip(blocks(network), _moments(network, batches), strict=True)]
    left = cost(network)
    while left > wanted and (able := [patient for patient in patients if patient.can_lose_more]):
        cheapest = min(able, key=lambda patient: patient.price)
        left -= cheapest.block.unit_cost
        cheapest.lose_next()
    for patient in patients:
        patient.close()


@dataclass
class _Moments:
    """The second moments of the inputs of a block's closing matrix, with a constant, and of the slopes at
    its outputs."""

    inputs: Tensor
    slopes: Tensor


def _moments(network: EncoderNetwork, batches: Iterable[Batch]) -> list[_Moments]:
    def watch(moments: _Moments, _: nn.Module, inputs: tuple[Tensor], output: Tensor) -> None:
        seen = functional.pad(inputs[0].detach()[live], (0, 1), value=1.0)
        moments.inputs.addmm_(seen.T, seen)
        output.register_hook(partial(add_slopes, moments))

    def add_slopes(moments: _Moments, slopes: Tensor) -> None:
        moments.slopes.addmm_(slopes[live].T, slopes[live])

    closings = [block.closing for block in blocks(network)]
    found = [
        _Moments(*(torch.zeros(size, size) for size in (closing.in_features + 1, closing.out_features)))
        for closing in closings
    ]
    hooks = [
        closing.register_forward_hook(partial(watch, moments))
        for closing, moments in zip(closings, found, strict=True)
    ]
    lowest = network.encoder.get_parameter("embeddings.LayerNorm.bias")
    network.requires_grad_(False)
    lowest.requires_grad_(True)
    for batch in batches:
        live = batch.mask > 0
        torch.autograd.grad(_random_sum(network, batch), lowest)
    for hook in hooks:
        hook.remove()
    return found


def _random_sum(network: EncoderNetwork, batch: Batch) -> Tensor:
    """Of the network's answers, weighed so that its squared slope estimates their Fisher information."""
    *inputs, keys = batch
    words, it = network.words(*inputs)
    logits = mention_logits(network, words, keys, range(READ_SCHEMES))
    chances = logits.sigmoid()
    chosen = likeliest(chances[0] + 0.02 * chances[1])
    links = link(network, words, keys, chosen, logits[0].gather(1, chosen))
    likely = chances[0].gather(1, chosen)[..., None]
    weighed = (
        (logits, chances * (1 - chances) * torch.tensor([1.0, 0.2, 0.2])[:, None, None]),
        (links.antecedents.log_softmax(-1), 3 * (likely + 0.3) * links.antecedents.softmax(-1)),
        (links.classes.log_softmax(-1), 0.2 * likely * links.classes.softmax(-1)),
        (it.log_softmax(-1), 3 * it.softmax(-1) * (keys == IT_KEY)[..., None]),
        (words, (keys != NO_WORD)[..., None] / 2000),
    )
    terms = [(each * torch.randn_like(each) * weights.detach().sqrt()).sum() for each, weights in weighed]
    return torch.stack(terms).sum()


class _Patient:
    """A block during the surgery, and the cut that would harm it least."""

    def __init__(self, block: Block, moments: _Moments) -> None:
        self.block, self._slopes, inputs = block, moments.slopes.double(), moments.inputs.double()
        self._weights = torch.cat([block.closing.weight.data, block.closing.bias.data[:, None]], 1).double()
        self._inverse = torch.linalg.inv(inputs + _DAMPING * inputs.diag().mean() * torch.eye(len(inputs)))
        self._kept = torch.arange(block.closing.in_features)
        self._choose_next()

    @property
    def can_lose_more(self) -> bool:
        return len(self._kept) > self.block.unit

    def lose_next(self) -> None:
        gone, inverse = self._next, self._inverse
        rest = torch.ones(len(inverse), dtype=torch.bool).index_fill(0, gone, False)
        shift = torch.linalg.solve(inverse[gone][:, gone], inverse[gone])
        self._weights = (self._weights - self._weights[:, gone] @ shift)[:, rest]
        self._inverse = (inverse - inverse[:, gone] @ shift)[rest][:, rest]
        self._kept = self._kept[rest[:-1]]
        self._choose_next()

    def close(self) -> None:
        resize(self.block.closing, self._weights[:, :-1], self._weights[:, -1])
        for opening in self.block.openings:
            resize(opening, opening.weight.data[self._kept], opening.bias.data[self._kept])

    def _choose_next(self) -> None:
        if self.block.head_size:
            self._next = min(torch.arange(len(self._kept)).split(self.block.unit), key=self._harm)
        else:
            harms = (self._weights * (self._slopes @ self._weights)).sum(0) / self._inverse.diag()
            self._next = harms[:-1].argsort()[: self.block.unit]
        self.price = self._harm(self._next) / self.block.unit_cost

    def _harm(self, columns: Tensor) -> float:
        weights = self._weights[:, columns]
        moved = weights.T @ self._slopes @ weights
        return float(torch.linalg.solve(self._inverse[columns][:, columns], moved).trace())
