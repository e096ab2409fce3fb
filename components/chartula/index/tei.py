"""The entries as TEI authority lists, for an edition's `ref` attributes to point at."""

from pathlib import Path

import regex
from lxml import etree

from chartula.index.entries import Entry

# For each kind: its file, and the elements of its list, its entries and their names.
LISTS = {
    "person": ("persons.xml", "listPerson", "person", "persName"),
    "place": ("places.xml", "listPlace", "place", "placeName"),
    "house": ("houses.xml", "listOrg", "org", "orgName"),
}
_TEI = "http://www.tei-c.org/ns/1.0"
_ID = "{http://www.w3.org/XML/1998/namespace}id"
_NOT_XML = regex.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _add(parent: etree._Element, tag: str, text: str = "", **attributes: str) -> etree._Element:
    element = etree.SubElement(parent, f"{{{_TEI}}}{tag}", attributes)
    element.text = _NOT_XML.sub("\ufffd", text) or None
    return element


def _add_entry(parent: etree._Element, entry: Entry) -> None:
    _, _, tag, name_tag = LISTS[entry.kind]
    element = _add(parent, tag, **{_ID: entry.id})
    _add(element, name_tag, entry.title if entry.kind == "house" else entry.heading, type="main")
    for form in entry.forms:
        if form != entry.heading:
            _add(element, name_tag, form, type="variant")
    if entry.kind == "person" and (years := entry.years):
        _add(element, "floruit", **{"from": f"{years[0]:04}", "to": f"{years[1]:04}"})
    if entry.description and entry.kind != "house":
        _add(element, "note", entry.description, type="description")
    charters = _add(element, "listBibl", type="charters")
    for charter in entry.charters:
        _add(charters, "bibl", charter.id)


def write_lists(entries: list[Entry], title: str, folder: Path) -> None:
    for kind, (file, list_tag, _, _) in LISTS.items():
        root = etree.Element(f"{{{_TEI}}}TEI", nsmap={None: _TEI})  # type: ignore[dict-item]
        about = _add(_add(root, "teiHeader"), "fileDesc")
        _add(_add(about, "titleStmt"), "title", f"{title}: {kind}s")
        _add(_add(about, "publicationStmt"), "p", "Made with chartula.")
        _add(_add(about, "sourceDesc"), "p", "The charters that each entry cites.")
        body = _add(_add(root, "text"), "body")
        if listed := [entry for entry in entries if entry.kind == kind]:
            parent = _add(body, list_tag)
            for entry in listed:
                _add_entry(parent, entry)
        else:
            _add(body, "p", f"No {kind}s.")  # TEI allows no empty list
        xml = etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)
        (folder / file).write_bytes(xml)
