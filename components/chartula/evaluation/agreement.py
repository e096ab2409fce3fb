"""Agreement between two label files, corrected for chance."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from chartula.evaluation.labelling import Pair
from chartula.evaluation.metrics import word_zones


def agreement(pairs: Sequence[Pair]) -> dict[str, Any]:
    """Cohen's kappa over words: for each label, on being inside such a span; and on the zone."""
    inside: dict[str, Counter[tuple[bool, bool]]] = defaultdict(Counter)
    total = 0
    for pair in pairs:
        covered: dict[str, tuple[set[int], set[int]]] = defaultdict(lambda: (set(), set()))
        for side, labelling in enumerate(pair):
            spans, words = labelling.by_tokens(r"\w+")
            for start, end, label in spans:
                covered[label][side].update(range(start, end))
        total += words
        for label, (first, second) in covered.items():
            inside[label].update((word in first, word in second) for word in first | second)
    for counts in inside.values():
        counts[False, False] = total - counts.total()
    zoned = [pair for pair in pairs if pair[1].zones]
    zones = Counter((word.expected, word.got) for pair in zoned for word in word_zones(pair))
    return {
        "per_label": {label: kappa(inside[label]) for label in sorted(inside)},
        "zones": kappa(zones),
    }


def kappa(counts: Mapping[Any, int]) -> float | None:
    """From the counts of (first's answer, second's answer). None if chance alone always agrees."""
    first: Counter[Hashable] = Counter()
    second: Counter[Hashable] = Counter()
    for (one, other), count in counts.items():
        first[one] += count
        second[other] += count
    total = first.total()
    agreed = sum(count for (one, other), count in counts.items() if one == other)
    by_chance = sum(first[answer] * second[answer] for answer in first)
    return None if by_chance == total**2 else (agreed * total - by_chance) / (total**2 - by_chance)
