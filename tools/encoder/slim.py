"""Make a stored encoder cheaper: cut heads and neurons in rounds, then relearn what it said before the cut.

Only the layers learn, so the heads, and the trees that read them, keep their meaning. It runs on a CPU.
"""

import copy
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import torch
from encoder.distil import answers, batches_by_length, student_loss, with_some_case_lost
from encoder.turned_adam import TurnedAdam
from torch import nn

from corefine.encode.folder import ENCODER_FORMAT, TOKENIZER
from corefine.encode.inputs import Framing, split_words
from corefine.encode.vocabulary import Vocabulary
from corefine.train.encoder.batches import NO_WORD, Batch, Batcher
from corefine.train.encoder.export import export_encoder, import_encoder
from corefine.train.encoder.network import EncoderNetwork
from corefine.train.encoder.optimiser import rate_share
from corefine.train.encoder.outliers import mark_outliers
from corefine.train.encoder.surgery import cost, cut
from corefine.workers.progress import SILENT, Progress

_BATCH_CHARS = 2000
_CLOSENESS = 8.0


@dataclass(frozen=True)
class Slimming:
    """Words are counted with the marks."""

    costs: tuple[float, ...] = (0.76,)
    """The share of the layers' time that is left after each round."""
    sample_words: int = 32_000
    """On which a round measures what matters."""
    relearned_words: int = 55_000
    step_words: int = 900
    rate: float = 7e-5
    framing: Framing = field(default_factory=lambda: Framing(left=24, slack=20))


def slim(
    source: Path, passages: Sequence[str], folder: Path, plan: Slimming, progress: Progress = SILENT
) -> None:
    """`passages` may not be empty."""
    torch.manual_seed(0)
    teacher = import_encoder(source).eval().requires_grad_(False)
    network, vocabulary = copy.deepcopy(teacher), Vocabulary.load(source / TOKENIZER)
    # Context teaches nothing, so these windows have none, and are as long as those of run time with it.
    longest = plan.framing.core + plan.framing.left + 2 * plan.framing.slack
    batches = _endless(passages, Batcher(vocabulary, Framing(longest, 0, 0)))
    progress.start("Cutting the encoder", len(plan.costs), "rounds")
    for share in plan.costs:
        cut(network, _first(batches, plan.sample_words), share * cost(teacher))
        progress.advance(1)
    _relearn(network, teacher, batches, plan, progress)
    mark_outliers(network, _first(batches, plan.sample_words // 8))
    export_encoder(network, Batcher(vocabulary, plan.framing), folder, ENCODER_FORMAT.open(source))


def _relearn(
    network: EncoderNetwork,
    teacher: EncoderNetwork,
    batches: Iterator[Batch],
    plan: Slimming,
    progress: Progress,
) -> None:
    learning = nn.ModuleList([network.encoder.get_submodule("encoder"), network.mix])
    network.requires_grad_(False)
    optimiser = TurnedAdam(learning.requires_grad_(True).parameters(), network.encoder.config.hidden_size)
    done = 0
    progress.start("Relearning", plan.relearned_words, "words")
    while done < plan.relearned_words:
        for batch in _first(batches, plan.step_words):
            read, size = teacher.words(*batch[:-1]), _size(batch)
            targets = batch._asdict() | answers([teacher], [read], batch.keys) | {"states": read[0]}
            (student_loss(network, nn.Identity(), targets, _CLOSENESS) * size / plan.step_words).backward()
            done += size
            progress.advance(size)
        optimiser.step(plan.rate * rate_share(min(done / plan.relearned_words, 1)))


def _endless(passages: Sequence[str], batcher: Batcher) -> Iterator[Batch]:
    groups, chooser = batches_by_length(passages, _BATCH_CHARS), random.Random(0)
    while True:
        for group in chooser.sample(groups, len(groups)):
            batch = batcher(list(map(split_words, group)))
            yield batch._replace(shapes=with_some_case_lost(batch.shapes))


def _first(batches: Iterator[Batch], words: int) -> Iterator[Batch]:
    while words > 0:
        yield (batch := next(batches))
        words -= _size(batch)


def _size(batch: Batch) -> int:
    return int((batch.keys != NO_WORD).sum())
