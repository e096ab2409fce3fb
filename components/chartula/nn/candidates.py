"""Which spans are scored. Spans are (spans, 2) tensors of token positions, end exclusive."""

from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor
from torch.nn import functional as F


def _sample(spans: Tensor, count: int) -> Tensor:
    return spans[torch.randperm(len(spans), device=spans.device)[:count]]


def span_keys(spans: Tensor) -> Tensor:
    """One number for each pair of bounds, in the order of start and then end."""
    return spans[:, 0] << 32 | spans[:, 1]


def spans_of(keys: Tensor) -> Tensor:
    return torch.stack([keys >> 32, keys & 0xFFFFFFFF], dim=1)


@dataclass(frozen=True, kw_only=True)
class AllSpans:
    """Every span up to `max_width`, as in Kovács et al.

    Training samples `negatives_per_token` of them. `hard_share` of that sample overlaps a gold
    span without being one; the rest is drawn from all the others.
    """

    max_width: int
    negatives_per_token: float
    hard_share: float
    needs_boundaries: ClassVar[bool] = False

    def propose(self, is_word: Tensor, boundaries: Tensor | None) -> Tensor:
        fits = F.pad(torch.ones_like(is_word), (0, self.max_width - 1))
        starts, widths = fits.unfold(0, self.max_width, 1).nonzero().unbind(1)
        return torch.stack([starts, starts + widths + 1], dim=1)

    def negatives(self, proposed: Tensor, gold: Tensor, length: int) -> Tensor:
        count = round(self.negatives_per_token * length)
        spans = _sample(proposed[~torch.isin(span_keys(proposed), span_keys(gold))], len(proposed))
        overlaps = ((spans[:, :1] < gold[:, 1]) & (gold[:, 0] < spans[:, 1:])).any(dim=1)
        hard = overlaps & (overlaps.cumsum(0) <= round(self.hard_share * count))
        return torch.cat([spans[hard], _sample(spans[~hard], count - int(hard.sum()))])


@dataclass(frozen=True, kw_only=True)
class PrunedSpans:
    """The spans from word to word that some label could start, fill and end.

    "Could" is a logit above `threshold`. What survives and is not gold is a hard negative.
    """

    max_width: int
    threshold: float
    needs_boundaries: ClassVar[bool] = True

    def propose(self, is_word: Tensor, boundaries: Tensor | None) -> Tensor:
        """`boundaries` is (tokens, labels, 3): the start, end and inside logits."""
        assert boundaries is not None
        can_start, can_end, can_fill = (boundaries > self.threshold).unbind(2)
        starts, labels = (can_start & is_word.unsqueeze(1)).nonzero().unbind(1)

        def ahead(flags: Tensor) -> Tensor:
            padded = F.pad(flags.T, (0, self.max_width - 1))
            return padded.unfold(1, self.max_width, 1)[labels, starts]

        filled = (~ahead(can_fill)).cumsum(1, dtype=torch.int16) == 0
        rows, widths = (ahead(can_end & is_word.unsqueeze(1)) & filled).nonzero().unbind(1)
        spans = torch.stack([starts[rows], starts[rows] + widths + 1], dim=1)
        return spans_of(span_keys(spans).unique())

    def negatives(self, proposed: Tensor, gold: Tensor, length: int) -> Tensor:
        # An untrained model prunes little.
        return _sample(proposed, 3 * length)


Candidates = AllSpans | PrunedSpans
