"""The results as tables of strings, which the Markdown and the HTML report share."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

Scores = Mapping[str, Any]


class Table(NamedTuple):
    title: str
    note: str
    rows: list[dict[str, str]]  # by column name

    @property
    def columns(self) -> list[str]:
        """Those that hold something."""
        names = dict.fromkeys(name for row in self.rows for name in row)
        return [name for name in names if any(row.get(name) for row in self.rows)]


def percent(fraction: float | None, sign: str = "") -> str:
    return "" if fraction is None else f"{100 * fraction:{sign}.1f}"


def describe(results: Scores) -> str:
    size = "The reference has {texts:,} texts, {words:,} words and {spans:,} spans. "
    task = (
        " Its persons and places follow other boundary rules, so a name counts when it is touched."
    )
    text = size.format(**results["reference"]) + "Scores are percentages."
    return text + task if results["task"] == "names" else text


def named_runs(results: Scores) -> Iterator[tuple[str, Scores]]:
    for name, system in results["systems"].items():
        for number, run in enumerate(system["runs"], 1):
            yield f"{name}, run {number}" if len(system["runs"]) > 1 else name, run


def summary(results: Scores) -> list[Table]:
    systems = [_system(name, s, results) for name, s in results["systems"].items()]
    comparisons = [
        {
            "system": row["second"],
            "match": row["match"],
            "F1 difference": percent(row["difference"], "+"),
            "95% interval": _range(row["interval"], "+"),
            "spans gained": str(row["mcnemar"]["only_second"]),
            "spans lost": str(row["mcnemar"]["only_first"]),
            "McNemar p": f"{p:.2g}" if (p := row["mcnemar"]["p"]) >= 1e-4 else "under 0.0001",
        }
        for row in results["comparisons"]
    ]
    tables = [
        Table(
            "Systems",
            "Intervals come from resampling charters. ± is the standard deviation over runs.",
            systems,
        ),
        Table(
            f"Against {next(iter(results['systems']))}",
            "McNemar's test takes each system's first run, and sees only which reference spans it "
            "finds. The interval also counts spurious spans.",
            comparisons,
        ),
    ]
    return [table for table in tables if table.rows]


def _system(name: str, system: Scores, results: Scores) -> dict[str, str]:
    runs = system["runs"]
    row = {"system": name, "runs": str(len(runs)) if len(runs) > 1 else ""}
    for match in results["matches"]:
        row[f"{match} F1"] = mean_and_spread(system[match])
        row[f"{match}, 95%"] = _range(system[match]["interval"])
    if results["task"] == "names":
        for kind in ("person", "place"):
            found = [run["spans"]["per_label"].get(kind) for run in runs]
            row[f"{kind} F1"] = percent(fmean(f["overlap"]["f"] if f else 0 for f in found))
    elif results["matches"]:
        row["macro exact F1"] = percent(fmean(run["spans"]["macro_exact"] for run in runs))
    speeds = [run["words_per_second"] for run in runs if run["words_per_second"]]
    row["zones"] = mean_and_spread(system["zones"]) if system["zones"] else ""
    row["words/s"] = f"{fmean(speeds):,.0f}" if speeds else ""
    return row


def mean_and_spread(spread: Scores) -> str:
    return percent(spread["mean"]) + ("" if spread["sd"] is None else f" ± {percent(spread['sd'])}")


def _range(bounds: Sequence[float], sign: str = "") -> str:
    return " to ".join(percent(bound, sign) for bound in bounds)


def details(run: Scores) -> list[Table]:
    """The tables of one run."""
    languages = [
        {"language": language, **_matches(scores["spans"] or {})}
        | {"zones": percent((scores["zones"] or {}).get("accuracy"))}
        for language, scores in run["per_language"].items()
    ]
    outcomes = [
        {"label": label, **{kind: str(count) for kind, count in counts.items()}}
        for label, counts in run.get("outcomes", {}).items()
    ]
    zones = (run["zones"] or {}).get("per_zone", {})
    tables = [
        Table("Labels", confidence_note(run), _labels(run["spans"])),
        Table("Languages", "", languages),
        Table("Outcomes", "An incorrect span has the right label and wrong bounds.", outcomes),
        Table("Unseen in training", "Only wordings that are new.", _labels(run.get("unseen"))),
        Table("Tags", "Counted in tokens.", _counted("tag", run.get("tags", {}))),
        Table("Zones", "Counted in words.", _counted("zone", zones)),
        Table("Agreement", "Cohen's kappa over words.", _kappas(run["agreement"])),
    ]
    return [table for table in tables if table.rows]


def confidence_note(run: Scores) -> str:
    notes = []
    if run.get("sweep"):
        notes.append(f"Threshold {run['sweep']['threshold']:.2f}, chosen on dev.")
    if run.get("calibration"):
        notes.append(f"Expected calibration error {percent(run['calibration']['ece'])}.")
    return " ".join(notes)


def _prf(scores: Scores, prefix: str = "") -> dict[str, str]:
    return {prefix + name: percent(scores[name[0].lower()]) for name in ("P", "R", "F1")}


def _matches(scores: Scores) -> dict[str, str]:
    row: dict[str, str] = {}
    for match in ("exact", "overlap"):
        row |= _prf(scores[match], f"{match} ") if match in scores else {}
    return row | {"spans": str(scores.get("support", ""))}


def _labels(scores: Scores | None) -> list[dict[str, str]]:
    rows = [*scores["per_label"].items(), ("all", scores)] if scores else []
    return [{"label": label, **_matches(row)} for label, row in rows]


def _counted(column: str, rows: Scores) -> list[dict[str, str]]:
    return [{column: name, **_prf(r), "support": str(r["support"])} for name, r in rows.items()]


def _kappas(agreement: Scores | None) -> list[dict[str, str]]:
    rows = [*agreement["per_label"].items(), ("zones", agreement["zones"])] if agreement else []
    return [{"label": label, "kappa": percent(value)} for label, value in rows if value is not None]
