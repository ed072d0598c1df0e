"""Fine-tune a stored encoder on annotated documents, on a CPU.

Layers that do not learn read each passage once. Whatever the documents do not annotate (classes, *it*, the
other schemes) is held to what the encoder said before.
"""

import copy
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from corefine.encode.folder import TOKENIZER, stored_framing
from corefine.encode.inputs import READ_SCHEMES, split_words
from corefine.encode.vocabulary import Vocabulary
from corefine.evaluate.gold import GoldDocument
from corefine.train.encoder.batches import Batch, Batcher, gold_spans
from corefine.train.encoder.export import import_encoder, replace_weights
from corefine.train.encoder.losses import SideAnswers, chain_loss, side_loss
from corefine.train.encoder.optimiser import Optimiser, half_precision
from corefine.train.encoder.scores import mention_logits, span_edges
from corefine.train.encoder.surgery import top_layers
from corefine.train.excerpts import excerpts
from corefine.workers.progress import Progress

_LATER_RATE = 0.6
_DROPOUT = 0.1
_MUCH_TEXT = 1_200_000
_CPU = torch.device("cpu")


@dataclass(frozen=True)
class _Plan:
    layers: int
    """As many learn as take the time of this many uncut ones: a slimmed encoder has thin top layers."""
    rates: tuple[float, float]
    epochs: int
    passage_chars: int

    @classmethod
    def of(cls, n_chars: int) -> "_Plan":
        """Little text would make the lower layers forget. With much, short passages give more steps."""
        if n_chars < _MUCH_TEXT:
            return cls(4, (1.5e-4, 4e-4), 3, 5500)
        return cls(12, (2.5e-4, 6e-4), 2, 4000)


@dataclass(frozen=True)
class _Passage:
    document: GoldDocument
    batch: Batch
    states: Tensor
    """What the layers that do not learn make of it."""
    words: Tensor
    """Its word vectors before any tuning."""


class FineTuner:
    def __init__(self, source: Path, scheme: int, seed: int, n_chars: int) -> None:
        """The scorer of `scheme` becomes the first, which proposes the mentions. `n_chars` is the length
        of all that it will learn from."""
        self._plan = _Plan.of(n_chars)
        torch.manual_seed(seed)
        self._source, self._random = source, random.Random(seed)
        self._batcher = Batcher(Vocabulary.load(source / TOKENIZER), stored_framing(source))
        self._network = import_encoder(source, _DROPOUT).train()
        self._network.copy_scheme(scheme, 0)
        self._before = copy.deepcopy(self._network).eval().requires_grad_(False)
        self._layers = self._network.encoder.get_submodule("encoder").layer[
            -top_layers(self._network, self._plan.layers) :
        ]
        self._network.encoder.requires_grad_(False)
        self._network.it.requires_grad_(False)
        self._layers.requires_grad_(True)
        self._learned: list[_Passage] = []

    def learn(self, documents: Sequence[GoldDocument], folder: Path, progress: Progress) -> None:
        """Tune on these documents and export to `folder`. Those of earlier calls are gone through once more,
        so that they are not forgotten."""
        passages = self._read(documents, progress)
        count, (of_body, of_heads) = self._plan.epochs, self._plan.rates
        epochs = [[*passages, *self._learned[epoch::count]] for epoch in range(count)]
        steps = [passage for epoch in epochs for passage in self._random.sample(epoch, len(epoch))]
        share = _LATER_RATE if self._learned else 1.0
        optimiser = Optimiser(self._network, self._layers, (share * of_body, share * of_heads), len(steps))
        progress.start("Fine-tuning the encoder", len(steps), "passages")
        for passage in steps:
            with half_precision(_CPU):
                loss = self._loss(passage)
            optimiser.step(loss)
            progress.advance(1)
        self._learned += passages
        replace_weights(self._source, self._network, folder)

    def _read(self, documents: Sequence[GoldDocument], progress: Progress) -> list[_Passage]:
        parts = [part for document in documents for part in excerpts(document, self._plan.passage_chars)]
        progress.start("Preparing", len(parts), "passages")
        passages = []
        for part in parts:
            batch = self._batcher([split_words(part.text)])
            with half_precision(_CPU):
                states = self._before.encoder(
                    input_ids=batch.ids,
                    token_type_ids=batch.shapes,
                    attention_mask=batch.mask,
                    output_hidden_states=True,
                ).hidden_states
                words, _ = self._before.pool(states[-1], batch.first, batch.last)
            passages.append(_Passage(part, batch, states[-1 - len(self._layers)].half(), words.half()))
            progress.advance(1)
        return passages

    def _loss(self, passage: _Passage) -> Tensor:
        batch, states, before = passage.batch, passage.states.float(), passage.words.float()
        for layer in self._layers:
            states = layer(states, batch.mask[:, None, None].bool())
        words, it = self._network.pool(states, batch.first, batch.last)
        logits = mention_logits(self._network, words, batch.keys, range(READ_SCHEMES))
        entity, _ = gold_spans([passage.document], [split_words(passage.document.text)])
        loss, chosen, links = chain_loss(self._network, words, batch.keys, logits[0], entity)
        wanted = SideAnswers(
            mention_logits(self._before, before, batch.keys, range(1, READ_SCHEMES)),
            self._before.spans(before, *span_edges(chosen, before))[-1],
            self._before.it(before).float(),
        ).probabilities()
        answers = SideAnswers(logits[1:], links.classes, it)
        return loss + side_loss(answers, wanted, batch.keys, chosen, wanted.mentions[0].sum())
