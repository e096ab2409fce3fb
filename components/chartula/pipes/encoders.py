"""Encoders: thinc models from Docs to one vector a token."""

import zlib
from array import array
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, get_torch_default_device, torch2xp, xp2torch
from thinc.types import Floats2d

from chartula.nn.light import LightEncoder, Words
from chartula.pipes.shim import TorchShim
from chartula.pipes.tokens import Tokens
from chartula.text.spelling import normalise

Encoder = Model[list[Doc], list[Floats2d]]

LIGHT_ENCODER = "chartula_light_encoder"
SHAPES = 6


def run_module(
    model: Model, inputs: Callable[[list[Doc]], Any], docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable]:
    """Runs a model's torch module, which maps `inputs(docs)` to one tensor a Doc."""
    module = model.shims[0].set_training(is_train)  # type: ignore[attr-defined]
    if is_train:
        outputs = module(inputs(docs))
    else:
        # Alone, a Doc gets the same result to the last bit in any batch.
        with torch.no_grad():
            outputs = [module(inputs([doc]))[0] for doc in docs]

    def backprop(gradients: list[Floats2d]) -> list[Doc]:
        pairs = [pair for pair in zip(outputs, gradients, strict=True) if pair[0].requires_grad]
        torch.autograd.backward([y for y, _ in pairs], [xp2torch(d_y) for _, d_y in pairs])
        return docs

    return [torch2xp(output.detach()) for output in outputs], backprop  # type: ignore[misc]


def shape(word: str) -> int:
    if word.isdigit():
        return 0
    if word.islower():
        return 1
    if word.isupper():
        return 2 if len(normalise(word)) == 1 else 3
    return 4 if word[0].isupper() else 5


@lru_cache(maxsize=50_000)
def _features(word: str, rows: int) -> tuple[bytes, int]:
    """The table rows of a word and of its 3- to 5-grams, packed, and its shape."""
    marked = f"<{normalise(word)}>".encode()
    grams = [marked[i : i + n] for n in (3, 4, 5) for i in range(len(marked) - n + 1)]
    hashes = [code % rows for code in map(zlib.crc32, [b"=" + marked, *grams])]
    return array("i", hashes).tobytes(), shape(word)


def light_inputs(distinct: Iterable[str], texts: list[np.ndarray], rows: int) -> Words:
    """`texts` are indices into the `distinct` words."""
    features = [_features(word, rows) for word in distinct]
    tensor = partial(torch.tensor, dtype=torch.long, device=get_torch_default_device())
    return Words(
        tensor(np.frombuffer(b"".join(packed for packed, _ in features), dtype=np.int32)),
        tensor([len(packed) // 4 for packed, _ in features]),
        tensor([kind for _, kind in features]),
        list(map(tensor, texts)),
    )


def _light_forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list, Callable]:
    def words(batch: list[Doc]) -> Words:
        orths = [Tokens(doc).orths for doc in batch]
        distinct = np.unique(np.concatenate(orths))
        texts = [np.searchsorted(distinct, text) for text in orths]
        strings = batch[0].vocab.strings
        return light_inputs((strings[o] for o in distinct.tolist()), texts, model.attrs["rows"])

    outputs, backprop = run_module(model, words, docs, is_train)
    # White space is not read, and gets zeros.
    places = [model.ops.xp.asarray(Tokens(doc).indices) for doc in docs]
    padded = [model.ops.alloc2f(len(doc), model.get_dim("nO")) for doc in docs]
    for full, output, place in zip(padded, outputs, places, strict=True):
        full[place] = output
    return padded, lambda d_ys: backprop([d_y[p] for d_y, p in zip(d_ys, places, strict=True)])


def _light_init(model: Model, X: Any = None, Y: Any = None) -> None:
    model.shims[0].build()  # type: ignore[attr-defined]


@registry.architectures("chartula.LightEncoder.v1")
def light_encoder(
    rows: int = 86016,
    embedding_width: int = 96,
    width: int = 192,
    depth: int = 2,
    dropout: float = 0.2,
    word_dropout: float = 0.05,
) -> Encoder:
    make = partial(
        LightEncoder,
        rows=rows,
        shapes=SHAPES,
        embedding_width=embedding_width,
        width=width,
        depth=depth,
        dropout=dropout,
        word_dropout=word_dropout,
    )
    return Model(
        LIGHT_ENCODER,
        _light_forward,
        init=_light_init,
        dims={"nO": width},
        attrs={"rows": rows},
        shims=[TorchShim(make)],
    )
