import random
import unicodedata

import pytest

from chartula.index.rules.dates import read_date
from chartula.index.rules.feasts import FEASTS

# Easter fell on 1 April in 1263, on 20 April in 1264 and on 10 April in 1300, a leap year.
DATES = {
    "anno Domini M°CC°LX°III°": "1263",
    "anno incarnationis dominice DCCCCLXXIIII, mense Iunio": "0974-06",
    "anno Domini MCCLXIII, XV kalendas Aprilis": "1263-03-18",
    "anno Domini MCCLXIII, pridie nonas Octobris": "1263-10-06",
    "anno Domini MCCLXIII, idibus Novembris": "1263-11-13",
    "XVIII kal. Ianuarii anno Domini MCCLXIII": "1263-12-15",
    "XVIIII kal. Ianuarii anno Domini MCCLXIII": "1263-12-14",
    "anno Domini MCCLXIII, kalendis Ianuarii": "1263-01-01",
    "anno Domini MCCC, pridie kalendas Marcii": "1300-02-29",
    "anno Domini MCCLXIII, die vicesima tercia mensis Maii": "1263-05-23",
    "anno Domini MCCLXIII, mensis Augusti die VIII": "1263-08-08",
    "anno Domini MCCLXIII, octava die Marci": "1263-03-08",
    "anno Domini MCCC, ultima die Februarii": "1300-02-29",
    "anno Domini MCCLXIII, die III exeunte Iunio": "1263-06-28",
    "anno Domini MCCLXIII, in die sancti Michahelis": "1263-09-29",
    "anno Domini MCCLXIII, in die beati Marci": "1263-04-25",
    "anno Domini MCCLXIII, in vigilia sancti Viti": "1263-06-14",
    "anno Domini MCCLXIII, in crastino Omnium Sanctorum": "1263-11-02",
    "anno Domini MCCLXIII, in octava sancti Martini": "1263-11-18",
    "anno Domini MCCLXIII, in translatione sancti Martini": "1263-07-04",
    "anno Domini MCCLXIII, in nativitate beate Marie": "1263-09-08",
    "anno a nativitate Domini MCCLXIII, in festo Marie Magdalene": "1263-07-22",
    "anno Domini MCCLXIII, in octavis nativitatis Domini": "1263-01-01",
    "anno Domini MCCLXIII, Iohannis ante portam Latinam": "1263-05-06",
    "anno Domini MCCLXIII, in die undecim milium virginum": "1263-10-21",
    "anno Domini MCCC, in festo sancti Mathie": "1300-02-25",
    "anno Domini MCCLXIII, in die Pasche": "1263-04-01",
    "anno Domini MCCLXIII, sabbato sancto": "1263-03-31",
    "anno Domini MCCLXIII, feria tertia Pentecostes": "1263-05-22",
    "anno Domini MCCLXIII, dominica qua cantatur Iudica": "1263-03-18",
    "anno Domini MCCLXIII, dominica Cantate": "1263-04-29",
    "anno Domini MCCLXIII, dominica secunda Quadragesime": "1263-02-25",
    "anno Domini MCCLXIII, dominica tertia post Pascha": "1263-04-22",
    "anno Domini MCCLXIII, dominica prima Adventus": "1263-12-02",
    "anno Domini MCCLXIII, feria IIII post dominicam Letare": "1263-03-14",
    "anno Domini MCCLXIII, die Martis infra octavas Ascensionis": "1263-05-15",
    "anno Domini MCCLXIII, die Iovis post octabas Trinitatis": "1263-06-07",
    # Martinmas was itself a Sunday.
    "anno Domini MCCLXIII, dominica post festum Martini": "1263-11-18",
    "anno Domini MCCLXIII, dominica ante festum Martini": "1263-11-04",
    "l’an de grace mil CC soissante et trois, ou mois d’avril": "1263-04",
    "l'an mil deus cens quatre vins et dis, le XVe jour de juignet": "1290-07-15",
    "l'an mil CC LX et trois, le vendredi après la mi-aoust": "1263-08-17",
    "l'an mil CC LX et trois, le lendemain de Pasques flories": "1263-03-26",
    "l'an mil CC LX et trois, la veille Nostre Dame en septembre": "1263-09-07",
    "l'an mil CCC, le jour de sainte Luce": "1300-12-13",
    "le derrenier jour de septembre l'an mil CCC IIIIxx et deux": "1382-09-30",
    "diez y seis días andados de março, era de mill e trezientos e un año": "1263-03-16",
    "dies e ocho dias de mayo, era de mill e CCC e dos annos": "1264-05-18",
    "lunes después de Sant Miguel, era de mil e trezientos e un anno": "1263-10-01",
    "era millesima ducentesima sexagesima, IIII idus Iulii": "1222-07-12",
    "anno Domini MCCXII, era MCCL": "1212",
    "festo sancti Remigii": "--10-01",
    "III kalendas Maii": "--04-29",
    "mense Iulio": "--07",
    "anno Domini etc. LXXVII, die quarta Ianuarii": "--01-04",
}


def iso(text):
    return (reading := read_date(text)) and reading.iso


def raw(text):
    """As a transcription has it: lower case, no accents or punctuation, u for v."""
    letters = unicodedata.normalize("NFD", text.lower().replace("v", "u"))
    return "".join(c if c.isalnum() else " " for c in letters if not unicodedata.combining(c))


@pytest.mark.parametrize(("text", "date"), DATES.items())
def test_reads_an_edition_and_a_raw_transcription_alike(text, date):
    assert iso(text) == date
    assert iso(raw(text)) == date
    assert iso(text.upper()) == date


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("anno M. CC. LX. III. X. kal. Aprilis", "1263-03-23"),
        ("anno MCCLX. III. non. Iunii", "1260-06-03"),
        ("anno M. CC. LX, III. non. Iunii", "1260-06-03"),
        ("anno M. CC. LX. III, non. Iunii", "1263-06-05"),
        ("anno M. CC. LX. III. nonis Iunii", "1263-06-05"),
        ("anno M. CC. LX. III. non. Iunii, indictione VI", "1263-06-05"),
        ("anno M. CC. LX. III. non. Iunii, indictione III", "1260-06-03"),
        ("anno M. CC. LX. III. non. Iunii", None),
        ("anno millesimo ducentesimo sexagesimo tercia die Maii", "1260-05-03"),
        ("anno millesimo ducentesimo sexagesimo tercio die sancti Galli", "1263-10-16"),
        ("anno millesimo ducentesimo sexagesimo tercio mense Maio", "1263-05"),
        ("anno millesimo ducentesimo sexagesimo tercio dominica Oculi", "1263-03-04"),
        ("anno millesimo, ducentesimo, sexagesimo, tercio", "1263"),
    ],
)
def test_where_the_year_ends_and_the_day_begins(text, date):
    assert iso(text) == date


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("anno MCCLXIII, in festo sancte Margarete", "1263-07"),
        ("anno MCCLXIII, in festo sancti Iohannis", "1263"),
        ("anno MCCLXIII, in festo sancti Nemonis", "1263"),
        ("anno MCCLXIII, in translatione sancti Galli", "1263"),
        ("anno MCCLXIII, in dedicatione sancti Michaelis", "1263"),
        ("anno MCCLXIII, circa festum Martini", "1263"),
        ("anno MCCLXIII, post festum Martini", "1263"),
        ("anno MCCLXIII, tercia die post festum Martini", "1263"),
        ("anno MCCLXIII, die Lune in festo Martini", "1263"),
        ("anno MCCLXIII, infra octavas Martini", "1263-11"),
        ("anno MCCLXIII, in Quadragesima", "1263"),
        ("anno MCCLXIII, XXXI die Iunii", "1263-06"),
        ("anno MCCLXIII, XII idus Maii", "1263"),
        ("anno MCCLXIII, qvntodecimo kal. Maii", "1263"),
        ("anno MDCX, in die Pasche", "1610"),
        ("anno millesimo dvcntesimo LXIII", None),
        ("anno Domini M. CC. ...", None),
        ("anno Domini MCCLXtII", None),
        ("anno etc. LXIII", None),
        ("anno MCCL et anno MCCLX", None),
        ("Pascha", None),
        ("die Lune post festum Martini", None),
        ("anno et die predictis", None),
        ("", None),
        ("M " * 5000, None),
    ],
    ids=lambda value: str(value)[:50],
)
def test_gives_no_more_than_the_words_settle(text, date):
    assert iso(text) == date


@pytest.mark.parametrize(
    ("text", "date", "in_doubt", "alternative"),
    [
        ("anno MCCLXIII, III idus Februarii", "1263-02-11", True, "1264-02-11"),
        ("anno MCCLXIII, dominica Iudica", "1263-03-18", True, "1264-04-06"),
        ("anno MCCLXIII, idibus Aprilis", "1263-04-13", True, "1264-04-13"),
        ("anno MCCLXIII, in die Innocentium", "1263-12-28", True, "1262-12-28"),
        ("anno MCCLXIII, mense Martio", "1263-03", True, None),
        ("anno MCCLXIII", "1263", True, None),
        ("anno MCCLXIII, die Lune, III idus Februarii", "1263-02-11", True, "1264-02-11"),
        ("anno MCCLXIII, die dominico, III idus Februarii", "1263-02-11", False, None),
        ("anno MCCLXIII, in crastino Pasche", "1263-04-02", False, None),
        ("anno MCCLXIII, mense Iunio", "1263-06", False, None),
        ("anno a nativitate Domini MCCLXIII, III idus Februarii", "1263-02-11", False, None),
        ("era MCCCI, III idus Februarii", "1263-02-11", False, None),
    ],
)
def test_keeps_the_year_as_written_and_says_when_it_is_in_doubt(text, date, in_doubt, alternative):
    other = {"alternative": alternative} if alternative else {}
    assert read_date(text).value == {"date": date, "year_in_doubt": in_doubt, **other}


def test_every_fixed_feast_of_the_table_is_found_by_its_own_spellings():
    checked = 0
    for feast in FEASTS:
        (word, *others), (day, *rivals) = feast.words, feast.days
        if not (others or rivals or feast.movable) and ("/" in word or "*" in word):
            for spelling in word.replace("*", "i").split("/"):
                assert iso(f"anno MCCLXIII in festo {spelling}") == f"1263-{day}", spelling
                checked += 1
    assert checked > 150


def test_any_jumble_of_date_words_gives_a_real_date_or_none():
    words = sorted({word for text in DATES for word in text.split()} | {"...", "d", "l", "30"})
    chance = random.Random(0)
    for _ in range(5000):
        reading = read_date(" ".join(chance.choices(words, k=chance.randint(1, 9))))
        if reading and reading.day:
            assert 1 <= reading.month <= 12
            assert 1 <= reading.day <= (29 if reading.month == 2 else 31)
