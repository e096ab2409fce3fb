"""Swaps names and other short entities between charters, so that context must tell them."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator

from chartula.charter import Mention
from chartula.training.noise import Labelled, rewrite

_LONGEST = 30  # characters; what is longer is a phrase, and would not fit another sentence


def _leaves(charter: Labelled) -> Iterator[tuple[Mention, tuple[str, bool, str]]]:
    """The short spans that hold no other, each with the kind that may replace it."""
    spans = charter.spans or []
    borders = {border for span in spans + (charter.zones or []) for border in span[:2]}
    for span in {span[:2]: span for span in spans}.values():
        if span.end - span.start <= _LONGEST and borders.isdisjoint(
            range(span.start + 1, span.end)
        ):
            wording = charter.text[span.start : span.end]
            # The same ending mostly keeps the grammatical case, and the language.
            yield span, (span.label, wording[0].isupper(), wording[-1])


class Swapper:
    def __init__(self, charters: Iterable[Labelled], share: float) -> None:
        self.share = share
        found = defaultdict(set)
        for charter in charters if share else ():
            for span, kind in _leaves(charter):
                found[kind].add(charter.text[span.start : span.end])
        self.wordings = {kind: sorted(wordings) for kind, wordings in found.items()}

    def __call__(self, charter: Labelled, rng: random.Random) -> Labelled:
        if not self.share:
            return charter
        characters = list(charter.text)
        for (start, end, *_), kind in _leaves(charter):
            if kind in self.wordings and rng.random() < self.share:
                characters[start:end] = [rng.choice(self.wordings[kind]), *[""] * (end - start - 1)]
        return rewrite(charter, characters)
