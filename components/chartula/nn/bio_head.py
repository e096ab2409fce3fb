"""The BIO head: from token vectors to one column of tags for each classifier."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from chartula.nn import chain
from chartula.nn.dropout import Dropout
from chartula.nn.recurrent import read_forwards


class BiLSTM(nn.Module):
    """With Flair's two kinds of dropout: of whole words, and of one set of units for a text."""

    def __init__(self, *, input_width: int, width: int, dropout: float, word_dropout: float):
        super().__init__()
        self.forwards, self.backwards = (nn.LSTM(input_width, width) for _ in range(2))
        self.units, self.word_dropout = Dropout(dropout), word_dropout

    def _locked(self, text: Tensor) -> Tensor:
        return text * self.units(torch.ones_like(text[:1])) if self.training else text

    def forward(self, texts: list[Tensor]) -> list[Tensor]:
        if self.training:
            texts = [text * (torch.rand_like(text[:, :1]) >= self.word_dropout) for text in texts]
        texts = [self._locked(text) for text in texts]
        forwards = read_forwards(self.forwards, texts)
        backwards = read_forwards(self.backwards, [text.flip(0) for text in texts])
        both = zip(forwards, backwards, strict=True)
        return [self._locked(torch.cat([ahead, back.flip(0)], dim=1)) for ahead, back in both]


class Classifier(nn.Module):
    """`allowed[a][b]` says whether tag b may follow tag a. Without a CRF, only that links them."""

    forbidden: Tensor

    def __init__(
        self,
        *,
        input_width: int,
        allowed: list[list[bool]],
        lstm_width: int,
        crf: bool,
        dropout: float,
        word_dropout: float,
    ) -> None:
        super().__init__()
        self.context, self.crf = None, crf
        if lstm_width:
            self.context = BiLSTM(
                input_width=input_width,
                width=lstm_width,
                dropout=dropout,
                word_dropout=word_dropout,
            )
        self.dropout = Dropout(0.0 if lstm_width else dropout)
        self.linear = nn.Linear(2 * lstm_width or input_width, len(allowed))
        self.transitions = nn.Parameter(torch.zeros(len(allowed), len(allowed)), crf)
        self.register_buffer("forbidden", ~torch.tensor(allowed))

    def _emissions(self, texts: list[Tensor]) -> Tensor:
        return self.linear(self.dropout(torch.cat(self.context(texts) if self.context else texts)))

    def _steps(self, texts: list[Tensor]) -> Tensor:
        is_first = torch.cat([torch.arange(len(text), device=text.device) == 0 for text in texts])
        transitions = self.transitions.masked_fill(self.forbidden, chain.FORBIDDEN)
        return chain.step_scores(self._emissions(texts), transitions, is_first)

    def loss(self, texts: list[Tensor], tags: Tensor) -> Tensor:
        """The mean over tokens. `tags` are those of all the texts, end to end."""
        if self.crf:
            return chain.negative_log_likelihood(self._steps(texts), tags).float() / len(tags)
        return F.cross_entropy(self._emissions(texts), tags)

    def predict(self, texts: list[Tensor]) -> tuple[Tensor, Tensor]:
        """The best valid tags of all the texts, end to end, and their probabilities."""
        return chain.best_tags(self._steps(texts))
