"""Fine-tuning a trained pipeline on a few corrected charters."""

import random
from collections.abc import Collection, Mapping, Sequence

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import fix_random_seed, registry
from tqdm import trange

from chartula.charter import ZONES_KEY, Mention, mentions
from chartula.errors import InputError
from chartula.nn.head import OUTPUT_LAYERS
from chartula.pipes.spans import SpanTagger
from chartula.training.corpus import example, labelled
from chartula.training.noise import Labelled, Noise
from chartula.training.optimizer import two_rate_adamw

_BATCH = 2


def span_tagger(nlp: Language) -> SpanTagger:
    for _, component in nlp.pipeline:
        if isinstance(component, SpanTagger):
            return component
    raise InputError("only a pipeline with a chartula_spans component can be adapted")


def labels_in(docs: Sequence[Doc]) -> set[str]:
    return {mention.label for doc in docs for mention in mentions(doc)}


def _crosses(a: Mention, b: Mention) -> bool:
    return a.start < b.start < a.end < b.end or b.start < a.start < b.end < a.end


def _completed(
    corrected: Labelled, predicted: Doc, tagger: SpanTagger, annotated: Collection[str]
) -> Labelled:
    """What the user did not annotate stays as the pipeline sees it, so that it is not unlearnt."""
    given = [span for span in corrected.spans or [] if span.label in annotated]
    kept = [
        span
        for span in mentions(predicted, tagger.spans_key)
        if corrected.spans is None
        or (span.label not in annotated and not any(_crosses(span, other) for other in given))
    ]
    zones = corrected.zones or mentions(predicted, tagger.zones_key or ZONES_KEY)
    return Labelled(corrected.text, given + kept, zones)


def _add_new_labels(
    nlp: Language, charters: list[Labelled], descriptions: Mapping[str, str]
) -> bool:
    """Whether there were any."""
    tagger = span_tagger(nlp)
    labels = sorted({span.label for c in charters for span in c.spans or []} - set(tagger.labels))
    zones = {zone.label for c in charters for zone in c.zones or []} - set(tagger.cfg["zones"])
    vectors = None
    if labels and tagger.head.cfg["label_width"]:
        settings = nlp.config.interpolate()["initialize"]["components"][tagger.name]
        vectors = registry.resolve(settings)["label_encoder"](labels, **descriptions)
    new_zones = sorted(zones) if tagger.zones_key else []
    tagger.add_labels(labels, new_zones, vectors)
    nlp.meta.setdefault("descriptions", {}).update(descriptions)
    return bool(labels or new_zones)


def adapt(
    nlp: Language,
    docs: Sequence[Doc],
    *,
    labels: Collection[str] | None = None,
    descriptions: Mapping[str, str] | None = None,
    steps: int = 300,
    learn_rate: float = 5e-4,
    seed: int = 0,
) -> None:
    """Trains `nlp` in place. `labels` are those that `docs` annotate: by default, all they use."""
    fix_random_seed(seed)
    tagger = span_tagger(nlp)
    annotated = labels_in(docs) if labels is None else labels
    charters = [_completed(labelled(doc), nlp(doc.text), tagger, annotated) for doc in docs]
    widened = _add_new_labels(nlp, charters, descriptions or {})
    optimizer = two_rate_adamw(learn_rate, learn_rate / 25, steps, weight_decay=0.0)
    if widened:
        # A new label's rows start from nothing.
        optimizer.shares[OUTPUT_LAYERS] = 8
    rng, noise = random.Random(seed), Noise(share=0.15)
    for _ in trange(steps, desc="adapting", unit="step", disable=None, leave=False):
        batch = [example(nlp, noise(charter, rng)) for charter in rng.choices(charters, k=_BATCH)]
        nlp.update(batch, sgd=optimizer)
        optimizer.step_schedules()
    # These described the weights before.
    nlp.meta.pop("performance", None)
    nlp.meta["description"] = f"{nlp.meta['name']}, adapted on {len(docs)} corrected charters"
