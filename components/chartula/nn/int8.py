"""A pretrained linear layer that tags with 8-bit integers."""

from functools import cache

import torch
from torch import Tensor, nn
from torch.nn import functional as F

_OUTLIERS = 16


@cache
def has_fast_int8() -> bool:
    """On any other CPU, torch multiplies integers in a plain loop."""
    return bool(torch.cpu.get_capabilities().get("avx512_vnni"))


def _quantise(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Integers, and a scale for each row. At 127, bfloat16's rounding could overflow."""
    scales = rows.abs().amax(1, keepdim=True).clamp_(min=1e-6) / 126
    return (rows / scales).round_().to(torch.int8), scales


class Int8Linear(nn.Module):
    """Stands in for `layer`, and trains as it would.

    A transformer has a few features that dwarf the rest, and would leave them few of the 8 bits.
    So those columns are multiplied apart, as floats (Dettmers et al. 2022).
    """

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias
        self._quantised: tuple[Tensor, Tensor] | None = None

    def forward(self, input: Tensor) -> Tensor:
        if self.training or not (input.is_cpu and has_fast_int8()):
            self._quantised = None
            return F.linear(input, self.weight, self.bias)
        if self._quantised is None:
            integers, scales = _quantise(self.weight.detach())
            self._quantised = integers.T.contiguous(), scales.T
        weights, column_scales = self._quantised
        # Never float16, which a frozen embedding table may send: the sums would overflow.
        rows = input.flatten(0, -2)
        rows = rows.bfloat16() if torch.is_autocast_enabled("cpu") else rows.float()
        outliers = rows.abs().amax(0).topk(min(_OUTLIERS, rows.shape[1])).indices
        integers, row_scales = _quantise(rows.index_fill(1, outliers, 0))
        output = torch._int_mm(integers, weights).to(rows.dtype)
        output.mul_(row_scales).mul_(column_scales.to(rows.dtype))
        output += F.linear(rows[:, outliers], self.weight[:, outliers], self.bias)
        return output.unflatten(0, input.shape[:-1])
