"""Dropout that is cheap on a CPU."""

import torch
from torch import Tensor, nn


def use_fast_dropout(network: nn.Module) -> None:
    for name, layer in list(network.named_modules()):
        if isinstance(layer, nn.Dropout):
            network.set_submodule(name, Dropout(layer.p))


class Dropout(nn.Module):
    """torch's own draws one random number an element, a tenth of a training step on a CPU.

    This draws one for eight, and so rounds the rate to a multiple of 1/256.
    """

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.p = rate  # Hugging Face's attention layers read it
        self.dropped = round(256 * rate)

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self.dropped:
            return values
        draws = values.new_empty(values.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
        kept = draws.view(torch.uint8)[: values.numel()].view(values.shape) >= self.dropped
        return values * kept.view(torch.uint8).to(values.dtype).mul_(256 / (256 - self.dropped))
