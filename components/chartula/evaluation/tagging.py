"""Run a pipeline over the reference's texts."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from spacy.language import Language

from chartula.charter import ZONES_KEY
from chartula.errors import InputError
from chartula.evaluation.confidence import THRESHOLDS
from chartula.evaluation.labelling import FLAT_KEY, Labelling


@contextmanager
def low_thresholds(nlp: Language) -> Iterator[None]:
    """So that a sweep also sees the spans that the pipeline would hold back."""
    # Our pipes keep theirs in an attribute, and stock spancat in `cfg`.
    settings = [
        s for _, p in nlp.pipeline for s in (getattr(p, "__dict__", {}), getattr(p, "cfg", {}))
    ]
    usual = [(setting, setting["threshold"]) for setting in settings if "threshold" in setting]
    try:
        for setting, _ in usual:
            setting["threshold"] = THRESHOLDS[0]
        yield
    finally:
        for setting, threshold in usual:
            setting["threshold"] = threshold


def tag(
    nlp: Language, charters: Sequence[Labelling], keys: Sequence[str]
) -> tuple[dict[str, list[Labelling]], float]:
    """The predictions under each key, and the words tagged in a second of wall time."""
    predictions: dict[str, list[Labelling]] = {key: [] for key in keys}
    filled = {FLAT_KEY}
    if any(len(charter.text) > nlp.max_length for charter in charters):
        raise InputError(f"a text is longer than the pipeline's {nlp.max_length:,} characters")
    start = time.perf_counter()
    for charter, doc in zip(charters, nlp.pipe(c.text for c in charters), strict=True):
        filled.update(doc.spans)
        for key in keys:
            predictions[key].append(replace(Labelling.of(doc, key), id=charter.id))
    seconds = time.perf_counter() - start
    if (absent := set(keys) - filled) and any(charter.spans for charter in charters):
        raise InputError(
            f"the pipeline puts no spans under {', '.join(sorted(absent))}: "
            f"choose from {', '.join(sorted(filled - {ZONES_KEY}))} with --key"
        )
    return predictions, sum(len(charter.text.split()) for charter in charters) / seconds
