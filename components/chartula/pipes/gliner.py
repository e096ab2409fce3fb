"""The `chartula_gliner` component: GLiNER over whole charters, saved with the pipeline."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import minibatch

from chartula.charter import ENTITIES_KEY
from chartula.errors import InputError
from chartula.labels import LABELS

if TYPE_CHECKING:
    from chartula.pipes.gliner_network import Network

DESCRIPTIONS = {name: label.description for name, label in LABELS.items()}


def _network() -> type[Network]:
    try:
        from chartula.pipes.gliner_network import Network
    except ImportError as error:
        raise InputError("the GLiNER component needs chartula's extra `gliner`") from error
    return Network


class GlinerPipe:
    """`labels` maps each code to its description, which is the prompt."""

    def __init__(
        self, *, labels: Mapping[str, str], spans_key: str, threshold: float, window: int
    ) -> None:
        if not labels or not all(labels.values()) or len(set(labels.values())) < len(labels):
            raise InputError("GLiNER needs labels, each with a description of its own")
        self.prompts, self.key, self.window = dict(labels), spans_key, window
        self.threshold = threshold
        self._network: Network | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.prompts)

    @property
    def network(self) -> Network:
        if self._network is None:
            raise InputError("GLiNER has no weights yet: initialize it with a checkpoint")
        return self._network

    def initialize(
        self,
        get_examples: Callable | None = None,
        *,
        nlp: Language | None = None,
        checkpoint: str | None = None,
        architecture: dict | None = None,
        max_width: int | None = None,
    ) -> None:
        """Loads a trained `checkpoint`, or makes a new GLiNER from the config `architecture`.

        `max_width`, in tokens, replaces the model's own limit on spans.
        """
        if (checkpoint is None) == (architecture is None):
            raise InputError("initialize GLiNER with either a checkpoint or an architecture")
        source = checkpoint or dict(architecture or {})
        self._network = _network()(source, self.prompts, window=self.window, max_width=max_width)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 32) -> Iterator[Doc]:
        from chartula.pipes.annotate import set_entities

        for batch in minibatch(docs, batch_size):
            for doc, found in zip(batch, self.network.predict(batch, self.threshold), strict=True):
                set_entities(doc, self.key, found)
                yield doc

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.network.model.save_pretrained(path, safe_serialization=True)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> GlinerPipe:
        self.initialize(checkpoint=str(Path(path).resolve()))
        return self


@Language.factory(
    "chartula_gliner",
    assigns=["doc.spans"],
    default_config={"labels": None, "spans_key": ENTITIES_KEY, "threshold": 0.5, "window": 384},
)
def make_gliner(
    nlp: Language,
    name: str,
    labels: dict[str, str] | None,
    spans_key: str,
    threshold: float,
    window: int,
) -> GlinerPipe:
    prompts = DESCRIPTIONS if labels is None else labels
    return GlinerPipe(labels=prompts, spans_key=spans_key, threshold=threshold, window=window)


@Language.factory(
    "chartula_gliner_stock",
    assigns=["doc.spans"],
    default_config={"labels": None, "threshold": 0.5},
)
def make_stock_gliner(
    nlp: Language, name: str, checkpoint: str, labels: dict[str, str] | None, threshold: float
) -> Callable[[Doc], Doc]:
    """Stock gliner-spacy as a baseline, with its prompts turned into label codes."""
    _network()  # names the extra if it is missing
    from gliner import GLiNER
    from gliner_spacy.pipeline import DEFAULT_SPACY_CONFIG, GlinerSpacy

    codes = {text: code for code, text in (labels or DESCRIPTIONS).items()}
    # Its constructor loads the encoder's tokenizer, which lacks GLiNER's markers, so that a
    # uni-encoder finds nothing.
    stock = GlinerSpacy.__new__(GlinerSpacy)
    vars(stock).update(DEFAULT_SPACY_CONFIG, style="span", threshold=threshold, labels=list(codes))
    stock.model = GLiNER.from_pretrained(checkpoint)

    def tag(doc: Doc) -> Doc:
        found = stock(doc).spans["sc"]
        spans = [Span(doc, span.start, span.end, codes[span.label_]) for span in found]
        attrs = {"scores": [float(span._.score) for span in found]}
        doc.spans["sc"] = SpanGroup(doc, name="sc", spans=spans, attrs=attrs)
        return doc

    return tag
