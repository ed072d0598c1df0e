"""What a network learns from annotation, and from other networks."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.functional import binary_cross_entropy_with_logits as binary_loss

from corefine.encode.inputs import split_words
from corefine.train.encoder.network import IMPOSSIBLE, EncoderNetwork
from corefine.train.encoder.scores import Links, likeliest, link

IT_KEY = int(split_words("it").keys[0])


class SideAnswers(NamedTuple):
    """All that a network says beside its chains: as logits, or as the probabilities to aim for."""

    mentions: Tensor
    """Under the schemes after the first."""
    classes: Tensor
    it: Tensor

    def probabilities(self) -> "SideAnswers":
        return SideAnswers(self.mentions.sigmoid(), self.classes.softmax(-1), self.it.softmax(-1))


def mention_loss(logits: Tensor, wanted: Tensor, total: Tensor) -> Tensor:
    """`total`, here and below, is the number of mentions in the batch."""
    return binary_loss(logits, wanted.float(), reduction="sum") / total.clamp(min=1)


def pair_loss(logits: Tensor, wanted: Tensor, known: Tensor, total: Tensor) -> Tensor:
    """A mention with many pairs counts for more, but only by the square root."""
    weights = known / known.sum(-1, keepdim=True).clamp(min=1).sqrt()
    return binary_loss(logits, wanted.float(), weights, reduction="sum") / total.clamp(min=1)


def choice_loss(scores: Tensor, right: Tensor) -> Tensor:
    """The negative logarithm of the probability of the right choices together, summed over the rows."""
    return (scores.logsumexp(-1) - scores.masked_fill(~right, IMPOSSIBLE).logsumexp(-1)).sum()


def divergence(logits: Tensor, wanted: Tensor, weights: Tensor) -> Tensor:
    each = functional.kl_div(logits.log_softmax(-1), wanted.float(), reduction="none").sum(-1)
    return (each * weights).sum() / weights.sum().clamp(min=1)


def gold_pairs(entity: Tensor) -> tuple[Tensor, Tensor]:
    """For the entities of chosen spans: which pairs are of two mentions, and which of one entity."""
    known = ((entity[:, :, None] > 0) & (entity[:, None] > 0)).tril(-1)
    return known, known & (entity[:, :, None] == entity[:, None])


def link_loss(links: Links, entity: Tensor) -> Tensor:
    known, same = gold_pairs(entity)
    total, right = (entity > 0).sum(), torch.cat([~same.any(-1, keepdim=True), same], -1)
    return pair_loss(links.same, same, known, total) + choice_loss(links.antecedents, right) / total.clamp(
        min=1
    )


def chain_loss(
    network: EncoderNetwork, words: Tensor, keys: Tensor, logits: Tensor, entity: Tensor, scheme: int = 0
) -> tuple[Tensor, Tensor, Links]:
    """For texts in which every chain is marked. Also gives the spans that were compared, and their scores."""
    gold = entity > 0
    chosen = likeliest(logits.detach() + 100 * gold, int(gold.sum(1).max()))
    links = link(network, words, keys, chosen, logits.gather(1, chosen), scheme)
    return mention_loss(logits, gold, gold.sum()) + link_loss(links, entity.gather(1, chosen)), chosen, links


def side_loss(
    logits: SideAnswers, wanted: SideAnswers, keys: Tensor, chosen: Tensor, total: Tensor
) -> Tensor:
    """Classes were annotated under the second scheme, so they count as far as a span is a mention there."""
    return (
        0.2 * mention_loss(logits.mentions, wanted.mentions, total)
        + 0.2 * divergence(logits.classes, wanted.classes, wanted.mentions[0].gather(1, chosen).float())
        + 0.7 * divergence(logits.it, wanted.it, keys == IT_KEY)
    )
