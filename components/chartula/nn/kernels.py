"""Layers that pick the CPU's fastest kernel."""

from functools import cache

import torch
from torch import Tensor, nn
from torch.nn import functional as F


@cache
def has_fast_bfloat16(device: torch.device) -> bool:
    """Without hardware for it, bfloat16 is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def bfloat16_where_fast(device: torch.device, wanted: bool = True) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=wanted and has_fast_bfloat16(device))


def padded_length(length: int, step: int = 16) -> int:
    """The CPU back end compiles and keeps a kernel for each length it meets, so lengths share."""
    step = step if length < 512 else 64
    return -(-length // step) * step


def _pad(rows: Tensor, step: int) -> Tensor:
    return F.pad(rows, (0, 0, 0, padded_length(len(rows), step) - len(rows)))


def _on_bfloat16_cpu(rows: Tensor) -> bool:
    return rows.is_cpu and has_fast_bfloat16(rows.device)


class Linear(nn.Linear):
    """For (rows, width). It multiplies in bfloat16, and returns float32."""

    def forward(self, input: Tensor) -> Tensor:
        if not _on_bfloat16_cpu(input):
            return super().forward(input)
        padded = _pad(input.bfloat16(), 64)
        return F.linear(padded, self.weight.bfloat16(), self.bias.bfloat16())[: len(input)].float()


def run_lstm(lstm: nn.LSTM, tokens: Tensor) -> Tensor:
    """For one direction, where padding comes last and changes nothing."""
    in_bfloat16 = _on_bfloat16_cpu(tokens) and not torch.is_grad_enabled()
    with torch.autocast("cpu", dtype=torch.bfloat16, enabled=in_bfloat16):
        return lstm(_pad(tokens, 32))[0][: len(tokens)].float()
