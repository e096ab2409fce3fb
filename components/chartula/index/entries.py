"""The entries of the register, in its order."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from chartula.index.charters import Charter, Name
from chartula.index.headings import (
    best,
    capitalised,
    commonest,
    description,
    house_weight,
    joined,
    person_weight,
    place_heading,
)
from chartula.index.houses import is_naming, seat
from chartula.index.names import is_saint, naming_words
from chartula.index.sounds import words


@dataclass(slots=True, eq=False)
class Entry:
    id: str
    kind: str  # person, place or house
    heading: str
    description: str
    names: list[Name] = field(repr=False)  # in the calendar's order
    renamed: bool = False  # the heading is the user's
    forms: list[str] = field(init=False)  # the spellings, commonest first
    charters: list[Charter] = field(init=False, repr=False)
    years: tuple[int, int] | None = field(init=False)

    def __post_init__(self) -> None:
        self.forms = commonest([name.form for name in self.names if not name.is_byname])
        self.charters = list(dict.fromkeys(name.charter for name in self.names))
        years = [charter.year for charter in self.charters if charter.year is not None]
        self.years = (years[0], years[-1]) if years else None

    @property
    def title(self) -> str:
        if self.kind == "house":  # its description is its whole name
            return capitalised(self.description or self.heading)
        return joined(self.heading, self.description)


def sort_key(heading: str) -> str:
    """I, J and Y are one letter, as are U and V, and articles do not count."""
    return " ".join(naming_words(heading))


def _person(names: list[Name]) -> tuple[str, str]:
    names = [name for name in names if not name.is_byname] or names
    heading = best(
        (name.form for name in names), lambda f: person_weight(f) * (3 if " " in f else 1)
    )
    votes: dict[str, float] = defaultdict(float)
    for name in names:
        if rest := description(name):
            # The fullest of the usual phrases, where the name stands in the heading's case.
            votes[rest] += (
                min(len(name.children), 2) + 1 + 4 * (name.form == heading) - len(rest) / 50
            )
    return heading, max(votes, key=votes.__getitem__, default="")


def _house(names: list[Name], places: dict[Name, Entry]) -> tuple[str, str]:
    """Under its place, as in `Salem, monasterium de Salem`; else `Sancti Galli, ecclesia`."""
    form = best((name.form for name in names), house_weight)
    seats = Counter(places[place] for name in names if (place := seat(name)) in places)
    if seats:
        placed = best((name.form for name in names if seat(name)), house_weight)
        return seats.most_common(1)[0][0].heading, placed
    parts = form.split()
    opens = [any(is_naming(word) or is_saint(word) for word in words(part)) for part in parts]
    first = opens.index(True) if any(opens) else 0
    return " ".join(parts[first:]), form if first else ""


def make_entry(id: str, kind: str, names: list[Name], places: dict[Name, Entry]) -> Entry:
    """`places` holds the entry of each mention of a place, for houses to stand under."""
    if kind == "person":
        heading, rest = _person(names)
    elif kind == "house":
        heading, rest = _house(names, places)
    else:
        heading = place_heading(names)
        rest = "natural feature" if names[0].label == "NAT" else ""
    return Entry(id, kind, capitalised(heading), rest, names)


def make_entries(groups: dict[str, list[Name]], headings: dict[str, str]) -> list[Entry]:
    """From the mentions under each id, and the headings that the user gave."""
    entries: list[Entry] = []
    places: dict[Name, Entry] = {}
    for id, names in sorted(groups.items(), key=lambda item: not item[0].startswith("place")):
        entry = make_entry(id, id.partition("-")[0], names, places)
        if id in headings:
            entry.heading, entry.description, entry.renamed = headings[id], "", True
        if entry.kind == "place":
            places.update(dict.fromkeys(names, entry))
        entries.append(entry)
    return sorted(entries, key=lambda e: (e.kind, sort_key(e.heading), e.description, e.id))
