"""Read the tags of an edition as spans, and take ours out again."""

from urllib.parse import quote, unquote

from lxml import etree

from chartula.formats.markup.dialect import Dialect, Kind, Marks, parse_score
from chartula.formats.markup.files import CLOSE, OPEN, Element, local_name, xpath
from chartula.formats.markup.spans import Span, in_wording
from chartula.formats.markup.tree import INSTRUCTION, Layout


def instructions(kind: Kind, marks: Marks) -> tuple[str, str]:
    """A start and an end mark, for a span that the schema allows no element for."""
    resp = ' resp="chartula"' if marks.ours else ""
    cert = "" if marks.score is None else f' cert="{marks.score}"'
    label = f'{"zone" if kind.is_zone else "label"}="{quote(kind.label, safe="")}"'
    return (
        f'{OPEN}?{INSTRUCTION} start="{marks.id}" {label}{resp}{cert}?{CLOSE}',
        f'{OPEN}?{INSTRUCTION} end="{marks.id}"{resp}?{CLOSE}',
    )


def read_spans(layout: Layout, dialect: Dialect) -> list[Span]:
    """The spans of all tags, by offsets into the wording. Linked pieces make one span."""
    found: list[Span] = []
    awaited: dict[tuple[str | None, Kind | None], int] = {}  # by the id of the part to come
    for node in layout.tags:
        element = node.element
        if not node.name:
            if (index := awaited.pop((element.get("end"), None), None)) is not None:
                found[index] = found[index]._replace(end=node.end)
            elif id := element.get("start"):
                zone = element.get("zone")
                label = Kind(unquote(zone or element.get("label") or ""), bool(zone))
                awaited[id, None] = len(found)
                found.append(Span(node.start, node.end, label, parse_score(element.get("cert"))))
        elif kind := dialect.kind(element, node.name):
            marks = dialect.marks(element)
            if (index := awaited.pop((marks.id, kind), None)) is not None:
                found[index] = found[index]._replace(end=node.end)
            else:
                index = len(found)
                identity = {key: value for key in ("ref", "key") if (value := element.get(key))}
                found.append(Span(node.start, node.end, kind, marks.score, identity))
            if marks.next:
                awaited[marks.next, kind] = index
    return in_wording(found, layout.wording)


def remove_ours(root: Element, dialect: Dialect) -> None:
    """Unwrap the elements that are marked as ours, and drop our processing instructions."""
    for element in xpath(root, "//*[@*[contains(., 'chartula')]]"):
        if local_name(element) in dialect.tag_names and dialect.marks(element).ours:
            element.tag = "chartula-removed"
    etree.strip_tags(root, "chartula-removed")
    for instruction in xpath(root, f"/*//processing-instruction('{INSTRUCTION}')"):
        if instruction.get("resp") == "chartula":
            _drop(instruction)


def _drop(node: Element) -> None:
    parent, before = node.getparent(), node.getprevious()
    assert parent is not None
    if before is None:
        parent.text = (parent.text or "") + (node.tail or "")
    else:
        before.tail = (before.tail or "") + (node.tail or "")
    parent.remove(node)
