import pytest
import torch

from chartula.nn.kernels import Linear, run_lstm


@pytest.mark.parametrize("rows", [1, 70, 600])
def test_tagging_agrees_with_the_plain_layers(rows):
    torch.manual_seed(0)
    tokens, linear, lstm = torch.randn(rows, 16), Linear(16, 8), torch.nn.LSTM(16, 8)
    expected = [tokens @ linear.weight.T + linear.bias, lstm(tokens)[0]]
    torch.testing.assert_close([linear(tokens), run_lstm(lstm, tokens)], expected)
    with torch.no_grad():
        found = [linear(tokens), run_lstm(lstm, tokens)]
    torch.testing.assert_close(found, expected, atol=0.03, rtol=0)
