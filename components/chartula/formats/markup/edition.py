"""Read, tag and write editions, in any dialect."""

import json
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

from lxml import etree
from spacy.tokens import Doc

from chartula.errors import InputError
from chartula.formats.markup import files
from chartula.formats.markup.dialect import Dialect, ancestor
from chartula.formats.markup.files import Element, string
from chartula.formats.markup.placement import place
from chartula.formats.markup.query import select
from chartula.formats.markup.spans import Span, from_doc, give_way, paired, report_overruled, to_doc
from chartula.formats.markup.tags import read_spans, remove_ours
from chartula.formats.markup.tree import Layout
from chartula.formats.options import DEFAULTS, ReadOptions

_log = logging.getLogger("chartula")
_UNWRITABLE = re.compile(
    f"[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff{files.OPEN}{files.CLOSE}]"
)


class Editions:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect

    def read(self, path: Path, options: ReadOptions = DEFAULTS) -> Iterator[Doc]:
        """A Doc for each charter that has a wording."""
        dialect = self.dialect
        root = files.parse(path, options).getroot()
        containers = _containers(root, options, dialect)
        sharing = Counter(above for container in containers for above in container.iterancestors())
        paratext = dialect.paratext(root)
        seen: Counter[str] = Counter()
        for number, container in enumerate(containers, 1):
            layout = Layout(container, dialect, paratext)
            if not _has_wording(layout):
                continue
            own = [
                container,
                *(above for above in container.iterancestors() if sharing[above] == 1),
            ]
            id, meta = dialect.describe(own)
            id = id or (path.stem if len(containers) == 1 else f"{path.stem}:{number}")
            seen[id] += 1
            if layout.verbatim:
                meta = _read_metadata(container)
            elif seen[id] > 1:
                id = f"{id}:{seen[id]}"
            spans = read_spans(layout, dialect) if options.annotations else []
            yield to_doc(layout.wording.text, id, meta, spans, options)
        if not seen:
            where = options.element or dialect.usual_place
            raise InputError(
                f"no wording in {where}: name the element that holds it with --element"
            )
        total = len(containers) if options.element else max(len(containers), dialect.count(root))
        if missing := total - seen.total():
            _log.warning("%s: charters left out, as they have no wording: %d", path, missing)

    def annotate(
        self, source: Path, docs: Iterable[Doc], path: Path, options: ReadOptions = DEFAULTS
    ) -> None:
        """Save `source` to `path` with the spans of `docs`, the tagged Docs of `read(source)`.

        They replace any tags that an earlier call added.
        """
        dialect, overruled = self.dialect, 0
        with files.editing(source, path, options) as root:
            # Found first, as `read` finds them: an XPath may count on the tags that are there.
            containers = _containers(root, options, dialect)
            remove_ours(root, dialect)
            ids, paratext = _free_ids(root), dialect.paratext(root)
            layouts = filter(_has_wording, (Layout(each, dialect, paratext) for each in containers))
            for layout, spans in paired(((layout, layout.wording) for layout in layouts), docs):
                spans, lost = give_way(spans, read_spans(layout, dialect), layout.wording.text)
                place(spans, layout, dialect, ids)
                overruled += lost
        report_overruled(source, overruled)

    def strip(self, source: Path, path: Path, options: ReadOptions = DEFAULTS) -> None:
        """Save `source` to `path` without what `annotate` added."""
        with files.editing(source, path, options) as root:
            remove_ours(root, self.dialect)

    def write(self, docs: Iterable[Doc], path: Path) -> None:
        """A new file, from which `read` gives back the same texts, ids, metadata and spans."""
        dialect = self.dialect
        ids = (f"span-{number}" for number in count(1))
        with path.open("w", encoding="utf-8", newline="\n") as file:
            file.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{dialect.opening}\n')
            for number, doc in enumerate(docs, 1):
                given = doc.user_data.get("id")
                id = _writable(str(number if given in (None, "") else given), number)
                charter, container = dialect.new_charter(id)
                _write_metadata(charter[0], doc.user_data.get("meta") or {}, id)
                container.text = _writable(doc.text, id)
                layout = Layout(container, dialect, set())
                place(_with_authors(from_doc(doc, layout.wording)), layout, dialect, ids)
                file.write(files.reveal(etree.tostring(charter, encoding="unicode")) + "\n")
            file.write(f"{dialect.closing}\n")


def _free_ids(root: Element) -> Iterator[str]:
    taken = set(files.xpath(root, "//@*[starts-with(., 'chartula-')]"))
    taken.update(mark.get("start") for mark in root.iter(etree.ProcessingInstruction))
    return (id for number in count(1) if (id := f"chartula-{number}") not in taken)


def _with_authors(spans: list[Span]) -> list[Span]:
    """Spans without a score are a person's work, which tagging must not replace.

    A pipeline may give its zones no score, so they go by the entities.
    """
    is_tagged = any(span.score is not None for span in spans)
    return [
        span._replace(ours=is_tagged if span.kind.is_zone else span.score is not None)
        for span in spans
    ]


def _has_wording(layout: Layout) -> bool:
    return layout.verbatim or bool(layout.wording.text)


def _containers(root: Element, options: ReadOptions, dialect: Dialect) -> list[Element]:
    found = select(root, options.element) if options.element else dialect.containers(root)
    members = set(found)
    return [element for element in found if members.isdisjoint(element.iterancestors())]


def _writable(text: str, charter: object) -> str:
    """`text` at its length, without the characters that XML cannot hold."""
    text, replaced = _UNWRITABLE.subn(lambda match: " " if match[0].isspace() else "\ufffd", text)
    if replaced:
        _log.warning("%s: control characters replaced, as XML has none: %d", charter, replaced)
    return text


def _write_metadata(front: Element, meta: dict[str, Any], id: str) -> None:
    for key, value in meta.items():
        type, text = ("metadata", value) if isinstance(value, str) else ("json", json.dumps(value))
        etree.SubElement(front, "note", type=type, n=_writable(key, id)).text = _writable(text, id)


def _read_metadata(container: Element) -> dict[str, Any]:
    charter = ancestor(container, "text")
    meta = {}
    for note in [] if charter is None else charter.findall("{*}front/{*}note[@n]"):
        key, text = note.get("n", ""), string(note)
        try:
            meta[key] = json.loads(text) if note.get("type") == "json" else text
        except ValueError as error:
            raise InputError(f"line {note.sourceline}: the note {key} is not JSON") from error
    return meta
