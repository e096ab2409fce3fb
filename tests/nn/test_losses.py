from math import log

import pytest
import torch

from chartula.nn.losses import asymmetric_focal, dice, info_nce
from chartula.pipes.span_model import span_loss

# Two spans and two labels. Only the first span is gold, with the first label.
LOGITS = torch.tensor([[0.8, 0.25], [0.5, 0.1]]).logit()
TARGETS = torch.tensor([[1.0, 0.0], [0.0, 0.0]])
FOCAL = -(0.2**3 * log(0.8) + 0.25**2 * log(0.75) + 0.5**2 * log(0.5) + 0.1**2 * log(0.9))
DICE = ((1 - (1.6 + 1) / (1.3 + 1 + 1)) + (1 - 1 / (0.35 + 1))) / 2
INFO_NCE = -log(4 / (4 + 1 / 3))  # exp(logit) is the odds


def test_focal():
    gammas = {"gamma_positive": torch.tensor([3.0, 1.0]), "gamma_negative": 2.0}
    assert asymmetric_focal(LOGITS, TARGETS, **gammas).item() == pytest.approx(FOCAL)


def test_dice():
    assert dice(LOGITS, TARGETS).item() == pytest.approx(DICE)


def test_info_nce():
    assert info_nce(LOGITS, TARGETS).item() == pytest.approx(INFO_NCE, rel=1e-5)


def test_terms_are_weighted():
    loss = span_loss(2.0, gamma_frequent=3.0, gamma_rare=1.0, dice_weight=2, info_nce_weight=0.6)
    value = loss(LOGITS, TARGETS, counts=torch.tensor([100, 3]), scale=4)
    assert value.item() == pytest.approx(FOCAL / 4 + 2 * DICE + 0.6 * INFO_NCE)


def test_the_default_is_binary_cross_entropy():
    value = span_loss()(LOGITS, TARGETS, counts=torch.tensor([100, 3]), scale=1)
    assert value.item() == pytest.approx(-log(0.8 * 0.75 * 0.5 * 0.9))


def test_rare_labels_get_the_higher_exponent():
    loss = span_loss(gamma_frequent=1.0, gamma_rare=4.5, rare_below=8)
    gammas = loss.gamma_positive(torch.tensor([0, 7, 70, 700]))
    assert gammas.tolist() == pytest.approx([4.5, 4.5, 2.75, 1.0])


def test_gradients_are_finite_at_the_extremes():
    logits = torch.tensor([[100.0, -100.0], [-100.0, 100.0]], requires_grad=True)
    loss = span_loss(2.0, 1.0, 4.5, 8, 1.0, 0.6)
    loss(logits, TARGETS, counts=torch.tensor([9, 1]), scale=1).backward()
    assert logits.grad.isfinite().all()
