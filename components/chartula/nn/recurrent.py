"""An LSTM over many sequences of any length, in batches of like length."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from chartula.nn.kernels import bfloat16_where_fast, padded_length
from chartula.nn.windows import windows

_WINDOW, _WARM_UP = 800, 100
_ROWS = 32


def read_forwards(
    lstm: nn.LSTM,
    sequences: list[Tensor],
    positions: list[Tensor] | None = None,
    embed: Callable[[Tensor], Tensor] = lambda steps: steps,
) -> list[Tensor]:
    """The states of each sequence, which is not empty: all, or those at its rising `positions`."""
    jobs = [
        (number, window)
        for number, sequence in enumerate(sequences)
        for window in windows(len(sequence), size=_WINDOW, context=_WARM_UP)
    ]
    jobs.sort(key=lambda job: job[1].core_end - job[1].start)
    parts: list[dict[int, Tensor]] = [{} for _ in sequences]
    for first in range(0, len(jobs), _ROWS):
        batch = jobs[first : first + _ROWS]
        rows = [sequences[number][window.start : window.core_end] for number, window in batch]
        length = padded_length(len(rows[-1]))
        # Padding comes last, and so changes nothing.
        padded = [F.pad(row, (0, 0) * (row.ndim - 1) + (0, length - len(row))) for row in rows]
        with bfloat16_where_fast(rows[0].device):
            states = lstm(embed(torch.stack(padded, dim=1)))[0]
        for (number, window), column in zip(batch, states.unbind(1), strict=True):
            kept: Tensor | slice = window.core
            if positions is not None:
                wanted = positions[number]
                kept = wanted[(wanted >= window.core_start) & (wanted < window.core_end)]
                kept = kept - window.start
            parts[number][window.core_start] = column[kept].float()
    return [torch.cat([part[start] for start in sorted(part)]) for part in parts]
