"""Stacked embeddings: two character language models and the vocabulary's subword vectors."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, torch2xp, xp2torch

from chartula.errors import InputError
from chartula.nn.characters import character_models
from chartula.pipes.encoders import Encoder
from chartula.pipes.shim import TorchShim
from chartula.pipes.tokens import Tokens

_REMEMBERED_TOKENS = 500_000  # 2 GB at the paper's sizes


def _init(model: Model, X: list[Doc], Y: Any = None) -> None:
    path, vectors = model.attrs["characters"], X[0].vocab.vectors
    if not path or not Path(path).is_file() or vectors.mode != "floret":
        raise InputError(
            "stacked embeddings need paths.characters and paths.vectors: "
            "make them with scripts/train_embeddings.py"
        )
    weights = safetensors.torch.load_file(path)
    width = weights["0.lstm.weight_hh_l0"].shape[1]
    shim: Any = model.shims[0]
    shim.build(width=width)
    shim.module.load_state_dict(weights)
    model.set_dim("nO", 2 * width + vectors.shape[1])


def _embed(model: Model, texts: list[Tokens]) -> list[torch.Tensor]:
    if not texts:
        return []
    models = model.shims[0].set_training(False)  # type: ignore[attr-defined]
    states = [direction.word_vectors([tokens.texts for tokens in texts]) for direction in models]
    distinct, rows = np.unique(np.concatenate([t.orths for t in texts]), return_inverse=True)
    table = xp2torch(model.ops.asarray(texts[0].doc.vocab.vectors.get_batch(distinct.tolist())))
    subwords = table[torch.tensor(rows)].split(list(map(len, texts)))
    # Half precision as in the memory of training, so that both see the same numbers.
    return [torch.cat(parts, dim=1).half() for parts in zip(*states, subwords, strict=True)]


class _Memory:
    """The embeddings never change, so each training text is embedded once, while there is room."""

    def __init__(self) -> None:
        self.vectors: dict[bytes, torch.Tensor] = {}
        self.room = _REMEMBERED_TOKENS

    def __call__(self, model: Model, docs: list[Doc], is_train: bool) -> tuple[list, Callable]:
        texts = [Tokens(doc) for doc in docs]
        keys = [tokens.orths.tobytes() for tokens in texts]
        new = {k: t for k, t in zip(keys, texts, strict=True) if k and k not in self.vectors}
        fresh = dict(zip(new, _embed(model, list(new.values())), strict=True))
        if is_train and self.room > 0:
            self.vectors |= fresh
            self.room -= sum(map(len, fresh.values()))
        outputs: list[Any] = []
        for key, tokens in zip(keys, texts, strict=True):
            outputs.append(model.ops.alloc2f(len(tokens.doc), model.get_dim("nO")))
            if key:
                vectors = fresh[key] if key in fresh else self.vectors[key]
                outputs[-1][model.ops.xp.asarray(tokens.indices)] = torch2xp(vectors.float())
        return outputs, lambda gradients: docs


@registry.architectures("chartula.StackedEncoder.v1")
def stacked_encoder(characters: str | None = None) -> Encoder:
    """`characters` is the file of the two language models, which is read only to initialize."""
    return Model(
        "chartula_stacked_encoder",
        _Memory(),
        init=_init,
        dims={"nO": None},
        attrs={"characters": characters, "frozen": True},
        shims=[TorchShim(character_models)],
    )
