"""The light encoder: hashed character n-grams and gated convolutions."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from chartula.nn.dropout import Dropout
from chartula.nn.kernels import Linear
from chartula.nn.windows import windows

_WINDOW = 4096  # bounds memory only: the context covers the receptive field


class Words(NamedTuple):
    """Texts as indices into a list of distinct words."""

    ngrams: Tensor  # the n-gram rows of all the words, end to end
    ngram_counts: Tensor  # (words,)
    shapes: Tensor  # (words,)
    texts: list[Tensor]  # per text, (tokens,)


class GatedConvolution(nn.Module):
    """x + GLU(W [x[i-1]; x[i]; x[i+1]]), on layer-normalised x of shape (tokens, width)."""

    def __init__(self, *, width: int, dropout: float) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.linear = Linear(3 * width, 2 * width)
        self.dropout = Dropout(dropout)

    def forward(self, tokens: Tensor) -> Tensor:
        padded = F.pad(self.norm(tokens), (0, 0, 1, 1))
        neighbours = torch.cat([padded[:-2], padded[1:-1], padded[2:]], dim=1)
        return tokens + self.dropout(F.glu(self.linear(neighbours)))


class LightEncoder(nn.Module):
    """Maps `Words` to one (tokens, width) tensor a text.

    In training, `word_dropout` hides a token's letters, so that unseen names are told by context.
    """

    def __init__(
        self,
        *,
        rows: int,
        shapes: int,
        embedding_width: int,
        width: int,
        depth: int,
        dropout: float,
        word_dropout: float,
    ) -> None:
        super().__init__()
        self.width = width
        self.word_dropout = word_dropout
        # An empty table spares each load the cost of drawing millions of random numbers.
        self.ngrams = nn.Parameter(torch.zeros(rows, embedding_width))
        self.shapes = nn.Embedding(shapes, width)
        nn.init.normal_(self.shapes.weight, std=0.1)
        self.widen = nn.Linear(embedding_width, width)
        self.dropout = Dropout(dropout)
        self.convolutions = nn.Sequential(
            *(GatedConvolution(width=width, dropout=dropout) for _ in range(depth))
        )
        self.norm = nn.LayerNorm(width)

    def spell(self, words: Words) -> Tensor:
        """(words, embedding_width): the sum of each word's rows, over the root of their number."""
        counts = words.ngram_counts
        spelling = F.embedding_bag(words.ngrams, self.ngrams, counts.cumsum(0) - counts, mode="sum")
        # The factor lets rows that start at zero and are seldom seen catch up with the layers.
        return spelling * (8 * counts.clamp(min=1).rsqrt()).unsqueeze(1)

    def forward(self, words: Words) -> list[Tensor]:
        spelling = self.spell(words)
        return [self._encode(spelling, words.shapes, text) for text in words.texts]

    def _encode(self, spelling: Tensor, shapes: Tensor, text: Tensor) -> Tensor:
        output = spelling.new_empty(len(text), self.width)
        for window in windows(len(text), size=_WINDOW, context=len(self.convolutions)):
            tokens = text[window.start : window.end]
            letters = self.dropout(spelling.index_select(0, tokens))
            if self.training:
                letters = letters * (torch.rand_like(letters[:, :1]) >= self.word_dropout)
            encoded = self.convolutions(self.widen(letters) + self.shapes(shapes[tokens]))
            output[window.core_start : window.core_end] = self.norm(encoded[window.core])
        return output
