"""Train the student on what the teachers say of unlabelled text.

It sees no labelled text, so it scores its teachers' training sets almost as it does new text, and trees can
learn from those scores.
"""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import torch
from encoder.pretrained import Model
from torch import Tensor, nn
from torch.utils.data import DataLoader

from corefine.encode.inputs import READ_SCHEMES, SHAPES, split_words
from corefine.train.encoder.batches import NO_WORD, Batch, Batcher
from corefine.train.encoder.losses import SideAnswers, divergence, mention_loss, pair_loss, side_loss
from corefine.train.encoder.network import EncoderNetwork
from corefine.train.encoder.optimiser import Optimiser, half_precision
from corefine.train.encoder.scores import likeliest, link, mention_logits
from corefine.workers.progress import Progress

Targets = dict[str, Tensor]

_HEAD_RATE = 1e-3
_STATE_SCALE = 28
"""A teacher's word vectors are stored in int8."""
_CASES = SHAPES // 2


def batches_by_length(passages: Sequence[str], size: int) -> list[list[str]]:
    """Each has at most `size` characters once its passages are padded to the longest, or one passage."""
    jitter, batches = random.Random(0), list[list[str]]()
    for passage in sorted(passages, key=lambda passage: len(passage) * jitter.uniform(1, 1.1)):
        if not batches or (len(batches[-1]) + 1) * len(passage) > size:
            batches.append([])
        batches[-1].append(passage)
    return batches


def _collate(batchers: list[Batcher], passages: list[str]) -> list[Batch]:
    texts = list(map(split_words, passages))
    return [batcher(texts) for batcher in batchers]


def label(
    teachers: Sequence[Model], student: Batcher, batches: list[list[str]], device: torch.device, workers: int
) -> Iterator[Targets]:
    """For each batch, the student's input and what it should answer."""
    networks = [teacher.network.to(device).eval() for teacher in teachers]
    collate = partial(_collate, [student, *(teacher.batcher for teacher in teachers)])
    loader: DataLoader = DataLoader(batches, None, collate_fn=collate, num_workers=workers)
    for own, *theirs in loader:
        with torch.no_grad(), half_precision(device):
            theirs = [batch.to(device) for batch in theirs]
            read = [network.words(*batch[:-1]) for network, batch in zip(networks, theirs, strict=True)]
            targets = answers(networks, read, theirs[0].keys)
            targets["states"] = (read[0][0] * _STATE_SCALE).round().clamp(-127, 127).to(torch.int8)
        yield own._asdict() | {name: tensor.cpu() for name, tensor in targets.items()}


def answers(teachers: list[EncoderNetwork], read: list[tuple[Tensor, Tensor]], keys: Tensor) -> Targets:
    """The teachers' mean probabilities. `read` has what `words` gave for each."""

    def mean(tensors: Iterator[Tensor]) -> Tensor:
        return torch.stack(list(tensors)).mean(0).half()

    words, its = zip(*read, strict=True)
    logits = [mention_logits(*each, keys, range(READ_SCHEMES)) for each in zip(teachers, words, strict=True)]
    mentions = mean(each.sigmoid() for each in logits)
    chosen = likeliest(mentions[0] + 0.02 * mentions[1])
    links = [
        link(teacher, own_words, keys, chosen, own_logits[0].gather(1, chosen))
        for teacher, own_words, own_logits in zip(teachers, words, logits, strict=True)
    ]
    return {
        "mentions": mentions,
        "chosen": chosen,
        "it": mean(each.softmax(-1) for each in its),
        "same": mean(each.same.sigmoid() for each in links),
        "antecedents": mean(each.antecedents.softmax(-1) for each in links),
        "classes": mean(each.classes.softmax(-1) for each in links),
    }


def distil(
    student: EncoderNetwork,
    labelled: Sequence[Path],
    passes: int,
    rate: float,
    device: torch.device,
    progress: Progress,
) -> None:
    """`labelled` are files that hold what `label` gave."""
    load = partial(torch.load, mmap=True, weights_only=True)
    bridge = nn.Linear(student.mix.out_features, load(labelled[0])["states"].shape[-1])
    both, shuffler = nn.ModuleList([student, bridge]).to(device).train(), random.Random(0)
    optimiser = Optimiser(both, student.encoder, (rate, _HEAD_RATE), passes * len(labelled))
    progress.start("Training the student", passes * len(labelled), "steps")
    for _ in range(passes):
        for path in shuffler.sample(labelled, len(labelled)):
            targets = {name: tensor.to(device) for name, tensor in load(path).items()}
            targets["states"] = targets["states"] / _STATE_SCALE
            targets["shapes"] = with_some_case_lost(targets["shapes"])
            with half_precision(device):
                loss = student_loss(student, bridge, targets)
            optimiser.step(loss)
            progress.advance(1)


def student_loss(
    student: EncoderNetwork, bridge: nn.Module, targets: Targets, closeness: float = 2.0
) -> Tensor:
    """`bridge` maps the student's word vectors to the first teacher's; `closeness` weighs their distance."""
    *inputs, keys = map(targets.__getitem__, Batch._fields)
    chosen, mentions = targets["chosen"], targets["mentions"]
    words, it = student.words(*inputs)
    logits = mention_logits(student, words, keys, range(READ_SCHEMES))
    links = link(student, words, keys, chosen, logits[0].gather(1, chosen))
    likely = mentions[0].gather(1, chosen).float()
    total, wanted = likely.sum(), SideAnswers(mentions[1:], targets["classes"], targets["it"])
    distance = (bridge(words).float() - targets["states"]).square().mean(-1)
    return (
        mention_loss(logits[0], mentions[0], total)
        + pair_loss(links.same, targets["same"], (likely[:, :, None] * likely[:, None]).tril(-1), total)
        + 3 * divergence(links.antecedents, targets["antecedents"], likely + 0.1)
        + side_loss(SideAnswers(logits[1:], links.classes, it), wanted, keys, chosen, total)
        + closeness * distance[keys != NO_WORD].mean()
    )


def with_some_case_lost(shapes: Tensor) -> Tensor:
    """A few windows lose their capitals, or have only capitals."""
    draw, lower = torch.rand(len(shapes), 1, device=shapes.device), shapes - shapes % _CASES
    return torch.where(draw < 0.03, lower, torch.where(draw > 0.99, lower + 2 * (shapes < _CASES), shapes))
