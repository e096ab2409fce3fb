"""The tag-level scores of Torres Aguilar (2022)."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from chartula.errors import InputError
from chartula.evaluation.labelling import Pair
from chartula.evaluation.metrics import confusion_scores
from chartula.text import bio

_TOKEN = r"\w+|\S"


def tag_scores(pairs: Sequence[Pair], mode: str) -> dict[str, Any]:
    """Each tag but O, and the micro average of each of the mode's classifiers."""
    if not any(label == bio.PERSON for reference, _ in pairs for *_, label in reference.spans):
        raise InputError("--tags scores the labels PERS and LOC, and the reference has no PERS")
    counts: list[Counter[tuple[str, str]]] = [Counter() for _ in bio.MODES[mode]]
    for pair in pairs:
        expected, got = (bio.to_tags(*side.by_tokens(_TOKEN), mode) for side in pair)
        for column, *sides in zip(counts, expected, got, strict=True):
            column.update(zip(*sides, strict=True))
    rows: dict[str, Any] = {}
    for column, (_, *tags) in zip(counts, bio.MODES[mode], strict=True):
        rows |= {tag: confusion_scores(column, [tag]) for tag in tags}
        name = f"all {tags[0][2:]}" if len(counts) > 1 else "all"
        rows[name] = confusion_scores(column, tags)
    return rows
