"""The span network and its parts, as registered config blocks."""

from functools import partial

from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from chartula.nn.candidates import AllSpans, Candidates, PrunedSpans
from chartula.nn.head import SpanHead
from chartula.nn.losses import SpanLoss
from chartula.pipes.tagger import with_head


@registry.misc("chartula.AllSpans.v1")
def all_spans(
    max_width: int = 80, negatives_per_token: float = 8.0, hard_share: float = 0.9
) -> AllSpans:
    return AllSpans(
        max_width=max_width, negatives_per_token=negatives_per_token, hard_share=hard_share
    )


@registry.misc("chartula.PrunedSpans.v1")
def pruned_spans(max_width: int = 120, threshold: float = -4.5) -> PrunedSpans:
    return PrunedSpans(max_width=max_width, threshold=threshold)


@registry.misc("chartula.SpanLoss.v1")
def span_loss(
    gamma_negative: float = 0.0,
    gamma_frequent: float = 0.0,
    gamma_rare: float = 0.0,
    rare_below: int = 8,
    dice_weight: float = 0.0,
    info_nce_weight: float = 0.0,
) -> SpanLoss:
    """The defaults make binary cross-entropy."""
    return SpanLoss(
        gamma_negative=gamma_negative,
        gamma_frequent=gamma_frequent,
        gamma_rare=gamma_rare,
        rare_below=rare_below,
        dice_weight=dice_weight,
        info_nce_weight=info_nce_weight,
    )


@registry.architectures("chartula.SpanModel.v1")
def span_model(
    encoder: Model[list[Doc], list[Floats2d]],
    candidates: Candidates,
    loss: SpanLoss,
    context_width: int = 256,
    hidden_width: int = 192,
    attention_heads: int = 4,
    dropout: float = 0.2,
) -> Model[list[Doc], list[Floats2d]]:
    make = partial(
        SpanHead,
        candidates=candidates,
        loss=loss,
        context_width=context_width,
        hidden_width=hidden_width,
        attention_heads=attention_heads,
        dropout=dropout,
    )
    return with_head("chartula_span_model", encoder, make)
