import pytest

from chartula.index.rules.numbers import read_number

FIGURES = [(1000, "M"), (500, "D"), (100, "C"), (50, "L"), (10, "X"), (5, "V"), (1, "I")]
SHORTER = {"DCCCC": "CM", "CCCC": "CD", "LXXXX": "XC", "XXXX": "XL", "VIIII": "IX", "IIII": "IV"}


def additive(number):
    written = ""
    for value, figure in FIGURES:
        count, number = divmod(number, value)
        written += figure * count
    return written


def subtractive(number):
    written = additive(number)
    for long, short in SHORTER.items():
        written = written.replace(long, short)
    return written


@pytest.mark.parametrize("write", [additive, subtractive])
def test_every_roman_numeral_is_read_whole_and_place_by_place(write):
    for number in range(1, 2001):
        places = [number // unit % 10 * unit for unit in (1000, 100, 10, 1)]
        parts = [write(place) for place in places if place]
        spellings = [write(number), "°.".join(parts) + "°", " ".join(parts).lower()]
        spellings.append(spellings[0].lower().replace("v", "u").replace("ii", "ij"))
        for spelling in spellings:
            if spelling.lower().replace("v", "u") not in ("dix", "di", "du"):  # French words
                assert read_number(spelling) == number, spelling


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("iiijXX", 80),
        ("IIIIxx et dix sept", 97),
        ("vixx viii", 128),
        ("iiiic", 400),
        ("M°CC°", 1200),
        ("MoCCoLo", 1250),
        ("Mº.CCº.Lº", 1250),
        ("IIIIor", 4),
        ("iiii or", 4),
        ("XXti Vque", 25),
        ("XIIcim", 12),
        ("40", 40),
        ("duo", 2),
        ("octo", 8),
        ("una", 1),
        ("uiginti quattuor", 24),
        ("quinque et triginta", 35),
        ("duodeviginti", 18),
        ("septies viginti et duodecim", 152),
        ("tria milia quingentas", 3500),
        ("quatercentum", 400),
        ("millesimotrecentesimoquintodecimo", 1315),
        ("dix", 10),
        ("soixante et quatorze", 74),
        ("quatre-vingt-dix", 90),
        ("six vins et douze", 132),
        ("dis sept cenz", 1700),
        ("dos mill", 2000),
        ("çiento e veynte y çinco", 125),
        ("veintidós", 22),
        ("qua(tuor)", 4),
        ("viginti [fol. 3 v°] sex", 26),
        ("vi-\nginti", 20),
        ("decem3", 10),
        ("CCCc", 300),
        ("dimidium", 0.5),
        ("moitié", 0.5),
        ("unam medietatem", 0.5),
        ("unum et dimidium", 1.5),
        ("2½", 2.5),
        ("quartam partem", 0.25),
        ("IIIIam partem", 0.25),
        ("duas partes", 2 / 3),
        ("sisieme partie", 1 / 6),
        ("tres quartos", 0.75),
        ("medio sesmo", 1 / 12),
    ],
)
def test_reads(text, value):
    assert read_number(text) == value
    assert type(read_number(text)) is type(value)


@pytest.mark.parametrize(
    "text",
    [
        *("", "et", "multas", "civil", "viginti tot", "quinque sex", "decem vel duodecim"),
        *("LLLL", "XX...", "1.000", "2,5", "quinque partes", "9" * 5000, "duo" * 5000),
    ],
)
def test_what_is_no_number_gets_no_value(text):
    assert read_number(text) is None
