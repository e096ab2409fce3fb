"""What needs the `transformers` extra: the transformer encoder and the label encoder."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc, Span
from spacy.util import registry
from thinc.api import Model, get_torch_default_device

from chartula.errors import InputError
from chartula.labels import LABELS
from chartula.nn.transformer import Pieces, WindowedTransformer
from chartula.nn.windows import windows
from chartula.pipes.encoders import Encoder, run_module
from chartula.pipes.shim import TorchShim


def _transformers() -> Any:
    try:
        import transformers
    except ImportError as error:
        raise InputError("this pipeline needs chartula's extra `transformers`") from error
    return transformers


def _make(
    *,
    architecture: str,
    tokenizer: str,
    specials: list[int],
    attention_dropout: float,
    freeze_embeddings: bool,
    frozen_layers: int,
    **settings: Any,
) -> WindowedTransformer:
    """An untrained network from what is stored with the weights, so that loading is offline."""
    transformers = _transformers()
    from tokenizers import Tokenizer
    from transformers.initialization import no_init_weights

    config = transformers.AutoConfig.for_model(**json.loads(architecture))
    config.attention_probs_dropout_prob = attention_dropout
    with no_init_weights():
        pretrained = transformers.AutoModel.from_config(config, dtype=torch.float32)
    if freeze_embeddings:
        # The table is most of the model, and is stored in half precision in any case.
        table = pretrained.get_input_embeddings()
        table.weight = torch.nn.Parameter(torch.empty_like(table.weight, dtype=torch.half), False)
    if frozen_layers:
        for part in (pretrained.embeddings, *pretrained.encoder.layer[:frozen_layers]):
            part.requires_grad_(False)
    module: Any = WindowedTransformer(pretrained, specials=specials, **settings)
    module.tokenizer = Tokenizer.from_str(tokenizer)
    module.tokenizer.no_truncation()
    module.tokenizer.no_padding()
    module.tokenizer.encode_special_tokens = True  # "<s>" in a charter is an editor's addition
    return module


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    transformers = _transformers()
    tokenizer = transformers.AutoTokenizer.from_pretrained(model.attrs["name"])
    pretrained = transformers.AutoModel.from_pretrained(model.attrs["name"])
    shim: Any = model.shims[0]
    shim.build(
        architecture=pretrained.config.to_json_string(),
        tokenizer=tokenizer.backend_tokenizer.to_str(),
        specials=[tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id],
    )
    if shim.module.window + 2 * shim.module.context + 2 > tokenizer.model_max_length:
        raise InputError(f"window and context exceed the {tokenizer.model_max_length} pieces")
    shim.module.pretrained.load_state_dict(pretrained.state_dict())
    model.set_dim("nO", shim.module.width)


def _readable_case(text: str) -> str:
    """Word pieces in capitals are rare, so a text mostly in capitals is read in lower case."""
    if sum(map(str.isupper, text)) <= sum(map(str.islower, text)):
        return text
    return text.replace("İ", "I").lower()  # the one letter that would grow, and shift the offsets


def _pieces(tokenizer: Any, pooling: str, doc: Doc) -> Pieces:
    encoding = tokenizer.encode(_readable_case(doc.text), add_special_tokens=False)
    piece_starts, piece_ends = np.array(encoding.offsets, dtype=np.int64).reshape(-1, 2).T
    starts, lengths = doc.to_array([IDX, LENGTH]).reshape(-1, 2).astype(np.int64).T
    # A token that has no piece of its own borrows its neighbours'.
    first = np.searchsorted(np.maximum.accumulate(piece_ends), starts, side="right")
    last = np.searchsorted(np.maximum.accumulate(piece_starts), starts + lengths) - 1
    last = first if pooling == "first" else last
    tensor = partial(torch.tensor, dtype=torch.long, device=get_torch_default_device())
    final = max(len(encoding) - 1, 0)
    return Pieces(tensor(encoding.ids), tensor(first.clip(0, final)), tensor(last.clip(0, final)))


def _forward(pooling: str, model: Model, docs: list[Doc], is_train: bool) -> tuple[list, Callable]:
    pieces = partial(_pieces, model.shims[0].module.tokenizer, pooling)  # type: ignore[attr-defined]
    return run_module(model, lambda batch: list(map(pieces, batch)), docs, is_train)


@registry.architectures("chartula.TransformerEncoder.v1")
def transformer_encoder(
    name: str,
    window: int = 300,
    context: int = 24,
    freeze_embeddings: bool = True,
    mixed_precision: bool = True,
    attention_dropout: float = 0.0,
    pooling: Literal["ends", "first"] = "ends",
    frozen_layers: int = 0,
) -> Encoder:
    """`name` is a BERT-like model on the Hugging Face hub or in a folder. Sizes count pieces.

    A token is its first piece, or the mean of its two ends. `frozen_layers` count from below.
    """
    make = partial(
        _make,
        window=window,
        context=context,
        freeze_embeddings=freeze_embeddings,
        frozen_layers=frozen_layers,
        mixed_precision=mixed_precision,
        attention_dropout=attention_dropout,
    )
    return Model(
        "chartula_transformer_encoder",
        partial(_forward, pooling),
        init=_init,
        dims={"nO": None},
        attrs={"name": name},
        shims=[TorchShim(make)],
    )


def _byte_windows(docs: list[Doc], size: int, context: int) -> list[list[Span]]:
    def spans(doc: Doc) -> list[Span]:
        ends = np.cumsum([len(token.text_with_ws.encode()) for token in doc])
        cuts = [
            np.searchsorted(ends, [window.start, window.end], side="right")
            for window in windows(int(ends[-1]) if len(doc) else 0, size=size, context=context)
        ]
        return [doc[start:end] for start, end in cuts if start < end]

    return list(map(spans, docs))


@registry.misc("chartula.ByteWindows.v1")
def byte_windows(size: int = 380, context: int = 40) -> Callable[[list[Doc]], list[list[Span]]]:
    """Windows for spacy-transformers, which silently cuts what exceeds 512 pieces.

    Its own windows count tokens. These count bytes, and a piece is at least a byte long.
    """
    return partial(_byte_windows, size=size, context=context)


@registry.misc("chartula.LabelEncoder.v1")
def label_encoder(
    name: str, pooling: Literal["cls", "mean"], prompts: str = "descriptions"
) -> Callable[..., torch.Tensor]:
    """Embeds labels. `prompts` is "descriptions", "codes", or a file of `label<TAB>prompt`."""

    def encode(labels: Sequence[str], **descriptions: str) -> torch.Tensor:
        if prompts == "codes":
            known = {label: label for label in labels}
        elif prompts == "descriptions":
            known = {label: entry.description for label, entry in LABELS.items()}
        else:
            lines = Path(prompts).read_text(encoding="utf-8-sig").splitlines()
            known = dict(line.split("\t", 1) for line in lines if "\t" in line)
        known |= descriptions
        if missing := [label for label in labels if label not in known]:
            raise InputError(f"these labels need a description: {', '.join(missing)}")
        transformers = _transformers()
        inputs = transformers.AutoTokenizer.from_pretrained(name)(
            [known[label] for label in labels], padding=True, return_tensors="pt"
        )
        with torch.no_grad():
            states = transformers.AutoModel.from_pretrained(name)(**inputs).last_hidden_state
        mask = inputs["attention_mask"].unsqueeze(2)
        pooled = states[:, 0] if pooling == "cls" else (states * mask).sum(1)
        return torch.nn.functional.normalize(pooled)

    return encode
