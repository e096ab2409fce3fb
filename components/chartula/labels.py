"""The labels and zones, with the descriptions and colours that every system reads."""

from typing import NamedTuple


class Label(NamedTuple):
    description: str
    color: str


LABELS = {
    "PER": Label("name of a person, given name and surname, without any title", "#8ec5ff"),
    "ACTOR": Label(
        "whole phrase that identifies one person by name with title, office, origin or kin",
        "#c7d2fe",
    ),
    "TITLE": Label("word for a rank, office or trade, like count, abbot, bishop, smith", "#d8b4fe"),
    "REL": Label("word for a tie of kinship or marriage, like son, wife, brother", "#f5b8e4"),
    "LOC": Label("proper name of a town, village, region, diocese or field", "#86e0a0"),
    "INS": Label("a particular church, monastery, chapter, hospital or religious order", "#6fdccd"),
    "NAT": Label("river, brook, forest, mountain, valley or lake", "#c3e678"),
    "EST": Label("piece of real property, like a manor, house, mill, field or vineyard", "#fcd35d"),
    "PROP": Label(
        "long description of a property by its bounds, neighbours, past holders or appurtenances",
        "#e6d3a3",
    ),
    "LEG": Label(
        "clause that sets a right, duty, condition, warranty, prohibition or penalty", "#cbd5e1"
    ),
    "TRANS": Label("verb of giving, selling, exchanging, leasing or confirming", "#fda4a4"),
    "TIM": Label("duration, recurrence, indiction or year of a reign", "#b5e8f7"),
    "DAT": Label("calendar date given by year, month, day or church feast", "#62d4ee"),
    "MON": Label("sum of money in pounds, shillings, pence, marks or other coin", "#fdb26b"),
    "TAX": Label("name of a due, like a tithe, rent, toll or service owed", "#f9a08a"),
    "COM": Label("goods, crops or animals, like grain, wine, wax, salt or hens", "#d9c06c"),
    "NUM": Label("cardinal number or fraction, in words or roman numerals", "#f3ec7a"),
    "MEA": Label("unit of area, volume, length or weight, like a hide, acre or bushel", "#dcb99b"),
    "RELIC": Label("relics, altar, cross or other object of veneration", "#e9a8f5"),
}

ZONES = {
    "invocatio": Label("opening call on God", "#a78bfa"),
    "intitulatio": Label("the issuer's name and title", "#3b82f6"),
    "inscriptio": Label("address and greeting", "#06b6d4"),
    "arenga": Label("general motives and maxims", "#14b8a6"),
    "publicatio": Label("notification", "#22c55e"),
    "narratio": Label("what led to the act", "#84cc16"),
    "dispositio": Label("the legal act with its conditions", "#f59e0b"),
    "sanctio": Label("prohibitions and penalties", "#ef4444"),
    "corroboratio": Label("announcement of the seal or other proof", "#ec4899"),
    "subscriptio": Label("witnesses and signatures", "#8b5cf6"),
    "datatio": Label("place and date", "#0ea5e9"),
    "apprecatio": Label("closing wish", "#d946ef"),
    "other": Label("rubrics, dorsal notes and editorial matter", "#94a3b8"),
}

# Only these labels may stand inside a span of their own label.
SELF_NESTING = ("ACTOR", "INS")

# For displaCy: `options={"colors": COLORS}`.
COLORS = {name: label.color for name, label in (LABELS | ZONES).items()}
