"""A pretrained transformer over texts of any length."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from chartula.nn.dropout import Dropout
from chartula.nn.kernels import has_fast_bfloat16, padded_length
from chartula.nn.windows import Window, windows

_PIECES_PER_BATCH = 1024


class Pieces(NamedTuple):
    """One text: its word pieces, and the first and the last piece of each token."""

    ids: Tensor
    first: Tensor
    last: Tensor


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
        self.opening, self.closing, self.padding = specials
        self.window, self.context = window, context
        self.mixed_precision = mixed_precision
        for name, layer in list(pretrained.named_modules()):
            if isinstance(layer, nn.Dropout):
                pretrained.set_submodule(name, Dropout(layer.p))
        self._bfloat16_weights: dict[str, Tensor] = {}

    def forward(self, texts: list[Pieces]) -> list[Tensor]:
        device = self.pretrained.device
        outputs = [torch.zeros(len(text.first), self.width, device=device) for text in texts]
        jobs = [
            (text, output, window)
            for text, output in zip(texts, outputs, strict=True)
            for window in windows(len(text.ids), size=self.window, context=self.context)
        ]
        jobs.sort(key=lambda job: job[2].start - job[2].end)
        while jobs:
            longest = jobs[0][2].end - jobs[0][2].start
            # Padding is wasted work, so a batch takes only windows of like length.
            alike = [
                job
                for job in jobs[: max(_PIECES_PER_BATCH // longest, 1)]
                if job[2].end - job[2].start >= 0.8 * longest
            ]
            del jobs[: len(alike)]
            states = self._run([text.ids[window.start : window.end] for text, _, window in alike])
            for (text, output, window), state in zip(alike, states, strict=True):
                _add_to_tokens(output, state, text, window)
        return outputs

    def _run(self, batch: list[Tensor]) -> Tensor:
        opening, closing = batch[0].new_tensor([self.opening]), batch[0].new_tensor([self.closing])
        framed = [torch.cat([opening, ids, closing]) for ids in batch]
        length = padded_length(max(map(len, framed)))
        ids = torch.stack(
            [F.pad(row, (0, length - len(row)), value=self.padding) for row in framed]
        )
        inputs = {"input_ids": ids, "attention_mask": ids != self.padding}
        device = self.pretrained.device
        mixed = self.mixed_precision and has_fast_bfloat16(device)
        if self.training:
            self._bfloat16_weights = {}
        elif mixed and not self._bfloat16_weights:
            # Autocast alone would convert every weight again for every text.
            self._bfloat16_weights = {
                f"{name}.weight": layer.weight.detach().bfloat16()
                for name, layer in self.pretrained.named_modules()
                if isinstance(layer, nn.Linear)
            }
        with torch.autocast(device.type, dtype=torch.bfloat16, enabled=mixed):
            result = torch.func.functional_call(self.pretrained, self._bfloat16_weights, (), inputs)
        return result.last_hidden_state[:, 1:].float()


def _add_to_tokens(output: Tensor, states: Tensor, text: Pieces, window: Window) -> None:
    core = text.ids.new_tensor([window.core_start, window.core_end])
    for pieces in (text.first, text.last):
        start, end = torch.searchsorted(pieces, core).tolist()
        output[start:end] += states[pieces[start:end] - window.start] / 2
