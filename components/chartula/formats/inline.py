r"""The labelling guide's notation, in which labels are typed into the text.

    # salem-12 lat
    §dispositio Ego {ACTOR {PER Otto} {TITLE miles}} {TRANS dono} {EST vineam}.

A line `# id lang` opens each charter of a file. `{LABEL words}` marks a span, and `§zone` opens
a zone that runs to the next. A backslash before one of `{ } § # \` makes it plain text.
"""

import logging
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from chartula.charter import Mention
from chartula.errors import InputError
from chartula.formats.options import DEFAULTS, ReadOptions, decode
from chartula.labels import LABELS, ZONES

_MARK = re.compile(r"\\(?P<plain>[{}§#\\])|\{(?P<label>\w*)\s*|\}|§(?P<zone>\w*)\s*")
_HEADER = re.compile(r"^[^\S\n]*#(.*)", re.MULTILINE)
_HEADER_RULE = "which is an id and a language, like `# salem-12 lat`"


def parse(
    markup: str,
    *,
    id: Any = None,
    meta: Mapping[str, Any] | None = None,
    options: ReadOptions = DEFAULTS,
    first_line: int = 1,
) -> Doc:
    """One charter, without its header. Spans come in the order in which they open."""

    def fault(mark: re.Match[str], cause: str) -> InputError:
        line = first_line + markup.count("\n", 0, mark.start())
        return InputError(f"line {line}, at {markup[mark.start() :][:30]!r}: {cause}")

    pieces: list[str] = []
    spans: list[Mention] = []
    unclosed: list[tuple[int, re.Match[str]]] = []
    zone_starts: list[tuple[int, re.Match[str]]] = []
    consumed = length = 0
    for mark in _MARK.finditer(markup):
        pieces.append(markup[consumed : mark.start()] + (mark["plain"] or ""))
        consumed, length = mark.end(), length + len(pieces[-1])
        if mark["label"] is not None:
            if not mark["label"].isupper():
                raise fault(mark, r"expected a label in capitals; write \{ for a plain brace")
            unclosed.append((len(spans), mark))
            spans.append(Mention(length, length, mark["label"]))
        elif mark["zone"] is not None:
            if mark["zone"] not in ZONES:
                raise fault(mark, rf"expected one of {', '.join(ZONES)}; write \§ for a plain §")
            if unclosed:
                raise fault(unclosed[-1][1], f"this span is still open at §{mark['zone']}")
            zone_starts.append((length, mark))
        elif mark[0] == "}":
            if not unclosed:
                raise fault(mark, r"no span is open; write \} for a plain brace")
            index, opening = unclosed.pop()
            if spans[index].start == length:
                raise fault(opening, "this span has no words after its label")
            spans[index] = spans[index]._replace(end=length)
    if unclosed:
        raise fault(unclosed[-1][1], "this span is never closed")
    text = "".join(pieces) + markup[consumed:]

    zones = []
    limits = [start for start, _ in zone_starts[1:]] + [len(text)]
    for (start, mark), limit in zip(zone_starts, limits, strict=False):
        if start == limit:
            raise fault(mark, "this zone has no words")
        zones.append(Mention(start, limit, mark["zone"]))
    if unknown := sorted({span.label for span in spans} - LABELS.keys()):
        logging.getLogger("chartula").warning(
            "the charter at line %d has labels outside the guide: %s",
            first_line,
            ", ".join(unknown),
        )
    return options.make_doc(
        text,
        id=id,
        meta=meta,
        spans=_trimmed(spans, text) if options.annotations else None,
        zones=_trimmed(zones, text) if options.annotations and zones else None,
    )


def _trimmed(group: list[Mention], text: str) -> list[Mention]:
    return [m._replace(end=m.start + len(text[m.start : m.end].rstrip())) for m in group]


def read(path: Path, options: ReadOptions = DEFAULTS) -> Iterator[Doc]:
    content = re.sub(r"\r\n?", "\n", decode(path.read_bytes(), options))
    preamble, *parts = _HEADER.split(content)
    if preamble.strip():
        options.on_error(InputError(f"the text at the top has no header, {_HEADER_RULE}"))
    line = 1 + preamble.count("\n")
    for header, body in zip(parts[::2], parts[1::2], strict=True):
        try:
            yield _charter(header, body, line, options)
        except InputError as error:
            options.on_error(error)
        line += body.count("\n")


def _charter(header: str, body: str, line: int, options: ReadOptions) -> Doc:
    fields = header.split()
    if len(fields) != 2:
        raise InputError(rf"line {line}: expected a header, {_HEADER_RULE}; write \# for a plain #")
    return parse(
        body.strip(),
        id=fields[0],
        meta={"lang": fields[1]},
        options=options,
        first_line=line + body.removesuffix(body.lstrip()).count("\n"),
    )
