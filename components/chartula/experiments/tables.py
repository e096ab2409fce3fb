"""Scores the runs of a plan: one report for each of its tables, and a summary of all."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

from chartula import formats
from chartula.errors import InputError
from chartula.evaluation import results, unseen
from chartula.evaluation.labelling import Labelling
from chartula.evaluation.pairing import pair_up
from chartula.evaluation.tables import mean_and_spread, percent
from chartula.experiments import runs
from chartula.experiments.plan import Comparison, Plan, System


@cache
def _read(path: Path) -> list[Labelling]:
    return [Labelling.of(doc) for doc in formats.read(path)]


def rejoined(sentences: Sequence[Labelling], charters: Sequence[Labelling]) -> list[Labelling]:
    """The charters with the spans of their sentences, whose ids are `charter#offset`."""
    texts = {charter.id: charter.text for charter in charters}
    spans: dict[str | None, dict] = {sentence.charter: {} for sentence in sentences}
    for sentence in sentences:
        offset = int(str(sentence.id).rpartition("#")[2])
        if not texts.get(sentence.charter, "").startswith(sentence.text, offset):
            raise InputError(f"the tagged sentence {sentence.id} is not in the test: tag it anew")
        for (start, end, label), score in sentence.spans.items():
            spans[sentence.charter][start + offset, end + offset, label] = score
    return [replace(each, spans=spans[each.id], zones=[]) for each in charters if each.id in spans]


def _run(plan: Plan, system: System, seed: int, table: Comparison) -> results.Run:
    folders = [member.runs[seed] for member in plan.members(system)]
    reference = _read(table.data / f"{table.part}.spacy")
    predicted = [text for folder in folders for text in _read(folder / f"{table.part}.jsonl")]
    if reference[0].charter is None and predicted[0].charter is not None:
        predicted = rejoined(predicted, reference)
    dev = []
    if plan.sweeps:
        dev = pair_up(_read(system.data / "dev.spacy"), _read(folders[0] / "dev.jsonl"))
    return results.Run(f"{system.name}/seed{seed}", pair_up(reference, predicted), dev)


def is_ready(plan: Plan, system: System) -> bool:
    """Whether all its runs are up to date, and have tagged the tests."""
    members = plan.members(system)
    return bool(members) and all(
        runs.is_current(member, seed) and all((run / f"{p}.jsonl").exists() for p in plan.tests)
        for member in members
        for seed, run in enumerate(member.runs)
    )


def score(plan: Plan, table: Comparison) -> tuple[dict[str, Any], list[results.Run]] | None:
    """None if none of the table's systems has been run."""
    systems = [plan.systems[name] for name in table.systems if name in plan.systems]
    if missing := [system.name for system in systems if not is_ready(plan, system)]:
        logging.getLogger("chartula").warning(
            "%s: not run, or out of date: %s", table.name, ", ".join(missing)
        )
    # A system on another's weights is compared with that very run, not with the mean of seeds.
    lenders = {system.weights for system in systems}
    scored = {
        system.name: [
            _run(plan, system, seed, table)
            for seed in range(1 if system.name in lenders else system.seeds)
        ]
        for system in systems
        if system.name not in missing
    }
    if not scored:
        return None
    extras = results.Extras(seen=unseen.forms(_read(table.data / "train.spacy")), tags=table.tags)
    return results.evaluate(scored, extras), [run for seeds in scored.values() for run in seeds]


def summary_cells(plan: Plan, part: str, scores: dict[str, Any]) -> dict[str, str]:
    """One system's F1 on one test."""
    if not plan.labels:
        return {f"{match} F1": mean_and_spread(scores[match]) for match in ("exact", "overlap")}
    rows = [run["spans"]["per_label"] for run in scores["runs"]]
    cells = {
        f"{part} {label}": percent(fmean(row[label]["exact"]["f"] for row in rows))
        for label in plan.labels
    }
    return cells | {f"{part}, both": mean_and_spread(scores["exact"])}


def training_minutes(plan: Plan, system: System) -> float:
    """Of one seed."""
    return sum(
        fmean(runs.record(run)["seconds"] for run in member.runs) / 60
        for member in plan.members(system)
    )
