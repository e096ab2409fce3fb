"""The score on names that training never showed."""

from collections.abc import Iterable, Sequence
from typing import Any

from chartula.evaluation.labelling import Labelling
from chartula.evaluation.matching import Verdicts
from chartula.evaluation.metrics import span_scores


def _form(text: str, start: int, end: int) -> str:
    return " ".join(text[start:end].casefold().split())


def forms(training: Iterable[Labelling]) -> frozenset[str]:
    """The wording of every training span, whatever its label, case and spacing."""
    return frozenset(_form(charter.text, s, e) for charter in training for s, e, _ in charter.spans)


def unseen_scores(
    reference: Sequence[Labelling], charters: Sequence[Verdicts], seen: frozenset[str]
) -> dict[str, Any]:
    """Recall is over the unseen reference spans, and precision over the unseen predicted ones."""
    return span_scores(
        [
            Verdicts(*([v for v in side if _form(gold.text, *v[:2]) not in seen] for side in both))
            for gold, both in zip(reference, charters, strict=True)
        ]
    )
