"""A linear-chain CRF over many texts at once, laid end to end.

Each token is a (tags, tags) matrix of scores from the tag before to its own. A text's first token
has the same row for every tag before, so the texts stay independent. Neighbouring matrices are
multiplied in pairs, which takes log(tokens) steps where the usual recursion takes one a token.
"""

from collections.abc import Callable

import torch
from torch import Tensor

FORBIDDEN = -1e4  # not infinite, which has no gradient


def step_scores(emissions: Tensor, transitions: Tensor, is_first: Tensor) -> Tensor:
    """From (tokens, tags), (tags, tags) and (tokens,). A text begins as after tag 0."""
    arriving = torch.where(is_first[:, None, None], transitions[0], transitions)
    return arriving.double() + emissions.log_softmax(dim=1)[:, None, :]


def _total(steps: Tensor, reduce: Callable[[Tensor, int], Tensor]) -> Tensor:
    while len(steps) > 1:
        even = len(steps) // 2 * 2
        pairs = reduce(steps[0:even:2, :, :, None] + steps[1:even:2, None], 2)
        steps = torch.cat([pairs, steps[even:]])
    return reduce(steps[0, 0], 0)


def negative_log_likelihood(steps: Tensor, tags: Tensor) -> Tensor:
    tokens = torch.arange(len(tags), device=tags.device)
    return _total(steps, torch.logsumexp) - steps[tokens, tags.roll(1), tags].sum()


@torch.enable_grad()
def best_tags(steps: Tensor) -> tuple[Tensor, Tensor]:
    """The likeliest sequence, and the probability of each of its tags.

    The gradient of the best score marks the best path, and that of the sum gives the marginals.
    """
    steps = steps.detach().requires_grad_()
    path, marginals = (
        torch.autograd.grad(_total(steps, reduce), steps)[0].sum(dim=1)
        for reduce in (lambda scores, dim: scores.max(dim).values, torch.logsumexp)
    )
    tags = path.argmax(dim=1)
    return tags, marginals.gather(1, tags[:, None])[:, 0]
