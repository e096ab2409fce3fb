"""Sort what went wrong into kinds."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from chartula.evaluation.labelling import Bounds, Pair
from chartula.evaluation.matching import Verdict, Verdicts
from chartula.evaluation.metrics import word_zones


class Mistake(NamedTuple):
    kind: str  # boundary, label, missed, spurious or zone
    expected: Bounds | None
    predicted: Bounds | None
    score: float | None = None


def span_mistakes(verdicts: Verdicts, match: str) -> list[Mistake]:
    """Each wrong span is in one mistake: with one of the other side, if that explains it."""
    missed, spurious = ([v for v in side if not getattr(v, match)] for side in verdicts)
    partners = {one: ("boundary", other) for one, other in _overlapping(missed, spurious)}
    taken = {other for _, other in partners.values()}
    by_bounds: dict[tuple[int, int], list[Verdict]] = defaultdict(list)
    for other in spurious:
        if other not in taken:
            by_bounds[other.start, other.end].append(other)

    mistakes = []
    for one in missed:
        if one not in partners and by_bounds[one.start, one.end]:
            partners[one] = ("label", by_bounds[one.start, one.end].pop())
        if one in partners:
            kind, other = partners[one]
            mistakes.append(Mistake(kind, one[:3], other[:3], other.score))
        else:
            mistakes.append(Mistake("missed", one[:3], None))
    mistakes += [Mistake("spurious", None, v[:3], v.score) for vs in by_bounds.values() for v in vs]
    return sorted(mistakes, key=lambda mistake: mistake.expected or mistake.predicted or ())


def _overlapping(
    missed: Iterable[Verdict], spurious: Iterable[Verdict]
) -> Iterator[tuple[Verdict, Verdict]]:
    """One-to-one pairs that share a label and a character, from the left."""
    waiting: dict[str, deque[Verdict]] = defaultdict(deque)
    for other in spurious:
        waiting[other.label].append(other)
    for one in missed:
        queue = waiting[one.label]
        while queue and queue[0].end <= one.start:
            queue.popleft()
        if queue and queue[0].start < one.end:
            yield one, queue.popleft()


def outcomes(charters: Iterable[Verdicts]) -> dict[str, dict[str, int]]:
    """For each label, the MUC counts of Torres Aguilar (2022): `incorrect` has wrong bounds."""
    counts: Counter[tuple[str, str]] = Counter()
    for charter in charters:
        counts.update((verdict.label, "correct") for verdict in charter.reference if verdict.exact)
        for kind, expected, predicted, _ in span_mistakes(charter, "exact"):
            if expected:
                counts[expected[2], "incorrect" if kind == "boundary" else "missed"] += 1
            if predicted and kind != "boundary":
                counts[predicted[2], "spurious"] += 1
    kinds = ("correct", "incorrect", "missed", "spurious")
    return {label: {kind: counts[label, kind] for kind in kinds} for label, _ in sorted(counts)}


def zone_mistakes(pair: Pair) -> Iterator[Mistake]:
    """Each run of words that has the same wrong zone."""
    for (expected, got), run in groupby(word_zones(pair), lambda word: (word.expected, word.got)):
        if expected != got:
            words = list(run)
            start, end = words[0].start, words[-1].end
            yield Mistake("zone", (start, end, expected), (start, end, got) if got else None)
