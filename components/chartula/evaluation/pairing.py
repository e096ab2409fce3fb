"""Find each reference charter among the predictions."""

import logging
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from os.path import commonprefix

from chartula.errors import InputError
from chartula.evaluation.labelling import Labelling, Pair

logger = logging.getLogger("chartula")


def pair_up(reference: Sequence[Labelling], predictions: Sequence[Labelling]) -> list[Pair]:
    """Pairs have the same text. Among equal texts the id decides, and then the order.

    So ids need not survive an annotation tool. A charter without a partner is an error.
    """
    by_name: dict[tuple[str | None, str], deque[int]] = defaultdict(deque)
    for index, predicted in enumerate(predictions):
        by_name[predicted.id, predicted.text].append(index)
    named = [_take(by_name[charter.id, charter.text]) for charter in reference]
    for charter in reference:
        if charter.id is not None and by_name[charter.id, charter.text]:
            raise InputError(
                f"charter {charter.id} is there more than once: give each run a file of its own"
            )

    by_text: dict[str, deque[int]] = defaultdict(deque)
    for index in sorted(index for rest in by_name.values() for index in rest):
        by_text[predictions[index].text].append(index)
    pairs = []
    for number, (charter, found) in enumerate(zip(reference, named, strict=True), 1):
        if found is None and (found := _take(by_text[charter.text])) is None:
            raise InputError(_why_unpaired(charter, number, predictions))
        pairs.append((charter, predictions[found]))
    return pairs


def _take(queue: deque[int]) -> int | None:
    return queue.popleft() if queue else None


def _why_unpaired(charter: Labelling, number: int, predictions: Iterable[Labelling]) -> str:
    for other in predictions:
        if charter.id is not None and other.id == charter.id and other.text != charter.text:
            at = len(commonprefix([charter.text, other.text]))  # noqa: RUF071
            return (
                f"charter {charter.id} has another text from character {at} on: "
                f"{other.text[at : at + 20]!r}, not {charter.text[at : at + 20]!r}. "
                "Offsets can be compared only on the same text"
            )
    return f"charter {charter.id or f'number {number}'} ({charter.text[:40]!r}…) is missing"


def shared(
    first: Sequence[Labelling], second: Sequence[Labelling]
) -> tuple[list[Labelling], list[Labelling]]:
    """Both without the texts that only one of them has labelled."""
    one, other = ({c.text for c in side if c.spans or c.zones} for side in (first, second))
    if not (both := one & other):
        raise InputError("no text has labels in both files")
    if alone := one ^ other:
        logger.warning("%d texts have labels in only one file: not compared", len(alone))
    return [c for c in first if c.text in both], [c for c in second if c.text in both]
