"""A pretrained transformer over texts of any length."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from chartula.nn.dropout import use_fast_dropout
from chartula.nn.int8 import Int8Linear
from chartula.nn.kernels import bfloat16_where_fast
from chartula.nn.packed import run_packed
from chartula.nn.windows import Window, windows

_PIECES_PER_BATCH = 1024
# Each batch converts the weights and their gradients, and memory is held until the update anyway.
_PIECES_PER_TRAINING_BATCH = 4096


class Pieces(NamedTuple):
    """One text: its word pieces, and the first and the last piece of each token."""

    ids: Tensor
    first: Tensor
    last: Tensor


Job = tuple[Pieces, Tensor, Window]  # a text, its output, and one of its windows


class WindowedTransformer(nn.Module):
    """Maps `Pieces` to one (tokens, width) tensor a text: the mean of first and last piece."""

    def __init__(
        self,
        pretrained: Any,
        *,
        specials: list[int],
        window: int,
        context: int,
        mixed_precision: bool,
    ) -> None:
        super().__init__()
        self.pretrained = pretrained
        self.width: int = pretrained.config.hidden_size
        self.opening, self.closing, *_ = specials
        self.window, self.context = window, context
        self.mixed_precision = mixed_precision
        use_fast_dropout(pretrained)
        for name, layer in list(pretrained.named_modules()):
            if mixed_precision and type(layer) is nn.Linear:
                pretrained.set_submodule(name, Int8Linear(layer))

    def forward(self, texts: list[Pieces]) -> list[Tensor]:
        device = self.pretrained.device
        outputs = [torch.zeros(len(text.first), self.width, device=device) for text in texts]
        jobs = [
            (text, output, window)
            for text, output in zip(texts, outputs, strict=True)
            for window in windows(len(text.ids), size=self.window, context=self.context)
        ]
        per_batch = _PIECES_PER_TRAINING_BATCH if self.training else _PIECES_PER_BATCH
        for batch in _batches(jobs, per_batch):
            states = self._run([text.ids[window.start : window.end] for text, _, window in batch])
            for (text, output, window), state in zip(batch, states, strict=True):
                _add_to_tokens(output, state, text, window)
        return outputs

    def _run(self, batch: list[Tensor]) -> list[Tensor]:
        opening, closing = batch[0].new_tensor([self.opening]), batch[0].new_tensor([self.closing])
        framed = [torch.cat([opening, ids, closing]) for ids in batch]
        with bfloat16_where_fast(self.pretrained.device, self.mixed_precision):
            states = run_packed(self.pretrained, framed)
        return [state[1:].float() for state in states]


def _batches(jobs: list[Job], pieces: int) -> Iterator[list[Job]]:
    batch: list[Job] = []
    size = 0
    for job in jobs:
        if size >= pieces:
            yield batch
            batch, size = [], 0
        batch.append(job)
        size += job[2].end - job[2].start
    if batch:
        yield batch


def _add_to_tokens(output: Tensor, states: Tensor, text: Pieces, window: Window) -> None:
    core = text.ids.new_tensor([window.core_start, window.core_end])
    for pieces in (text.first, text.last):
        start, end = torch.searchsorted(pieces, core).tolist()
        output[start:end] += states[pieces[start:end] - window.start] / 2
