"""The results as one self-contained HTML page, with plots and every error in its context."""

import json
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from chartula.evaluation import markdown, tables
from chartula.evaluation.mistakes import Mistake, span_mistakes, zone_mistakes
from chartula.evaluation.results import Run
from chartula.evaluation.tables import Scores

CONTEXT = 70  # characters on each side of an error


def save(results: dict[str, Any], runs: Iterable[Run], folder: Path) -> None:
    files = {
        "scores.json": json.dumps(results, indent=1, ensure_ascii=False) + "\n",
        "scores.md": markdown.render(results),
        "report.html": render(results, runs),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_text(content, encoding="utf-8")


def render(results: Scores, runs: Iterable[Run]) -> str:
    """`runs` are in the order of the results."""
    environment = Environment(
        loader=PackageLoader("chartula.evaluation"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    errors = [list(_errors(run)) for run in runs]
    page = environment.get_template("report.html")
    return page.render(results=results, tables=tables, errors=errors)


def _errors(run: Run) -> Iterator[dict[str, Any]]:
    has_zones = any(predicted.zones for _, predicted in run.pairs)
    for number, (pair, verdicts) in enumerate(zip(run.pairs, run.verdicts, strict=True), 1):
        mistakes = span_mistakes(verdicts, run.matches[0]) if run.has_spans else []
        mistakes += zone_mistakes(pair) if has_zones else []
        place = {"charter": pair[0].id or f"number {number}", "language": pair[0].language or ""}
        for mistake in mistakes:
            yield place | _in_context(mistake, pair[0].text)


def _in_context(mistake: Mistake, text: str) -> dict[str, Any]:
    """`pieces` are (text, side): 1 in the reference's span, 2 in the predicted one, 3 in both."""
    sides = {1: mistake.expected, 2: mistake.predicted}
    spans = {side: span for side, span in sides.items() if span}
    borders = sorted({border for start, end, _ in spans.values() for border in (start, end)})
    before = text[max(0, borders[0] - CONTEXT) : borders[0]]
    after = text[borders[-1] : borders[-1] + CONTEXT]
    pieces = [("… " + before.partition(" ")[2] if borders[0] > CONTEXT else before, 0)]
    pieces += [
        (text[start:end], sum(side for side, span in spans.items() if span[0] <= start < span[1]))
        for start, end in pairwise(borders)
    ]
    is_cut = borders[-1] + CONTEXT < len(text)
    pieces.append((after.rpartition(" ")[0] + " …" if is_cut else after, 0))
    return {
        "kind": mistake.kind,
        "expected": mistake.expected[2] if mistake.expected else "",
        "predicted": mistake.predicted[2] if mistake.predicted else "",
        "score": "" if mistake.score is None else f"{mistake.score:.2f}",
        "offset": borders[0],
        "pieces": pieces,
    }
