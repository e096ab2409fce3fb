"""Reads CoNLL files, finding from their content what each column holds."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from spacy.tokens import Doc

from chartula.charter import Mention
from chartula.errors import InputError
from chartula.formats.exchange import load_identity
from chartula.formats.options import DEFAULTS, ReadOptions, decode_lines
from chartula.text import bio

SPACE_CODES = {" ": "\\s", "\t": "\\t", "\r": "\\r", "\n": "\\n"}

_TAG = re.compile(r"O|[BIESLU]-\S+")
_NO_TAG = ("O", "_", "-", "0")
_NEW_CHARTER = re.compile(r"-DOCSTART-|#\s*newdoc\b(?:\s+id\s*=(.*))?")
_SPACING = re.compile(r"Spaces(After|Before)=([^|]*)")
_HEADINGS = ("token", "tokens", "form", "word", "words", "text", "id")
_CHUNKS = {"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"}

Row = tuple[int, list[str]]  # a line's number and its fields


@dataclass
class _Layout:
    form: int = 0
    id: int | None = None
    entities: list[int] = field(default_factory=list)
    zones: list[int] = field(default_factory=list)
    bilou: bool = False  # then `L-` is a span's last token, and not the paper's `L-PERS`
    marks_charters: bool = False  # then blank lines divide sentences
    heading: int = 0  # the number of a line that names the columns


@dataclass
class _Charter:
    id: str | None = None
    identity: str | None = None
    sentences: list[list[Row]] = field(default_factory=list)


def read(path: Path, options: ReadOptions = DEFAULTS) -> Iterator[Doc]:
    layout = _layout(path, options)
    for number, charter in enumerate(_charters(path, layout, options), 1):
        try:
            doc = _make(charter, f"{path.stem}-{number}", layout, options)
        except InputError as error:
            options.on_error(error)
        else:
            yield doc


def _lines(path: Path, options: ReadOptions) -> Iterator[tuple[int, str, list[str]]]:
    """Each line with its number and fields. Blank lines, comments and marks have no fields."""
    for number, raw in enumerate(decode_lines(path, options), 1):
        if raw is None:
            raise InputError(f"line {number} is not {options.encoding}: name the --encoding")
        line = raw.rstrip()
        fields = [part.strip() for part in line.split("\t")] if "\t" in line else line.split()
        # A token may begin with `#` too, but then it has a tag.
        is_comment = line[:1] == "#" and (" = " in line or not any(map(_TAG.fullmatch, fields)))
        yield number, line, [] if is_comment or line.startswith("-DOCSTART-") else fields


def _layout(path: Path, options: ReadOptions) -> _Layout:
    layout = _Layout()
    tags: dict[int, Counter[str]] = defaultdict(Counter)
    names: list[str] = []
    rows = numbered = 0
    for number, line, fields in _lines(path, options):
        if fields:
            rows += 1
            numbered += fields[0].isdigit()
            if rows == 1 and fields[0].lower() in _HEADINGS and not any(map(_is_tag, fields)):
                layout.heading = number
            for index, value in enumerate(fields[1:], 1):
                if _is_tag(value):
                    tags[index][value] += 1
        elif line.startswith("# global.columns"):
            names = line.partition("=")[2].split()
        else:
            layout.marks_charters |= _NEW_CHARTER.match(line) is not None
    if (form := _number(options.column, "--column")) is None:
        is_numbered = numbered == rows - bool(layout.heading) > 1
        form = names.index("FORM") if "FORM" in names else int(is_numbered)
    layout.form = form
    layout.id = _number(options.id_column, "--id-column")
    for index, found in sorted(tags.items()):
        labels = {tag[2:] for tag in found if tag not in _NO_TAG}
        is_tags = not labels <= _CHUNKS if labels else "O" in found
        if is_tags and index != form and found.total() * 2 >= rows:
            (layout.zones if _field(names, index)[:4] == "ZONE" else layout.entities).append(index)
            layout.bilou |= any(tag[0] in "UL" and tag != bio.PLACE_IN_PERSON for tag in found)
    if rows and options.annotations and not layout.entities:
        raise InputError("no column holds tags such as O, B-PER and I-PER")
    return layout


def _field(fields: list[str], index: int) -> str:
    return fields[index] if index < len(fields) else ""


@lru_cache(maxsize=1024)
def _is_tag(value: str) -> bool:
    return value in _NO_TAG or _TAG.fullmatch(value) is not None


def _number(option: str | None, name: str) -> int | None:
    if option is not None and not (option.isdecimal() and int(option)):
        raise InputError(f"in CoNLL, {name} is a column's number, from 1; not {option!r}")
    return None if option is None else int(option) - 1


def _charters(path: Path, layout: _Layout, options: ReadOptions) -> Iterator[_Charter]:
    charter, after_blank, empty = _Charter(), True, 0
    for number, line, fields in _lines(path, options):
        if not fields:
            after_blank |= not line
            if mark := _NEW_CHARTER.match(line):
                if charter.sentences or charter.id:
                    yield charter
                charter = _Charter((mark[1] or "").strip())
            elif line.startswith("# charter = "):
                charter.identity = line.partition(" = ")[2]
        elif not _field(fields, layout.form):
            empty += 1
        elif number != layout.heading:
            id = charter.id if layout.id is None else _field(fields, layout.id)
            by_blanks = layout.id is None and not layout.marks_charters
            if charter.sentences and (id != charter.id or (by_blanks and after_blank)):
                yield charter
                charter = _Charter()
            charter.id = id
            if after_blank or not charter.sentences:
                charter.sentences.append([])
            charter.sentences[-1].append((number, fields))
            after_blank = False
    if charter.sentences or charter.id:
        yield charter
    if empty:
        logging.getLogger("chartula").warning("%s: %d lines have no token", path.name, empty)


def _make(charter: _Charter, default_id: str, layout: _Layout, options: ReadOptions) -> Doc:
    parts: list[str] = []
    at, gap = 0, ""
    spans: list[Mention] = []
    zones: list[Mention] = []
    for rows in charter.sentences:
        ranges = []
        for index, (_, fields) in enumerate(rows, 1):
            given = {side: _decode(code) for side, code in _SPACING.findall(fields[-1])}
            form, gap = fields[layout.form], gap + given.get("Before", "")
            parts += gap, form
            at += len(gap) + len(form)
            ranges.append((at - len(form), at))
            usual = " " if index < len(rows) or charter.identity else "\n"
            gap = given.get("After", "" if "SpaceAfter=No" in fields[-1] else usual)
        for group, columns in (spans, layout.entities), (zones, layout.zones):
            tags = [_tags(rows, column, layout.bilou) for column in columns if options.annotations]
            group += (Mention(ranges[a][0], ranges[b - 1][1], c) for a, b, c in bio.to_spans(tags))
    if charter.identity:  # only our own files say what follows the last token
        parts.append(gap)
    return options.make_doc(
        "".join(parts),
        **load_identity(charter.identity, charter.id or default_id),
        spans=spans if options.annotations else None,
        zones=zones or None,
    )


def _decode(code: str) -> str:
    plain = {code: letter for letter, code in SPACE_CODES.items()}
    return re.sub(
        r"\\u([0-9A-F]{4})|\\[strn]", lambda m: chr(int(m[1], 16)) if m[1] else plain[m[0]], code
    )


def _tags(rows: list[Row], column: int, bilou: bool) -> list[str]:
    """The column as plain BIO, whether it is that, BIOES or BILOU."""
    tags = []
    for number, fields in rows:
        tag = _field(fields, column)
        if not _is_tag(tag):
            raise InputError(
                f"line {number}: column {column + 1} has {tag!r:.40}, not a tag such as O or B-PER"
            )
        if tag in _NO_TAG:
            tag = bio.OUTSIDE
        elif tag[0] in "SU":
            tag = f"B{tag[1:]}"
        elif tag[0] == "E" or (tag[0] == "L" and bilou):
            tag = f"I{tag[1:]}"
        tags.append(tag)
    return tags
