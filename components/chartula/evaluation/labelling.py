"""What the scorer keeps of a Doc: far smaller, so that many systems fit in memory at once."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Self

from spacy.tokens import Doc

from chartula.charter import ENTITIES_KEY, ZONES_KEY, Mention, mentions

FLAT_KEY = "ents"  # stands for `doc.ents`

Bounds = tuple[int, int, str]  # start, end, label


@dataclass(frozen=True)
class Labelling:
    """One charter's spans, each with its score if it has one, and its zones."""

    id: str | None
    text: str
    language: str | None
    charter: str | None  # of a sentence: the id of the charter that it comes from
    spans: dict[Bounds, float | None]
    zones: list[Bounds]

    @classmethod
    def of(cls, doc: Doc, key: str = ENTITIES_KEY) -> Self:
        text, name, meta = doc.text, doc.user_data.get("id"), doc.user_data.get("meta", {})
        language, charter = meta.get("lang") or meta.get("language"), meta.get("charter")
        flat = [Mention(ent.start_char, ent.end_char, ent.label_) for ent in doc.ents]
        return cls(
            id=None if name is None else str(name),
            text=text,
            language=str(language) if language else None,
            charter=str(charter) if charter else None,
            spans=_trimmed(text, flat if key == FLAT_KEY else mentions(doc, key)),
            zones=list(_trimmed(text, mentions(doc, ZONES_KEY))),
        )

    def above(self, threshold: float) -> Self:
        """Without the spans that score less than `threshold`. Spans with no score stay."""
        kept = {span: s for span, s in self.spans.items() if s is None or s >= threshold}
        return replace(self, spans=kept)

    def only(self, labels: Collection[str]) -> Self:
        return replace(self, spans={span: s for span, s in self.spans.items() if span[2] in labels})

    def by_tokens(self, pattern: str) -> tuple[list[Bounds], int]:
        """The spans by the tokens that they touch, and the number of tokens."""
        tokens = [token.span() for token in re.finditer(pattern, self.text)]
        starts, ends = [start for start, _ in tokens], [end for _, end in tokens]
        spans = [(bisect_right(ends, s), bisect_left(starts, e), name) for s, e, name in self.spans]
        return spans, len(tokens)


Pair = tuple[Labelling, Labelling]  # reference, predicted


def _trimmed(text: str, spans: Iterable[Mention]) -> dict[Bounds, float | None]:
    """Whether `H.` includes its full stop is no error, so spans end on a letter or digit."""
    kept: dict[Bounds, float | None] = {}
    # Of two spans that become one, the better score is written last.
    for start, end, label, score, _ in sorted(spans, key=lambda span: span.score or 0):
        first = next((i for i in range(start, end) if text[i].isalnum()), None)
        if first is not None:
            last = next(i for i in reversed(range(start, end)) if text[i].isalnum())
            kept[first, last + 1, label] = score
    return kept
