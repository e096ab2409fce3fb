import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartula.index.names import given_key, place_key


def forms(register, kind):
    return sorted(sorted(entry.forms) for entry in register.entries if entry.kind == kind)


@pytest.mark.parametrize(
    "spellings",
    [
        "Pataviensis Patavie Pattavia patauiensem Passau",
        "Constantia Constancie Const(antiensis Con||stanciensi",
        "Salzburg Saltzpurgensis Salczburge Salzbvrch",
        "Reichersperg Richerispergensis Richersberge",
        "Falkenstein Valchenstain",
        "Maggenowe Maginaw",
        "Paris Parisius Parisiensium",
        "Monteforti Monte_Forti Montfort",
        "Sancto_Dyonisio Saint_Denis S._Dionysii",
        "Vega la_Vega",
        "Kremsmünster Kremsmu\u0308nster Chrems-\nmunster",
    ],
)
def test_spellings_of_a_place_share_a_key(spellings):
    assert len({place_key(name.replace("_", " ")) for name in spellings.split(" ")}) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Hohenberg", "Hohenburg"),
        ("Wienna", "Vienna"),
        ("Burgos", "Burg"),
        ("Wienna", "Guienne"),
        ("Orly", "Orliens"),
        ("Navarra", "Novaria"),
        ("Bourges", "Burg"),
        ("Perge", "Berge"),
        ("Aigen", "Aichen"),
        ("Lichta", "Lita"),
        ("Gmunden", "Gmund"),
        ("Sancto Gallo", "Gallia"),
        ("Rotenberg", "Rosenberg"),
    ],
)
def test_other_places_do_not(one, other):
    assert place_key(one) != place_key(other)


@pytest.mark.parametrize(
    "spellings",
    [
        "Heinricus Hainrici Henrico Henri",
        "Otto Ottonis Ottone",
        "Chunradus Conrado Cůnradi",
        "Willelmus Guillermo Guillaume",
        "Johannes Iohan Jehan",
    ],
)
def test_forms_of_a_given_name_share_a_key(spellings):
    assert len(set(map(given_key, spellings.split()))) == 1


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text(min_size=1, max_size=12))
def test_any_name_has_a_key(name):
    assert place_key(name)
    assert given_key(name)


def test_a_second_reading_needs_another_mention_to_bear_it_out(register):
    found = register(
        "{LOC Gersten} {LOC Gerstensis} {LOC Marliaco} {LOC Marly} {LOC Remis} {LOC Remensis}"
    )
    assert forms(found, "place") == [
        ["Gersten", "Gerstensis"],
        ["Marliaco", "Marly"],
        ["Remensis", "Remis"],
    ]


def test_an_abbreviation_joins_the_only_place_that_it_begins(register):
    found = register("{LOC Ratisp}. {LOC Ratispone} {LOC Hohen}. {LOC Hohenberg} {LOC Hohenowe}")
    assert forms(found, "place") == [
        ["Hohen"],
        ["Hohenberg"],
        ["Hohenowe"],
        ["Ratisp", "Ratispone"],
    ]


def test_a_river_is_not_its_town_and_a_brook_has_no_name(register):
    found = register("{LOC Enisa} {NAT Enisam} {NAT rivum}")
    assert forms(found, "place") == [["Enisa"], ["Enisam"]]


def test_a_place_is_headed_by_its_noun(register):
    found = register("{LOC Pataviensis} {LOC Pataviensis} {LOC Patavie} {LOC Patavia}")
    assert [entry.heading for entry in found.entries] == ["Patavia"]


def test_houses_go_by_body_patron_and_place(register):
    found = register(
        "{INS monasterii sancte Marie in {LOC Slaga}}, dicti {INS monasterii}, {INS sancta Maria}",
        "{INS conventui de {LOC Slage}}, {INS monasterio in Slaga}",
        "{INS ecclesie {LOC Pataviensis}}, {INS {LOC Patauiensem} ecclesiam}",
        "{INS capitulum {LOC Pataviense}}, {INS ecclesia sancti Pauli {LOC Patavie}}",
    )
    assert forms(found, "house") == [
        ["Patauiensem ecclesiam", "ecclesie Pataviensis"],
        ["capitulum Pataviense"],
        [
            "conventui de Slage",
            "monasterii sancte Marie in Slaga",
            "monasterio in Slaga",
            "sancta Maria",
        ],
        ["ecclesia sancti Pauli Patavie"],
    ]


BISHOP = "{ACTOR {PER Otto} {LOC Pataviensis} {TITLE episcopus}}"
HUGO = "{ACTOR {PER Hugo} de {LOC Ponte}}"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (BISHOP, "{ACTOR {PER Ottonis} {TITLE episcopi} {INS ecclesie {LOC Patauiensis}}}"),
        (BISHOP, "{ACTOR {PER O}. {TITLE episcopo} {LOC Pataviensi}}"),
        (HUGO, "{ACTOR {TITLE domino} {PER Hugoni} {TITLE militi} de {LOC Ponte}}"),
        (HUGO, "{PER Hugonem} de {LOC Ponte}"),
        (HUGO, "{PER Hugonem de {LOC Ponte}}"),
        ("{PER Otto Swevus}", "{ACTOR {PER Ottone} dicto {PER Sweuo}}"),
        ("{PER Pedro Martínez}", "{PER Pero Martíniz}"),
        (
            "{ACTOR {PER Agnes} {REL uxor} {PER Ulrici}}",
            "{ACTOR {PER Agnetis} {REL relicte} {PER Vlrici}}",
        ),
    ],
)
def test_a_by_name_office_or_relative_joins_persons(register, one, other):
    assert len(forms(register((one, 1250), (other, 1260)), "person")) == one.count("Ulrici") * 2 + 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("{PER Otto}", "{PER Otto}"),
        (BISHOP, "{PER Otto}"),
        (BISHOP, "{ACTOR {PER Otto} {TITLE episcopus} {LOC Frisingensis}}"),
        (BISHOP, "{ACTOR {PER Otto} {TITLE prepositus} {LOC Pataviensis}}"),
        (BISHOP, "{ACTOR {PER Petrus} {TITLE episcopus} {LOC Pataviensis}}"),
        ("{ACTOR {PER Otto} {TITLE abbas}}",) * 2,
        ("{ACTOR {PER Otto} {TITLE civis} {LOC Pataviensis}}",) * 2,
        (HUGO, "{ACTOR {PER Hugo} de {LOC Monte}}"),
        ("{ACTOR {PER Jehan} de {LOC Laigni}}", "{ACTOR {PER Jehanne} de {LOC Laigni}}"),
        ("{ACTOR {PER Otto Rufus} senior}", "{ACTOR {PER Otto Rufus} iunior}"),
        ("{ACTOR {PER Honorius} {TITLE papa} III}", "{ACTOR {PER Honorius} {TITLE papa} IV}"),
        ("{ACTOR {PER Pero Pérez}, {TITLE oriz}}", "{ACTOR {PER Pero Pérez}, {TITLE alfayate}}"),
    ],
)
def test_namesakes_stay_apart(register, one, other):
    assert len(forms(register((one, 1250), (other, 1251)), "person")) == 2


def test_a_son_is_not_his_father(register):
    found = register("{ACTOR {PER Hugo Rufus} {REL filius} {PER Hugonis Rufi}}")
    assert len(forms(found, "person")) == 2


def years(register):
    return [entry.years for entry in register.entries if entry.kind == "person"]


def test_years_must_be_plausible(register):
    assert set(years(register((HUGO, 1150), (HUGO, 1250)))) == {(1150, 1150), (1250, 1250)}
    chain = register(*((HUGO, year) for year in range(1200, 1301, 20)))
    assert set(years(chain)) == {(1200, 1260), (1280, 1300)}


def test_an_undated_mention_joins_only_a_sole_candidate(register):
    assert years(register((HUGO, 1150), HUGO)) == [(1150, 1150)]
    assert len(years(register((HUGO, 1150), (HUGO, 1250), HUGO, HUGO))) == 3


def test_an_initial_that_fits_two_joins_neither(register):
    canons = [
        f"{{ACTOR {{PER {name}}} {{TITLE canonicus}} {{LOC Pataviensis}}}}"
        for name in ("H", "Heinricus", "Hermannus")
    ]
    assert len(years(register(*((canon, 1250) for canon in canons)))) == 3


def test_a_mention_with_both_marks_joins_two_groups(register):
    both = "{ACTOR {PER Otto} de {LOC Lonstorf} {TITLE episcopus} {LOC Pataviensis}}"
    found = register(("{ACTOR {PER Otto} de {LOC Lonstorf}}", 1250), (BISHOP, 1255), (both, 1256))
    assert years(found) == [(1250, 1256)]


def test_the_said_refers_back_within_a_charter(register):
    assert len(years(register(f"{HUGO} vendidit, et dictus {{PER Hugo}} iuravit"))) == 1
    assert len(years(register(f"{HUGO}, {{PER Hugo Rufus}} et dictus {{PER Hugo}}"))) == 3
    assert len(years(register(HUGO, "dictus {PER Hugo}"))) == 2
