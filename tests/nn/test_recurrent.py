import pytest
import torch

from chartula.nn.characters import CharacterModel
from chartula.nn.recurrent import read_forwards


def test_batches_and_windows_equal_one_plain_pass():
    torch.manual_seed(0)
    lstm = torch.nn.LSTM(3, 8)
    sequences = [torch.randn(length, 3) for length in (2500, 1, *range(5, 45))]
    plain = [lstm(sequence)[0] for sequence in sequences]
    torch.testing.assert_close(read_forwards(lstm, sequences), plain, atol=0.02, rtol=0)
    positions = [torch.arange(0, len(sequence), 7) for sequence in sequences]
    chosen = read_forwards(lstm, sequences, positions)
    torch.testing.assert_close(chosen, [states[::7] for states in plain], atol=0.02, rtol=0)


@pytest.mark.parametrize(
    ("backwards", "read"), [(False, ["\nEgo ", "\nEgo Odo "]), (True, ["\nodO ogE ", "\nodO "])]
)
def test_a_word_is_the_state_just_past_it(backwards, read):
    torch.manual_seed(0)
    model = CharacterModel(width=16, backwards=backwards)
    plain = [model.lstm(model.embed(torch.tensor(list(map(ord, text)))))[0][-1] for text in read]
    (vectors,) = model.word_vectors([["Ego", "Odo"]])
    torch.testing.assert_close(vectors, torch.stack(plain), atol=0.02, rtol=0)
