"""Everything that `chartula evaluate` measures, as JSON-able data."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean, stdev
from typing import Any

from chartula.errors import InputError
from chartula.evaluation import confidence, significance
from chartula.evaluation.agreement import agreement
from chartula.evaluation.labelling import Labelling, Pair
from chartula.evaluation.matching import Verdicts, choose_judge, judge_names
from chartula.evaluation.metrics import MATCHES, span_scores, zone_scores
from chartula.evaluation.mistakes import outcomes
from chartula.evaluation.tags import tag_scores
from chartula.evaluation.unseen import unseen_scores

FORMAT_VERSION = 1


@dataclass
class Run:
    """One system's predictions with one seed. With `dev`, they are cut at its best threshold."""

    source: str
    pairs: Sequence[Pair]
    dev: Sequence[Pair] = ()
    words_per_second: float | None = None
    sweep: dict[str, Any] | None = field(init=False)

    def __post_init__(self) -> None:
        self.judge = choose_judge(self.pairs)
        self.matches = ("overlap",) if self.judge is judge_names else MATCHES
        self.has_spans = any(reference.spans for reference, _ in self.pairs)
        self.sweep = confidence.sweep(self.dev, self.judge, self.matches[0])
        if self.sweep:
            self.pairs = [(gold, ours.above(self.sweep["threshold"])) for gold, ours in self.pairs]

    @cached_property
    def verdicts(self) -> list[Verdicts]:
        return [self.judge(pair) for pair in self.pairs]

    @property
    def reference(self) -> list[Labelling]:
        return [reference for reference, _ in self.pairs]

    def warn(self) -> None:
        """Tells of what makes the scores mean less than they seem to."""
        known = {verdict.label for charter in self.verdicts for verdict in charter.reference}
        predicted = [verdict.label for charter in self.verdicts for verdict in charter.predicted]
        foreign = [label for label in predicted if label not in known]
        faults = {
            "has no spans at all": not predicted,
            "its spans have no scores, so no threshold was chosen": self.dev and not self.sweep,
            f"the reference never uses {', '.join(sorted(set(foreign)))}, so these count as "
            "errors; --labels leaves them out": len(foreign) > len(predicted) / 10,
        }
        for fault, holds in faults.items():
            if holds and self.has_spans:
                logging.getLogger("chartula").warning("%s: %s", self.source, fault)


@dataclass(frozen=True, kw_only=True)
class Extras:
    """The measures that are taken only on request."""

    seen: frozenset[str] | None = None  # from `unseen.forms`
    tags: str | None = None  # a BIO mode
    agreement: bool = False


def evaluate(systems: Mapping[str, Sequence[Run]], extras: Extras) -> dict[str, Any]:
    """All runs share one reference. Each system is compared with the first."""
    (baseline, (first, *_)), *others = systems.items()
    if any(run.judge is not first.judge for runs in systems.values() for run in runs):
        raise InputError(
            "some systems predict the reference's own labels, person and place, and others do "
            "not, so their scores mean different things: evaluate them apart"
        )
    matches = first.matches if first.has_spans else ()
    samples = {
        (name, match): significance.resampled_f1(
            first.reference, [run.verdicts for run in runs], match
        )
        for name, runs in systems.items()
        for match in matches
    }
    scores: dict[str, dict[str, Any]] = {}
    for name, runs in systems.items():
        details = [_details(run, extras) for run in runs]
        scores[name] = {
            match: _spread([run["spans"][match]["f"] for run in details])
            | {"interval": significance.interval(samples[name, match])}
            for match in matches
        }
        zones = [run["zones"]["accuracy"] for run in details if run["zones"]]
        scores[name] |= {"zones": _spread(zones) if zones else None, "runs": details}
    comparisons = [
        {
            "first": baseline,
            "second": name,
            "match": match,
            "difference": scores[name][match]["mean"] - scores[baseline][match]["mean"],
            "interval": significance.interval(samples[name, match] - samples[baseline, match]),
            "mcnemar": significance.mcnemar(first.verdicts, runs[0].verdicts, match),
        }
        for name, runs in others
        for match in matches
    ]
    return {
        "version": FORMAT_VERSION,
        "task": "names" if first.judge is judge_names else "labels",
        "matches": list(matches),
        "reference": {
            "texts": len(first.pairs),
            "words": sum(len(charter.text.split()) for charter in first.reference),
            "spans": sum(len(charter.reference) for charter in first.verdicts),
        },
        "systems": scores,
        "comparisons": comparisons,
    }


def _spread(values: Sequence[float]) -> dict[str, Any]:
    return {"mean": fmean(values), "sd": stdev(values) if len(values) > 1 else None}


def _details(run: Run, extras: Extras) -> dict[str, Any]:
    details = {
        "source": run.source,
        "words_per_second": run.words_per_second,
        **_scores(run, range(len(run.pairs))),
        "per_language": {name: _scores(run, texts) for name, texts in _languages(run).items()},
        "agreement": agreement(run.pairs) if extras.agreement else None,
    }
    if run.has_spans:
        details["sweep"] = run.sweep
        details["calibration"] = confidence.calibration(run.verdicts, run.matches[0])
        if "exact" in run.matches:
            details["outcomes"] = outcomes(run.verdicts)
        if extras.seen is not None:
            details["unseen"] = _kept(run, unseen_scores(run.reference, run.verdicts, extras.seen))
        if extras.tags:
            details["tags"] = tag_scores(run.pairs, extras.tags)
    return details


def _languages(run: Run) -> dict[str, list[int]]:
    texts = defaultdict(list)
    for index, charter in enumerate(run.reference):
        texts[charter.language or "unknown"].append(index)
    return {} if texts.keys() == {"unknown"} else dict(sorted(texts.items()))


def _scores(run: Run, texts: Sequence[int]) -> dict[str, Any]:
    spans = span_scores([run.verdicts[index] for index in texts])
    return {
        "spans": _kept(run, spans) if run.has_spans else None,
        "zones": zone_scores([run.pairs[index] for index in texts]),
    }


def _kept(run: Run, scores: dict[str, Any]) -> dict[str, Any]:
    """Name finding has no exact scores."""
    if "exact" not in run.matches:
        del scores["macro_exact"]
        for row in (scores, *scores["per_label"].values()):
            del row["exact"]
    return scores
