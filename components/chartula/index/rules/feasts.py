"""The feast that some words name, from the table in feasts.toml."""

import tomllib
from collections.abc import Iterator
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

from chartula.index.rules import julian
from chartula.index.rules.spelling import Lexicon


class Feast(NamedTuple):
    """`days` has several entries where the words leave the day open."""

    words: frozenset[str]
    days: tuple[str, ...]

    @property
    def movable(self) -> bool:
        return self.days[0][0] in "EA"

    @property
    def is_season(self) -> bool:
        """Lent and Advent name a day only through their Sundays."""
        return not self.words.isdisjoint(("lent", "advent")) and len(self.words) == 1

    @property
    def has_week(self) -> bool:
        """`feria tertia Pasche` is the Tuesday after; so too for Pentecost."""
        return self.days in (("E+0",), ("E+49",))

    def day_numbers(self, year: int) -> Iterator[int]:
        for day in self.days:
            if self.movable:
                yield (julian.easter if day[0] == "E" else julian.advent)(year) + int(day[1:])
            else:
                # The leap day comes before St Matthias, and so moves him to the 25th.
                leap = day == "02-24" and year % 4 == 0
                yield julian.day_number(year, int(day[:2]), int(day[3:]) + leap)


_TABLE = tomllib.loads(files(__package__).joinpath("feasts.toml").read_text(encoding="utf-8"))
_OCCASIONS = frozenset(_TABLE["occasions"])
_SHARED = _TABLE["occasions"] | _TABLE["names"]
FEASTS = [
    Feast(frozenset(key.split()), tuple(days.split())) for key, days in _TABLE["days"].items()
]
FEAST_WORDS = Lexicon(
    list(_SHARED.items())
    + [(word, word.replace("/", " ")) for f in FEASTS for word in sorted(f.words - _SHARED.keys())]
)


@lru_cache(maxsize=2048)
def find_feast(words: frozenset[str]) -> Feast | None:
    """The feast that accounts best for these meanings of FEAST_WORDS, unless two differ."""
    occasions = words & _OCCASIONS
    named = [f for f in FEASTS if f.words <= words and (not occasions or f.words & occasions)]
    named = [f for f in named if not any(f.words < other.words for other in named)]
    # A bare Mary, John or Lent yields to any feast with a day of its own: Marie Magdalene.
    named = [f for f in named if len(f.days) == 1 and not f.is_season] or named
    return named[0] if len({f.days for f in named}) == 1 else None
