"""A text encoder with small heads for mentions, links, classes and *it*. Teachers and student share it.

Each of `words`, `mentions`, `spans` and `pairs` is exported as one graph. All take a batch of documents.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedModel

from corefine.encode.facts import N_FACTS
from corefine.encode.inputs import CLASSES, MAX_WIDTH, SCHEMES, SHAPES
from corefine.results import IT_LABELS

MENTION_SCHEMES = 5
IMPOSSIBLE = -1e4
"""A score that a softmax turns into nothing."""
_MAX_SIZE = 512
_SHARED_EDGE, _OWN_EDGE = 96, 32
_VIEWS, _VIEW_SIZE, _SUMMED = 8, 48, 16


def _perceptron(inputs: int, hidden: int, outputs: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(inputs, hidden), nn.GELU(), nn.Dropout(dropout), nn.Linear(hidden, outputs)
    )


def _rows(table: Tensor, index: Tensor) -> Tensor:
    # The slopes of plain indexing are summed in no fixed order on several threads.
    flat = index + table.shape[1] * torch.arange(table.shape[0], device=table.device)[:, None]
    return table.flatten(0, 1).index_select(0, flat.flatten()).unflatten(0, index.shape)


def resize(linear: nn.Linear, weight: Tensor, bias: Tensor) -> None:
    linear.weight, linear.bias = nn.Parameter(weight.float().contiguous()), nn.Parameter(bias.float().clone())
    linear.out_features, linear.in_features = weight.shape


class EncoderNetwork(nn.Module):
    def __init__(self, encoder: PreTrainedModel, dropout: float = 0.0) -> None:
        super().__init__()
        self.encoder = encoder
        self.uncased = encoder.config.model_type == "bert"
        if self.uncased:
            # An uncased encoder gets each word's shape as its token type.
            embeddings = encoder.get_submodule("embeddings")
            types = embeddings.get_parameter("token_type_embeddings.weight").data[:1].repeat(SHAPES, 1)
            embeddings.token_type_embeddings = nn.Embedding.from_pretrained(types, freeze=False)
            encoder.config.type_vocab_size = SHAPES
        size = min(encoder.config.hidden_size, _MAX_SIZE)
        self.mix = nn.Linear(2 * encoder.config.hidden_size, size)
        self.norm, self.dropout = nn.LayerNorm(size), nn.Dropout(dropout)
        edge = _SHARED_EDGE + MENTION_SCHEMES * _OWN_EDGE
        self.opens, self.closes = (_perceptron(size, size, edge, dropout) for _ in range(2))
        widths = torch.arange(1, MAX_WIDTH + 1)
        self.width_bias = nn.Parameter(torch.zeros(MENTION_SCHEMES, MAX_WIDTH) - 4 - widths.log())
        self.it = _perceptron(size, 128, len(IT_LABELS), dropout)
        self.head_word = _perceptron(size, 64, 1, 0)
        self.width, self.scheme = nn.Embedding(MAX_WIDTH, 16), nn.Embedding(len(SCHEMES), 16)
        self.span = nn.Sequential(nn.Linear(3 * size + 32, size), nn.GELU(), nn.Dropout(dropout))
        self.later, self.earlier = (nn.Linear(size, _VIEWS * _VIEW_SIZE + _SUMMED) for _ in range(2))
        self.classes, self.roles = nn.Linear(size, len(CLASSES)), nn.Linear(size, 2)
        self.pair_hidden, self.pair_out = nn.Linear(_VIEWS + _SUMMED + N_FACTS, 48), nn.Linear(48, 1)

    def words(
        self, ids: Tensor, shapes: Tensor, first: Tensor, last: Tensor, mask: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """A vector for each word, and the logits of what it would be as an *it*.

        `ids` has a row for each window. `first` and `last` have a row for each document, and index the
        windows laid end to end.
        """
        types = {"token_type_ids": shapes} if self.uncased else {}
        states = self.encoder(input_ids=ids, attention_mask=mask, **types).last_hidden_state
        return self.pool(states, first, last)

    def pool(self, states: Tensor, first: Tensor, last: Tensor) -> tuple[Tensor, Tensor]:
        """`words` from the states of the last layer."""
        states = states.flatten(0, 1)
        words = self.norm(self.mix(self.dropout(torch.cat([states[first], states[last]], -1))))
        return words, self.it(words).float()

    def mentions(self, words: Tensor, schemes: range) -> Tensor:
        """[scheme, document, first word, width - 1]: the logit that a span is a mention. Spans that reach
        past the last word are for the caller to mask."""
        opens, closes = self.opens(words), self.closes(words)
        last = self._reach(torch.arange(words.shape[1], device=words.device), words)
        last = last.expand(words.shape[0], -1, -1)

        def products(start: int, size: int) -> Tensor:
            part = slice(start, start + size)
            return (opens[..., part] @ closes[..., part].mT).gather(2, last).float()

        shared = products(0, _SHARED_EDGE)
        return torch.stack(
            [
                (shared + products(_SHARED_EDGE + _OWN_EDGE * scheme, _OWN_EDGE)) / 4
                + self.width_bias[scheme]
                for scheme in schemes
            ]
        )

    def spans(self, words: Tensor, first: Tensor, last: Tensor, scheme: int = 0) -> tuple[Tensor, ...]:
        """For each span: a vector, how far each of its words is its head, and the logits of its class."""
        at = torch.arange(words.shape[1], device=words.device)
        outside = (at < first[..., None]) | (at > last[..., None])
        heads = self.head_word(words).mT.float().masked_fill(outside, IMPOSSIBLE).softmax(-1)
        parts = [_rows(words, first), _rows(words, last), heads.to(words.dtype) @ words]
        kind = self.scheme(torch.full_like(first, scheme))
        vectors = self.span(torch.cat([*parts, self.width(last - first), kind], -1))
        return vectors, heads.gather(2, self._reach(first, words)), self.classes(vectors).float()

    def pairs(
        self, later: Tensor, earlier: Tensor, a: Tensor, b: Tensor, facts: Tensor
    ) -> tuple[Tensor, Tensor]:
        """For the spans `later[:, a]` and `earlier[:, b]`: the logit that they are one entity, and the score
        of the earlier one as the antecedent. That score still lacks the log-probabilities of the two
        mentions; having no antecedent scores 0."""
        ours, theirs, cut = self.later(later), self.earlier(earlier), _VIEWS * _VIEW_SIZE
        one, other = (
            x[..., :cut].unflatten(-1, (_VIEWS, _VIEW_SIZE)).transpose(1, 2) for x in (ours, theirs)
        )
        likeness = (one @ other.mT).permute(0, 2, 3, 1).flatten(1, 2)
        likeness = likeness.index_select(1, a * earlier.shape[1] + b) / 7
        summed = ours[..., cut:].index_select(1, a) + theirs[..., cut:].index_select(1, b)
        hidden = self.pair_hidden(torch.cat([likeness, summed, facts.to(likeness.dtype)], -1))
        same = self.pair_out(functional.gelu(hidden))[..., 0].float() + likeness[..., 0].float() - 2
        roles = self.roles(later)[..., 0].index_select(1, a) + self.roles(earlier)[..., 1].index_select(1, b)
        return same, same + roles.float()

    @torch.no_grad()
    def copy_scheme(self, source: int, target: int) -> None:
        """Make one scheme score mentions as another does."""
        for side in (self.opens, self.closes):
            for weights in side[-1].parameters():
                own = weights[_SHARED_EDGE:].unflatten(0, (MENTION_SCHEMES, _OWN_EDGE))
                own[target] = own[source]
        self.width_bias[target] = self.width_bias[source]

    @staticmethod
    def _reach(first: Tensor, words: Tensor) -> Tensor:
        """The words of the widest span from each of `first`, held within the text."""
        return (first[..., None] + torch.arange(MAX_WIDTH, device=words.device)).clamp(max=words.shape[1] - 1)
