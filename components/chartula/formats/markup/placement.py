"""Put spans into an edition as nested tags, around and between the editor's elements."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from chartula.formats.markup.dialect import Dialect, Marks, written_score
from chartula.formats.markup.files import CLOSE, OPEN
from chartula.formats.markup.spans import Span, outer_first
from chartula.formats.markup.tags import instructions
from chartula.formats.markup.tree import Layout, Node, Slot
from chartula.formats.markup.wording import Wording

_END = attrgetter("end")


@dataclass(slots=True)
class _Piece:
    """Adjacent content of `parent` that one tag can enclose, with the names of its elements."""

    parent: Node
    first: Slot
    start: int
    last: Slot
    end: int
    children: list[str]


class _Placed(NamedTuple):
    end: int
    name: str
    parents: list[Node]


def place(
    spans: list[Span], layout: Layout, dialect: Dialect, ids: Iterator[str], *, ours: bool = True
) -> int:
    """Add tags that wait for `files.reveal`, and return their number.

    A span that crosses an element is split into linked pieces. One that the schema allows no
    element for, or that crosses another of `spans`, gets a pair of processing instructions.
    """
    spans = sorted(spans, key=outer_first)
    # At one offset, inner end tags come first, then outer start tags.
    tags: dict[Slot, list[tuple[int, int, str]]] = defaultdict(list)
    around: list[_Placed] = []
    wording = layout.wording
    for number, (start, end, kind, score, _) in enumerate(spans, 1):
        while around and around[-1].end <= start:
            around.pop()
        pieces: list[_Piece] = []
        _cover(layout.root, *wording.to_raw(start, end), wording, dialect, pieces)
        parents = [piece.parent for piece in pieces]
        outer = around[-1] if around else None
        name = None
        if all(parent.is_host for parent in parents) and (outer is None or end <= outer.end):
            name = dialect.choose(
                kind,
                (outer.name if outer and p in outer.parents else p.name for p in parents),
                (child for piece in pieces for child in piece.children),
                (inner.kind for inner in _within(spans, number, end)),
            )
        score = written_score(score)
        if name is None:
            opening, closing = instructions(kind, Marks(ours, score, next(ids)))
            tags[pieces[0].first].append((pieces[0].start, number, opening))
            tags[pieces[-1].last].append((pieces[-1].end, -number, closing))
            continue
        around.append(_Placed(end, name, parents))
        type = dialect.form(kind).type
        typed = f' type="{type}"' if type else ""
        links = [None, *(next(ids) if len(pieces) > 1 else None for _ in pieces), None]
        for index, piece in enumerate(pieces):
            marks = Marks(ours, score, links[index + 1], links[index + 2], links[index])
            prefix = piece.parent.element.prefix
            tag = f"{prefix}:{name}" if prefix else name
            opening = f"{OPEN}{tag}{typed}{dialect.attributes(name, marks)}{CLOSE}"
            tags[piece.first].append((piece.start, number, opening))
            tags[piece.last].append((piece.end, -number, f"{OPEN}/{tag}{CLOSE}"))
    for slot, waiting in tags.items():
        _insert(slot, waiting, wording.raw)
    return sum(map(len, tags.values()))


def _within(spans: list[Span], index: int, end: int) -> Iterator[Span]:
    while index < len(spans) and spans[index].start < end:
        yield spans[index]
        index += 1


def _cover(
    node: Node, start: int, end: int, wording: Wording, dialect: Dialect, pieces: list[_Piece]
) -> None:
    """Add to `pieces` the fewest that hold all the words from `start` to `end` in `node`."""
    raw, find_ink, parts = wording.raw, wording.find_ink, node.parts
    piece = None
    passed: list[str] = []  # elements that the piece takes in if it goes on
    for index in range(bisect_right(parts, start, key=_END), len(parts)):
        part = parts[index]
        if part.start >= end:
            break
        low, high = max(start, part.start), min(end, part.end)
        ink = find_ink(raw, low, high)
        if isinstance(part, Slot):
            if not ink:
                continue
            first = last = part
            low = ink.start()
            while raw[high - 1] in wording.blanks:
                high -= 1
        elif not ink:
            passed.append(part.name)
            if part.name and not dialect.is_phrase(part.name):
                piece = None
            continue
        elif (
            node.is_host
            and not (part.is_host and part.start <= start and end <= part.end)
            and dialect.is_phrase(part.name)
            and not (find_ink(raw, part.start, low) or find_ink(raw, high, part.end))
        ):
            first, last = parts[index - 1], parts[index + 1]  # type: ignore[assignment]
            low, high = first.end, last.start
        else:
            piece = None
            _cover(part, start, end, wording, dialect, pieces)
            continue
        if piece is None:
            pieces.append(piece := _Piece(node, first, low, last, high, []))
        else:
            piece.last, piece.end = last, high
            piece.children += passed
        if isinstance(part, Node):
            piece.children.append(part.name)
        passed = []


def _insert(slot: Slot, tags: list[tuple[int, int, str]], raw: str) -> None:
    text, position = [], slot.start
    for offset, _, tag in sorted(tags):
        text += raw[position:offset], tag
        position = offset
    text.append(raw[position : slot.end])
    setattr(slot.element, "tail" if slot.is_tail else "text", "".join(text))
