"""The `chartula_spans` component: nested entities and diplomatic zones."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, xp2torch

from chartula.charter import ENTITIES_KEY, ZONES_KEY, mentions
from chartula.errors import InputError
from chartula.labels import SELF_NESTING
from chartula.nn.decoding import Scored, stretches, well_formed
from chartula.nn.head import NO_ZONE, Gold
from chartula.nn.threads import side_by_side
from chartula.pipes.annotate import outside_entities, set_entities, set_flat_view
from chartula.pipes.encoders import LIGHT_ENCODER
from chartula.pipes.shim import TorchShim
from chartula.pipes.tagger import Lesson, Tagger
from chartula.pipes.tokens import Tokens

_DEFAULT_MODEL = {
    "@architectures": "chartula.SpanModel.v1",
    "encoder": {"@architectures": "chartula.LightEncoder.v1"},
    "candidates": {"@misc": "chartula.PrunedSpans.v1"},
    "loss": {"@misc": "chartula.SpanLoss.v1"},
}


class Analysis(NamedTuple):
    """One Doc's result, by token index."""

    entities: list[Scored]
    zones: list[Scored]


@Language.factory(
    "chartula_spans",
    assigns=["doc.spans", "doc.ents"],
    default_config={
        "model": _DEFAULT_MODEL,
        "spans_key": ENTITIES_KEY,
        "zones_key": ZONES_KEY,
        "set_ents": True,
        "threshold": 0.4,
        "temperature": 1.0,
        "well_formed": True,
        "zone_switch_cost": 6.0,
    },
    default_score_weights={"exact_f": 0.8, "overlap_f": 0.0, "zones_acc": 0.2},
)
def make_span_tagger(
    nlp: Language,
    name: str,
    model: Model,
    spans_key: str,
    zones_key: str | None,
    set_ents: bool,
    threshold: float,
    temperature: float,
    well_formed: bool,
    zone_switch_cost: float,
) -> "SpanTagger":
    if not 0 < threshold < 1:
        raise InputError(f"expected a threshold between 0 and 1, got {threshold}")
    tagger = SpanTagger(nlp.vocab, model, name)
    tagger.spans_key, tagger.zones_key, tagger.set_ents = spans_key, zones_key, set_ents
    tagger.threshold, tagger.temperature = threshold, temperature
    tagger.well_formed, tagger.zone_switch_cost = well_formed, zone_switch_cost
    return tagger


class SpanTagger(Tagger):
    """Learns from the reference's `spans["sc"]` and `spans["zones"]`, whatever keys it writes."""

    spans_key: str
    zones_key: str | None
    set_ents: bool
    threshold: float
    temperature: float
    well_formed: bool
    zone_switch_cost: float

    def __init__(self, vocab: Vocab, model: Model, name: str) -> None:
        super().__init__(vocab, model, name)
        self.cfg = {"labels": [], "zones": []}

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    def predict(self, docs: Iterable[Doc]) -> list[Analysis]:
        # One Doc to a thread: a batch of token vectors would only take memory.
        encoder = self.model.layers[0]
        if encoder.name == LIGHT_ENCODER and self.model.ops.device_type == "cpu":
            # Here, or a thread could start while the other is still turning dropout off.
            for shim in (self.head, cast(TorchShim, encoder.shims[0])):
                shim.set_training(False)
            return side_by_side(self._analyse, list(docs))
        return [self._analyse(doc) for doc in docs]

    @torch.no_grad()
    def _analyse(self, doc: Doc) -> Analysis:
        tokens = Tokens(doc)
        if not len(tokens):
            return Analysis([], [])
        vectors = xp2torch(self.model.predict([doc])[0])
        read, is_word = _tensors(tokens, vectors.device)
        min_logit = self.temperature * math.log(self.threshold / (1 - self.threshold))
        found = self.head.set_training(False).predict(vectors, read, is_word, min_logit=min_logit)
        scores = (found.logits / self.temperature).sigmoid().tolist()
        labels, index = self.labels, tokens.indices.tolist()
        entities = [
            Scored(index[start], index[end - 1] + 1, labels[label], score)
            for (start, end, label), score in zip(found.spans.tolist(), scores, strict=True)
        ]
        if self.well_formed:
            entities = well_formed(entities, len(doc), SELF_NESTING)
        if not self.cfg["zones"]:
            return Analysis(entities, [])
        may_start = tokens.may_open & outside_entities(len(doc), entities)[tokens.indices]
        log_probs, borders = found.zones.cpu().numpy(), [0, *index[1:], len(doc)]
        zones = [
            Scored(borders[a], borders[b], self.cfg["zones"][z], np.exp(log_probs[a:b, z]).mean())
            for a, b, z in stretches(log_probs, may_start, self.zone_switch_cost)
        ]
        return Analysis(entities, zones)

    def set_annotations(self, docs: Iterable[Doc], scores: list[Analysis]) -> None:
        for doc, (entities, zones) in zip(docs, scores, strict=True):
            set_entities(doc, self.spans_key, entities)
            if self.set_ents:
                set_flat_view(doc, self.spans_key)
            if self.zones_key:
                set_entities(doc, self.zones_key, zones)

    def loss(self, lessons: list[Lesson]) -> torch.Tensor:
        batch = [
            (vectors, _tensors(tokens, vectors.device)[1], self._gold(gold, tokens, vectors.device))
            for gold, tokens, vectors in lessons
        ]
        return self.head.set_training(True).loss(batch)

    def _gold(self, reference: Doc, tokens: Tokens, device: torch.device) -> Gold:
        """A gold span that starts or ends inside a token takes the whole token."""

        def positions(key: str, known: list[str]) -> np.ndarray:
            group = mentions(reference, key)
            if unknown := {mention.label for mention in group} - set(known):
                raise InputError(f"{self.name} was not initialized with {sorted(unknown)}")
            bounds = tokens.covering([m[:2] for m in group], words_only=key == ENTITIES_KEY)
            labels = np.array([known.index(mention.label) for mention in group], dtype=np.int64)
            return np.column_stack([bounds, labels])[bounds[:, 0] < bounds[:, 1]]

        zones = torch.full((len(tokens),), NO_ZONE, device=device)
        if self.cfg["zones"]:
            for start, end, zone in positions(ZONES_KEY, self.cfg["zones"]).tolist():
                zones[start:end] = zone
        if ENTITIES_KEY not in reference.spans:
            return Gold(None, zones)
        return Gold(torch.tensor(positions(ENTITIES_KEY, self.cfg["labels"]), device=device), zones)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        label_encoder: Callable[[Sequence[str]], Any] | None = None,
    ) -> None:
        """With a `label_encoder`, spans are compared with its vectors, which are then stored."""
        counts: Counter[str] = Counter()
        zones: set[str] = set()
        for example in get_examples():
            counts.update(span.label_ for span in example.reference.spans.get(ENTITIES_KEY, []))
            zones.update(span.label_ for span in example.reference.spans.get(ZONES_KEY, []))
        if not counts:
            raise InputError(f'the training data has no spans in doc.spans["{ENTITIES_KEY}"]')
        self.cfg = {"labels": sorted(counts), "zones": sorted(zones) if self.zones_key else []}
        width = self.initialize_encoder(get_examples)
        vectors = label_encoder(self.labels) if label_encoder else None
        self.head.build(
            input_width=width,
            labels=len(self.labels),
            zones=len(self.cfg["zones"]),
            label_width=0 if vectors is None else vectors.shape[1],
        )
        self.head.module.label_counts.copy_(torch.tensor([counts[label] for label in self.labels]))
        if vectors is not None:
            self.head.module.label_layer.vectors.copy_(vectors)

    def add_labels(
        self, labels: Sequence[str], zones: Sequence[str], vectors: torch.Tensor | None = None
    ) -> None:
        """Widens a trained head. One that compares spans with label vectors needs `vectors`."""
        self.cfg = {"labels": [*self.labels, *labels], "zones": [*self.cfg["zones"], *zones]}
        trained = self.head.module.state_dict()
        sizes = {"labels": len(self.labels), "zones": len(self.cfg["zones"])}
        self.head.build(**self.head.cfg | sizes)
        # Every tensor that depends on the labels has them in order along its first axis.
        for name, tensor in self.head.module.state_dict().items():
            if name in trained:
                tensor[: len(trained[name])] = trained[name]
        if vectors is not None:
            self.head.module.label_layer.vectors[-len(labels) :] = vectors

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        from chartula.evaluation.metrics import score

        scores = score([(e.reference, e.predicted) for e in examples], key=self.spans_key)
        return {
            **{f"{kind}_{m}": scores[kind][m] for kind in ("exact", "overlap") for m in "prf"},
            "zones_acc": scores["zones"],
            # The names that `spacy evaluate` prints.
            **{f"spans_{self.spans_key}_{m}": scores["exact"][m] for m in "prf"},
            f"spans_{self.spans_key}_per_type": {
                label: row["exact"] for label, row in scores["per_label"].items()
            },
        }


def _tensors(tokens: Tokens, device: torch.device) -> tuple[torch.Tensor, torch.Tensor]:
    """The tokens that are not white space, and which of them are words."""
    return torch.tensor(tokens.indices, device=device), torch.tensor(tokens.is_word, device=device)
