import pytest

from chartula.index.rules.money import read_money


def amounts(text):
    return [(part["amount"], part["unit"]) for part in read_money(text)["amounts"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("triginta libras", [(30, "pound")]),
        ("octo solidos et sex denarios", [(8, "shilling"), (6, "penny")]),
        ("decem et octo solidos", [(18, "shilling")]),
        ("x l. v s. iiij d.", [(10, "pound"), (5, "shilling"), (4, "penny")]),
        ("c. l. libras", [(150, "pound")]),
        ("c l. t.", [(100, "pound")]),
        ("iiii or libras denariorum", [(4, "pound")]),
        ("septem marcas et dimidiam", [(7.5, "mark")]),
        ("duas marcas et dimidium fertonem", [(2, "mark"), (0.5, "ferto")]),
        ("novem denarios et obolum", [(9, "penny"), (1, "halfpenny")]),
        ("auri libras duas", [(2, "pound")]),
        ("solidos XII denarios IIII", [(12, "shilling"), (4, "penny")]),
        ("viginti solidis tribus denariis minus", [(20, "shilling"), (-3, "penny")]),
        ("sis vinz livres dis souls", [(120, "pound"), (10, "shilling")]),
        ("trente deniers d’or a l’escu", [(30, "ecu")]),
        ("ciento once maravedís", [(111, "maravedi")]),
        ("ocho dineros menos terçio de un dinero", [(8, "penny"), (-1 / 3, "penny")]),
    ],
)
def test_amounts(text, expected):
    assert amounts(text) == expected


@pytest.mark.parametrize(
    ("text", "coin", "metal"),
    [
        ("decem libras Parisiensium", "parisis", None),
        ("vint solz par.", "parisis", None),
        ("cent livres de tournoiz", "tournois", None),
        ("II marcas argenti ponderis Coloniensis", "coloniensis", "silver"),
        ("douze florins d'or", None, "gold"),
        ("decem solidos usualis monete", None, None),
    ],
)
def test_coin_and_metal(text, coin, metal):
    value = read_money(text)
    assert (value["coin"], value["metal"]) == (coin, metal)


@pytest.mark.parametrize(
    "text",
    [
        *("", "denarios", "tournois", "XL", "quint denier", "c l v solidos", "x libras et v"),
        *("decem vel duodecim solidos", "XX ... libras", "libras et sex solidos", "1.000 livres"),
        *("centum et quinqvaggta libras", "viginti qvnque libras", "dvce viginti libras"),
    ],
)
def test_a_sum_that_is_not_wholly_read_gets_no_value(text):
    assert read_money(text) is None
