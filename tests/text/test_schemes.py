import re

import pytest

from chartula.charter import Mention, make_doc, mentions
from chartula.text.schemes import person_place


def charter(marked):
    text, spans, opened = "", [], []
    for part in re.split(r"(\{\w+ |\})", marked):
        if part.startswith("{"):
            opened.append((len(text), part[1:-1]))
        elif part == "}":
            start, label = opened.pop()
            spans.append(Mention(start, len(text), label))
        else:
            text += part
    return make_doc(text, id="a", spans=spans, zones=[Mention(0, len(text), "other")])


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("{ACTOR {TITLE don} {PER Gil} de {LOC Toro}}", "don {PERS Gil de {LOC Toro}}"),
        ("{PER Odo} {TITLE comes} de {LOC Ponte}", "{PERS Odo} comes de {LOC Ponte}"),
        ("{PER Odo} {LOC Remensis} episcopus", "{PERS Odo} {LOC Remensis} episcopus"),
        ("{PER Odo}, dictus {PER Niger} de {LOC Aula}", "{PERS Odo, dictus Niger de {LOC Aula}}"),
        ("emit {PER Odo} de {PER Petro}", "emit {PERS Odo} de {PERS Petro}"),
        ("{PER Gui} d’{LOC Oisy}", "{PERS Gui d’{LOC Oisy}}"),
        ("{PER Gui} de {LOC La Roche}", "{PERS Gui de {LOC La Roche}}"),
        ("{PER Gui} de la {NAT Forest}", "{PERS Gui de la {LOC Forest}}"),
        ("{PER Odo} de {INS Sancto Luca}", "{PERS Odo de {LOC Sancto Luca}}"),
        ("{PER Odo} de {INS domo {LOC Aule}}", "{PERS Odo} de domo {LOC Aule}"),
        ("{INS iglesia de San Gil de {LOC Toro}}", "iglesia de {LOC San Gil de Toro}"),
        ("{INS ecclesie sancti luce}", "ecclesie {LOC sancti luce}"),
        ("{INS {LOC Remensis} Ecclesie}", "{LOC Remensis} Ecclesie"),
        ("{INS Monasterii}, {INS sancte matris ecclesie}", "Monasterii, sancte matris ecclesie"),
        ("ad {NAT rivum} et {NAT Renum}", "ad rivum et {LOC Renum}"),
    ],
)
def test_the_papers_scheme(ours, theirs):
    converted = person_place(charter(ours))
    assert sorted(mentions(converted)) == sorted(mentions(charter(theirs)))
    assert mentions(person_place(converted)) == mentions(converted)
    assert converted.user_data["id"] == "a" and len(converted.spans["zones"]) == 1
