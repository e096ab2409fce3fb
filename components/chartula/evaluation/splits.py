"""Cut charters into sentences, and a corpus into train, dev and test."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

import regex
from spacy.tokens import Doc

from chartula.charter import make_doc, mentions
from chartula.errors import InputError

SHARES = {"train": 0.65, "dev": 0.15, "test": 0.2}  # of Kovács et al. (2026)

# A stop after `H`, `Kal` or `XII` marks an abbreviation or a numeral.
_BETWEEN_SENTENCES = regex.compile(r"(?<=\p{L}\p{Ll}{3}[.!?])\s+(?=[^\w\s]?\s*\p{Lu})")


def sentence_bounds(doc: Doc) -> Iterator[tuple[int, int]]:
    """By character offsets. No border falls inside an entity."""
    text, spans, start = doc.text, mentions(doc), 0
    for gap in _BETWEEN_SENTENCES.finditer(text):
        if not any(span.start < gap.end() and gap.start() < span.end for span in spans):
            yield start, gap.start()
            start = gap.end()
    if start < len(text):
        yield start, len(text)


def excerpt(doc: Doc, start: int, end: int) -> Doc:
    """A sentence with its entities and no zones. Its metadata names its `charter`."""
    charter = doc.user_data["id"]
    spans = [span for span in mentions(doc) if span.start < end and start < span.end]
    return make_doc(
        doc.text[start:end],
        id=f"{charter}#{start}",
        meta=doc.user_data["meta"] | {"charter": charter},
        spans=[span._replace(start=span.start - start, end=span.end - start) for span in spans],
    )


def stratified(units: Sequence[Sequence[Doc]], seed: int) -> dict[str, list[Doc]]:
    """Deals out whole units by `SHARES`, and each label as nearly so as it can.

    Units with the rarest labels go first, to the part that is furthest short of that label.
    """
    room = {part: round(share * len(units)) for part, share in SHARES.items()}
    room["test"] = len(units) - room["train"] - room["dev"]
    if min(room.values()) < 1:
        raise InputError(f"{len(units)} charters or sentences are too few to split in three")
    labels = [Counter(span.label for doc in unit for span in mentions(doc)) for unit in units]
    total = sum(labels, Counter[str]())
    rarest = [min(counts, key=lambda label: (total[label], label), default="") for counts in labels]
    order = random.Random(seed).sample(range(len(units)), len(units))
    order.sort(key=lambda index: total[rarest[index]] or total.total())

    dealt = {part: Counter[str]() for part in SHARES}
    parts = {}
    for index in order:
        fullness = {p: dealt[p][rarest[index]] / share for p, share in SHARES.items() if room[p]}
        part = parts[index] = min(fullness, key=fullness.__getitem__)
        dealt[part] += labels[index]
        room[part] -= 1
    return {
        part: [doc for index, unit in enumerate(units) if parts[index] == part for doc in unit]
        for part in SHARES
    }
