"""TEI P5: where the wording is, and which tags may stand where."""

import re
from typing import Any

from lxml.builder import E

from chartula.formats.markup.dialect import (
    Dialect,
    Form,
    Kind,
    Marks,
    ancestor,
    any_namespace,
    first_text,
    parse_score,
)
from chartula.formats.markup.files import Element, local_name
from chartula.formats.markup.wording import PARATEXT
from chartula.labels import ZONES

_XML = "{http://www.w3.org/XML/1998/namespace}"
_RESP = "urn:chartula"  # a pointer that needs no entry in the editor's header


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FORMS = {
    "PER": Form(("persName",)),
    "ACTOR": Form(("rs",), "actor"),
    "TITLE": Form(("roleName",)),
    "REL": Form(("rs",), "kinship"),
    "LOC": Form(("placeName",)),
    "INS": Form(("orgName",)),
    "NAT": Form(("geogName",)),
    "EST": Form(("rs",), "property"),
    "PROP": Form(("seg",), "description"),
    "LEG": Form(("seg",), "clause"),
    "TRANS": Form(("seg",), "transaction"),
    "TIM": Form(("date",), "period"),
    "DAT": Form(("date",)),
    "MON": Form(("measure",), "currency"),
    "TAX": Form(("rs",), "due"),
    "COM": Form(("rs",), "commodity"),
    "NUM": Form(("num",)),
    "MEA": Form(("measure",), "unit"),
    "RELIC": Form(("rs",), "relic"),
}
_EDITORS_TAGS = {
    **{form.names[0]: label for label, form in _FORMS.items() if not form.type},
    **dict.fromkeys(("settlement", "region", "country", "district"), "LOC"),
    **dict.fromkeys(("name", "measure"), ""),
    "origDate": "DAT",
    "unit": "MEA",
}
_TYPED_NAMES = {"per": "PER", "pla": "LOC", "loc": "LOC", "org": "INS", "ins": "INS"}

_DIVISIONS = ("div", "div1", "div2", "div3", "div4")
_WORDING = ("transcription", "transcript", "edition", "tenor")
_CHARTER = ("charter", "act", "acte", "carta", "charta", "charte", "document", "urkunde")
_EDITORIAL = re.compile(
    "tradition|comment|^notes?$|apparat|translat|summary|regest|abstract|bibliogr|introduction",
    re.IGNORECASE,
)
# Elements that hold our tags even when all their text is in other elements.
_HOSTS = _names(
    "p ab l s cl phr seg item cell hi q quote said foreign lem rdg add supplied unclear damage "
    "opener closer dateline salute signed persName placeName orgName geogName name rs date measure"
)
# Elements that hold text, but not all of our tags.
_SEALED = _names(
    "w m c pc g ex am line zone idno locus dim height width depth msName measureGrp geo formula "
    "code ident tag val oRef pRef institution repository collection witness postCode postBox"
)
# Elements that every one of our tags may hold. `n` and `i` are not TEI, but editions have them.
_PHRASES = _names(
    "abbr add addName addSpan am anchor app c caesura cb certainty choice cl corr country damage "
    "damageSpan date del delSpan distinct district emph ex expan figure foreign forename fw g gap "
    "gb genName geogFeat geogName gloss graphic handShift hi index lb measure measureGrp "
    "mentioned metamark milestone mod name nameLink note num objectName offset orgName orig "
    "origDate origPlace pb pc persName phr placeName ptr q ref reg region restore retrace "
    "roleName rs s secl seg settlement sic soCalled space subst supplied surname surplus term "
    "time title unclear unit w witDetail n i"
)


class Tei(Dialect):
    usual_place = "the transcription or the body"
    forms = {Kind(label): form for label, form in _FORMS.items()} | {
        Kind(zone, True): Form(("seg",), zone) for zone in ZONES
    }
    other_entity = ("rs",)
    other_zone = ("seg",)
    editors_tags = {name: Kind(label) for name, label in _EDITORS_TAGS.items()}  # noqa: RUF012
    omitted = _names(
        "teiHeader front back note noteGrp n del surplus secl gap fw figure graphic metamark index "
        "desc certainty interp interpGrp span spanGrp witDetail wit argument docDate h1 bibl "
        "biblStruct listBibl listWit listApp listPerson listPlace listOrg msDesc"
    )
    blocks = _names(
        "p ab l lg list item table row cell head label opener closer dateline salute signed "
        "postscript trailer floatingText bq"
    ) | set(_DIVISIONS)
    opening = (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0">\n<teiHeader><fileDesc>'
        "<titleStmt><title>Charters</title></titleStmt>"
        "<publicationStmt><p>Unpublished.</p></publicationStmt>"
        "<sourceDesc><p>Converted by chartula.</p></sourceDesc>"
        "</fileDesc></teiHeader>\n<text><group>"
    )
    closing = "</group></text>\n</TEI>"

    def containers(self, root: Element) -> list[Element]:
        found = []
        for text in [text for text in root.iter("{*}text") if ancestor(text, "text") is None] or [
            root
        ]:
            divisions = list(text.iter(*(f"{{*}}{name}" for name in _DIVISIONS)))
            found += (
                [div for div in divisions if _has_type(div, _WORDING)]
                or [div for div in divisions if _has_type(div, _CHARTER)]
                or text.iter("{*}body")
            )
        return [e[0] if len(e) == 1 and self.is_verbatim(e[0]) else e for e in found]

    def describe(self, container: Element, *, alone: bool) -> tuple[str | None, dict[str, Any]]:
        text, document = ancestor(container, "text"), ancestor(container, "TEI", "TEI.2")
        if self.is_verbatim(container) and text is not None:
            return text.get("n"), {}
        division = ancestor(container, *_DIVISIONS)
        own = [e for e in (container, division, text) if e is not None]
        # The header describes this charter if it has no other under it.
        header = None
        if document is not None and (alone or document.getparent() is not None):
            header = document.find("{*}teiHeader")
            own.append(document)
        charter = division if division is not None else container
        if text is not None and text.find("{*}front") is not None and charter is container:
            charter = text if alone or local_name(text.getparent()) == "group" else container
        meta = {
            "n": next((n for element in own if (n := element.get("n"))), ""),
            "title": first_text(header, ".//titleStmt/title")
            or first_text(charter, "front/head", "head"),
            "date": _date(charter, "front/docDate/date", "front/dateline/date", "docDate/date")
            or _date(header, ".//origDate", ".//creation/date"),
            "place": first_text(charter, "front/docDate/placeName")
            or first_text(header, ".//origPlace"),
            "abstract": first_text(
                charter,
                "front/argument",
                "argument",
                "front/div[@type='summary']",
                "front/div[@subtype='regest']",
            )
            or first_text(header, ".//abstract", ".//msContents/summary"),
            "language": next((lang for e in own if (lang := e.get(f"{_XML}lang"))), "")
            or first_text(header, ".//textLang"),
        }
        id = next((id for element in own if (id := element.get(f"{_XML}id"))), None)
        return id, {key: value for key, value in meta.items() if value}

    def is_omitted(self, element: Element, name: str) -> bool:
        if name in self.blocks:
            if name == "head":  # that of a list is the charter's own
                return local_name(element.getparent()) not in ("list", "table")
            kind = " ".join(element.get(key, "") for key in ("type", "subtype", "rend", "place"))
            return bool(
                PARATEXT.search(f"{kind} {_region_type(element)}")
                or _EDITORIAL.search(element.get("type", ""))
            )
        if name == "am":
            return ancestor(element, "expan") is not None
        return name in self.omitted or (name == "reg" and element.get("type") == "star")

    def kind(self, element: Element, name: str) -> Kind | None:
        if name == "seg" and not self.marks(element).ours:
            for key in ("function", "type", "subtype", "ana"):
                if (zone := element.get(key, "").lstrip("#").lower()) in ZONES:
                    return Kind(zone, True)
        if name in ("rs", "name") and (label := _TYPED_NAMES.get(element.get("type", "")[:3])):
            # `rs` is a name in some editions, and the phrase around a name in others.
            inner = element.iterdescendants("{*}persName", "{*}placeName", "{*}name")
            if name == "rs" and not all(self.marks(tag).ours for tag in inner):
                return Kind("ACTOR") if label == "PER" else None
            return Kind(label)
        return super().kind(element, name)

    def is_verbatim(self, container: Element) -> bool:
        return container.get("type") == "verbatim"

    def new_charter(self, id: str) -> tuple[Element, Element]:
        container = E.ab({"type": "verbatim", f"{_XML}space": "preserve"})
        body = E.body(E.div(container, type="transcription"))
        return E.text(E.front(), body, type="charter", n=id), container

    def marks(self, element: Element) -> Marks:
        get = element.get
        following = get("next", "").lstrip("#")
        return Marks(get("resp") == _RESP, parse_score(get("cert")), get(f"{_XML}id"), following)

    def attributes(self, name: str, marks: Marks) -> str:
        ours, score, id, following, previous = marks
        return (
            (f' resp="{_RESP}"' if ours else "")
            + ("" if score is None else f' cert="{score}"')
            + (f' xml:id="{id}"' if id else "")
            + (f' prev="#{previous}"' if previous else "")
            + (f' next="#{following}"' if following else "")
        )

    def is_host(self, name: str, *, has_text: bool) -> bool:
        return name in _HOSTS or (has_text and name not in _SEALED)

    def is_phrase(self, name: str) -> bool:
        return name in _PHRASES


def _has_type(division: Element, types: tuple[str, ...]) -> bool:
    return division.get("type", "").strip().lower() in types


def _region_type(block: Element) -> str:
    """Transkribus exports the kind of a paragraph on the zone of the image that it points to."""
    document = ancestor(block, "TEI") if block.get("facs") else None
    for zone in [] if document is None else document.iterfind("{*}facsimile/{*}surface/{*}zone"):
        if f"#{zone.get(f'{_XML}id')}" == block.get("facs"):
            return zone.get("subtype", "")
    return ""


def _date(element: Element | None, *paths: str) -> str:
    for path in paths if element is not None else ():
        if (date := element.find(any_namespace(path))) is not None:
            low = date.get("notBefore") or date.get("from") or ""
            high = date.get("notAfter") or date.get("to") or ""
            interval = f"{low or '..'}/{high or '..'}" if low or high else ""
            return date.get("when") or interval or first_text(element, path)
    return ""
