"""The span head: from token vectors to scored spans and zones."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from chartula.nn.candidates import Candidates, span_keys, spans_of
from chartula.nn.dropout import Dropout
from chartula.nn.kernels import Linear, run_lstm
from chartula.nn.losses import SpanLoss
from chartula.nn.span_embedder import SpanEmbedder
from chartula.nn.windows import windows

NO_ZONE = -100
# The names of the layers that have a row for each label or zone.
OUTPUT_LAYERS = r"label_layer\.1|boundaries\.2|zones\.2"
_WINDOW = 1500
_PRIOR_LOGIT = -4.0


class Gold(NamedTuple):
    spans: Tensor | None  # (spans, 3): start, end, label; None if not annotated
    zones: Tensor  # (tokens,), NO_ZONE where not annotated


class Prediction(NamedTuple):
    spans: Tensor  # (spans, 3): start, end, label
    logits: Tensor  # (spans,)
    zones: Tensor  # (tokens, zones) log-probabilities


class LabelSimilarity(nn.Module):
    """exp(t) * cos(span, W label), with frozen label vectors and a learned t from log 100."""

    vectors: Tensor

    def __init__(self, *, span_width: int, labels: int, label_width: int) -> None:
        super().__init__()
        self.register_buffer("vectors", torch.zeros(labels, label_width))
        self.project = nn.Linear(label_width, span_width)
        self.log_scale = nn.Parameter(torch.tensor([math.log(100)]))

    def forward(self, spans: Tensor) -> Tensor:
        anchors = F.normalize(self.project(self.vectors))
        return self.log_scale.exp() * F.normalize(spans) @ anchors.T


class Context(nn.Module):
    """A residual BiLSTM, through which each token sees the whole charter."""

    def __init__(self, *, input_width: int, width: int, dropout: float) -> None:
        super().__init__()
        self.forwards, self.backwards = (nn.LSTM(input_width, width // 2) for _ in range(2))
        self.skip = Linear(input_width, width)
        self.dropout = Dropout(dropout)

    def forward(self, tokens: Tensor) -> Tensor:
        forwards = run_lstm(self.forwards, tokens)
        backwards = run_lstm(self.backwards, tokens.flip(0)).flip(0)
        # The LSTM's outputs are small beside the skip connection's.
        return self.dropout(self.skip(tokens) + 2 * torch.cat([forwards, backwards], dim=1))


def _token_mlp(input_width: int, hidden_width: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        Linear(input_width, hidden_width), nn.GELU("tanh"), nn.Linear(hidden_width, outputs)
    )


class SpanHead(nn.Module):
    """Works on one text at a time, so that no result depends on the batch.

    A span's logit is its label layer's, plus half of its start and end logits where the
    candidates are pruned by those. `label_width=0` makes the label layer linear.
    """

    label_counts: Tensor

    def __init__(
        self,
        *,
        input_width: int,
        labels: int,
        zones: int,
        label_width: int,
        candidates: Candidates,
        loss: SpanLoss,
        context_width: int,
        hidden_width: int,
        attention_heads: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.candidates, self.span_loss, self.labels = candidates, loss, labels
        self.register_buffer("label_counts", torch.zeros(labels, dtype=torch.long))
        self.dropout = Dropout(dropout)
        self.context: nn.Module = nn.Identity()
        if context_width:
            self.context = Context(input_width=input_width, width=context_width, dropout=dropout)
        width = context_width or input_width
        self.embedder = SpanEmbedder(
            input_width=width,
            hidden_width=hidden_width,
            output_width=hidden_width,
            attention_heads=attention_heads,
            dropout=dropout,
        )
        self.label_layer: nn.Module = (
            LabelSimilarity(span_width=hidden_width, labels=labels, label_width=label_width)
            if label_width
            else nn.Sequential(nn.GELU("tanh"), nn.Linear(hidden_width, labels))
        )
        self.boundaries = None
        if candidates.needs_boundaries:
            self.boundaries = _token_mlp(width, width, 3 * labels)
            nn.init.constant_(self.boundaries.get_parameter("2.bias"), _PRIOR_LOGIT)
        self.zones = _token_mlp(width, hidden_width // 2, zones) if zones else None

    def _read(self, vectors: Tensor) -> tuple[Tensor, Tensor | None, Tensor]:
        """Token vectors in context, (tokens, labels, 3) boundary logits, and zone logits."""
        tokens = self.context(self.dropout(vectors))
        zones = tokens[:, :0] if self.zones is None else self.zones(tokens)
        if self.boundaries is None:
            return tokens, None, zones
        return tokens, self.boundaries(tokens).unflatten(1, (self.labels, 3)), zones

    def _score(self, tokens: Tensor, boundaries: Tensor | None, spans: Tensor) -> Tensor:
        logits = torch.cat([self.label_layer(chunk) for chunk in self.embedder(tokens, spans)])
        if boundaries is None:
            return logits
        return logits + (boundaries[spans[:, 0], :, 0] + boundaries[spans[:, 1] - 1, :, 1]) / 2

    def predict(
        self, vectors: Tensor, read: Tensor, is_word: Tensor, *, min_logit: float
    ) -> Prediction:
        """All pairs of span and label above `min_logit`, in the text `vectors[read]`."""
        parts = []
        for window in windows(len(read), size=_WINDOW, context=self.candidates.max_width):
            tokens, boundaries, zones = self._read(vectors[read[window.start : window.end]])
            spans = self.candidates.propose(is_word[window.start : window.end], boundaries)
            spans = spans[(spans[:, 0] >= window.core.start) & (spans[:, 0] < window.core.stop)]
            logits = self._score(tokens, boundaries, spans)
            rows, labels = (logits >= min_logit).nonzero().unbind(1)
            found = torch.column_stack([spans[rows] + window.start, labels])
            parts.append((found, logits[rows, labels], zones[window.core].log_softmax(dim=1)))
        return Prediction(*map(torch.cat, zip(*parts, strict=True)))

    def loss(self, batch: list[tuple[Tensor, Tensor, Gold]]) -> Tensor:
        """The loss of texts given as token vectors, word flags and gold, as a mean over tokens."""
        token_loss = batch[0][0].new_zeros(())
        logits, targets = [], []
        for vectors, is_word, gold in batch:
            tokens, boundaries, zones = self._read(vectors)
            token_loss = token_loss + 0 * tokens.sum()  # the encoder always gets a gradient
            if self.zones is not None:
                token_loss = token_loss + F.cross_entropy(zones, gold.zones, reduction="sum") / 2
            if gold.spans is None:
                continue
            if boundaries is not None:
                token_loss = token_loss + F.binary_cross_entropy_with_logits(
                    boundaries, _boundary_targets(gold.spans, boundaries), reduction="sum"
                )
            proposed = self.candidates.propose(is_word, boundaries)
            negatives = self.candidates.negatives(proposed, gold.spans[:, :2], len(tokens))
            keys = torch.cat([span_keys(gold.spans), span_keys(negatives)])
            keys, rows = keys.unique(return_inverse=True)
            logits.append(self._score(tokens, boundaries, spans_of(keys)))
            targets.append(torch.zeros_like(logits[-1]))
            targets[-1][rows[: len(gold.spans)], gold.spans[:, 2]] = 1
        length = sum(len(vectors) for vectors, *_ in batch)
        if not logits:
            return token_loss / length
        return token_loss / length + self.span_loss(
            torch.cat(logits), torch.cat(targets), counts=self.label_counts, scale=length
        )


def _boundary_targets(spans: Tensor, like: Tensor) -> Tensor:
    starts, ends, labels = spans.unbind(1)
    targets = torch.zeros_like(like)
    targets[starts, labels, 0] = 1
    targets[ends - 1, labels, 1] = 1
    for start, end, label in spans.tolist():
        targets[start:end, label, 2] = 1
    return targets
