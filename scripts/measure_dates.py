"""Scores the date that a pipeline gives each charter against the date that its archive gives.

Each line of the JSON Lines file has a `text` and the archive's `date`, as year-month-day.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import chartula


def score(rows: Sequence[tuple[str | None, bool, str]]) -> dict[str, dict[str, float]]:
    """From each charter's `issued`, whether its year is in doubt, and its archive's date."""
    scores = {}
    for name, length in (("year", len("1263")), ("full date", len("1263-03-18"))):
        given = [
            (found, doubt, true) for found, doubt, true in rows if found and len(found) >= length
        ]
        wrong = [row for row in given if row[0][:length] != row[2][:length]]
        right = len(given) - len(wrong)
        scores[name] = {
            "charters": len(rows),
            "given": len(given),
            "right": right,
            "wrong_in_doubt": sum(
                doubt and abs(int(found[:4]) - int(true[:4])) == 1 for found, doubt, true in wrong
            ),
            "given_percent": 100 * len(given) / len(rows),
            "right_percent": 100 * right / max(len(given), 1),
        }
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("charters", type=Path)
    parser.add_argument("--model", help="a pipeline's folder or package; the bundled one if absent")
    parser.add_argument("--output", type=Path, help="a JSON file for the scores")
    args = parser.parse_args()
    with args.charters.open(encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    docs = chartula.load(args.model).pipe(record["text"] for record in records)
    scores = score(
        [
            (doc._.issued, doc.user_data.get("year_in_doubt", False), record["date"])
            for doc, record in zip(docs, records, strict=True)
        ]
    )
    for name, result in scores.items():
        print(
            f"{name}: given for {result['given']} of {result['charters']} charters "
            f"({result['given_percent']:.1f}%), right for {result['right']} of those "
            f"({result['right_percent']:.1f}%); {result['wrong_in_doubt']} of the others are "
            "one year off and marked as in doubt"
        )
    if args.output:
        args.output.parent.mkdir(parents=True, exist_ok=True)
        args.output.write_text(json.dumps(scores, indent=2) + "\n")


if __name__ == "__main__":
    main()
