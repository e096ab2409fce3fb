import pytest
import torch

from chartula.nn.int8 import Int8Linear
from chartula.nn.kernels import Linear, run_lstm


@pytest.mark.parametrize("rows", [1, 70, 600])
def test_training_and_tagging_agree_with_the_plain_layers(rows):
    torch.manual_seed(0)
    tokens, linear, lstm = torch.randn(rows, 16), Linear(16, 8), torch.nn.LSTM(16, 8)
    expected = [tokens @ linear.weight.T + linear.bias, lstm(tokens)[0]]
    torch.testing.assert_close(
        [linear(tokens), run_lstm(lstm, tokens)], expected, atol=0.03, rtol=0
    )
    with torch.no_grad():
        found = [linear(tokens), run_lstm(lstm, tokens)]
    torch.testing.assert_close(found, expected, atol=0.03, rtol=0)


@pytest.fixture
def int8(monkeypatch):
    monkeypatch.setattr("chartula.nn.int8.has_fast_int8", lambda: True)
    torch.manual_seed(0)
    return Int8Linear(torch.nn.Linear(128, 32)).eval()


@pytest.mark.parametrize("shape", [(1, 128), (50, 128), (2, 9, 128)])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16])
@torch.no_grad()
def test_int8_agrees_with_floats(int8, shape, dtype):
    tokens = torch.randn(shape)
    tokens[..., 0, :] = int8.weight[0].sign() / 8  # its sum of integers is beyond float16
    with torch.autocast("cpu", enabled=dtype != torch.float32):
        found = int8(tokens.to(dtype))
    torch.testing.assert_close(found.float(), tokens @ int8.weight.T + int8.bias, atol=0.04, rtol=0)


@torch.no_grad()
def test_int8_keeps_small_features_beside_huge_ones(int8):
    tokens = torch.randn(50, 128)
    tokens[:, [3, 77]] *= 300
    tokens[7] = 0
    torch.testing.assert_close(int8(tokens), tokens @ int8.weight.T + int8.bias, atol=0.03, rtol=0)


@torch.no_grad()
def test_int8_follows_the_weights_through_training(int8):
    tokens = torch.randn(5, 128)
    before = int8(tokens) - int8.bias
    int8.train()(tokens)
    int8.weight *= 2
    torch.testing.assert_close(int8.eval()(tokens) - int8.bias, 2 * before)
