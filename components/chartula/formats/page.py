"""PAGE XML, as Transkribus and eScriptorium export it. A page is a charter."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc

from chartula.formats.markup import files, transkribus
from chartula.formats.markup.dialect import Kind, parse_score, written_score
from chartula.formats.markup.files import Element
from chartula.formats.markup.lines import Line, Page, report_blank
from chartula.formats.markup.spans import (
    Span,
    give_way,
    in_wording,
    outer_first,
    paired,
    report_overruled,
    to_doc,
)
from chartula.formats.markup.transkribus import Transcript, setting
from chartula.formats.markup.wording import BLANKS
from chartula.formats.options import DEFAULTS, ReadOptions


def read(path: Path, options: ReadOptions = DEFAULTS) -> Iterator[Doc]:
    elements = files.parse(path, options).findall("{*}Page")
    for number, element in enumerate(elements, 1):
        page = _TaggedPage(element)
        if page.wording.text:
            id = path.stem if len(elements) == 1 else f"{path.stem}:{number}"
            meta = {"image": image} if (image := element.get("imageFilename")) else {}
            spans = page.spans() if options.annotations else []
            yield to_doc(page.wording.text, id, meta, spans, options)
        else:
            report_blank(path)


def annotate(
    source: Path, docs: Iterable[Doc], path: Path, options: ReadOptions = DEFAULTS
) -> None:
    """Save `source` to `path` with the spans of `docs`, the tagged Docs of `read(source)`."""
    with files.editing(source, path, options) as root:
        transkribus.remove_ours(root)
        pages = map(_TaggedPage, root.findall("{*}Page"))
        for page, spans in paired(((page, page.wording) for page in pages if page.lines), docs):
            spans, overruled = give_way(spans, page.spans(), page.wording.text)
            for number, span in enumerate(sorted(spans, key=outer_first), 1):
                page.add(span, number)
            report_overruled(source, overruled)


def strip(source: Path, path: Path, options: ReadOptions = DEFAULTS) -> None:
    """Save `source` to `path` without what `annotate` added."""
    with files.editing(source, path, options) as root:
        transkribus.remove_ours(root)


class _TaggedPage(Page):
    def __init__(self, element: Element) -> None:
        self._transcripts: dict[Element, Transcript] = {}
        super().__init__(self._read_lines(element))

    def _read_lines(self, page: Element) -> Iterator[Line]:
        for region in _regions(page):
            around = [region, *region.iterancestors()]
            # Some tools give a region its text, but no lines.
            for line in _in_order(region.findall("{*}TextLine")) or [region]:
                words = " ".join(map(_transcription, line.iterfind("{*}Word")))
                transcript = Transcript(line, _transcription(line) or words)
                self._transcripts[line] = transcript
                kinds = (
                    f"{e.get('type')} {setting(e, 'structure', 'type')}" for e in (line, *around)
                )
                outline = line.find("{*}Coords")
                points = "" if outline is None else outline.get("points", "")
                yield Line(transcript.text, line, region, " ".join(kinds), points)

    def spans(self) -> list[Span]:
        found: list[Span] = []
        awaited: dict[tuple[Kind, str | None], int] = {}
        for line, offset in zip(self.lines, self.starts, strict=True):
            continued, awaited = awaited, {}
            for name, fields in transkribus.parse(line.element):
                kind, units = transkribus.kind(name, fields), transkribus.extent(fields)
                if not (kind and units):
                    continue
                start, end = self._transcripts[line.element].from_units(*units)
                key = kind, fields.get("link")
                goes_on = fields.get("continued") == "true"
                if goes_on and key in continued and not line.text[:start].strip():
                    index = continued.pop(key)
                    found[index] = found[index]._replace(end=offset + end)
                else:
                    index = len(found)
                    score = parse_score(fields.get("cert"))
                    found.append(Span(offset + start, offset + end, kind, score))
                if goes_on and not any(map(str.isalnum, line.text[end:])):
                    awaited[key] = index
        return in_wording(found, self.wording)

    def add(self, span: Span, number: int) -> None:
        start, end = self.wording.to_raw(span.start, span.end)
        first, last = (bisect_right(self.starts, offset) - 1 for offset in (start, end - 1))
        # `continued` alone would not tell nested spans of one label apart.
        fields = f" continued:true; link:{number};" if last > first else ""
        if (score := written_score(span.score)) is not None:
            fields += f" cert:{score};"
        for line, offset in zip(self.lines[first : last + 1], self.starts[first:], strict=False):
            low = max(start - offset, len(line.text) - len(line.text.lstrip(BLANKS)))
            high = min(end - offset, len(line.text.rstrip(BLANKS)))
            units = self._transcripts[line.element].to_units(low, high)
            transkribus.add(line.element, span.kind, *units, fields)


def _regions(page: Element) -> list[Element]:
    """The regions and table cells that hold text, in reading order."""
    regions = [
        region
        for region in page.iter("{*}TextRegion", "{*}TableCell")
        if region.find("{*}TextLine") is not None or region.find("{*}TextRegion") is None
    ]
    ranks = {id: rank for rank, id in enumerate(_references(page.findall("{*}ReadingOrder")))}

    def rank(region: Element) -> int:
        ids = (element.get("id") for element in (region, *region.iterancestors()))
        return next((ranks[id] for id in ids if id in ranks), len(ranks))

    return sorted(_in_order(regions), key=rank)


def _references(group: list[Element]) -> Iterator[str | None]:
    for member in sorted(group, key=lambda member: _number(member.get("index"))):
        if member.get("regionRef"):
            yield member.get("regionRef")
        yield from _references(member.findall("*"))


def _in_order(elements: list[Element]) -> list[Element]:
    """By Transkribus's reading order, which counts among siblings, if all have one."""
    indexes = {element: setting(element, "readingOrder", "index") for element in elements}
    if all(indexes.values()) and len({element.getparent() for element in elements}) == 1:
        return sorted(elements, key=lambda element: _number(indexes[element]))
    return elements


def _number(text: str | None) -> int:
    return int(text) if text and text.isdecimal() else 0


def _transcription(element: Element) -> str:
    """The first of an element's readings."""
    readings = element.findall("{*}TextEquiv")
    best = min(readings, key=lambda reading: _number(reading.get("index")), default=None)
    return "" if best is None else best.findtext("{*}Unicode", "")
