"""The results as Markdown."""

import re
from collections.abc import Iterable

from chartula.evaluation import tables
from chartula.evaluation.tables import Scores, Table


def summary(results: Scores) -> str:
    parts = ["# Evaluation", tables.describe(results)]
    return "\n\n".join(parts + [table(each, "##") for each in tables.summary(results)]) + "\n"


def render(results: Scores) -> str:
    parts = [summary(results).rstrip()]
    for name, run in tables.named_runs(results):
        parts += [f"## {_escape(name)}", *(table(each, "###") for each in tables.details(run))]
    return "\n\n".join(parts) + "\n"


def table(content: Table, heading: str) -> str:
    """Padded, so that it also reads well in a terminal."""
    columns = content.columns
    rows = [columns, *([_escape(row.get(name, "")) for name in columns] for row in content.rows)]
    first, *widths = (max(3, *map(len, column)) for column in zip(*rows, strict=True))

    def line(cells: Iterable[str]) -> str:
        name, *figures = cells
        return f"| {' | '.join([name.ljust(first), *map(str.rjust, figures, widths)])} |"

    rule = ["-" * first, *("-" * (width - 1) + ":" for width in widths)]
    grid = "\n".join(map(line, [rows[0], rule, *rows[1:]]))
    return "\n\n".join(filter(None, [f"{heading} {_escape(content.title)}", content.note, grid]))


def _escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", " ".join(text.split()))
