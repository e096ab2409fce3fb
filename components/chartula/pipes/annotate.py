"""Writing decoded spans and zones to a Doc."""

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup

from chartula.charter import ENTITIES_KEY
from chartula.labels import LABELS
from chartula.nn.decoding import Scored

# These hold other entities, which the flat view shows in their place.
_CONTAINERS = {"ACTOR", "LEG", "PROP"}
# On equal bounds the earlier label is the outer one: INS around LOC, EST around MEA.
_RANK = {label: rank for rank, label in enumerate(dict.fromkeys(["ACTOR", "LEG", "INS", *LABELS]))}


def set_entities(doc: Doc, key: str, entities: list[Scored]) -> None:
    """Sets `doc.spans[key]` in text order, outer spans first."""
    entities = sorted(entities, key=lambda e: (e.start, -e.end, _RANK.get(e.label, 0), e.label))
    spans = [Span(doc, start, end, label) for start, end, label, _ in entities]
    scores = [round(float(entity.score), 4) for entity in entities]
    doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs={"scores": scores})


def set_flat_view(doc: Doc, key: str = ENTITIES_KEY) -> None:
    """Sets `doc.ents` to the outermost entities, once ACTOR, LEG and PROP are set aside."""
    outermost, reached = [], 0
    for span in sorted(doc.spans.get(key, []), key=lambda span: (span.start, -span.end)):
        if span.start >= reached and span.label_ not in _CONTAINERS:
            outermost.append(span)
            reached = span.end
    doc.set_ents(outermost)


def outside_entities(length: int, entities: list[Scored]) -> np.ndarray:
    """Whether a border before each token would leave all entities whole."""
    free = np.ones(length, dtype=bool)
    for start, end, *_ in entities:
        if end - start > 1:
            free[start + 1 : end] = False
    return free
