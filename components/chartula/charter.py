"""A charter as a spaCy Doc: where its id, metadata, entities and zones are kept."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple

from spacy.attrs import IDX, LENGTH
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.vocab import Vocab, create_vocab

from chartula.errors import InputError
from chartula.text.tokenizer import CharterTokenizer, words_and_spaces

ENTITIES_KEY = "sc"
ZONES_KEY = "zones"


class Mention(NamedTuple):
    """A span by character offsets, end exclusive. `extra` holds any other keys of its record."""

    start: int
    end: int
    label: str
    score: float | None = None
    extra: Mapping[str, Any] | None = None


@cache
def _shared_vocab() -> Vocab:
    return create_vocab("xx", Language.Defaults)


def _default_vocab() -> Vocab:
    # A vocab keeps every word it has seen. An old one is freed with the last of its Docs.
    if len(_shared_vocab()) > 30_000:
        _shared_vocab.cache_clear()
    return _shared_vocab()


def make_doc(
    text: str,
    *,
    id: Any = None,
    meta: Mapping[str, Any] | None = None,
    spans: Iterable[Mention] | None = None,
    zones: Iterable[Mention] | None = None,
    vocab: Vocab | None = None,
    tokenize: bool = True,
) -> Doc:
    """A Doc that holds every given span exactly: tokens are split where a span needs it.

    `None` means not annotated, and leaves the span group out. The id and the metadata are
    `doc.user_data["id"]` and `doc.user_data["meta"]`. Without `tokenize`, the text is cut only
    at the spans' borders, which is enough to carry them.
    """
    given = {ENTITIES_KEY: spans, ZONES_KEY: zones}
    groups = {key: list(group) for key, group in given.items() if group is not None}
    borders: list[int] = []
    for group in groups.values():
        for start, end, label, *_ in group:
            if not 0 <= start < end <= len(text):
                raise InputError(
                    f"the {label} span from {start} to {end} is empty or lies outside "
                    f"its text of {len(text)} characters"
                )
            # A trailing blank must be a token, or no span could end on it.
            borders += (start, end - 1, end) if text[end - 1] == " " else (start, end)
    if tokenize:
        doc = CharterTokenizer(_default_vocab() if vocab is None else vocab)(text, borders)
    else:
        stretches = [text[start:end] for start, end in pairwise(sorted({0, len(text), *borders}))]
        doc = Doc(Vocab(), words=stretches, spaces=[False] * len(stretches))
    doc.user_data.update(id=id, meta=dict(meta or {}))
    for key, group in groups.items():
        _set_mentions(doc, key, group)
    return doc


def _set_mentions(doc: Doc, key: str, group: list[Mention]) -> None:
    offsets = doc.to_array([IDX, LENGTH]).tolist()
    first = {start: index for index, (start, _) in enumerate(offsets)}
    after = {start + length: index + 1 for index, (start, length) in enumerate(offsets)}
    attrs: dict[str, Any] = {}
    if any(mention.score is not None for mention in group):
        attrs["scores"] = [mention.score for mention in group]
    if any(mention.extra for mention in group):
        attrs["extras"] = [dict(mention.extra or {}) for mention in group]
    spans = [Span(doc, first[start], after[end], label) for start, end, label, *_ in group]
    doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs=attrs)


def mentions(doc: Doc, key: str = ENTITIES_KEY) -> list[Mention]:
    """The spans under `key` by character offsets, in the group's order."""
    if key not in doc.spans:
        return []
    group = doc.spans[key]
    absent = [None] * len(group)
    scores, extras = group.attrs.get("scores", absent), group.attrs.get("extras", absent)
    return [
        Mention(
            span.start_char,
            span.end_char,
            span.label_,
            None if score is None else float(score),
            extra or None,
        )
        for span, score, extra in zip(group, scores, extras, strict=True)
    ]


def misaligned(doc: Doc) -> list[Mention]:
    """The entities and zones that start or end inside a token of the charter tokenizer."""
    pairs = words_and_spaces(doc.text)
    borders = [0, *accumulate(map(len, chain.from_iterable(pairs)))]
    starts, ends = set(borders[:-1:2]), set(borders[1::2])
    return [
        mention
        for mention in mentions(doc) + mentions(doc, ZONES_KEY)
        if mention.start not in starts or mention.end not in ends
    ]
