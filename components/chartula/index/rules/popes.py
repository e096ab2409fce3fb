"""The year of a papal letter, which from 1188 to 1431 names only the year of the pontificate."""

import re
from typing import NamedTuple

from chartula.index.rules.dates import Reading
from chartula.index.rules.datewords import date_words, kinds_of
from chartula.index.rules.numbers import compose
from chartula.index.rules.spelling import Lexicon, chunks, words


class Pope(NamedTuple):
    """His years count from the coronation. `seats` are the places that he dated from."""

    name: str
    crowned: str
    ended: str
    seats: str


POPES = [
    Pope("Clement", "1187-12-20", "1191-03-20", "Lateran Rome Pisa"),
    Pope("Celestine", "1191-04-14", "1198-01-08", "Lateran Rome"),
    Pope("Innocent", "1198-02-22", "1216-07-16", "Lateran Rome Anagni Viterbo Perugia Rieti"),
    Pope("Honorius", "1216-07-24", "1227-03-18", "Lateran Rome Anagni Viterbo Rieti Perugia"),
    Pope("Gregory", "1227-03-21", "1241-08-22", "Lateran Rome Anagni Viterbo Perugia Rieti Assisi"),
    Pope("Innocent", "1243-06-28", "1254-12-07", "Lateran Rome Anagni Lyon Perugia Assisi Naples"),
    Pope("Alexander", "1254-12-20", "1261-05-25", "Lateran Rome Anagni Viterbo Naples"),
    Pope("Urban", "1261-09-04", "1264-10-02", "Viterbo Orvieto Perugia"),
    Pope("Clement", "1265-02-15", "1268-11-29", "Perugia Viterbo Assisi"),
    Pope("Gregory", "1272-03-27", "1276-01-10", "Lateran Rome Orvieto Lyon Florence"),
    Pope("Innocent", "1276-02-22", "1276-06-22", "Lateran Rome"),
    Pope("John", "1276-09-20", "1277-05-20", "Viterbo"),
    Pope("Nicholas", "1277-12-26", "1280-08-22", "Lateran Rome Viterbo"),
    Pope("Martin", "1281-03-23", "1285-03-28", "Orvieto Perugia Viterbo"),
    Pope("Honorius", "1285-05-20", "1287-04-03", "Rome Perugia"),
    Pope("Nicholas", "1288-02-22", "1292-04-04", "Lateran Rome Rieti Orvieto Viterbo"),
    Pope("Celestine", "1294-08-29", "1294-12-13", "Naples"),
    Pope("Boniface", "1295-01-23", "1303-10-11", "Lateran Rome Anagni Orvieto Rieti"),
    Pope("Benedict", "1303-10-27", "1304-07-07", "Lateran Rome Viterbo Perugia"),
    Pope("Clement", "1305-11-14", "1314-04-20", "Lyon Poitiers Avignon"),
    Pope("John", "1316-09-05", "1334-12-04", "Avignon Lyon"),
    Pope("Benedict", "1335-01-08", "1342-04-25", "Avignon"),
    Pope("Clement", "1342-05-19", "1352-12-06", "Avignon"),
    Pope("Innocent", "1352-12-30", "1362-09-12", "Avignon"),
    Pope("Urban", "1362-11-06", "1370-12-19", "Avignon Rome Viterbo"),
    Pope("Gregory", "1371-01-05", "1378-03-27", "Avignon Rome Anagni"),
    Pope("Urban", "1378-04-18", "1389-10-15", "Rome Perugia Naples"),
    Pope("Clement", "1378-10-31", "1394-09-16", "Avignon Naples"),
    Pope("Boniface", "1389-11-09", "1404-10-01", "Rome Perugia Assisi Rieti"),
    Pope("Benedict", "1394-10-11", "1423-05-23", "Avignon"),
    Pope("Innocent", "1404-11-11", "1406-11-06", "Rome Viterbo"),
    Pope("Gregory", "1406-12-19", "1415-07-04", "Rome Viterbo"),
    Pope("Alexander", "1409-07-07", "1410-05-03", "Pisa Bologna"),
    Pope("John", "1410-05-25", "1415-05-29", "Bologna Rome Constance Florence Viterbo"),
    Pope("Martin", "1417-11-21", "1431-02-20", "Rome Constance Florence Viterbo"),
    Pope("Eugene", "1431-03-11", "1447-02-23", "Rome Florence Bologna"),
]
_NAMES = Lexicon(
    {
        "Alexander": "alexander",
        "Benedict": "benedictus",
        "Boniface": "bonifatius",
        "Celestine": "celestinus",
        "Clement": "clemens",
        "Eugene": "eugenius",
        "Gregory": "gregorius",
        "Honorius": "honorius",
        "Innocent": "innocentius",
        "John": "iohannes",
        "Martin": "martinus",
        "Nicholas": "nicolaus",
        "Urban": "urbanus",
    }.items()
)
_SEATS = Lexicon(
    {
        "Anagni": "anagn*",
        "Assisi": "asisi*",
        "Avignon": "avinion* avenion*",
        "Bologna": "bononi*",
        "Constance": "constantie",
        "Florence": "florentie",
        "Lateran": "lateran*",
        "Lyon": "lugdun*",
        "Naples": "neapol*",
        "Orvieto": "urbemvet* veterem",
        "Perugia": "perus*",
        "Pisa": "pisis",
        "Poitiers": "pictavis",
        "Rieti": "reate",
        "Rome": "rome",
        "Viterbo": "viterb*",
    }.items()
)
_TITLE = re.compile(r"([^\W\d]+)[\W\d]+ep\w*\W+ser[uv]+s\W+ser[uv]or", re.IGNORECASE)


def _find(lexicon: Lexicon[str], text: str) -> set[str]:
    return {found for chunk in chunks(text) for w in words(chunk) if (found := lexicon.get(w))}


def _year(pope: Pope, count: int, day: str) -> int | None:
    """The year in which a month and day fall in his year `count`, if he lived to see it."""
    year = int(pope.crowned[:4]) + count - (day >= pope.crowned[5:])
    return year if f"{year}-{day}" <= pope.ended else None


def papal_date(opening: str, clause: str, day: Reading) -> Reading | None:
    """A letter does not say which Innocent wrote it: None unless year and place leave only one."""
    if not (title := _TITLE.search(opening)):
        return None
    found = date_words(clause)
    # A clause with an indiction or a year of the Lord may be older or younger than the table.
    if any(w.kind in "J!" or (w.kind == "N" and w.meaning.value >= 1000) for w in found):
        return None
    counted = re.search(r"A(N+)", kinds_of(found))
    count = counted and compose([word.meaning for word in found[slice(*counted.span(1))]])
    if not count:
        return None
    names, seats = _find(_NAMES, title[1]), _find(_SEATS, clause)
    fitting = [
        (pope, year)
        for pope in POPES
        if pope.name in names and (year := _year(pope, count, day.iso.removeprefix("--")))
    ]
    if len(fitting) > 1 or seats:
        fitting = [entry for entry in fitting if not seats.isdisjoint(entry[0].seats.split())]
    return day._replace(year=fitting[0][1]) if len(fitting) == 1 else None
