"""TEI P5: where the wording is, and which tags may stand where."""

import re
from collections.abc import Iterable
from typing import Any

from lxml.builder import E

from chartula.formats.markup.dialect import (
    Dialect,
    Form,
    Kind,
    Marks,
    ancestor,
    find,
    first_text,
    names,
    parse_score,
)
from chartula.formats.markup.files import Element, local_name
from chartula.formats.markup.wording import PARATEXT
from chartula.labels import ZONES

_XML = "{http://www.w3.org/XML/1998/namespace}"
_RESP = "urn:chartula"  # a pointer that needs no entry in the editor's header

# A tag of ours that has any other, such as `ref`, has been taken over by an editor.
_OWN_ATTRIBUTES = {"type", "resp", "cert", f"{_XML}id", "prev", "next"}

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
    "origDate": "DAT",
    "unit": "MEA",
}
_TYPED_NAMES = {
    **dict.fromkeys(("person", "pers", "per", "personne"), "PER"),
    **dict.fromkeys(("place", "loc", "location", "lieu"), "LOC"),
    **dict.fromkeys(("org", "organization", "organisation", "institution"), "INS"),
}
_INNER_NAMES = [
    f"{{*}}{name}" for name in ("persName", "placeName", "settlement", "geogName", "name")
]

_DIVISIONS = ("div", "div1", "div2", "div3", "div4")
_DIVISION_TAGS = [f"{{*}}{name}" for name in _DIVISIONS]
_ABSTRACTS = (
    "front/argument",
    "argument",
    "front/div[@type='summary']",
    "front/div[@subtype='regest']",
)
_WORDING = ("transcription", "transcript", "edition", "tenor")
_CHARTER = ("charter", "act", "acte", "carta", "charta", "charte", "document", "urkunde")
_EDITORIAL = re.compile(
    "tradition|comment|^notes?$|apparat|translat|summary|regest|abstract|bibliogr|introduction",
    re.IGNORECASE,
)
# Elements that hold our tags even when all their text is in other elements.
_HOSTS = names(
    "p ab l s cl phr seg item cell hi q quote said foreign lem rdg add supplied unclear damage "
    "opener closer dateline salute signed persName placeName orgName geogName name rs date measure"
)
# Elements that hold text, but not all of our tags.
_SEALED = names(
    "w m c pc g ex am line zone idno locus dim height width depth msName measureGrp geo formula "
    "code ident tag val oRef pRef institution repository collection witness postCode postBox"
)
# Elements that every one of our tags may hold. `n` and `i` are not TEI, but editions have them.
_PHRASES = names(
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
    editors_tags = {name: Kind(label) for name, label in _EDITORS_TAGS.items()} | {
        "name": Kind("PER", is_vague=True),
        "measure": Kind("MON", is_vague=True),
    }
    omitted = names(
        "teiHeader front back note noteGrp n del surplus secl gap fw figure graphic metamark index "
        "desc certainty interp interpGrp span spanGrp witDetail wit argument docDate h1 bibl "
        "biblStruct listBibl listWit listApp listPerson listPlace listOrg msDesc"
    )
    blocks = names(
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
        for document in list(root.iter("{*}TEI")) or [root]:
            bodies = list(document.iter("{*}body")) or [document]
            found += _divisions(bodies, _WORDING) or _divisions(bodies, _CHARTER) or bodies
        return [e[0] if len(e) == 1 and self.is_verbatim(e[0]) else e for e in dict.fromkeys(found)]

    def count(self, root: Element) -> int:
        return max(super().count(root), len(_divisions([root], _CHARTER)))

    def paratext(self, root: Element) -> set[Element]:
        """Transkribus exports the kind of a paragraph on the image zone that it points to."""
        zones = {
            f"#{zone.get(f'{_XML}id')}"
            for zone in root.iter("{*}zone")
            if PARATEXT.search(zone.get("subtype", ""))
        }
        return {
            block for block in root.iter("{*}p", "{*}ab", "{*}lg") if block.get("facs") in zones
        }

    def describe(self, own: list[Element]) -> tuple[str | None, dict[str, Any]]:
        text = ancestor(own[0], "text")
        if text is not None and self.is_verbatim(own[0]):
            return text.get("n"), {}
        if text is not None and text not in own and ancestor(text, "group") is not None:
            own = [*own, text]  # it gives several versions of one charter
        own = own[:1] + [element for element in own[1:] if local_name(element) != "group"]
        header = list(find(own, "teiHeader"))
        meta = {
            "n": _first_value(own, "n"),
            "title": first_text(header, ".//titleStmt/title")
            or first_text(own, "front/head", "head"),
            "date": _date(find(own, "front/docDate/date", "front/dateline/date", "docDate/date"))
            or _date(find(header, ".//origDate", ".//creation/date")),
            "place": first_text(own, "front/docDate/placeName", "docDate/placeName")
            or first_text(header, ".//origPlace"),
            "abstract": first_text(own, *_ABSTRACTS)
            or first_text(header, ".//abstract", ".//msContents/summary"),
            "language": _first_value(own, f"{_XML}lang") or first_text(header, ".//textLang"),
        }
        return _first_value(own, f"{_XML}id"), {key: value for key, value in meta.items() if value}

    def is_omitted(self, element: Element, name: str) -> bool:
        if name in self.blocks:
            if name == "head":  # that of a list is the charter's own
                return ancestor(element, "list", "table") is None
            kind = " ".join(element.get(key, "") for key in ("type", "subtype", "rend", "place"))
            return bool(PARATEXT.search(kind) or _EDITORIAL.search(element.get("type", "")))
        if name == "am":
            return ancestor(element, "expan") is not None
        return name in self.omitted or (name == "reg" and element.get("type") == "star")

    def kind(self, element: Element, name: str) -> Kind | None:
        if name == "seg" and not self.marks(element).ours:
            for key in ("function", "type", "subtype", "ana"):
                if (zone := element.get(key, "").lstrip("#").lower()) in ZONES:
                    return Kind(zone, True)
        if name in ("rs", "name") and (label := _TYPED_NAMES.get(element.get("type", "").lower())):
            # `rs` is a name in some editions, and the phrase around a name in others.
            inner = element.iterdescendants(*_INNER_NAMES)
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
        ours = get("resp") == _RESP and _OWN_ATTRIBUTES.issuperset(element.keys())
        return Marks(ours, parse_score(get("cert")), get(f"{_XML}id"), following)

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


def _divisions(elements: list[Element], types: tuple[str, ...]) -> list[Element]:
    found = (div for element in elements for div in element.iter(*_DIVISION_TAGS))
    return [div for div in found if div.get("type", "").strip().lower() in types]


def _first_value(elements: list[Element], attribute: str) -> str | None:
    return next(filter(None, (element.get(attribute) for element in elements)), None)


def _date(dates: Iterable[Element]) -> str:
    for date in dates:
        low = date.get("notBefore") or date.get("from") or ""
        high = date.get("notAfter") or date.get("to") or ""
        interval = f"{low or '..'}/{high or '..'}" if low or high else ""
        if value := date.get("when") or interval or first_text([date], "."):
            return value
    return ""
