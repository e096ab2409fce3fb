"""Write a plan's tables from its finished runs, and time its systems one after the other."""

import argparse
import sys
from collections import defaultdict
from pathlib import Path

from chartula import InputError
from chartula.evaluation import markdown, report
from chartula.evaluation.tables import Table
from chartula.experiments import runs, tables
from chartula.experiments.plan import Plan, System, add_plan_arguments, read_plan


def costs(plan: Plan, system: System, words: int) -> dict[str, str]:
    minutes = tables.training_minutes(plan, system)
    cells = {"training, min": f"{minutes:.0f}" if system.trained and not system.weights else ""}
    if system.combines or system.peer or not words:
        return cells
    nlp = runs.load(system, system.runs[0])
    speed = runs.words_per_second(nlp, runs.first_texts(system.data / "test.spacy", words))
    return cells | {"words/s": f"{speed:,.0f}"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_plan_arguments(parser, Path(__file__).parents[1] / "configs")
    parser.add_argument("output", type=Path)
    parser.add_argument("--timed-words", type=int, default=3000, help="of the test; 0: no timing")
    args = parser.parse_args()
    plan = read_plan(args)
    rows: dict[str, dict[str, str]] = defaultdict(dict)
    for table in plan.tables:
        if not (scored := tables.score(plan, table)):
            continue
        report.save(*scored, args.output / table.name)
        if table.data == plan.reference:
            for name, scores in scored[0]["systems"].items():
                cells = {"system": name} | tables.summary_cells(plan, table.part, scores)
                rows[name] = cells | rows[name]  # the first table that has a system counts
    if not rows:
        raise InputError(f"{args.runs} has no finished run")
    for name, row in rows.items():
        row |= costs(plan, plan.systems[name], args.timed_words)
    note = "F1 in percent; ± is the standard deviation over seeds."
    summary = markdown.table(Table("Summary", note, list(rows.values())), "#") + "\n"
    (args.output / "summary.md").write_text(summary, encoding="utf-8")
    print(summary, end="")


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
