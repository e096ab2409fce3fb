import pytest

from chartula.index.rules import julian


def computus(year):
    """Easter from the golden number's full moon, as the medieval tables have it."""
    moons = [36, 25, 44, 33, 22, 41, 30, 49, 38, 27, 46, 35, 24, 43, 32, 21, 40, 29, 48]
    day = julian.day_number(year, 3, 1) + moons[year % 19]
    while julian.weekday(day) != julian.SUNDAY:
        day += 1
    return day


def test_easter_is_that_of_the_tables():
    assert all(julian.easter(year) == computus(year) for year in range(550, 1583))


def test_known_days():
    assert julian.weekday(julian.day_number(1066, 10, 14)) == 6  # Hastings, a Saturday
    assert julian.weekday(julian.day_number(1214, 7, 27)) == 0  # Bouvines, a Sunday
    assert julian.date_of(julian.easter(1282) + 1) == (1282, 3, 30)  # the Sicilian Vespers
    assert julian.date_of(julian.day_number(1300, 2, 28) + 1) == (1300, 2, 29)


def test_advent_has_four_sundays_before_christmas():
    for year in range(1200, 1228):
        days = range(julian.advent(year), julian.day_number(year, 12, 25))
        assert julian.weekday(days[0]) == julian.SUNDAY
        assert sum(julian.weekday(day) == julian.SUNDAY for day in days) == 4


def test_roman_days_name_each_day_of_a_common_year_once():
    named = [
        julian.roman_day(1201, month, mark, count)
        for month in range(1, 13)
        for mark in ("kalends", "nones", "ides")
        for count in range(1, 32)
    ]
    first = julian.day_number(1201, 1, 1)
    assert sorted(filter(None, named)) == [julian.date_of(first + n) for n in range(365)]


@pytest.mark.parametrize(("count", "day"), [(7, 23), (6, 24), (5, 26), (2, 29)])
def test_a_leap_year_doubles_the_sixth_kalends_of_march(count, day):
    assert julian.roman_day(1300, 3, "kalends", count) == (1300, 2, day)
