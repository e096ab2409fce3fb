"""Copy a trained pipeline, with its temperature and its threshold chosen on dev."""

import argparse
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy import require_gpu
from spacy.util import load_config

import chartula
from chartula import formats
from chartula.charter import ENTITIES_KEY
from chartula.evaluation import confidence
from chartula.evaluation.labelling import Labelling, Pair
from chartula.evaluation.matching import judge_labels
from chartula.evaluation.tagging import low_thresholds, tag

TEMPERATURES = [step / 10 for step in range(5, 31)]


def _tagged(model: Path, dev: list[Labelling], temperature: float) -> list[Pair]:
    nlp = chartula.load(model, config={"components.spans.temperature": temperature})
    with low_thresholds(nlp):
        predictions, _ = tag(nlp, dev, [ENTITIES_KEY])
    return list(zip(dev, predictions[ENTITIES_KEY], strict=True))


def _softened(predicted: Labelling, temperature: float) -> Labelling:
    """The spans that are more likely than not, which are the same at any temperature."""
    spans: dict[Any, float | None] = {
        span: 1 / (1 + (1 / score - 1) ** (1 / temperature))
        for span, score in predicted.spans.items()
        if score and score >= 0.5
    }
    return replace(predicted, spans=spans)


def best_temperature(pairs: list[Pair]) -> float:
    """The one with the least calibration error, for predictions made at a temperature of 1."""

    def error(temperature: float) -> tuple[float, float]:
        verdicts = (judge_labels((gold, _softened(guess, temperature))) for gold, guess in pairs)
        found = confidence.calibration(verdicts, "exact")
        return found["ece"] if found else 0.0, abs(temperature - 1)

    return min(TEMPERATURES, key=error)


def best_threshold(pairs: list[Pair]) -> float | None:
    """The one with the best sum of exact and overlap F1, or None if no span is found.

    Exact F1 alone is level over a wide range, at whose top many long clauses go unfound.
    """
    totals = dict.fromkeys(confidence.THRESHOLDS, 0.0)
    for match in ("exact", "overlap"):
        sweep = confidence.sweep(pairs, judge_labels, match)
        for point in sweep["curve"] if sweep else ():
            totals[point["threshold"]] += point["f"]
    best = max(totals, key=lambda threshold: (totals[threshold], -abs(threshold - 0.5)))
    return best if totals[best] else None


def calibrate(model: Path, dev: Path, output: Path, gpu: int = -1) -> None:
    if gpu >= 0:
        require_gpu(gpu)
    charters = [Labelling.of(doc) for doc in formats.read(dev) if ENTITIES_KEY in doc.spans]
    temperature = best_temperature(_tagged(model, charters, 1.0))
    threshold = best_threshold(_tagged(model, charters, temperature))
    config = load_config(model / "config.cfg")
    if threshold:
        config["components"]["spans"] |= {"temperature": temperature, "threshold": threshold}
        print(f"Chose the temperature {temperature} and the threshold {threshold}")
    else:
        print(f"The pipeline finds none of the spans of {dev}, so its settings stay")
    shutil.copytree(model, output, dirs_exist_ok=True)
    config.to_disk(output / "config.cfg", interpolate=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a pipeline's folder, with a component `spans`")
    parser.add_argument("dev", type=Path, help="charters with spans, which it has not trained on")
    parser.add_argument("output", type=Path, help="the copy's folder")
    parser.add_argument("--gpu", type=int, default=-1)
    calibrate(**vars(parser.parse_args()))
