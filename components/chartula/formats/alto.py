"""ALTO, as eScriptorium and Transkribus export it. A page is a charter."""

from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from chartula.formats.markup import files
from chartula.formats.markup.dialect import first_text
from chartula.formats.markup.files import Element, local_name
from chartula.formats.markup.lines import Line, Page, report_blank
from chartula.formats.markup.wording import JOIN
from chartula.formats.options import DEFAULTS, ReadOptions


def read(path: Path, options: ReadOptions = DEFAULTS) -> Iterator[Doc]:
    root = files.parse(path, options).getroot()
    labels = {tag.get("ID"): tag.get("LABEL", "") for tag in root.iterfind("{*}Tags/*")}
    image = first_text([root], "Description/sourceImageInformation/fileName")
    pages = root.findall("{*}Layout/{*}Page")
    for number, page in enumerate(pages, 1):
        lines = (_line(line, labels) for line in page.iter("{*}TextLine"))
        if text := Page(lines).wording.text:
            id = path.stem if len(pages) == 1 else f"{path.stem}:{number}"
            yield options.make_doc(text, id=id, meta={"image": image} if image else {})
        else:
            report_blank(path)


def _line(element: Element, labels: dict[str | None, str]) -> Line:
    text = ""
    for child in element.iterchildren("{*}String", "{*}HYP"):
        if local_name(child) == "HYP":
            text = text.rstrip(JOIN) + "-" + JOIN
        else:
            text += " " + child.get("CONTENT", "") + JOIN * (child.get("SUBS_TYPE") == "HypPart1")
    around = [element, *element.iterancestors()]
    # Names count too: a page has a `TopMargin` and a `LeftMargin` beside its `PrintSpace`.
    kinds = [local_name(above) for above in around]
    kinds += [labels.get(id, "") for above in around for id in above.get("TAGREFS", "").split()]
    position = f"{element.get('HPOS')},{element.get('VPOS')}"
    return Line(text, element, around[1], " ".join(kinds), position)
