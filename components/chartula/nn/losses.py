"""The losses of Kovács et al. Logits and targets are (spans, labels); targets are 0 or 1."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F


def asymmetric_focal(
    logits: Tensor, targets: Tensor, *, gamma_positive: Tensor, gamma_negative: float
) -> Tensor:
    """The sum of -(1-p)^γ⁺ log p over positives and -p^γ⁻ log(1-p) over negatives.

    γ⁺ is one value a label. With both at 0 this is binary cross-entropy.
    """
    log_p, log_not_p = F.logsigmoid(logits), F.logsigmoid(-logits)
    positive = (gamma_positive * log_not_p).exp() * log_p
    negative = (gamma_negative * log_p).exp() * log_not_p
    return -(targets * positive + (1 - targets) * negative).sum()


def dice(logits: Tensor, targets: Tensor) -> Tensor:
    """1 - (2 Σpy + 1) / (Σp + Σy + 1), summed over the spans, and averaged over the labels."""
    p = logits.sigmoid()
    return (1 - (2 * (p * targets).sum(0) + 1) / (p.sum(0) + targets.sum(0) + 1)).mean()


def info_nce(logits: Tensor, targets: Tensor) -> Tensor:
    """The mean, over gold pairs of span and label, of -log softmax over the labels."""
    return -(targets * logits.log_softmax(dim=1)).sum() / targets.sum().clamp(min=1)


@dataclass(frozen=True, kw_only=True)
class SpanLoss:
    """focal / scale + dice_weight * Dice + info_nce_weight * InfoNCE."""

    gamma_negative: float
    gamma_frequent: float
    gamma_rare: float
    rare_below: int
    dice_weight: float
    info_nce_weight: float

    def gamma_positive(self, counts: Tensor) -> Tensor:
        """From `gamma_rare` below `rare_below` training spans to `gamma_frequent` at the most
        frequent label, linear in the logarithm of the count."""
        low = math.log(max(self.rare_below - 1, 1))
        logs = counts.clamp(min=1).log()
        share = ((logs - low) / (logs.max() - low).clamp(min=1e-6)).clamp(0, 1)
        return torch.lerp(
            logs.new_tensor(self.gamma_rare), logs.new_tensor(self.gamma_frequent), share
        )

    def __call__(self, logits: Tensor, targets: Tensor, *, counts: Tensor, scale: float) -> Tensor:
        focal = asymmetric_focal(
            logits,
            targets,
            gamma_positive=self.gamma_positive(counts),
            gamma_negative=self.gamma_negative,
        )
        return (
            focal / scale
            + self.dice_weight * dice(logits, targets)
            + self.info_nce_weight * info_nce(logits, targets)
        )
