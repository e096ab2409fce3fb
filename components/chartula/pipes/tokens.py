"""The tokens that the networks read, and gold spans by their positions."""

from functools import cached_property

import numpy as np
import torch
from spacy.attrs import IDX, IS_SPACE, LENGTH, ORTH
from spacy.tokens import Doc

_CLOSERS = frozenset(",.;:!?)]»")


class Tokens:
    """The tokens of a Doc that are not white space, so that line breaks change nothing."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        table = doc.to_array([ORTH, IDX, LENGTH, IS_SPACE]).reshape(-1, 4)
        self.indices = np.flatnonzero(table[:, 3] == 0)
        self.orths = table[self.indices, 0]
        self.starts = table[self.indices, 1].astype(np.int64)
        self.ends = self.starts + table[self.indices, 2].astype(np.int64)

    def __len__(self) -> int:
        return len(self.indices)

    def select(self, vectors: torch.Tensor) -> torch.Tensor:
        """Their rows, of one for each token of the Doc."""
        return vectors[torch.tensor(self.indices, device=vectors.device)]

    @cached_property
    def texts(self) -> list[str]:
        strings = self.doc.vocab.strings
        return [strings[orth] for orth in self.orths.tolist()]

    @cached_property
    def is_word(self) -> np.ndarray:
        """Where an entity may start or end. A long token is a word that opens with a sign."""
        return np.array([text[0].isalnum() or len(text) > 2 for text in self.texts], dtype=bool)

    @property
    def may_open(self) -> np.ndarray:
        """Where a zone may start: after a space or a full stop, and not on closing punctuation."""
        closes = np.array([text in _CLOSERS for text in self.texts], dtype=bool)
        after_stop = np.array([text == "." for text in self.texts[:-1]], dtype=bool)
        return np.append(True, (self.starts[1:] > self.ends[:-1]) | after_stop) & ~closes

    def covering(self, bounds: list[tuple[int, int]], *, words_only: bool) -> np.ndarray:
        """(spans, 2) positions of the tokens that character spans touch; end <= start if none."""
        usable = np.flatnonzero(self.is_word) if words_only else np.arange(len(self))
        starts, ends = np.array(bounds, dtype=np.int64).reshape(-1, 2).T
        first = np.searchsorted(self.ends[usable], starts, side="right")
        after = np.searchsorted(self.starts[usable], ends)
        return np.column_stack(
            [np.append(usable, len(self))[first], np.append(0, usable + 1)[after]]
        )
