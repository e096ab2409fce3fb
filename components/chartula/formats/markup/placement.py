"""Put spans into an edition as nested tags, around and between the editor's elements."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter
from typing import Any

from chartula.formats.markup.dialect import Dialect, Kind, Marks, written_score
from chartula.formats.markup.files import CLOSE, OPEN
from chartula.formats.markup.spans import Span, outer_first
from chartula.formats.markup.tags import instructions
from chartula.formats.markup.tree import Layout, Node, Slot
from chartula.formats.markup.wording import Wording

_START, _END, _IN_HOST = attrgetter("start"), attrgetter("end"), attrgetter("parent.is_host")


@dataclass(slots=True)
class _Piece:
    """Adjacent content of `parent` that one tag can enclose, with the names of its elements."""

    parent: Node
    first: Slot
    start: int
    last: Slot
    end: int
    children: list[str]


_Open = tuple[int, str, list[_Piece]]  # the end, the element and the pieces of an unclosed span


def place(spans: list[Span], layout: Layout, dialect: Dialect, ids: Iterator[str]) -> None:
    """Add tags that wait for `files.reveal`.

    A span that crosses an element is split into linked pieces. One that the schema allows no
    element for, or that crosses another of `spans`, gets a pair of processing instructions.
    """
    spans = sorted(spans, key=outer_first)
    # At one offset, inner end tags come first, then outer start tags.
    tags: dict[Slot, list[tuple[int, int, str]]] = defaultdict(list)
    around: list[_Open] = []
    for number, (start, end, kind, score, _, ours) in enumerate(spans, 1):
        while around and around[-1][0] <= start:
            around.pop()
        outer = around[-1] if around else None
        pieces = _pieces(layout, dialect, *layout.wording.to_raw(start, end))
        name = None
        if not (outer and end > outer[0]) and all(map(_IN_HOST, pieces)):
            name = dialect.form(kind).names[0]
            if dialect.is_strict:
                inner = spans[number : bisect_left(spans, end, number, key=_START)]
                name = _allowed_name(dialect, kind, pieces, outer, inner)
        score = written_score(score)
        if name is None:
            opening, closing = instructions(kind, Marks(ours, score, next(ids)))
            tags[pieces[0].first].append((pieces[0].start, number, opening))
            tags[pieces[-1].last].append((pieces[-1].end, -number, closing))
            continue
        around.append((end, name, pieces))
        id, previous = next(ids) if len(pieces) > 1 else None, None
        for piece in pieces:
            following = None if piece is pieces[-1] else next(ids)
            prefix = piece.parent.element.prefix
            opening, closing = _tags(
                dialect, prefix, name, kind, ours, score, id, following, previous
            )
            tags[piece.first].append((piece.start, number, opening))
            tags[piece.last].append((piece.end, -number, closing))
            id, previous = following, id
    for slot, waiting in tags.items():
        _insert(slot, waiting, layout.wording.raw)


@lru_cache(maxsize=1 << 13)
def _tags(
    dialect: Dialect, prefix: str | None, name: str, kind: Kind, *marks: Any
) -> tuple[str, str]:
    tag = f"{prefix}:{name}" if prefix else name
    typed = f' type="{type}"' if (type := dialect.form(kind).type) else ""
    attributes = dialect.attributes(name, Marks(*marks))
    return f"{OPEN}{tag}{typed}{attributes}{CLOSE}", f"{OPEN}/{tag}{CLOSE}"


def _allowed_name(
    dialect: Dialect, kind: Kind, pieces: list[_Piece], outer: _Open | None, inner: list[Span]
) -> str | None:
    enclosed = {piece.parent: outer[1] for piece in outer[2]} if outer else {}
    return dialect.choose(
        kind,
        frozenset([enclosed.get(piece.parent, piece.parent.name) for piece in pieces]),
        frozenset([child for piece in pieces for child in piece.children]),
        frozenset([span.kind for span in inner]),
    )


def _pieces(layout: Layout, dialect: Dialect, start: int, end: int) -> list[_Piece]:
    # Most spans lie in a single slot, and need no more than this way down.
    node = layout.root
    while (part := node.parts[bisect_right(node.parts, start, key=_END)]).end >= end:
        if isinstance(part, Slot):
            return [_Piece(node, part, start, part, end, [])]
        if node.is_host and not part.is_host:
            break
        node = part
    pieces: list[_Piece] = []
    _cover(node, start, end, layout.wording, dialect, pieces)
    return pieces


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
    text: list[str] = []
    position = slot.start
    for offset, _, tag in sorted(tags):
        text += raw[position:offset], tag
        position = offset
    text.append(raw[position : slot.end])
    setattr(slot.element, "tail" if slot.is_tail else "text", "".join(text))
