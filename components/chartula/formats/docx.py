"""Word files: the wording of the body, as it stands with all changes accepted."""

import logging
import posixpath
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from lxml import etree
from spacy.tokens import Doc

from chartula.errors import InputError
from chartula.formats.archive import open_archive, parse
from chartula.formats.options import DEFAULTS, ReadOptions

MAX_MEGABYTES = 200  # unpacked, without pictures

_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "softHyphen": ""}
_NOTE_MARKS = ("footnote reference", "endnote reference")

Element = etree._Element


def read(path: Path, options: ReadOptions = DEFAULTS) -> Iterator[Doc]:
    """One charter; or, where the file has headings, one under each heading."""
    with open_archive(path, "a Word file", MAX_MEGABYTES) as archive:
        main = _related(archive, "", "officeDocument")
        document = parse(archive.read(main or "word/document.xml"))
        if etree.QName(document).localname != "document":
            raise InputError("not a Word file")
        styles = _related(archive, main, "styles")
        reader = _Reader(document, parse(archive.read(styles)) if styles else None)
        sections = reader.sections()
    if any(box.find(".//{*}t") is not None for box in document.iter("{*}txbxContent")):
        logging.getLogger("chartula").warning("%s: its text boxes were not read", path.name)
    if document.find(".//{*}altChunk") is not None:
        raise InputError("it embeds another document: open it in Word and save it again")
    for number, (headings, text) in enumerate(sections, 1):
        id = f"{path.stem}-{number}" if len(sections) > 1 else path.stem
        meta = {"heading": " / ".join(headings)} if headings else {}
        yield options.make_doc(text, id=id, meta=meta)


def _related(archive: ZipFile, part: str, kind: str) -> str:
    """The name of the part of that kind to which `part` points, or nothing."""
    folder, name = posixpath.split(part)
    links = posixpath.join(folder, "_rels", f"{name}.rels")
    for link in parse(archive.read(links)) if links in archive.namelist() else ():
        if link.get("Type", "").endswith(f"/{kind}"):
            return posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
    return ""


class _Reader:
    def __init__(self, document: Element, styles: Element | None) -> None:
        self.document = document
        self.w = f"{{{etree.QName(document).namespace}}}"  # strict files have their own
        # A style's id is in the user's language, but a built-in name is always English.
        self.style_names = {
            style.get(f"{self.w}styleId"): self._value(style, "{*}name").lower()
            for style in ([] if styles is None else styles.iter("{*}style"))
        }

    def _value(self, element: Element, path: str, absent: str = "") -> str:
        found = element.find(path)
        return absent if found is None else found.get(f"{self.w}val", "true")

    def sections(self) -> list[tuple[list[str], str]]:
        """The headings and the wording of each charter."""
        sections: list[tuple[list[str], list[str]]] = [([], [])]
        for paragraph in self._find(self.document, "p"):
            style = self.style_names.get(self._value(paragraph, "{*}pPr/{*}pStyle"), "")
            text = "".join(map(self._wording, self._find(paragraph, "r")))
            if style.startswith("toc "):
                continue
            if text.strip() and (style.startswith("heading ") or style in ("title", "subtitle")):
                if "".join(sections[-1][1]).strip():
                    sections.append(([], []))
                sections[-1][0].append(text.strip())
            else:
                joined = paragraph.find("{*}pPr/{*}rPr/{*}del") is not None
                sections[-1][1].append(text if joined else f"{text}\n")
        found = [(headings, "".join(lines).strip()) for headings, lines in sections]
        # A file that is all heading was merely styled so.
        return found if found[0][1] else [([], "\n".join(found[0][0]))]

    def _find(self, parent: Element, name: str) -> Iterator[Element]:
        """Through tables, links and insertions, but not into what is deleted, moved or doubled."""
        for child in parent:
            if child.tag == self.w + name:
                yield child
            elif not str(child.tag).endswith(("}del", "}moveFrom", "}Fallback")):
                yield from self._find(child, name)

    def _wording(self, run: Element) -> str:
        if (properties := run.find(f"{self.w}rPr")) is not None:
            hidden = self._value(properties, "{*}vanish", "false") in ("true", "1", "on")
            if hidden or self.style_names.get(self._value(properties, "{*}rStyle")) in _NOTE_MARKS:
                return ""
        parts = []
        for child in run:
            name = str(child.tag).removeprefix(self.w)
            if child.get(f"{self.w}customMarkFollows") in ("true", "1", "on"):
                break  # the rest is the letter of an apparatus note
            if name == "t":
                parts.append(child.text or "")
            elif name == "sym":
                parts.append(chr(int(child.get(f"{self.w}char", "FFFD"), 16)))
            else:
                parts.append(_SIGNS.get(name, ""))
        return "".join(parts)
