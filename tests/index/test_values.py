import json
import re

import pytest

from chartula.charter import Mention, make_doc, mentions
from chartula.index.values import add_values


def tagged(marked):
    """A Doc from `{LABEL words}` spans and `§zone` marks."""
    text, open_spans, spans, zones = "", [], [], []
    for label, close, zone, plain in re.findall(r"\{(\w+) |(\})|§(\w+) |([^{}§]+)", marked):
        if label:
            open_spans.append((len(text), label))
        elif close:
            start, label = open_spans.pop()
            spans.append(Mention(start, len(text), label))
        elif zone:
            zones.append((len(text), zone))
        text += plain
    ends = [start for start, _ in zones[1:]] + [len(text)]
    zoned = [Mention(start, end, zone) for (start, zone), end in zip(zones, ends, strict=False)]
    return make_doc(text, spans=spans, zones=zoned or None)


def extras(marked, key):
    return [m.extra[key] for m in mentions(add_values(tagged(marked))) if key in (m.extra or {})]


def test_spans_get_values_that_json_can_hold():
    values = extras(
        "{MON {NUM X} solidos Turonensium} et {NUM multas} gallinas in {DAT festo Martini}", "value"
    )
    assert json.loads(json.dumps(values)) == [
        10,
        {"amounts": [{"amount": 10, "unit": "shilling"}], "coin": "tournois", "metal": None},
        {"date": "--11-11", "year_in_doubt": False},
    ]


def test_an_actor_has_its_own_parts_and_not_its_relative_s():
    husband, wife = extras(
        "§dispositio {ACTOR {TITLE domina} {PER Agnes} de {LOC Lauf}, {REL uxor} "
        "{ACTOR {PER Ulrici} {TITLE militis} de {LOC Perge}}}",
        "actor",
    )
    assert wife == {
        "name": "Agnes",
        "byname": None,
        "titles": ["domina"],
        "places": ["Lauf"],
        "house": None,
        "kin": [{"relation": "uxor", "name": "Ulrici"}],
        "role": "party",
    }
    assert (husband["name"], husband["titles"], husband["role"]) == ("Ulrici", ["militis"], None)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{PER Otto} dictus {PER Niger}", {"name": "Otto", "byname": "Niger"}),
        ("{PER Odo} {TITLE abbas} {INS Sancti Petri {LOC Remensis}}", {"places": []}),
        ("{PER Odo} {TITLE abbas} {INS Sancti Petri}", {"house": "Sancti Petri"}),
        ("{PER Odo}, {PER Hugonis} {REL filius}", {"kin": [("filius", "Hugonis")]}),
        ("{REL frater} eius {PER Odo} {TITLE miles}", {"titles": ["miles"], "name": "Odo"}),
        (
            "{REL filiam} {PER Odonis}, {PER Emmam}",
            {"name": "Emmam", "kin": [("filiam", "Odonis")]},
        ),
        ("{PER Gil} {REL fijo} del {TITLE rey} e su {TITLE alferez}", {"titles": ["alferez"]}),
        (
            "{PER Gil}, {REL fijo} de {PER Pero} e de {PER Sol}",
            {"kin": [("fijo", "Pero"), ("fijo", "Sol")]},
        ),
        ("{TITLE comes} de {LOC Oisy}", {"name": None, "places": ["Oisy"]}),
    ],
)
def test_actor_records(marked, expected):
    (actor,) = extras(f"{{ACTOR {marked}}}", "actor")
    actor["kin"] = [(kin["relation"], kin["name"]) for kin in actor["kin"]]
    assert {key: actor[key] for key in expected} == expected


def test_the_role_follows_the_zone():
    actor = "{ACTOR {PER Odo} {TITLE miles}} "
    marked = (
        f"§intitulatio {actor}§inscriptio {actor}§dispositio {actor}{{PROP iuxta {actor}terram}} "
        f"§subscriptio {actor}§datatio {actor}"
    )
    roles = [record["role"] for record in extras(marked, "actor")]
    assert roles == ["issuer", "addressee", "party", None, "witness", None]


HEAD = "§intitulatio Odo episcopus §publicatio notum facimus §narratio quod "
FILL = "res ita se habet ut inter partes bona fide et sine dolo convenit "
QUOTED = (
    f"§intitulatio Hugo comes §dispositio dedi villam {FILL}"
    "§datatio Actum {DAT anno MCC, kalendis Maii}. §corroboratio Nos autem sigillavimus. "
)


@pytest.mark.parametrize(
    ("marked", "issued"),
    [
        (
            f"{HEAD}{FILL}solvet {{DAT anno MCCLXX}} §datatio Datum {{DAT anno MCCLXIII}}",
            "1263",
        ),
        (f"{HEAD}{FILL}solvet {{DAT anno MCCLXX}} §datatio Datum Wienne", None),
        (f"{HEAD}solvet {{DAT Martini}} §datatio Datum {{DAT anno MCCLXIII}}", "1263"),
        (
            f"{HEAD}§datatio Datum {{DAT III idus Maii}}, {{TIM indictione VI}}, "
            "{DAT anno MCCLXIII}",
            "1263-05-13",
        ),
        (
            f"{HEAD}§datatio Actum {{DAT anno MCCLXIII}} §subscriptio {FILL * 5}"
            "§datatio Datum {DAT feria II} Wienne {DAT post Letare}",
            "1263-03-12",
        ),
        (f"{HEAD}§datatio {{DAT anno M CC}}. {{DAT LXIII, mense Maio}}", "1263-05"),
        (
            f"{HEAD}§datatio {{DAT anno M. CC. LX. III. non. Iunii}}, {{TIM indictione VI}}",
            "1263-06-05",
        ),
        (f"{HEAD}§datatio Datum {{DAT III idus Maii}} {{TIM pontificatus anno II}}", None),
        (f"{HEAD}vidimus {QUOTED}§datatio Datum {{DAT anno MCCLXIII}}", "1263"),
        (f"{HEAD}vidimus {QUOTED}§datatio Datum {{DAT III idus Iunii}}", None),
        (f"{HEAD}vidimus {QUOTED}", None),
        (f"{HEAD}{{DAT anno MCCLXIII}} vidimus {QUOTED}", "1263"),
        (
            f"§datatio {{DAT anno MCCLXIII}} {HEAD}sub hac forma {QUOTED}§datatio Datum ut supra",
            "1263",
        ),
        (
            f"{HEAD}{FILL}{{DAT anno MCCLXIII}} venit §datatio Datum anno et die predictis",
            "1263",
        ),
        (
            f"{HEAD}§datatio Datum {{DAT anno MCCLXIII}} §other Registrata {{DAT anno MCCCC}}",
            "1263",
        ),
        (f"{FILL}solvet {{DAT anno MCCLXX}} {FILL * 2}Datum {{DAT anno MCCLXIII}}", "1263"),
        (f"{FILL * 2}solvet {{DAT anno MCCLXX}}", None),
        ("sine die et anno", None),
        ("", None),
    ],
    ids=[
        *("term of payment", "term and no date", "term without year", "day before the year"),
        *("day in a later clause", "year in two spans", "indiction", "no year", "vidimus"),
        *("vidimus without year", "vidimus without date", "vidimus dated at its head"),
        *("notarial", "refers back", "later note", "no zones", "no zones and a term"),
        *("no dates", "no text"),
    ],
)
def test_issued_is_the_charter_s_own_date(marked, issued):
    assert add_values(tagged(marked)).user_data["issued"] == issued


@pytest.mark.parametrize(
    ("marked", "issued"),
    [
        ("Datum {DAT anno Domini mcclx}° tercio, die Lune post Letare. Testes", "1263-03-12"),
        ("Datum {DAT anno Domini} M°.CC°.LX°.III°. Testes", "1263"),
        ("Fait {DAT l'an mil deus cens} {NUM soixante} et trois. Par le roy", "1263"),
        ("Datum {LOC Wienne} III {DAT idus Maii anno MCCLXIII}", "1263-05-13"),
        ("Fecha en era {DAT de mill e trezientos e un anno}", "1263"),
        ("Datum {DAT anno millesimo}, quadringentesimo octuagesimo primo. Testes", "1481"),
        ("Datum {DAT anno MCCLX}. tercio indictione sexta", "1263"),
        ("Datum {DAT anno MCCLX}, tercia indictione, regnante", "1260"),
        ("Datum {DAT anno MCC}, tercio regni nostri anno", "1200"),
        ("Datum {DAT anno MCCLX}, tercio regni nostri anno", "1260"),
        ("Datum {DAT anno MCCLX} {TIM tercio anno regni}", "1260"),
        ("Datum {DAT anno MCCLX}. {PER I}. cancellarius", "1260"),
        ("Datum {DAT anno MCCLX} 3 Testes", "1260"),
        ("Datum {DAT anno MCCLX} ecclesie", "1260"),
        ("Datum {DAT anno MCCLX} serenissimo rege", "1260"),
        ("Datum indictione VI {DAT kalendis Maii anno MCCLXIII}", "1263-05-01"),
    ],
)
def test_a_date_that_the_tagger_cut_short_is_read_to_its_end_and_no_further(marked, issued):
    marked = f"§datatio {marked}"
    assert add_values(tagged(marked)).user_data["issued"] == issued
    dates = [value["date"] for value in extras(marked, "value") if isinstance(value, dict)]
    assert all(date[:4] == issued[:4] for date in dates)


def test_a_closing_clause_may_take_the_year_from_above_and_have_its_own_day():
    marked = (
        f"{HEAD}{{DAT anno MCCLXIII, kalendis Maii}} venit {FILL}"
        "§datatio Datum {DAT anno quo supra, in vigilia sancti Viti}"
    )
    assert add_values(tagged(marked)).user_data["issued"] == "1263-06-14"


@pytest.mark.parametrize(
    ("marked", "issued"),
    [
        ("{DAT VI id. Iunii}, {TIM indictione VI}, incarnationis anno M.CC.LXIII.", "1263-06-08"),
        ("{DAT anno MCCLXIII} apud {LOC Linz} in vigilia sancti Viti", "1263-06-14"),
        ("{DAT anno MCCLXIII} apud {LOC Linz}, III kalendas Maii", "1263-04-29"),
        ("{DAT anno MCCLXIII} Rome apud sanctum Petrum", "1263"),
        ("{DAT anno MCCLXIII}. Data Linz qvntadecimab) kalendas Iunii", "1263"),
        ("per manum M. vicecancellarii, {DAT VI id. Iunii}, anno II", None),
    ],
)
def test_a_part_of_the_dating_clause_that_has_no_span_is_read_too(marked, issued):
    assert add_values(tagged(f"§datatio Datum {marked}")).user_data["issued"] == issued


def test_a_second_opening_that_nothing_announces_is_no_quotation():
    assert add_values(tagged(f"{HEAD}{FILL}{QUOTED}")).user_data["issued"] == "1200-05-01"


@pytest.mark.parametrize(
    ("pope", "place", "day", "year", "issued"),
    [
        # Innocent IV was crowned on 28 June 1243.
        ("Innocentius", "Lugduni", "V kal. Iulii", "quarto", "1247-06-27"),
        ("Innocentius", "Lugduni", "IIII kal. Iulii", "quarto", "1246-06-28"),
        ("Innocentius", "Auinione", "idibus Maii", "secundo", "1354-05-15"),
        ("Innocentius", "Laterani", "idibus Maii", "quintodecimo", "1212-05-15"),
        ("Innocentius", "Laterani", "idibus Maii", "primo", None),  # the third, fourth or fifth
        ("Innocentius", "Laterani", "idibus Maii", "vicesimo", None),
        ("Bonifacius", "Rome", "idibus Maii", "XII", "1401-05-15"),
        ("Eugenius", "Laterani", "idibus Maii", "III", None),
        ("Otto", "Lugduni", "idibus Maii", "quarto", None),
    ],
)
def test_a_papal_letter_gets_its_year_where_only_one_pope_fits(pope, place, day, year, issued):
    marked = (
        f"§intitulatio {pope}, episcopus, servus servorum Dei §dispositio {FILL}"
        f"§datatio Datum {place} {{DAT {day}}}, {{TIM pontificatus nostri anno {year}}}."
    )
    assert add_values(tagged(marked)).user_data["issued"] == issued


def test_a_year_in_doubt_is_told():
    winter, summer = (
        add_values(tagged(f"§datatio Datum {{DAT anno MCCLXIII, mense {month}}}")).user_data
        for month in ("Februario", "Iunio")
    )
    assert winter["year_in_doubt"] is True
    assert "year_in_doubt" not in summer


def test_corrections_are_kept_unless_overwritten():
    spans = [Mention(6, 17, "DAT"), Mention(0, 5, "NUM", extra={"value": 7, "note": "sic"})]
    doc = make_doc("decem anno MCCLXX", spans=spans)
    doc.user_data["issued"] = "1271"
    add_values(doc)
    assert (doc.user_data["issued"], mentions(doc)[1].extra["value"]) == ("1271", 7)
    add_values(doc, overwrite=True)
    assert doc.user_data["issued"] == "1270"
    assert mentions(doc)[1].extra == {"value": 10, "note": "sic"}
