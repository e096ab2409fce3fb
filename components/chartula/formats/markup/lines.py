"""The wording of a transcribed page, made from its lines."""

import logging
import re
from collections.abc import Iterable
from math import dist
from pathlib import Path
from typing import NamedTuple

from chartula.formats.markup.files import Element
from chartula.formats.markup.wording import BLOCK, JOIN, LINE, PARATEXT, Wording


class Line(NamedTuple):
    text: str
    element: Element
    region: Element
    kind: str  # the types that the line and its region were given
    points: str  # its outline, as `x,y x,y`


class Page:
    """`starts` says where each of `lines` begins in the raw wording."""

    def __init__(self, lines: Iterable[Line]) -> None:
        kept = [line for line in lines if line.text.strip() and not PARATEXT.search(line.kind)]
        self.lines = _with_initials_in_place(kept)
        self.starts: list[int] = []
        raw, previous = "", None
        for line in self.lines:
            if previous:
                gap = LINE if line.region is previous.region else BLOCK
                raw += JOIN if _is_initial(previous) else gap
            previous = line
            self.starts.append(len(raw))
            raw += line.text
        self.wording = Wording(raw)


def _corner(points: str) -> tuple[float, float] | None:
    pairs = re.findall(r"(-?\d+(?:\.\d+)?),(-?\d+(?:\.\d+)?)", points)
    return (min(float(x) for x, _ in pairs), min(float(y) for _, y in pairs)) if pairs else None


def report_blank(path: Path) -> None:
    logging.getLogger("chartula").warning("%s: a page has no text beside its margins", path)


def _is_initial(line: Line) -> bool:
    return "dropcapital" in line.kind.lower().replace("-", "") and len(line.text.strip()) == 1


def _with_initials_in_place(lines: list[Line]) -> list[Line]:
    """A drop capital is a line of its own. Put it before the line that begins nearest to it."""
    initials = list(filter(_is_initial, lines))
    corners = {line: at for line in lines if initials and (at := _corner(line.points))}
    body = [line for line in corners if not _is_initial(line)]
    places = {line: float(index) for index, line in enumerate(lines)}
    for initial in initials:
        if body and initial in corners:
            _, nearest = min((dist(corners[line], corners[initial]), places[line]) for line in body)
            places[initial] = nearest - 0.5
    return sorted(lines, key=places.__getitem__)
