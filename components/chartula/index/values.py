"""Adds to a tagged charter what its spans mean: numbers, sums, dates and actors."""

from typing import Any

from spacy.tokens import Doc

from chartula.charter import ENTITIES_KEY, ZONES_KEY, mentions
from chartula.index.actors import ROLES, Part, read_actor


def add_values(doc: Doc) -> Doc:
    """Sets the `"value"` and `"actor"` of the entities' extras, and `user_data["issued"]`."""
    doc.user_data["issued"] = None
    found, zones, text = mentions(doc), mentions(doc, ZONES_KEY), doc.text
    ordered = sorted(found, key=lambda m: (m.start, -m.end))
    extras: list[dict[str, Any]] = [dict(mention.extra or {}) for mention in found]
    for mention, extra in zip(found, extras, strict=True):
        start, end = mention.start, mention.end
        if mention.label == "ACTOR":
            parts = [
                Part(m.start - start, m.end - start, m.label)
                for m in ordered
                if m is not mention and start <= m.start and m.end <= end
            ]
            zone = next((z.label for z in zones if z.start <= start < z.end), "")
            extra["actor"] = read_actor(text[start:end], parts, ROLES.get(zone))
    if found:
        doc.spans[ENTITIES_KEY].attrs["extras"] = extras
    return doc
