"""The day that the words of a date name, once its year is taken out."""

import re
from collections.abc import Callable
from typing import NamedTuple

from chartula.index.rules import julian
from chartula.index.rules.datewords import OCTAVE, Word, kinds_of
from chartula.index.rules.feasts import Feast, find_feast
from chartula.index.rules.julian import SUNDAY, Date
from chartula.index.rules.numbers import compose


class Day(NamedTuple):
    """`dates` gives, for a year, each date that the words can mean; None if they were not read."""

    dates: Callable[[int], list[Date]] | None = None
    month: int | None = None
    weekday: int | None = None
    by_feast: bool = False
    needs_year: bool = False
    # Numbers, and words that ask for one, that found no place.
    unused: int = 0


_NUMBER = r"N(?:&?N)*"
_FERIA = re.compile(r"FN(?![KM]|Dm?M)|ND?F(?!N(?![KM]|Dm?M))")
_ROMAN = re.compile(rf"(?:({_NUMBER}|P)&?D?,?<?)?(K),?m?(M)(?:,?({_NUMBER}))?")
_COUNTED = re.compile(
    rf"(?<!D)({_NUMBER}|U)&?(?:D(?![WHSR><])|(?=X?m?M))|(?<=[DM])({_NUMBER}|U)(?![N&]*(?:W|D[WHSR]))"
)
_FEAST = re.compile(r"([NW><IR]*)S[S?]*W?")
# One step away from a feast, read from the right.
_STEP = re.compile(r"(?:(?:NW|WN|W)[><]|W?IR|R|NW|WN|W)$")
# feria quinta (infra ebdomadam) Pasche
_IDLE = re.compile(r"(?<=W)I?w")
_FRENCH_FIRST = ("premier", "second")
_Step = Callable[[int], list[int]]


def _value(found: list[Word], match: re.Match[str], group: int) -> int:
    """The number in a group, or 0 if its numerals make none."""
    return compose([word.meaning for word in found[slice(*match.span(group))]]) or 0


def _name_ferias(found: list[Word]) -> list[Word]:
    while match := _FERIA.search(kinds_of(found)):
        feria = found[match.start() + match[0].index("N")].meaning.value
        named = Word("W", feria - 1) if feria <= 7 else Word("!")
        found = [*found[: match.start()], named, *found[match.end() :]]
    return found


def _by_kalends(found: list[Word], kinds: str, match: re.Match[str]) -> Day:
    mark, month = found[match.start(2)], found[match.start(3)].meaning
    group = 1 if match[1] else 4
    count = 2 if match[1] == "P" else _value(found, match, group) if match[group] else 1
    unused = kinds.count("N") - (match[group] or "").count("N")
    before = kinds[match.start() - 1 : match.start()]
    # What stands unread before the mark may be its count.
    unread = before == "!" or (not match[1] and before in ("?", ">", "<", "R", "~"))
    if unread or not count or not julian.roman_day(1200, month, mark.meaning, count):
        return Day(unused=kinds.count("N"))
    return Day(
        lambda year: list(filter(None, [julian.roman_day(year, month, mark.meaning, count)])),
        unused=unused,
    )


def _by_number(found: list[Word], kinds: str, month: int) -> Day | None:
    matches = [
        match
        for match in _COUNTED.finditer(kinds)
        # In `quinto mense maio` the number ends the year.
        if match.end() == len(found) or found[match.end()].text != "mense" or "D" in kinds
    ]
    if len(matches) != 1 or "~" in kinds or "!" in kinds[: matches[0].start()][-2:]:
        return None
    match, group = matches[0], matches[0].lastindex or 0
    last = match[group] == "U"
    count = found[match.start(group)].meaning if last else _value(found, match, group)
    if not 1 <= count <= 31:
        return None

    def dates(year: int) -> list[Date]:
        length = julian.month_length(year, month)
        day = length + 1 - count if last or "X" in kinds else count
        return [(year, month, day)] if 1 <= day <= length else []

    return Day(dates, month, unused=kinds.count("N") - match[group].count("N"))


def _step(step: list[Word], feast: Feast | None) -> _Step | None:
    """`feast` is given for the step that stands next to its name."""
    meanings = {word.kind: word.meaning for word in step}
    weekday, offset = meanings.get("W"), meanings.get("R")
    weeks = 7 * (meanings["N"].value - 1) if "N" in meanings else 0
    if step[0].kind == "N" and not (meanings["N"].feminine or step[0].text in _FRENCH_FIRST):
        return None  # the end of the year, not a count of Sundays
    season = feast is not None and feast.is_season
    if "I" in meanings:
        if offset != OCTAVE:
            return None
        if weekday is None:
            return lambda day: list(range(day + 1, day + OCTAVE + 1))
        return lambda day: [julian.next_weekday(day, weekday, 1)]
    if weekday is None:
        return None if season else lambda day: [day + meanings["R"]]
    if ">" in meanings or "<" in meanings:
        sign = 1 if ">" in meanings else -1
        return lambda day: [julian.next_weekday(day, weekday, sign) + sign * weeks]
    if season:
        return (lambda day: [day + weeks]) if weekday == SUNDAY else None
    if weeks:
        return None
    if feast is not None and feast.has_week and weekday < 6:  # its Saturday may be the eve
        return lambda day: [day + weekday]
    return lambda day: [day] if julian.weekday(day) == weekday else []


def _by_feast(found: list[Word]) -> Day | None:
    found = [word for word in found if word.kind not in ",&HDMmAY"]
    if idle := _IDLE.search(kinds_of(found)):
        del found[slice(*idle.span())]
    if not (match := _FEAST.fullmatch(kinds_of(found))):
        return None
    feast = find_feast(frozenset(word.meaning for word in found if word.kind == "S"))
    prefix = found[: match.end(1)]
    if feast is None or (feast.is_season and not prefix):
        return None
    needs_year = feast.movable or any(word.kind in "><I" for word in prefix)
    steps: list[_Step] = []
    while prefix:
        # A weekday that only accompanies a fixed day is checked later, against the year.
        if kinds_of(prefix) == "W" and not needs_year:
            break
        if not (match := _STEP.search(kinds_of(prefix))):
            return None
        if not (step := _step(prefix[match.start() :], None if steps else feast)):
            return None
        steps.append(step)
        prefix = prefix[: match.start()]

    def from_feast_of(year: int) -> list[Date]:
        days = list(feast.day_numbers(year))
        for step in steps:
            days = [moved for day in days for moved in step(day)]
        return [julian.date_of(day) for day in days]

    def dates(year: int) -> list[Date]:
        found = from_feast_of(year)
        # The octave of Christmas in a year is that of the Christmas before.
        for other in {date[0] for date in found} - {year}:
            found += from_feast_of(2 * year - other)
        return [date for date in found if date[0] == year]

    return Day(dates, by_feast=True, needs_year=needs_year)


def read_day(found: list[Word]) -> Day:
    """A day of the month outranks a feast that is named beside it."""
    found = _name_ferias(found)
    kinds = kinds_of(found)
    months = {word.meaning for word in found if word.kind == "M"}
    month = next(iter(months)) if len(months) == 1 and "K" not in kinds else None
    weekday = found[kinds.index("W")].meaning if "W" in kinds else None
    day: Day | None = None
    if "K" in kinds:
        if kinds.count("K") == 1 and (match := _ROMAN.search(kinds)):
            day = _by_kalends(found, kinds, match)
    elif month and ("N" in kinds or "U" in kinds):
        day = _by_number(found, kinds, month)
    if day is None and "S" in kinds and len(months) < 2:
        day = _by_feast(found)
    if day is None:
        day = Day(unused=kinds.count("N") + ("DM" in kinds or "DmM" in kinds or "F" in kinds))
    return day._replace(month=month, weekday=weekday)
