"""AdamW with a second learning rate for pretrained weights."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any

import torch
from spacy.util import registry
from thinc.api import Optimizer, xp2torch
from torch.optim.adamw import adamw

# How our encoders and Hugging Face's models name their pretrained parameters.
_PRETRAINED = r"ngrams|(pretrained|embeddings|encoder|pooler|transformer)\."


class TwoRateAdamW(Optimizer):
    """Thinc has one optimizer, with one rate. This one also runs torch's fused kernel,
    without which an update costs more than the backward pass."""

    def __init__(self, learn_rate: Any, *, pretrained_share: float, **settings: Any) -> None:
        super().__init__(learn_rate, use_averages=False, **settings)
        # The share of the rate for the parameters whose names start with each pattern.
        self.shares = {_PRETRAINED: pretrained_share}
        self.state: dict[tuple[int, str], list[torch.Tensor]] = {}

    def __call__(
        self, key: tuple[int, str], weights: Any, gradient: Any, *, lr_scale: float = 1.0
    ) -> tuple[Any, Any]:
        values, slope = xp2torch(weights), xp2torch(gradient)  # views: updated in place
        if key not in self.state:
            moments = [torch.zeros_like(values), torch.zeros_like(values)]
            self.state[key] = [*moments, values.new_zeros(())]
        mean, square, steps = self.state[key]
        if (
            self.grad_clip
            and (norm := slope.flatten().dot(slope.flatten()).sqrt()) > self.grad_clip
        ):
            slope *= self.grad_clip / norm
        share = next((s for names, s in self.shares.items() if re.match(names, key[1])), 1.0)
        adamw(
            *([values], [slope], [mean], [square], [], [steps]),
            fused=True,
            amsgrad=False,
            maximize=False,
            beta1=self.b1,
            beta2=self.b2,
            eps=self.eps,
            lr=self.learn_rate * share * lr_scale,
            weight_decay=self.L2 if values.ndim > 1 else 0.0,
        )
        slope.zero_()
        return weights, gradient


def _rise_and_fall(peak: float, steps: int, warmup: float, first_step: int) -> Iterator[float]:
    for step in count():
        rise = (step + 1) / max(warmup * steps, 1)
        yield peak * max(min(rise, 1 - (first_step + step) / (steps + 1)), 0)


@registry.optimizers("chartula.AdamW.v1")
def two_rate_adamw(
    learn_rate: float,
    pretrained_learn_rate: float | None = None,
    steps: int = 0,
    first_step: int = 0,
    warmup: float = 0.05,
    weight_decay: float = 0.01,
    grad_clip: float = 1.0,
) -> TwoRateAdamW:
    """Both rates rise over the `warmup` share of `steps`, and fall to zero at the last step.

    With `steps=0` they are constant. A resumed run starts at `first_step`, and warms up again.
    """
    return TwoRateAdamW(
        _rise_and_fall(learn_rate, steps, warmup, first_step) if steps else learn_rate,
        pretrained_share=1 if pretrained_learn_rate is None else pretrained_learn_rate / learn_rate,
        L2=weight_decay,
        grad_clip=grad_clip,
        beta2=0.98,
    )
