"""Pretraining of the light encoder's n-gram table on unlabelled charters."""

from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import count
from pathlib import Path

import numpy as np
import torch
from spacy.language import Language
from spacy.util import registry
from torch import nn
from torch.nn import functional as F

from chartula import formats
from chartula.formats.options import ReadOptions
from chartula.nn.light import LightEncoder
from chartula.pipes.encoders import LIGHT_ENCODER, SHAPES, light_inputs, shape
from chartula.pipes.tokens import Tokens
from chartula.text.spelling import normalise

_OFFSETS = (-2, -1, 1, 2)
_NEARBY = (*range(-10, -2), *range(3, 11))
_CLASSES = 512
_BATCH = 2048


def _read(path: Path) -> tuple[list[str], np.ndarray]:
    """The distinct words, and all the texts as indices into them."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    docs = formats.read(path, ReadOptions(annotations=False))
    text = np.fromiter((numbers[word] for doc in docs for word in Tokens(doc).texts), dtype=int)
    return list(numbers), text


def _classes(words: list[str], counts: np.ndarray) -> np.ndarray:
    """A class for each word: itself if it is common, else its shape and its ending."""
    forms = list(map(normalise, words))
    kinds = [f"{shape(word)} {form[-2:]}" for word, form in zip(words, forms, strict=True)]
    tallies: list[Counter[str]] = [Counter(), Counter()]
    for form, kind, number in zip(forms, kinds, counts.tolist(), strict=True):
        tallies[0][form] += number
        tallies[1][kind] += number
    common = tallies[0].most_common(_CLASSES * 3 // 4) + tallies[1].most_common(_CLASSES // 4 - 1)
    index = {name: number for number, (name, _) in enumerate(common, 1)}
    return np.array([index.get(f) or index.get(k, 0) for f, k in zip(forms, kinds, strict=True)])


def pretrain(encoder: LightEncoder, path: Path, steps: int) -> None:
    """A word's n-grams learn to tell its neighbours, a word further off, and its letter case.

    So a name that no labelled charter has still looks like one, also in lower case.
    """
    words, text = _read(path)
    counts = np.bincount(text)
    table = encoder.ngrams
    neighbours = torch.tensor(_classes(words, counts)[text], device=table.device)
    # Rare words are those that need it.
    chances = counts[text] ** -0.6
    batches = np.random.choice(len(text), (steps, _BATCH), p=chances / chances.sum())
    guess = nn.Linear(table.shape[1], (len(_OFFSETS) + 1) * _CLASSES + SHAPES, device=table.device)
    optimizer = torch.optim.AdamW([table, *guess.parameters()], lr=0.003, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, steps)
    for positions in batches:
        inputs = light_inputs([words[word] for word in text[positions]], [], len(table))
        logits = guess(F.dropout(encoder.spell(inputs), 0.1))
        offsets = np.array([*_OFFSETS, np.random.choice(_NEARBY)])
        around = neighbours[(positions[:, None] + offsets) % len(text)]
        loss = F.cross_entropy(logits[:, SHAPES:].reshape(-1, _CLASSES), around.flatten())
        (loss + F.cross_entropy(logits[:, :SHAPES], inputs.shapes) / 2).backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()


@registry.callbacks("chartula.PretrainSubwords.v1")
def pretrain_subwords(path: Path | None, steps: int = 4000) -> Callable[[Language], Language]:
    """For `initialize.after_init`. Without a `path` it does nothing."""

    def callback(nlp: Language) -> Language:
        models = [pipe.model for _, pipe in nlp.pipeline if hasattr(pipe, "model")]
        for node in (node for model in models for node in model.walk()):
            if path and node.name == LIGHT_ENCODER:
                pretrain(node.shims[0].module, Path(path), steps)
        return nlp

    return callback
