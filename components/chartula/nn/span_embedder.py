"""Span vectors at constant cost a span."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from chartula.nn.dropout import Dropout
from chartula.nn.kernels import Linear

_ATTENTION_BOUND = 6.0
_EXACT_WIDTHS = 16
_WIDTH_STEP = 8
_WIDTH_BUCKETS = 32
_SPANS_PER_CHUNK = 8192


def width_bucket(widths: Tensor) -> Tensor:
    """Short spans have a bucket for each width; long ones are too few, and share."""
    coarse = _EXACT_WIDTHS + (widths - _EXACT_WIDTHS) // _WIDTH_STEP
    return torch.minimum(widths, coarse.clamp(min=_EXACT_WIDTHS, max=_WIDTH_BUCKETS - 1))


class SpanEmbedder(nn.Module):
    """MLP([first token; last token; attention-pooled tokens; width embedding]).

    The MLP's first layer is linear, so its parts are applied once a token, not once a span.
    Each head pools its own share of the value part, with weights softmax(a) over the span;
    with prefix sums of exp(a) and exp(a) * value, that takes two subtractions and a division.
    With `attention_heads=0` the pooling is a plain mean.
    """

    def __init__(
        self,
        *,
        input_width: int,
        hidden_width: int,
        output_width: int,
        attention_heads: int,
        dropout: float,
    ) -> None:
        super().__init__()
        if attention_heads and hidden_width % attention_heads:
            raise ValueError(
                f"expected a hidden_width that {attention_heads} heads divide, got {hidden_width}"
            )
        self.project = Linear(input_width, 3 * hidden_width)
        self.attention = nn.Linear(input_width, attention_heads) if attention_heads else None
        self.widths = nn.Embedding(_WIDTH_BUCKETS, hidden_width)
        nn.init.normal_(self.widths.weight, std=0.1)
        self.mlp = nn.Sequential(
            nn.LayerNorm(hidden_width),
            nn.GELU("tanh"),
            Dropout(dropout),
            nn.Linear(hidden_width, output_width),
        )

    def attention_logits(self, tokens: Tensor) -> Tensor:
        """(tokens, heads). The bound keeps differences of prefix sums accurate."""
        if self.attention is None:
            return torch.zeros_like(tokens[:, :1])
        return _ATTENTION_BOUND * torch.tanh(self.attention(tokens) / _ATTENTION_BOUND)

    def forward(self, tokens: Tensor, spans: Tensor) -> Iterator[Tensor]:
        """From (tokens, input_width) and (spans, 2), end exclusive, to (spans, output_width).

        The result comes in chunks of rows, so that all spans of a text need not fit in memory.
        """
        firsts, lasts, values = self.project(tokens).chunk(3, dim=1)
        weights = self.attention_logits(tokens).double().exp().unsqueeze(2)
        values = values.unflatten(1, (weights.shape[1], -1))
        value_sums, weight_sums = (
            F.pad(terms, (0, 0, 0, 0, 1, 0)).cumsum(0) for terms in (weights * values, weights)
        )
        for chunk in spans.split(_SPANS_PER_CHUNK):
            starts, ends = chunk.unbind(1)
            pooled = (value_sums.index_select(0, ends) - value_sums.index_select(0, starts)) / (
                weight_sums.index_select(0, ends) - weight_sums.index_select(0, starts)
            )
            yield self.mlp(
                firsts.index_select(0, starts)
                + lasts.index_select(0, ends - 1)
                + pooled.flatten(1).to(tokens.dtype)
                + self.widths(width_bucket(ends - starts))
            )
