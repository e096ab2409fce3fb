"""Decide, span by span, whether the other side has it too. Every score counts these verdicts."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from chartula.evaluation.labelling import Bounds, Pair

# Editions mark `person` and `place` by boundary rules of their own. These map labels to the
# kind of name: which predictions find an edition's name, which claim one, and what bears them out.
_NAMES = {"person": "person", "place": "place"}
_CLAIMING = {"PER": "person", "PERS": "person", "LOC": "place", "NAT": "place"}
_FINDING = _CLAIMING | {"INS": "place"}
_CONFIRMING = _NAMES | {"person-phrase": "person", "place-phrase": "place"}


class Verdict(NamedTuple):
    start: int
    end: int
    label: str
    score: float | None
    exact: bool  # the other side has the same bounds and label
    overlap: bool  # the other side has the same label on one of these characters


class Verdicts(NamedTuple):
    """Of one charter, in reading order."""

    reference: list[Verdict]
    predicted: list[Verdict]


Judge = Callable[[Pair], Verdicts]


def judge_labels(pair: Pair) -> Verdicts:
    reference, predicted = (side.spans for side in pair)
    return Verdicts(list(_judge(reference, predicted)), list(_judge(predicted, reference)))


def judge_names(pair: Pair) -> Verdicts:
    """Verdicts under the labels `person` and `place`, of which only `overlap` has a meaning."""
    reference, predicted = (side.spans for side in pair)

    def by_kind(
        spans: Mapping[Bounds, float | None],
        kinds: Mapping[str, str],
        others: Iterable[Bounds],
        other_kinds: Mapping[str, str],
    ) -> list[Verdict]:
        renamed = [(s, e, other_kinds[label]) for s, e, label in others if label in other_kinds]
        touches = toucher(renamed)
        return [
            Verdict(s, e, kinds[label], spans[s, e, label], False, touches((s, e, kinds[label])))
            for s, e, label in sorted(spans)
            if label in kinds
        ]

    return Verdicts(
        by_kind(reference, _NAMES, predicted, _FINDING),
        by_kind(predicted, _CLAIMING, reference, _CONFIRMING),
    )


def choose_judge(pairs: Sequence[Pair]) -> Judge:
    """Name finding when the reference marks `person` or `place` and the predictions do not."""
    reference, predicted = (
        any(label in _NAMES for pair in pairs for *_, label in pair[side].spans) for side in (0, 1)
    )
    return judge_names if reference and not predicted else judge_labels


def toucher(spans: Iterable[Bounds]) -> Callable[[Bounds], bool]:
    """A test, in logarithmic time, of whether a span overlaps one of `spans` with its label."""
    starts, ends = defaultdict(list), defaultdict(list)
    for start, end, label in sorted(spans):
        starts[label].append(start)
        ends[label].append(end)
    reach = {label: list(accumulate(ends[label], max)) for label in ends}

    def touches(span: Bounds) -> bool:
        start, end, label = span
        earlier = bisect_left(starts.get(label, ()), end)
        return earlier > 0 and reach[label][earlier - 1] > start

    return touches


def _judge(
    spans: Mapping[Bounds, float | None], others: Mapping[Bounds, float | None]
) -> Iterator[Verdict]:
    touches = toucher(others)
    for span in sorted(spans):
        yield Verdict(*span, spans[span], span in others, touches(span))
