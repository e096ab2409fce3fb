"""The year of a date, and where it ends when the number of a day follows it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from chartula.index.rules.datewords import Word, kinds_of
from chartula.index.rules.numbers import compose
from chartula.index.rules.numerals import Numeral
from chartula.index.rules.spelling import fold

FIRST_YEAR, LAST_YEAR = 550, 1799
ERA_LEAD = 38
_LONGEST_RUN = 24
_RUN = re.compile(r"N(?:[&,]*N)*")
# The words between `anno` and its number name no feast: anno Domini nostri Jesu Christi.
_FORMULA = re.compile(r"[AE][AS?H,]*$")


class Split(NamedTuple):
    """A year with the words that remain. `strain` counts what is unusual in reading them so."""

    year: int | None
    rest: list[Word]
    strain: int = 0


def _numerals(found: list[Word]) -> list[Numeral]:
    return [word.meaning for word in found if word.kind != ","]


def _year_runs(found: list[Word], kinds: str) -> Iterator[tuple[int, int]]:
    for run in _RUN.finditer(kinds):
        for index in range(*run.span()):
            if kinds[index] == "N" and found[index].meaning.value >= 500:
                yield index, run.end()
                break


def _strain(year: list[Word], rest: list[Word], era: bool) -> int | None:
    """None if a scribe cannot have meant these numerals as a year and then a day."""
    numerals, day = _numerals(year), [word.meaning for word in rest if word.kind == "N"]
    strain = kinds_of(year).count(",") + (compose(numerals, strict=True) is None)
    strain += not era and any(numeral.feminine for numeral in numerals)
    last, before = numerals[-1], numerals[max(len(numerals) - 2, 0)]
    if rest:
        if any(numeral.value > 31 for numeral in day):
            return None
        # quinquagesimo vicesimo | quinta die: a day's numerals agree in gender.
        strain += len(day) > 1 and day[0].ordinal and day[-1].feminine and not day[0].feminine
        strain += rest[0].kind == "&"
    # Who writes MCCLXX, or spells out the tens, does not add the units apart in figures.
    compact = before.figures and before.value > 1000 and before.value % 100 > 0
    spelt = before.ordinal and before.value < 100
    return strain + (len(numerals) > 1 and last.figures and (compact or spelt))


def _count_strain(rest: list[Word], following: list[Word]) -> bool:
    """A day's number is seldom followed by a comma, or by `kalendis`, which is the day itself.

    `kalendas` tells nothing: scribes write it with a count and without.
    """
    if not rest or not following:
        return False
    if following[0].kind == ",":
        return kinds_of(following[1:2]) in ("K", "D", "M")
    return rest[0].kind != "," and fold(following[0].text) in ("calendis", "nonis", "idibus")


def split_year(found: list[Word]) -> list[Split]:
    """Every way to read a year from the words; one without a year if there is none."""
    kinds = kinds_of(found)
    runs = list(_year_runs(found, kinds))
    era = "E" in kinds
    if len(runs) == 2 and era:  # both reckonings: leave the era's out
        start, end = next((run for run in runs if run[0] > kinds.index("E")), runs[1])
        return split_year([word for word in found[:start] + found[end:] if word.kind != "E"])
    if len(runs) != 1:
        return [] if runs else [Split(None, _without_formula(found, kinds))]
    start, end = runs[0]
    formula = _FORMULA.search(kinds, max(start - 16, 0), start)
    before = [*found[: formula.start() if formula else start], Word("Y")]
    damaged = kinds[start - 1 : start] == "!" or kinds[end:].lstrip("&").startswith("!")
    splits = []
    for cut in range(start + 1, min(end, start + _LONGEST_RUN) + 1):
        if kinds[cut - 1] != "N" or (damaged and "," not in kinds[cut:end]):
            continue
        strain = _strain(found[start:cut], found[cut:end], era)
        number = None if strain is None else compose(_numerals(found[start:cut]))
        if strain is None or number is None or not FIRST_YEAR <= number <= LAST_YEAR:
            continue
        if cut == end and number % 100 == 0 and re.match(r"&?\?|,!", kinds[end:]):
            continue  # the unread word may be the rest of the year
        strain += _count_strain(found[cut:end], found[end:])
        splits.append(Split(number - ERA_LEAD * era, before + found[cut:], strain))
    return splits


def _without_formula(found: list[Word], kinds: str) -> list[Word]:
    """Without a year too short to read (`anno etc. LXXVII`), which must not pass for a day."""
    match = re.search(r"[AE][AS?H]*N[N&]*", kinds)
    if not match or (kinds.startswith("K", match.end()) and "?" in match[0]):  # anno quo supra
        return found
    return [*found[: match.start()], Word("Y"), *found[match.end() :]]
