from types import SimpleNamespace

import pytest
import torch

from chartula.nn.dropout import Dropout
from chartula.nn.light import LightEncoder, Words
from chartula.nn.packed import run_packed
from chartula.nn.transformer import Pieces, WindowedTransformer


def test_light_windows_change_nothing(monkeypatch):
    encoder = LightEncoder(
        rows=9, shapes=2, embedding_width=4, width=8, depth=3, dropout=0.0, word_dropout=0.0
    )
    torch.nn.init.normal_(encoder.ngrams)
    shapes, text = torch.tensor([0, 1, 0]), torch.randint(3, (60,))
    words = Words(torch.arange(9), torch.tensor([2, 3, 4]), shapes, [text])
    whole = encoder(words)
    monkeypatch.setattr("chartula.nn.light._WINDOW", 7)
    torch.testing.assert_close(encoder(words), whole)


class Echo(torch.nn.Module):
    """Answers each piece with its id."""

    config, device = SimpleNamespace(hidden_size=1, model_type="echo"), torch.device("cpu")

    def forward(self, input_ids):
        assert input_ids.shape[1] <= 10 + 2 * 3 + 2
        return SimpleNamespace(last_hidden_state=input_ids.unsqueeze(2).float())


def test_each_token_gets_its_first_and_last_piece_across_windows():
    encoder = WindowedTransformer(
        Echo(), specials=[0, 1, 2], window=10, context=3, mixed_precision=False
    )
    texts = [
        Pieces(torch.arange(n) + 100, torch.arange(0, n, 3), torch.arange(2, n, 3))
        for n in (99, 6, 33)
    ]
    for text, output in zip(texts, encoder(texts), strict=True):
        assert output.flatten().tolist() == (text.first + 101).tolist()


@pytest.mark.parametrize("model_type", ["bert", "xlm-roberta"])
def test_packed_sequences_equal_the_models_own_forward_pass(model_type):
    transformers = pytest.importorskip("transformers")
    sizes = {"hidden_size": 16, "intermediate_size": 8, "num_attention_heads": 2, "vocab_size": 50}
    config = transformers.AutoConfig.for_model(
        model_type, num_hidden_layers=2, initializer_range=0.5, **sizes
    )
    torch.manual_seed(0)
    model = transformers.AutoModel.from_config(config).eval()
    for lengths in ([3, 70, 32], [16]):
        sequences = [torch.randint(2, 50, (length,)) for length in lengths]
        alone = [model(input_ids=ids[None]).last_hidden_state[0] for ids in sequences]
        torch.testing.assert_close(run_packed(model, sequences), alone, atol=1e-4, rtol=1e-4)


def test_dropout_keeps_the_mean_and_rests_outside_training():
    torch.manual_seed(0)
    dropout, ones = Dropout(0.25), torch.ones(10_001, 8)
    assert (dropout(ones) == 0).float().mean(0).tolist() == pytest.approx([0.25] * 8, abs=0.02)
    assert dropout(ones).mean().item() == pytest.approx(1, abs=0.01)
    assert dropout.eval()(ones) is ones
