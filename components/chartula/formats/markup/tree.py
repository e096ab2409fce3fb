"""Lay the wording of an edition out as one string, noting where each part of it lies."""

from __future__ import annotations

import re
from collections.abc import Set
from dataclasses import dataclass

from chartula.formats.markup.dialect import Dialect
from chartula.formats.markup.files import Element, local_name, string
from chartula.formats.markup.wording import BLOCK, JOIN, LINE, PAGE, Wording
from chartula.labels import ZONES

INSTRUCTION = "chartula"  # the target of our processing instructions

_BREAKS = {"lb": LINE, "cb": PAGE, "pb": PAGE, "space": " "}
# One child of these is read: the first of the preferred names, in that order.
_ALTERNATIVES = {
    "choice": ("expan", "corr", "reg", "ex", "supplied", "abbr", "sic", "orig", "unclear", "seg"),
    "app": ("lem", "rdgGrp", "rdg"),
    "rdgGrp": ("lem", "rdg"),
}
_JOINS = {"part", "join", "next"}  # say that a `w` is not a whole word
_NOTE_MARK = re.compile(r"\s*(?:\(?[\w*]{1,3}\)|\[?\d{1,3}\]?|\*+)[\s,]*")


@dataclass(slots=True, eq=False)
class Slot:
    """The text of `element`, or its tail, which lies in the string from `start` to `end`."""

    start: int
    end: int
    element: Element
    is_tail: bool


@dataclass(slots=True, eq=False)
class Node:
    """An element. Its `parts` are slots and nodes in turn, and begin and end with a slot."""

    start: int
    end: int
    element: Element
    name: str
    parts: list[Slot | Node]
    is_host: bool = False


class Layout:
    """One charter: its `wording`, the `root` of its nodes, and those that may be `tags`."""

    def __init__(self, container: Element, dialect: Dialect, paratext: Set[Element]) -> None:
        self._dialect = dialect
        self._paratext = paratext
        self._namespace = str(container.tag).removesuffix(local_name(container))
        self.verbatim = dialect.is_verbatim(container)
        self._pieces: list[str] = []
        self._length = 0
        self._word_end = -1
        self.tags: list[Node] = []
        self.root = self._read(container, local_name(container))
        self.wording = Wording("".join(self._pieces), verbatim=self.verbatim)

    def _mark(self, blank: str) -> None:
        if not self.verbatim:
            self._pieces.append(blank)
            self._length += 1

    def _read(self, element: Element, name: str) -> Node:
        dialect = self._dialect
        parts: list[Slot | Node] = []
        node = Node(self._length, 0, element, name, parts)
        edge = BLOCK if name in dialect.blocks else ""
        if name in dialect.tag_names:
            self.tags.append(node)
            if name in ZONES and not dialect.marks(element).ours:
                edge = " "  # editors leave out the space between two zones
        elif name == "w" and self._length == self._word_end:
            self._mark(" ")
        if edge:
            self._mark(edge)

        chosen = _choose(element, name) if name in _ALTERNATIVES else None
        # White space between alternatives is the file's indentation, even in mid-word.
        is_mute = name in _ALTERNATIVES or name == "subst"
        has_text = False
        for holder in (element, *element) if len(element) else (element,):
            if holder is element:
                text = element.text
            else:
                rejected = name in _ALTERNATIVES and holder is not chosen
                parts.append(self._child(holder, rejected))
                text = holder.tail
            start = self._length
            if text and not is_mute:
                self._pieces.append(text)
                self._length += len(text)
                has_text = has_text or self.verbatim or bool(text.strip(" \t\r\n"))
            parts.append(Slot(start, self._length, holder, holder is not element))

        if edge:
            self._mark(edge)
        if name == "w" and _JOINS.isdisjoint(element.keys()):
            self._word_end = self._length
        node.end = self._length
        node.is_host = dialect.is_host(name, has_text=has_text)
        return node

    def _child(self, element: Element, rejected: bool) -> Node:
        start, tag = self._length, element.tag
        name = tag.rpartition("}")[2] if isinstance(tag, str) else ""
        if rejected:
            pass
        elif not name:
            if getattr(element, "target", None) == INSTRUCTION:
                self.tags.append(Node(start, start, element, name, []))
        elif name in _BREAKS:
            self._mark({"no": JOIN, "yes": LINE}.get(element.get("break", ""), _BREAKS[name]))
        elif name in ("sup", "hi", "ref") and _is_note_mark(element, name):
            if (mark := string(element)) != mark.strip():
                self._mark(" ")  # it may hold the only space between two words
        elif not (self._dialect.is_omitted(element, name) or element in self._paratext):
            node = self._read(element, name)
            # Our tags take the prefix of their parent.
            node.is_host &= tag == self._namespace + name
            return node
        elif name in self._dialect.blocks:
            self._mark(BLOCK)
        return Node(start, self._length, element, name, [])


def _choose(element: Element, name: str) -> Element | None:
    children = {local_name(child): child for child in reversed(element)}
    return next((children[name] for name in _ALTERNATIVES[name] if name in children), None)


def _is_note_mark(element: Element, name: str) -> bool:
    """`b)` and `12` above the line point to notes; the `u` of O<sup>u</sup>thelricus does not."""
    if name == "ref" and "note" in element.get("type", "").lower():
        return True
    if name == "hi" and "sup" not in element.get("rend", ""):
        return False
    return _NOTE_MARK.fullmatch(string(element)) is not None
