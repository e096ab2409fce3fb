import pytest
import torch

from chartula.nn.span_embedder import SpanEmbedder, width_bucket


def span_by_span(embedder, tokens, spans):
    """The paper's form: pool the tokens, concatenate the parts, and only then apply the MLP."""
    attention = embedder.attention_logits(tokens)
    heads = attention.shape[1]
    first, last, value = embedder.project.weight.chunk(3)
    layer = torch.cat([first, last, torch.block_diag(*value.chunk(heads))], dim=1)
    bias = sum(embedder.project.bias.chunk(3))
    rows = []
    for start, end in spans.tolist():
        pooled = attention[start:end].softmax(dim=0).T @ tokens[start:end]
        parts = torch.cat([tokens[start], tokens[end - 1], pooled.flatten()])
        rows.append(layer @ parts + bias + embedder.widths(width_bucket(torch.tensor(end - start))))
    return embedder.mlp(torch.stack(rows))


@pytest.fixture(autouse=True)
def full_precision(monkeypatch):
    """bfloat16's rounding would hide the errors of the prefix sums, which these tests are about."""
    monkeypatch.setattr("chartula.nn.kernels.has_fast_bfloat16", lambda device: False)


def make(heads):
    torch.manual_seed(heads)
    return SpanEmbedder(
        input_width=6, hidden_width=8, output_width=5, attention_heads=heads, dropout=0.0
    )


@pytest.mark.parametrize("heads", [0, 1, 4])
def test_values_and_gradients_equal_the_plain_reference(heads, monkeypatch):
    monkeypatch.setattr("chartula.nn.span_embedder._SPANS_PER_CHUNK", 50)
    embedder = make(heads).double()
    tokens = torch.randn(30, 6, dtype=torch.double, requires_grad=True)
    spans = torch.combinations(torch.arange(31))[::3]
    fast, plain = torch.cat(list(embedder(tokens, spans))), span_by_span(embedder, tokens, spans)
    torch.testing.assert_close(fast, plain)
    inputs, direction = [tokens, *embedder.parameters()], torch.randn_like(fast)
    torch.testing.assert_close(
        torch.autograd.grad(fast, inputs, direction), torch.autograd.grad(plain, inputs, direction)
    )


def test_stays_accurate_far_into_a_text_with_extreme_attention():
    embedder = make(4)
    embedder.attention.weight.data *= 50
    tokens = torch.randn(2000, 6)
    spans = torch.tensor([[start, start + 2] for start in range(1950, 1998)])
    torch.testing.assert_close(
        next(embedder(tokens, spans)), span_by_span(embedder, tokens, spans), atol=1e-4, rtol=0
    )


def test_heads_must_divide_the_width():
    with pytest.raises(ValueError, match="3 heads"):
        make(3)
