from itertools import count

import torch

from chartula.nn.characters import CharacterModel
from chartula.training import characters


def test_it_learns_for_the_time_given_and_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr("time.perf_counter", count().__next__)  # a second a step
    torch.manual_seed(0)
    texts = [["Ego", "Hugo", "dedi"]] * 40

    def train():
        model = CharacterModel(width=32, backwards=False)
        return characters.train(model, texts, seconds=100, checkpoint=tmp_path / "checkpoint")

    _, first = next(train())
    perplexities = [perplexity for _, perplexity in train()]
    assert len(perplexities) == 9 and perplexities[-1] < first / 10
    assert not list(train())
