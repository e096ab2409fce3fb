"""Days of the Julian calendar, counted so that they can be added to."""

from functools import cache, lru_cache

from convertdate import holidays, julian

Date = tuple[int, int, int]

SUNDAY = 0


@lru_cache(maxsize=4096)
def day_number(year: int, month: int, day: int) -> int:
    return int(julian.to_jd(year, month, day) + 0.5)


def date_of(number: int) -> Date:
    year, month, day = julian.from_jd(number - 0.5)
    return year, month, int(day)


def month_length(year: int, month: int) -> int:
    return int(julian.month_length(year, month))


def weekday(number: int) -> int:
    """From 0 for Sunday: one less than the feria."""
    return (number + 1) % 7


def next_weekday(number: int, wanted: int, step: int) -> int:
    """The first such weekday after (`step` 1) or before (-1) the day, never the day itself."""
    return number + step * (((wanted - weekday(number)) * step - 1) % 7 + 1)


@cache
def easter(year: int) -> int:
    # The whole Latin church kept this Easter until 1582; convertdate's "western" is Gregorian.
    return day_number(*julian.from_gregorian(*holidays.easter(year, church="orthodox")))


def advent(year: int) -> int:
    return next_weekday(day_number(year, 11, 26), SUNDAY, 1)


def roman_day(year: int, month: int, mark: str, count: int) -> Date | None:
    """The day `count` of the `kalends`, `nones` or `ides` of a month, counting both ends.

    The kalends of January are counted in the December of the same `year`.
    """
    nones = 7 if month in (3, 5, 7, 10) else 5
    if mark != "kalends":
        marked, first = (nones, 2) if mark == "nones" else (nones + 8, nones + 1)
        return (year, month, marked + 1 - count) if marked + 1 - count >= first else None
    if count == 1:
        return year, month, 1
    month = month - 1 or 12
    # A leap year doubles the sixth kalends of March, so the days before it keep their count.
    length = 28 if month == 2 and count >= 6 else month_length(year, month)
    day = length + 2 - count
    return (year, month, day) if day > (15 if month in (3, 5, 7, 10) else 13) else None
