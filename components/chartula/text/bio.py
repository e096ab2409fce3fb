"""Spans to BIO tags and back, in plain layers and in the three modes of Torres Aguilar (2022).

A span is `(first token, token after the last, label)`. A column has one tag for each token.

    token       nested           flat      flat-nested
    Hugo        B-PERS  O        B-PERS    B-PERS
    de          I-PERS  O        I-PERS    I-PERS
    Ponte       I-PERS  B-LOC    I-PERS    L-PERS
"""

from collections.abc import Iterable, Sequence
from itertools import groupby

TokenSpan = tuple[int, int, str]

OUTSIDE = "O"
PERSON, PLACE = "PERS", "LOC"
PLACE_IN_PERSON = "L-PERS"

# The tags of each column of each mode: the classes of a tagger.
MODES: dict[str, tuple[tuple[str, ...], ...]] = {
    "nested": (("O", "B-PERS", "I-PERS"), ("O", "B-LOC", "I-LOC")),
    "flat": (("O", "B-PERS", "I-PERS", "B-LOC", "I-LOC"),),
    "flat-nested": (("O", "B-PERS", "I-PERS", "B-LOC", "I-LOC", PLACE_IN_PERSON),),
}


def may_follow(previous: str, tag: str) -> bool:
    """Whether `tag` is valid after `previous`. A text begins after `OUTSIDE`."""
    return tag[0] in "OB" or previous[2:] == tag[2:]


def layers(spans: Iterable[TokenSpan]) -> list[list[TokenSpan]]:
    """The spans dealt into layers without overlap: outermost first; of equal ones, the earlier."""
    dealt: list[list[TokenSpan]] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        free = next((layer for layer in dealt if layer[-1][1] <= span[0]), None)
        if free is None:
            dealt.append([span])
        else:
            free.append(span)
    return dealt


def encode(spans: Iterable[TokenSpan], length: int) -> list[str]:
    """The column for spans that do not overlap."""
    tags = [OUTSIDE] * length
    for start, end, label in spans:
        tags[start:end] = [f"B-{label}"] + [f"I-{label}"] * (end - start - 1)
    return tags


def decode(tags: Sequence[str]) -> list[TokenSpan]:
    """The spans of a column. A stray `I-` begins a span, as in IOB1 and in conlleval."""
    spans: list[TokenSpan] = []
    previous = OUTSIDE
    for index, tag in enumerate(tags):
        if tag[0] == "B" or not may_follow(previous, tag):
            spans.append((index, index + 1, tag[2:]))
        elif tag != OUTSIDE:
            spans[-1] = (spans[-1][0], index + 1, tag[2:])
        previous = tag
    return spans


def to_tags(spans: Iterable[TokenSpan], length: int, mode: str) -> list[list[str]]:
    """The mode's columns. A span that the mode cannot express is left out whole.

    No mode holds other labels than PERS and LOC, or a label inside itself. `flat` keeps the
    outermost spans. `flat-nested` adds a place inside a person, unless it begins on the
    person's first token or directly after another such place.
    """
    if mode not in MODES:
        raise ValueError(f"the mode must be one of {', '.join(MODES)}, not {mode!r}")
    spans = list(spans)
    persons, places = (_outermost(s for s in spans if s[2] == label) for label in (PERSON, PLACE))
    if mode == "nested":
        return [encode(persons, length), encode(places, length)]
    tags = encode(_outermost(persons + places), length)
    if mode == "flat-nested":
        for start, end, _ in places:
            inside = all(tag == f"I-{PERSON}" for tag in tags[start:end])
            if inside and tags[start - 1] != PLACE_IN_PERSON:
                tags[start:end] = [PLACE_IN_PERSON] * (end - start)
    return [tags]


def to_spans(columns: Iterable[Sequence[str]]) -> list[TokenSpan]:
    """The spans of any columns, of any mode, in reading order and outermost first."""
    spans: list[TokenSpan] = []
    for tags in columns:
        spans += decode(tags)
        start = 0
        for tag, run in groupby(tags):
            end = start + len(list(run))
            if tag == PLACE_IN_PERSON:
                spans.append((start, end, PLACE))
            start = end
    return sorted(spans, key=lambda span: (span[0], -span[1]))


def _outermost(spans: Iterable[TokenSpan]) -> list[TokenSpan]:
    return next(iter(layers(spans)), [])
