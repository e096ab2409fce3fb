"""Character language models, whose states are word vectors (Akbik et al. 2018)."""

import numpy as np
import torch
from torch import Tensor, nn

from chartula.nn.dropout import Dropout
from chartula.nn.recurrent import read_forwards

_CHARACTERS = 256
_EMBEDDING_WIDTH = 100


def character_ids(words: list[str], *, backwards: bool) -> np.ndarray:
    """The words after a line break, each with a blank behind it in the direction of reading.

    Characters beyond Latin-1 share the numbers of its unused control codes.
    """
    text = " ".join(words)
    codes = np.frombuffer(f"\n{text[::-1] if backwards else text} ".encode("utf-32-le"), np.uint32)
    return np.where(codes < _CHARACTERS, codes, 128 + codes % 32).astype(np.uint8)


class CharacterModel(nn.Module):
    """Predicts the next character, in one direction."""

    def __init__(self, *, width: int, backwards: bool) -> None:
        super().__init__()
        self.backwards = backwards
        self.embed = nn.Embedding(_CHARACTERS, _EMBEDDING_WIDTH)
        self.lstm = nn.LSTM(_EMBEDDING_WIDTH, width)
        self.output = nn.Sequential(Dropout(0.1), nn.Linear(width, _CHARACTERS))

    def forward(
        self, ids: Tensor, state: tuple[Tensor, Tensor] | None
    ) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        """From (steps, rows) to (steps, rows, characters) logits, and the state to go on from."""
        states, (hidden, cell) = self.lstm(self.embed(ids), state)
        return self.output(states), (hidden.detach(), cell.detach())

    @torch.no_grad()
    def word_vectors(self, texts: list[list[str]]) -> list[Tensor]:
        """For each word, the state on the blank that follows it. No text may be empty."""
        device, step = self.embed.weight.device, -1 if self.backwards else 1
        ids = [character_ids(words, backwards=self.backwards) for words in texts]
        blanks = [np.cumsum([len(word) + 1 for word in words[::step]]) for words in texts]
        states = read_forwards(
            self.lstm,
            [torch.tensor(row, dtype=torch.long, device=device) for row in ids],
            [torch.tensor(row, device=device) for row in blanks],
            self.embed,
        )
        return [state.flip(0) for state in states] if self.backwards else states


def character_models(*, width: int) -> nn.ModuleList:
    """The forward and the backward model."""
    return nn.ModuleList(CharacterModel(width=width, backwards=way) for way in (False, True))
