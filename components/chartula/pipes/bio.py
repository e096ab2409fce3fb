"""The `chartula_bio` component: the persons and places of Torres Aguilar (2022), by BIO tags."""

from collections.abc import Callable, Iterable
from functools import partial
from statistics import fmean
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from thinc.api import Model, xp2torch

from chartula.charter import ENTITIES_KEY, mentions
from chartula.errors import InputError
from chartula.nn.bio_head import Classifier
from chartula.nn.decoding import Scored
from chartula.pipes.annotate import set_entities, set_flat_view
from chartula.pipes.encoders import Encoder
from chartula.pipes.tagger import Lesson, Tagger, with_head
from chartula.pipes.tokens import Tokens
from chartula.text import bio
from chartula.text.schemes import person_place, persons_and_places

_DEFAULT_MODEL = {
    "@architectures": "chartula.BioModel.v1",
    "encoder": {"@architectures": "chartula.LightEncoder.v1"},
}


def _classifiers(*, mode: str, **settings: Any) -> torch.nn.ModuleList:
    return torch.nn.ModuleList(
        Classifier(allowed=[[bio.may_follow(a, b) for b in tags] for a in tags], **settings)
        for tags in bio.MODES[mode]
    )


@registry.architectures("chartula.BioModel.v1")
def bio_model(
    encoder: Encoder,
    lstm_width: int = 0,
    crf: bool = False,
    dropout: float = 0.1,
    word_dropout: float = 0.05,
) -> Encoder:
    """Each classifier is a linear layer, over a BiLSTM of `lstm_width` a direction if not 0."""
    make = partial(
        _classifiers, lstm_width=lstm_width, crf=crf, dropout=dropout, word_dropout=word_dropout
    )
    return with_head("chartula_bio_model", encoder, make)


@Language.factory(
    "chartula_bio",
    assigns=["doc.spans", "doc.ents"],
    default_config={
        "model": _DEFAULT_MODEL,
        "mode": "nested",
        "spans_key": ENTITIES_KEY,
        "set_ents": True,
    },
    default_score_weights={"bio_f": 1.0, "bio_p": 0.0, "bio_r": 0.0},
)
def make_bio_tagger(
    nlp: Language, name: str, model: Model, mode: str, spans_key: str, set_ents: bool
) -> "BioTagger":
    if mode not in bio.MODES:
        raise InputError(f"expected the mode {', '.join(bio.MODES)}, not {mode}")
    tagger = BioTagger(nlp.vocab, model, name)
    tagger.mode, tagger.spans_key, tagger.set_ents = mode, spans_key, set_ents
    return tagger


class BioTagger(Tagger):
    """Learns from the reference's `spans["sc"]`: PERS and LOC, or the 19 labels reduced to them."""

    mode: str
    spans_key: str
    set_ents: bool

    @property
    def labels(self) -> tuple[str, ...]:
        return bio.PERSON, bio.PLACE

    @property
    def columns(self) -> tuple[tuple[str, ...], ...]:
        """Those that the weights were trained for, whatever the config says later."""
        return bio.MODES[self.head.cfg["mode"]]

    @torch.no_grad()
    def predict(self, docs: Iterable[Doc]) -> list[list[Scored]]:
        texts = [Tokens(doc) for doc in docs]
        # All are encoded, since a listener answers only for the batch that it was given.
        arrays = self.model.predict([tokens.doc for tokens in texts]) if texts else []
        vectors = [t.select(xp2torch(a)) for t, a in zip(texts, arrays, strict=True) if len(t)]
        found: list[list[Scored]] = [[] for _ in texts]
        classifiers = self.head.set_training(False)
        for classifier, names in zip(classifiers, self.columns, strict=True) if vectors else ():
            lengths = list(map(len, texts))
            tags, probabilities = (part.split(lengths) for part in classifier.predict(vectors))
            for spans, tokens, numbers, sure in zip(found, texts, tags, probabilities, strict=True):
                spans += _spans(tokens, [names[n] for n in numbers.tolist()], sure.tolist())
        return found

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[Scored]]) -> None:
        for doc, entities in zip(docs, scores, strict=True):
            set_entities(doc, self.spans_key, entities)
            if self.set_ents:
                set_flat_view(doc, self.spans_key)

    def loss(self, lessons: list[Lesson]) -> torch.Tensor:
        known = [lesson for lesson in lessons if ENTITIES_KEY in lesson.reference.spans]
        total = lessons[0].vectors.new_zeros((), requires_grad=True)
        gold = zip(*(self._gold(reference, tokens) for reference, tokens, _ in known), strict=True)
        classifiers = self.head.set_training(True)
        for classifier, names, texts in zip(classifiers, self.columns, gold, strict=bool(known)):
            numbers = [names.index(tag) for tags in texts for tag in tags]
            target = torch.tensor(numbers, device=total.device)
            total = total + classifier.loss([lesson.vectors for lesson in known], target)
        return total

    def _gold(self, reference: Doc, tokens: Tokens) -> list[list[str]]:
        names = persons_and_places(reference.text, mentions(reference))
        bounds = tokens.covering([name[:2] for name in names], words_only=True).tolist()
        spans = [(a, b, name.label) for (a, b), name in zip(bounds, names, strict=True) if a < b]
        return bio.to_tags(spans, len(tokens), self.head.cfg["mode"])

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        references = (example.reference for example in get_examples())
        if not any(persons_and_places(doc.text, mentions(doc)) for doc in references):
            raise InputError(
                f'the training data has no PERS, PER or LOC in doc.spans["{ENTITIES_KEY}"]'
            )
        self.head.build(mode=self.mode, input_width=self.initialize_encoder(get_examples))

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        from chartula.evaluation.metrics import score

        pairs = [(person_place(example.reference), example.predicted) for example in examples]
        scores = score(pairs, key=self.spans_key)
        per_type = {label: row["exact"] for label, row in scores["per_label"].items()}
        return {f"bio_{m}": scores["exact"][m] for m in "prf"} | {"bio_per_type": per_type}


def _spans(tokens: Tokens, tags: list[str], probabilities: list[float]) -> list[Scored]:
    index = tokens.indices.tolist()
    return [
        Scored(index[start], index[end - 1] + 1, label, fmean(probabilities[start:end]))
        for start, end, label in bio.to_spans([tags])
    ]
