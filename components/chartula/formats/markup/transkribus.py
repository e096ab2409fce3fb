"""Transkribus's tags: `person {offset:4; length:6; continued:true;}` in a line's `custom`.

Offsets count UTF-16 units, as Transkribus is written in Java.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate
from urllib.parse import quote, unquote

from chartula.formats.markup.dialect import Kind
from chartula.formats.markup.files import Element
from chartula.labels import LABELS, ZONES

_NAMES = {
    Kind("PER"): "person",
    Kind("LOC"): "place",
    Kind("INS"): "organization",
    Kind("DAT"): "date",
    **{Kind(zone, True): zone for zone in ZONES},
}
_KINDS = {name: kind for kind, name in _NAMES.items()} | {
    label: Kind(label) for label in LABELS if Kind(label) not in _NAMES
}
_TAG = re.compile(r"([^\s{}]+)\s*\{([^{}]*)\}")
_OURS = re.compile(r" ?[^\s{}]+\s*\{[^{}]*\bresp:chartula;[^{}]*\}")


def parse(element: Element) -> Iterator[tuple[str, dict[str, str]]]:
    """The name and the properties of each tag."""
    for name, body in _TAG.findall(element.get("custom", "")):
        pairs = re.findall(r"([^\s:;]+)\s*:\s*([^;]*)", body)
        yield name, {key: _unescape(value.strip()) for key, value in pairs}


def _unescape(value: str) -> str:
    units = re.sub(r"\\u([0-9a-fA-F]{4})", lambda match: chr(int(match[1], 16)), value)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def setting(element: Element, name: str, key: str) -> str:
    """One property, such as the `index` of `readingOrder`."""
    return next((fields.get(key, "") for tag, fields in parse(element) if tag == name), "")


def kind(name: str, fields: dict[str, str]) -> Kind | None:
    if name in ("entity", "zone") and "label" in fields:
        return Kind(unquote(fields["label"]), name == "zone")
    return _KINDS.get(name)


def add(element: Element, kind: Kind, start: int, end: int, fields: str) -> None:
    name = _NAMES.get(kind, kind.label)
    if _KINDS.get(name) != kind:
        name = "zone" if kind.is_zone else "entity"
        fields += f" label:{quote(kind.label, safe='')};"
    tag = f"{name} {{offset:{start}; length:{end - start};{fields} resp:chartula;}}"
    custom = element.get("custom")
    element.set("custom", tag if custom is None else f"{custom} {tag}")


def remove_ours(root: Element) -> None:
    for element in root.iterfind(".//*[@custom]"):
        custom = element.get("custom", "")
        if (rest := _OURS.sub("", custom)) or not _OURS.match(custom) or custom.startswith(" "):
            element.set("custom", rest)
        else:
            del element.attrib["custom"]


class Transcript:
    """A line's `text`, with abbreviations expanded and struck-out words left out."""

    def __init__(self, element: Element, written: str) -> None:
        units = list(accumulate((1 + (char > "\uffff") for char in written), initial=0))
        pieces = list(written)
        ends = units[1:]
        for name, fields in parse(element):
            expansion = fields.get("expansion") if name == "abbrev" else None
            if (expansion or fields.get("strikethrough") == "true") and (at := extent(fields)):
                first, after = (min(bisect_left(units, unit), len(written)) for unit in at)
                if first < after:
                    pieces[first:after] = [expansion or "", *[""] * (after - first - 1)]
                    ends[first] = units[after]
        self.text = "".join(pieces)
        # For each character of `text`, the units of the line that it stands for.
        self._starts = [unit for unit, piece in zip(units, pieces, strict=False) for _ in piece]
        self._ends = [unit for unit, piece in zip(ends, pieces, strict=True) for _ in piece]

    def to_units(self, start: int, end: int) -> tuple[int, int]:
        return self._starts[start], self._ends[end - 1]

    def from_units(self, start: int, end: int) -> tuple[int, int]:
        return bisect_right(self._ends, start), bisect_left(self._starts, end)


def extent(fields: dict[str, str]) -> tuple[int, int] | None:
    offset, length = fields.get("offset", ""), fields.get("length", "")
    if offset.isdecimal() and length.isdecimal():
        return int(offset), int(offset) + int(length)
    return None
