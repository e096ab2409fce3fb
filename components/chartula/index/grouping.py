"""Which mentions belong together, as far as rules can tell."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from chartula.index.charters import Charter, Name
from chartula.index.houses import house_keys
from chartula.index.persons import group_persons
from chartula.index.places import place_keys


def in_order(names: Iterable[Name]) -> list[Name]:
    return sorted(names, key=lambda name: (name.charter.number, name.position))


def group(charters: list[Charter]) -> list[list[Name]]:
    """The mentions of each place, house and person, in the calendar's order."""
    names = [name for charter in charters for name in charter.names]
    places = place_keys(names)
    houses = house_keys(names, places)
    groups: dict[Hashable, list[Name]] = defaultdict(list)
    for name, key in (places | houses).items():
        groups[name.label, key].append(name)  # a river stays apart from the town of its name
    return [*groups.values(), *map(in_order, group_persons(charters, places, houses))]
