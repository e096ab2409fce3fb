"""CEI, as Monasterium.net's schema has it: where the wording is, and which tags may stand where."""

import re
from functools import lru_cache
from typing import Any

from lxml.builder import E

from chartula.formats.markup.dialect import (
    Dialect,
    Form,
    Kind,
    Marks,
    find,
    first_text,
    names,
    parse_score,
)
from chartula.formats.markup.files import Element, local_name, string
from chartula.labels import ZONES

# A tag of ours that has any other, such as `reg`, has been taken over by an editor.
_OWN_ATTRIBUTES = {"type", "id", "n", "certainty"}
_TERM = ("index", "setPhrase")
_FORMS = {
    "PER": Form(("persName",)),
    "ACTOR": Form(("persName",), "actor"),
    "TITLE": Form(("rolename", "index"), "title"),
    "REL": Form(("rolename", "index"), "kinship"),
    "LOC": Form(("placeName",)),
    "INS": Form(("orgName",)),
    "NAT": Form(("geogName",)),
    "EST": Form(("index", "measure", "setPhrase"), "property"),
    "PROP": Form(("setPhrase", "index"), "description"),
    "LEG": Form(("setPhrase", "index"), "clause"),
    "TRANS": Form(_TERM, "transaction"),
    "TIM": Form(_TERM, "period"),
    "DAT": Form(("date",)),
    "MON": Form(("measure",), "currency"),
    "TAX": Form(_TERM, "due"),
    "COM": Form(_TERM, "commodity"),
    "NUM": Form(("num",)),
    "MEA": Form(("measure", "index"), "unit"),
    "RELIC": Form(_TERM, "relic"),
}
_EDITORS_TAGS = {
    **{form.names[0]: label for label, form in _FORMS.items() if not form.type},
    "rolename": "TITLE",
    "dateRange": "DAT",
}
_ZONES = set(ZONES) - {"apprecatio", "other"}  # these two have no element that a tenor may hold

# The schema's groups, and the content of each element that is ours or may hold one of ours.
_NAMES = {"persName", "orgName", "placeName", "geogName"}
_INDEXING = _NAMES | {"index", "testis", "date", "dateRange", "num", "measure"}
_MATTER = _INDEXING | {"quote", "cit", "foreign", "anchor", "ref", "note"}
_ORIGINAL = names(
    "expan add supplied del corr space damage c sic handShift unclear hi pb lb sup pict app"
)
_PROSE = _ORIGINAL | _MATTER
_FORMULA = _PROSE | _ZONES | {"setPhrase", "notariusSub", "rogatio", "intercessio"}
_NAME_PARTS = _ORIGINAL | {"foreign", "note"}
_CONTENT = {
    **dict.fromkeys(("tenor", "hi"), _FORMULA),
    "pTenor": _FORMULA | {"issuer", "recipient"},
    **dict.fromkeys((*_ZONES, "apprecatio", "rogatio", "intercessio"), _PROSE | {"setPhrase"}),
    "narratio": _PROSE | {"setPhrase", "rogatio", "intercessio"},
    "subscriptio": _PROSE | {"setPhrase", "notariusSub"},
    **dict.fromkeys(("sanctio", "setPhrase", "notariusSub", "item", "p", "damage"), _PROSE),
    **dict.fromkeys(("quote", "lem", "add", "corr", "supplied", "abstract", "note"), _INDEXING),
    **dict.fromkeys(("issuer", "recipient"), _NAMES),
    "testis": _NAMES - {"orgName"},
    "persName": _NAME_PARTS | _NAMES | {"forename", "surname", "rolename"},
    "surname": {"rolename", "placeName", "geogName"},
    "orgName": _NAME_PARTS | (_NAMES - {"orgName"}),
    "placeName": _NAME_PARTS | {"index"},
    **dict.fromkeys(("geogName", "rolename"), _NAME_PARTS),
    "index": _ORIGINAL | {"foreign", "ref"},
    "measure": _ORIGINAL | {"num", "index"},
    "date": _ORIGINAL | {"foreign", "num", "ref"},
    "dateRange": {"num"},
    "num": set(),
}
_KNOWN = set(_CONTENT).union(*_CONTENT.values(), ("rdg", "ptr", "figure", "bibl", "a"))


def _holds(parent: str, child: str) -> bool:
    """Elements of other versions of CEI, such as `protocol`, are treated like the tenor."""
    content = _CONTENT.get(parent, set() if parent in _KNOWN else _FORMULA)
    return child in content or child not in _KNOWN


@lru_cache(maxsize=1 << 12)
def _choose(
    form: Form, parents: frozenset[str], children: frozenset[str], inner: frozenset[Form]
) -> str | None:
    best, fewest = None, len(inner) + 1
    for name in form.names:
        if all(_holds(p, name) for p in parents) and all(_holds(name, c) for c in children):
            barred = [tag for tag in inner if not any(_holds(name, n) for n in tag.names)]
            # Names are what editors look for, so no other tag may keep them from being elements.
            bars_name = name not in _NAMES and any(tag.names[0] in _NAMES for tag in barred)
            if len(barred) < fewest and not bars_name:
                best, fewest = name, len(barred)
    return best


class Cei(Dialect):
    usual_place = "the tenor"
    forms = {Kind(label): form for label, form in _FORMS.items()} | {
        Kind(zone, True): Form((zone,)) if zone in _ZONES else Form(("setPhrase",), zone)
        for zone in ZONES
    }
    is_strict = True
    other_entity = _TERM
    other_zone = ("setPhrase",)
    editors_tags = (
        {name: Kind(label) for name, label in _EDITORS_TAGS.items()}
        | {zone: Kind(zone, True) for zone in (*_ZONES, "apprecatio")}
        | {"measure": Kind("MON", is_vague=True)}
    )
    omitted = frozenset(("note", "divNotes", "del", "figure", "bibl", "anchor", "ptr", "head"))
    blocks = frozenset(("p", "pTenor", "div", "list", "item"))
    opening = (
        '<cei xmlns="http://www.monasterium.net/NS/cei">\n<teiHeader><fileDesc>'
        "<titleStmt><title>Charters</title></titleStmt>"
        "<sourceDesc><p>Converted by chartula.</p></sourceDesc>"
        '</fileDesc></teiHeader>\n<text type="collection"><group>'
    )
    closing = "</group></text>\n</cei>"

    def containers(self, root: Element) -> list[Element]:
        return list(root.iter("{*}tenor"))

    def describe(self, own: list[Element]) -> tuple[str | None, dict[str, Any]]:
        container = own[0]
        body = container.getparent()
        if body is None:
            return None, {}
        idno = body.find("{*}idno")
        if self.is_verbatim(container) and idno is not None:
            return string(idno), {}
        meta = {
            "idno": first_text([body], "idno"),
            "date": _date(body),
            "place": first_text([body], "chDesc/issued/placeName"),
            "abstract": first_text([body], "chDesc/abstract"),
            "archive": first_text([body], "chDesc/witnessOrig/archIdentifier/arch"),
            "language": first_text([body], "chDesc/lang_MOM"),
        }
        # An idno is unique within one archive only; the Atom entry's id, everywhere.
        entry = first_text((element for element in own if local_name(element) == "entry"), "id")
        id = entry or (idno is not None and idno.get("id")) or meta["idno"]
        return id, {key: value for key, value in meta.items() if value}

    def is_verbatim(self, container: Element) -> bool:
        return container.get("n") == "verbatim"

    def new_charter(self, id: str) -> tuple[Element, Element]:
        container = E.tenor(n="verbatim")
        return E.text(E.front(), E.body(E.idno(id), container), type="charter"), container

    def marks(self, element: Element) -> Marks:
        fields = dict(re.findall(r"(\w+):(\S+)", element.get("n", "")))
        ours = fields.get("resp") == "chartula" and _OWN_ATTRIBUTES.issuperset(element.keys())
        return Marks(ours, parse_score(fields.get("cert")), element.get("id"), fields.get("next"))

    def attributes(self, name: str, marks: Marks) -> str:
        # Only `id` and `n` are allowed on all our elements, and `resp` on none.
        fields = {
            "resp": "chartula" if marks.ours else None,
            "cert": marks.score,
            "next": marks.next,
        }
        n = " ".join(f"{key}:{value}" for key, value in fields.items() if value is not None)
        has_certainty = marks.score is not None and (name in _NAMES or name == "date")
        return (
            (f' id="{marks.id}"' if marks.id else "")
            + (f' n="{n}"' if n else "")
            + (f' certainty="{marks.score}"' if has_certainty else "")
        )

    def is_host(self, name: str, *, has_text: bool) -> bool:
        return name in _CONTENT or (has_text and name not in _KNOWN)

    def is_phrase(self, name: str) -> bool:
        return name not in self.blocks

    def choose(
        self, kind: Kind, parents: frozenset[str], children: frozenset[str], inner: frozenset[Kind]
    ) -> str | None:
        return _choose(self.form(kind), parents, children, frozenset(map(self.form, inner)))


def _date(body: Element) -> str:
    """`13070222` as `1307-02-22`, where nines stand for what is unknown."""
    for date in find([body], "chDesc/issued/date", "chDesc/issued/dateRange"):
        values = filter(None, map(date.get, ("value", "from", "to")))
        days = (f"{value[:-4]:0>4}-{value[-4:-2]}-{value[-2:]}" for value in values)
        known = (re.sub(r"^9999.*|-(99|00).*", "", day) for day in days)
        return "/".join(dict.fromkeys(filter(None, known))) or first_text([date], ".")
    return ""
