"""A view for the terminal: `{LABEL words}`, nested, beside the names of the zones."""

import re
import sys
from collections.abc import Iterable, Iterator
from typing import TextIO

from rich.cells import cell_len
from rich.console import COLOR_SYSTEMS, Console
from rich.style import Style
from spacy.tokens import Doc

from chartula.charter import ZONES_KEY, mentions
from chartula.formats.captions import charter_id
from chartula.formats.nesting import Event, events
from chartula.labels import COLORS, ZONES

# Control characters could move the cursor or retitle the window; the rest reverse the text.
_HARMFUL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_BLANKS = re.compile(r"\s+")
_COLOR_CODE = re.compile(r"\x1b\[[\d;]*m")
_MARGIN = max(map(len, ZONES)) + 2
_WIDEST = 120


def _harmless(text: str) -> str:
    return _BLANKS.sub(" ", _HARMFUL.sub(lambda match: ascii(match[0])[1:-1], text))


def write(docs: Iterable[Doc], stream: TextIO) -> None:
    """Coloured and wrapped on a terminal; elsewhere plain, with one line for each zone."""
    console = Console(file=stream)
    plain = console.no_color or console.legacy_windows
    colors = None if plain else COLOR_SYSTEMS.get(console.color_system or "")

    def paint(text: str, style: str) -> str:
        return Style.parse(style).render(text, color_system=colors) if colors else text

    for number, doc in enumerate(docs, 1):
        spans, zones = mentions(doc), mentions(doc, ZONES_KEY)
        braces = {}
        for label in {span.label for span in spans}:
            # Dark on a colour reads on light and dark terminals alike.
            style = f"#000000 on {COLORS.get(label, '#cccccc')}"
            braces[label] = paint("{" + _harmless(label), style), paint("}", style)
        rows: list[tuple[tuple[str, ...], list[str]]] = []
        for event, value in events(doc.text, spans, zones):
            if event is Event.ZONE:
                rows.append((value, []))
            elif event is Event.TEXT:
                rows[-1][1].append(_harmless(value))
            else:
                opening, closing = braces[spans[value].label]
                # A tab is a blank at which no line may break: a label stays with its word.
                rows[-1][1].append(closing if event is Event.CLOSE else opening + "\t")
        lines = [paint(f"# {_harmless(charter_id(doc, number))}", "bold")]
        margin = _MARGIN if zones else 0
        for labels, parts in rows:
            name = _harmless("/".join(labels) + " ").ljust(margin) if zones else ""
            name = paint(name, f"bold {COLORS.get(labels[-1], '')}") if labels else name
            body = "".join(parts).strip()
            if console.is_terminal:
                body = ("\n" + " " * margin).join(_wrap(body, min(console.width, _WIDEST) - margin))
            lines.append(name + body.replace("\t", " "))
        stream.write("\n".join(lines) + "\n\n")
        stream.flush()


def _wrap(text: str, width: int) -> Iterator[str]:
    """Like `textwrap.wrap`, but colour codes and combining marks take no room."""
    line: list[str] = []
    used = 0
    for word in text.split(" "):
        size = cell_len(_COLOR_CODE.sub("", word).replace("\t", " "))
        if line and used + size > width:
            yield " ".join(line)
            line, used = [], 0
        line.append(word)
        used += size + 1
    yield " ".join(line)


def show(docs: Iterable[Doc]) -> None:
    write(docs, sys.stdout)
