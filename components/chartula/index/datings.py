"""A charter's dates, read whole: a tagger may cut one short, or into several spans."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from chartula.index.layout import Stretch
from chartula.index.rules.dates import Reading, read_date
from chartula.index.rules.datewords import date_words, kinds_of
from chartula.index.rules.years import FIRST_YEAR

# The text between two token offsets.
Words = Callable[[int, int], str]

# In tokens: how far a date may reach beyond its span, or stand from the words that go with it.
NEAR = 20
_AWAITS_YEAR = re.compile(r"[AE][AESH,]*$")
_AWAITS_FEAST = re.compile(r"(?:^|[AHRDW><])[S&]*$")
# What shows a date beyond doubt: a year after anno, a day of a month, or a feast.
_EVIDENT = re.compile(r"[AE][AESH,]*Y|K,?M|[NDm]m?M|[RDH><]H+S|[R><]S")
_UNITS = re.compile(",N")
_AFTER_COMMA = re.compile(r",[N&]*$")


class Dating(NamedTuple):
    start: int
    end: int
    text: str
    reading: Reading | None

    @property
    def year(self) -> int | None:
        return self.reading and self.reading.year


@lru_cache(maxsize=16384)
def _kind(token: str) -> str:
    """The token's kind of date word, Y for the start of a year; empty for one to pass over."""
    found = date_words(token)
    if found and found[0].kind == "N":
        # Digits are too often a note's mark.
        return "Y" if found[0].meaning.value >= FIRST_YEAR else "" if token.isdigit() else "N"
    return kinds_of(found)[:1]


def _kind_at(token: int, words: Words) -> str:
    text = words(token, token + 1)
    is_note = len(text) == 1 and text.islower() and words(token, token + 2).endswith(")")
    return "" if is_note else _kind(text)


def _counts(token: int, words: Words) -> bool:
    return _kind_at(token, words) == "N"


def _reach_on(own: Dating, limit: int, words: Words) -> int:
    """Past the date words that follow a span."""
    reached, seen = own.end, ""
    # After a whole century, a small number may as well count the king's years.
    is_round = own.year is not None and own.year % 1000 == 0
    for token in range(own.end, limit):
        kind = _kind_at(token, words)
        if kind == "J" and own.year and _UNITS.fullmatch(seen) and _counts(token + 1, words):
            return token  # `M CC XC. tercio indictione sexta`: the indiction has its own number
        if kind in ("?", "J") or (kind in ("A", "E", "Y") and own.year):
            break
        if kind == "Y" and not _AWAITS_YEAR.search(kinds_of(date_words(own.text)) + seen):
            break
        if kind == "S" and not _AWAITS_FEAST.search(seen):
            break
        # After a comma, a number belongs to the date only if a month or the like follows it, or
        # if the year lacks its last figures.
        joins = is_round or not _AFTER_COMMA.search(seen)
        if kind in ("M", "S", "W", "Y") or (kind in ("N", "!") and joins):
            reached = token + 1
        seen += kind
    return reached


def _reach_back(start: int, limit: int, words: Words) -> int:
    """Before the count, weekday or `era` that precedes a span."""
    reached = start
    for token in range(start - 1, limit - 1, -1):
        kind = _kind_at(token, words)
        if kind == "J":
            return start
        if kind in ("?", "S", "A", "M", "K", "Y"):
            break
        if kind in ("N", "!", "P", "W", "F", "R", "E", "U"):
            reached = token
    return reached


def _read(start: int, end: int, words: Words) -> Dating:
    text = words(start, end)
    return Dating(start, end, text, read_date(text))


def _with_indiction(date: Dating, others: Sequence[Stretch], words: Words) -> Dating:
    """The indiction can tell where the year ends in `M CC XL III non. iunii`."""
    for start, end, label in others:
        near = date.start - NEAR < start < date.end + NEAR
        if label == "TIM" and near and _kind_at(start, words) == "J":
            text = f"{date.text}, {words(start, end)}"
            return date._replace(text=text, reading=read_date(text))
    return date


def _widen(own: Dating, floor: int, limit: int, words: Words) -> Dating:
    start = _reach_back(own.start, max(floor, own.start - NEAR), words)
    end = _reach_on(own, min(limit, own.end + NEAR), words)
    if (start, end) == (own.start, own.end):
        return own
    wide = _read(start, end, words)
    # What follows a whole date and spoils its day is no part of it.
    spoilt = own.reading and own.reading.day and not (wide.reading and wide.reading.day)
    return own if spoilt and start == own.start and wide.year == own.year else wide


def _limit(after: Sequence[Stretch], end: int, length: int, words: Words) -> int:
    """Where the next entity begins, unless it is the year's last figures taken for a name."""
    for start, _, label in after:
        first = words(start, start + 1) if start >= end else ""
        if first and (label in ("DAT", "TIM") or len(first) == 1 or _kind(first) != "N"):
            return start
    return length


def _join(first: Dating, second: Dating, words: Words) -> Dating | None:
    """The two as one date, if only punctuation divides them."""
    gap = range(first.end, second.start)
    if len(gap) > 3 or any(_kind_at(token, words) not in ",&" for token in gap):
        return None
    return whole if (whole := _read(first.start, second.end, words)).year else None


def untagged(clauses: Sequence[Stretch], dates: Sequence[Dating], words: Words) -> list[Stretch]:
    """The dates in the dating clauses that have no span."""
    taken = {token for date in dates for token in range(date.start, date.end)}
    kinds = [
        (token, kind)
        for start, end, _ in clauses
        for token in range(start, end + 1)
        if (kind := "?" if token in taken or token == end else _kind_at(token, words))
    ]
    matches = _EVIDENT.finditer("".join(kind for _, kind in kinds))
    return [(kinds[m.start()][0], kinds[m.end() - 1][0] + 1, "DAT") for m in matches]


def read_datings(spans: Sequence[Stretch], words: Words, length: int) -> list[Dating]:
    """`spans` are the DAT spans and the entities that bound them, in reading order."""
    dates: list[Dating] = []
    floor = 0
    for index, (start, end, label) in enumerate(spans):
        if label == "DAT" and not (dates and end <= dates[-1].end):
            limit = _limit(spans[index + 1 : index + NEAR], end, length, words)
            date = _widen(_read(start, end, words), floor, limit, words)
            if dates and (whole := _join(dates[-1], date, words)):
                date = whole
                dates.pop()
            if date.reading is None:
                date = _with_indiction(date, spans[max(index - 2, 0) : index + 3], words)
            dates.append(date)
            end = date.end
        if end > floor:
            floor = end
    return dates
