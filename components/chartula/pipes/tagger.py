"""What the trainable components share: a thinc encoder under a torch head."""

from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self, cast

import srsly
import torch
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate, torch2xp, xp2torch

from chartula.pipes.shim import TorchShim
from chartula.pipes.tokens import Tokens


class Lesson(NamedTuple):
    reference: Doc
    tokens: Tokens
    vectors: torch.Tensor  # one for each of `tokens`


def _encode(model: Model, docs: list[Doc], is_train: bool) -> tuple[list, Callable]:
    return model.layers[0](docs, is_train)


def with_head(name: str, encoder: Model, make_head: Callable[..., torch.nn.Module]) -> Model:
    """Calling the model runs the encoder. The component runs the head, which is its shim,
    since the head's loss needs the gold spans."""
    return Model(name, _encode, layers=[encoder], shims=[TorchShim(make_head)])


class Tagger(TrainablePipe):
    def __init__(self, vocab: Vocab, model: Model, name: str) -> None:
        self.vocab, self.model, self.name = vocab, model, name
        self.cfg: dict[str, Any] = {}

    @property
    def head(self) -> TorchShim:
        return cast(TorchShim, self.model.shims[0])

    def loss(self, lessons: list[Lesson]) -> torch.Tensor:
        raise NotImplementedError

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        set_dropout_rate(self.model, drop)
        arrays, backprop = self.model.begin_update([example.predicted for example in examples])
        learns = not self.model.layers[0].attrs.get("frozen")
        vectors = [xp2torch(array, requires_grad=learns) for array in arrays]
        lessons = [
            Lesson(example.reference, tokens, tokens.select(doc_vectors))
            for example, doc_vectors in zip(examples, vectors, strict=True)
            if len(tokens := Tokens(example.predicted))
        ]
        if lessons:
            loss = self.loss(lessons)
            loss.backward()
            losses[self.name] += loss.item()
        if learns:  # also without a loss: a shared transformer waits for its last listener
            backprop([torch2xp(torch.zeros_like(v) if v.grad is None else v.grad) for v in vectors])
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses

    def initialize_encoder(self, get_examples: Callable[[], Iterable[Example]]) -> int:
        """Returns the width of its vectors."""
        encoder = self.model.layers[0]
        encoder.initialize(X=[example.predicted for example in islice(get_examples(), 2)])
        # spacy-transformers' listener is a chain whose first layer alone knows the width.
        return next(node.get_dim("nO") for node in encoder.walk() if node.has_dim("nO"))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        # spaCy's own loader keeps the file's bytes beside the weights: 0.5 GB for a transformer.
        super().from_disk(path, exclude=[*exclude, "model"])
        if "model" not in exclude:
            self.model.from_dict(srsly.msgpack_loads((Path(path) / "model").read_bytes()))
        return self
