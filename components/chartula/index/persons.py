"""Groups the mentions of persons. A shared name alone is never enough."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import combinations, zip_longest

import regex

from chartula.index.charters import Charter, Name, with_bynames
from chartula.index.houses import House
from chartula.index.names import given_key
from chartula.index.sounds import words
from chartula.index.traits import Traits, read_traits

LONGEST_CAREER = 60  # years from a person's first mention to the last
LONGEST_SILENCE = 25  # years between two mentions

_SAID = regex.compile(
    r"(?:pre|supra|ante|sepe|iam|le|la|du|au|dessus|deuant|sobre)?"
    r"(?:dict(?:us|a|[ioe]|[ua]m)|di[tz]e?|dich[oa])"
    r"|(?:prefat|memorat|prenominat|prelibat)(?:us|a|[ioe]|[ua]m)"
    r"|(?:i|eius|ei|eun|eo|ea|ean)dem|ips(?:e|a|ius|i|[ua]m|o)|icel(?:ui|l?e)"
)


class Person:
    """The mentions taken to be of one person, and all that they say."""

    __slots__ = ("facts", "initials", "marks", "names", "offices", "spellings", "years")

    def __init__(self, name: Name, traits: Traits) -> None:
        self.names = [name]
        self.spellings = set() if traits.abbreviated else {traits.given}
        self.initials = {traits.given} if traits.abbreviated else set()
        self.offices, self.marks, self.facts = traits.offices, traits.marks, traits.facts
        self.years = set() if name.charter.year is None else {name.charter.year}

    def _is_namesake(self, other: Person) -> bool:
        mine, theirs = self.spellings or self.initials, other.spellings or other.initials
        if not set(map(given_key, mine)).isdisjoint(map(given_key, theirs)):
            return True
        short, full = (theirs, mine) if self.spellings else (mine, theirs)
        return not (self.spellings and other.spellings) and any(
            spelling.startswith(tuple(short)) for spelling in full
        )

    def _is_contemporary(self, other: Person) -> bool:
        if not self.years or not other.years:
            return True
        firsts, lasts = (min(self.years), min(other.years)), (max(self.years), max(other.years))
        return (
            max(lasts) - min(firsts) <= LONGEST_CAREER
            and max(firsts) - min(lasts) <= LONGEST_SILENCE
        )

    def could_be(self, other: Person) -> bool:
        return (
            self._is_namesake(other)
            and self._is_contemporary(other)
            and not any(
                question in self.facts and self.facts[question].isdisjoint(answers)
                for question, answers in other.facts.items()
            )
        )

    def absorb(self, other: Person) -> None:
        self.names += other.names
        other.names = []
        self.spellings |= other.spellings
        self.initials |= other.initials
        self.offices |= other.offices
        self.marks |= other.marks
        self.years |= other.years
        for question, answers in other.facts.items():
            self.facts.setdefault(question, set()).update(answers)

    def says_the_same(self, other: Person) -> bool:
        mine, theirs = (
            (p.marks, p.facts.keys(), bool(p.years), bool(p.spellings)) for p in (self, other)
        )
        return mine == theirs


def _join_by_marks(persons: Iterable[Person]) -> None:
    bearers: dict[Hashable, dict[Person, None]] = defaultdict(dict)
    # Full names and dated charters first: the others are only measured against them.
    for new in sorted(persons, key=lambda person: (not person.years, not person.spellings)):
        sharing = {person for mark in new.marks for person in bearers[mark] if person.names}
        fits = sorted(
            (person for person in sharing if person.could_be(new)),
            key=lambda person: (-len(person.names), person.names[0].id),
        )
        if not all(one.could_be(other) for one, other in combinations(fits, 2)):
            # It could be either of two people, so it joins only those as vague as itself.
            fits = [person for person in fits if person.says_the_same(new)]
            fits = fits if len(fits) == 1 else []
        keeper, *others = *fits, new
        for other in others:
            if keeper.could_be(other):
                keeper.absorb(other)
        for person in (keeper, new):
            for mark in person.marks if person.names else ():
                bearers[mark][person] = None


def _refers_back(name: Name) -> bool:
    """Dictus Petrus, ledit Jehan, idem dominus Otto, Petrus predictus."""
    start = name.phrase[0]
    before = words(name.charter.text[max(0, start - 20) : start])[-1:]
    after = [word for word in words(name.after(16))[:1] if not word.startswith(("di", "i", "e"))]
    return any(map(_SAID.fullmatch, (*before, *after)))


def _join_within(charter: Charter, persons: dict[Name, Person]) -> None:
    """Joins a name that says nothing more to the one person so named before in the charter."""
    earlier: dict[str, dict[Person, None]] = defaultdict(dict)
    for name in (name for name in charter.names if name in persons):
        person = persons[name]
        namesakes = earlier[given_key(min(person.spellings or person.initials))]
        if not person.marks and len(namesakes) == 1:
            [other] = namesakes
            same_office = person.offices & other.offices and name.role != "witness"
            if (same_office or _refers_back(name)) and other.could_be(person):
                other.absorb(person)
                persons[name] = other
                continue
        namesakes[person] = None


def group_persons(
    charters: list[Charter], places: dict[Name, str], houses: dict[Name, House]
) -> list[list[Name]]:
    """`charters` are in the calendar's order."""
    persons = [
        Person(name, read_traits(name, following, places, houses))
        for charter in charters
        for name, following in zip_longest(charter.names, charter.names[1:])
        if name.label == "PER" and not name.is_byname
    ]
    _join_by_marks(person for person in persons if person.marks)
    by_name = {name: person for person in persons for name in person.names}
    for charter in charters:
        _join_within(charter, by_name)
    return [with_bynames(person.names) for person in persons if person.names]
