"""A date as the Julian calendar has it, at the precision that its words give."""

from functools import lru_cache
from typing import NamedTuple, NotRequired, TypedDict

from chartula.index.rules import julian
from chartula.index.rules.datewords import FROM_CHRISTMAS, Word, date_words, kinds_of
from chartula.index.rules.days import Day, read_day
from chartula.index.rules.julian import Date
from chartula.index.rules.numbers import compose
from chartula.index.rules.years import split_year

# Later charters may follow the Gregorian calendar, with other weekdays and another Easter.
LAST_JULIAN_YEAR = 1582
MOST_WORDS = 200


class DateValue(TypedDict):
    date: str
    year_in_doubt: bool
    alternative: NotRequired[str]


class Reading(NamedTuple):
    """`alternative` is the date if the scribe's year did not begin on 1 January."""

    year: int | None
    month: int | None = None
    day: int | None = None
    year_in_doubt: bool = False
    alternative: Date | None = None

    @property
    def iso(self) -> str:
        return _iso(self.year, self.month, self.day)

    @property
    def value(self) -> DateValue:
        value = DateValue(date=self.iso, year_in_doubt=self.year_in_doubt)
        if self.alternative:
            value["alternative"] = _iso(*self.alternative)
        return value


def _iso(year: int | None, month: int | None, day: int | None) -> str:
    head = "-" if year is None else f"{year:04}"
    return head + (f"-{month:02}" if month else "") + (f"-{day:02}" if month and day else "")


def _shared(readings: list[Reading]) -> Reading:
    """What readings of one year have in common."""
    year, month, day, *_ = first = readings[0]
    if all(reading == first for reading in readings):
        return first
    same_month = all(reading.month == month for reading in readings)
    same_day = same_month and all(reading.day == day for reading in readings)
    doubt = any(reading.year_in_doubt for reading in readings)
    return Reading(year, month if same_month else None, day if same_day else None, doubt)


def _dates(day: Day, year: int) -> list[Date]:
    if day.dates is None or (day.needs_year and year > LAST_JULIAN_YEAR):
        return []
    return [date for date in day.dates(year) if day.month in (None, date[1])]


def _on_weekday(day: Day, dates: list[Date]) -> list[Date]:
    if day.weekday is None:
        return dates
    return [date for date in dates if julian.weekday(julian.day_number(*date)) == day.weekday]


def _without_year(day: Day) -> Reading | None:
    dates = [] if day.needs_year else _dates(day, 1200) + _dates(day, 1201)  # leap and common
    reading = _shared([Reading(None, *date[1:]) for date in dates] or [Reading(None, day.month)])
    return reading if reading.month else None


def _other_style(day: Day, year: int, dates: list[Date], spring: bool) -> list[Date]:
    """The dates meant if the year began at Christmas or, with `spring`, on 25 March or Easter."""
    if any(date[1:] >= (12, 25) for date in dates):
        return [date for date in _dates(day, year - 1) if date[1:] >= (12, 25)]
    if not spring or (dates and min(date[1] for date in dates) > 4):
        return []
    new_year = max(julian.easter(year + 1), julian.day_number(year + 1, 3, 25))
    return [date for date in _dates(day, year + 1) if julian.day_number(*date) < new_year]


def _with_year(day: Day, year: int, styles: str) -> Reading:
    """`styles` holds c if the year may begin at Christmas, and s if in spring."""
    written = _dates(day, year)
    others = _on_weekday(day, _other_style(day, year, written, "s" in styles)) if styles else []
    # A weekday that fits no reading is the scribe's slip, or a sign that we misread the feast.
    dates = _on_weekday(day, written) or (written if others or not day.by_feast else [])
    if not dates:
        months = {None, 12} if styles else set()
        doubt = day.month in months or ("s" in styles and day.month in (1, 2, 3, 4))
        return Reading(year, day.month, None, doubt, others[0] if len(others) == 1 else None)
    alternative = others[0] if len(others) == len(dates) == 1 else None
    return _shared([Reading(*date, bool(others), alternative) for date in dates])


def _take_indiction(found: list[Word]) -> tuple[list[Word], int | None]:
    kinds = kinds_of(found)
    if (start := kinds.find("JN")) < 0:
        return found, None
    # Its number stops short of a day's: indictione VI VIII kalendas.
    for end in (start + 3, start + 2) if kinds.startswith("JNN", start) else (start + 2,):
        number = compose([word.meaning for word in found[start + 1 : end]])
        if number and number <= 15:
            return [*found[:start], Word(","), *found[end:]], number
    return found, None


@lru_cache(maxsize=4096)
def read_date(text: str) -> Reading | None:
    """None where the words give neither a year nor a month, or can mean different years."""
    found = date_words(text)
    if len(found) > MOST_WORDS:
        return None
    found, indiction = _take_indiction(found)
    options = [(read_day(split.rest), split) for split in split_year(found)]
    if not options:
        return None
    if options[0][1].year is None:
        return _without_year(options[0][0])
    fewest = min(day.unused for day, _ in options)
    options = [(day, split) for day, split in options if day.unused == fewest]
    if indiction and len(options) > 1:
        # The indiction may turn in September, so each year has two.
        fitting = [o for o in options if (indiction - (o[1].year or 0) - 3) % 15 in (0, 1)]
        options = fitting or options
    least = min(split.strain for _, split in options)
    options = [(day, split) for day, split in options if split.strain == least]
    day, (year, _, _) = options[0]
    if year is None or len(options) > 1:
        return None
    from_christmas = any(word.meaning == FROM_CHRISTMAS for word in found)
    return _with_year(day, year, "" if "E" in kinds_of(found) else "c" if from_christmas else "cs")
