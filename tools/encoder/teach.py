"""Train a teacher on labelled sets, each of which has its own scheme and marks its own things."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

import torch
from encoder.pretrained import Model
from torch import Tensor
from torch.nn import functional

from corefine.encode.inputs import SCHEMES, Words, split_words
from corefine.evaluate.gold import GoldDocument
from corefine.evaluate.it_gold import GoldIt
from corefine.train.encoder.batches import NO_CLASS, gold_spans
from corefine.train.encoder.losses import (
    chain_loss,
    choice_loss,
    gold_pairs,
    link_loss,
    mention_loss,
    pair_loss,
)
from corefine.train.encoder.network import EncoderNetwork
from corefine.train.encoder.optimiser import Optimiser, half_precision
from corefine.train.encoder.scores import link, mention_logits
from corefine.workers.progress import Progress

DROPOUT = 0.2
_HEAD_RATE = 6e-4
_CERTAIN = 20.0


@dataclass(frozen=True)
class Lesson:
    marks: Literal["chains", "mentions", "links", "choices", "it"]
    """Every mention and its chain; only the mentions; the chains of some mentions; which names the pronoun in
    the first chain refers to; or the label of one *it*."""
    scheme: str
    share: int
    """Of the steps."""
    batch_size: int
    examples: Sequence[GoldDocument] | Sequence[GoldIt]


def teach(
    model: Model,
    lessons: Sequence[Lesson],
    steps: int,
    rate: float,
    seed: int,
    device: torch.device,
    progress: Progress,
) -> None:
    chooser, network = random.Random(seed), model.network.to(device).train()
    queues = [_endless(lesson.examples, chooser) for lesson in lessons]
    optimiser = Optimiser(network, network.encoder, (rate, _HEAD_RATE), steps)
    progress.start("Training a teacher", steps, "steps")
    for number in chooser.choices(range(len(lessons)), [lesson.share for lesson in lessons], k=steps):
        lesson = lessons[number]
        examples = list(islice(queues[number], lesson.batch_size))
        texts = [split_words(example.text) for example in examples]
        *inputs, keys = model.batcher(texts).to(device)
        with half_precision(device):
            words, it = network.words(*inputs)
            if lesson.marks == "it":
                loss = _it_loss(it, examples, texts)
            else:
                entity, classes = (table.to(device) for table in gold_spans(examples, texts))
                loss = _span_loss(network, lesson, words, keys, entity, classes)
        optimiser.step(loss)
        progress.advance(1)


def _endless(examples: Sequence[Any], chooser: random.Random) -> Iterator[Any]:
    while examples:
        yield from chooser.sample(examples, len(examples))


def _it_loss(logits: Tensor, examples: list[GoldIt], texts: list[Words]) -> Tensor:
    at = [int(words.ends.searchsorted(it.start, "right")) for it, words in zip(examples, texts, strict=True)]
    allowed = [example.allowed for example in examples]
    return choice_loss(logits[range(len(at)), at], torch.tensor(allowed, device=logits.device)) / len(at)


def _span_loss(
    network: EncoderNetwork, lesson: Lesson, words: Tensor, keys: Tensor, entity: Tensor, classes: Tensor
) -> Tensor:
    scheme, gold = SCHEMES.index(lesson.scheme), entity > 0
    if lesson.marks in ("links", "choices"):
        chosen = gold.float().topk(int(gold.sum(1).max())).indices.sort().values
        entity = entity.gather(1, chosen)
        links = link(network, words, keys, chosen, torch.where(entity > 0, _CERTAIN, -_CERTAIN), scheme)
        if lesson.marks == "links":
            return link_loss(links, entity)
        # Whether the two names are one person is not marked.
        known, same = gold_pairs(entity)
        return pair_loss(
            links.same, same, known & ((entity[:, :, None] == 1) | (entity[:, None] == 1)), gold.sum()
        )
    [logits] = mention_logits(network, words, keys, range(scheme, scheme + 1))
    if lesson.marks == "mentions":
        return mention_loss(logits, gold, gold.sum())
    loss, chosen, links = chain_loss(network, words, keys, logits, entity, scheme)
    classes = classes.gather(1, chosen)
    of_classes = functional.cross_entropy(links.classes.mT, classes, ignore_index=NO_CLASS, reduction="sum")
    return loss + 0.5 * of_classes / (classes != NO_CLASS).sum().clamp(min=1)
