"""The numbers that one word spells: in Latin, French or Spanish, in roman or arabic figures."""

import re
from functools import lru_cache
from typing import NamedTuple

from chartula.index.rules.spelling import Lexicon


class Numeral(NamedTuple):
    value: int
    ordinal: bool = False
    feminine: bool = False
    figures: bool = False


# The `et` between two numerals.
AND = Numeral(0)

_CARDINALS = {
    1: "unus una unum unam uno unius unu un une ung uns",
    2: "duo due duos duas duobus duabus duabis duorum duarum bis deux deus deu dous dos",
    3: "tres tria tribus trium ter trois troi treis",
    4: "quatuor quater quatre catre quatro cuatro",
    5: "quinque quinquies cinq cinc cint cinque cinco",
    6: "sex sexies six sis seis ses",
    7: "septem septies sept set siete sete",
    8: "octo octies occies huit uict oit oict wit ocho oito",
    9: "novem novies neuf nuef noef nof nueve nove",
    10: "decem decies dix dis diez dez dieci",
    11: "undecim undece onze unze once",
    12: "duodecim duodece douze doze dolze doce dodze dozena dolzena douzaine",
    13: "tredecim tresdecim tredece treize treze trelze trece tredze",
    14: "quatuordecim quatordecim quatorze catorze catorce quatorce",
    15: "quindecim quinze quince",
    16: "sedecim sexdecim seize seze saize setze sedze",
    17: "septendecim septemdecim",
    18: "duodeviginti octodecim",
    19: "undeviginti novemdecim",
    20: "viginti vigenti vint vingt vins vinz vingts vints vinti vinte veinte veint veinti",
    30: "triginta trigenta trente trante treinta trinta",
    40: "quadraginta quarante quaranta quarenta quaraenta cuarenta",
    50: "quinquaginta cinquante cinquanta cinquaenta cinquenta cincuenta",
    60: "sexaginta soixante soissante sexante seixante saixante saissante sesaenta sesenta",
    70: "septuaginta septante setante setaenta setenta",
    80: "octoginta octuaginta octaginta huitante octante oitante ochaenta ochenta",
    90: "nonaginta nonante novaenta noventa nonaenta nonenta",
    100: "centum cent cens cents cenz ciento cient cien cientos cientas",
    1000: "mille milia milium milibus mil mile",
}
_HUNDREDS = {
    200: "ducent dozient docient duzient",
    300: "trecent trescent tricent tercent trezient trecient trezent",
    400: "quadringent quadrigent quadragent quadragint quatrocient cuatrocient",
    500: "quingent quinient",
    600: "sexcent secent seiscient",
    700: "septingent setecient sietecient",
    800: "octingent ochocient",
    900: "nongent noningent nongint novecient nuevecient",
}
# Stems, which take the Latin and Spanish endings.
_ORDINALS = {
    1: "prim primer",
    2: "secund segund",
    3: "terti tercer",
    4: "quart cuart",
    5: "quint",
    6: "sext sesm",
    7: "septim setim seten",
    8: "octav ochav",
    9: "non noven",
    10: "decim diezm",
    11: "undecim",
    12: "duodecim",
    13: "tredecim tresdecim tridecim",
    14: "quatuordecim",
    15: "quindecim",
    16: "sedecim sexdecim",
    20: "vicesim vigesim viginsim",
    30: "tricesim trigesim trecesim",
    40: "quadragesim",
    50: "quinquagesim",
    60: "sexagesim",
    70: "septuagesim septagesim",
    80: "octogesim octuagesim octagesim octoagesim",
    90: "nonagesim nonogesim",
    100: "centesim",
    1000: "millesim",
} | {value: stems.replace(" ", "esim ") + "esim" for value, stems in _HUNDREDS.items()}
_FRENCH_ORDINALS = {1: "premier premer", 2: "second segont", 3: "tiers", 4: "quart", 5: "quint"}
_FRENCH_ENDING = re.compile(r"(.{2,}?)u?(?:ie[sz]?me|i[sz]?me|esme)")


def _inflect(stems: str, endings: str) -> str:
    if "esim" in stems:
        stems += f" {stems.replace('esim', 'isim')} {stems.replace('esim', 'ensim')}"
    return " ".join(stem + ending for stem in stems.split() for ending in endings.split())


_WORDS = Lexicon(
    [(Numeral(n), spellings) for n, spellings in _CARDINALS.items()]
    + [(Numeral(n), _inflect(s, "i e a os as is um orum arum")) for n, s in _HUNDREDS.items()]
    + [(Numeral(n, True), _inflect(s, "o i us um os")) for n, s in _ORDINALS.items()]
    + [(Numeral(n, True, True), _inflect(s, "a am e as")) for n, s in _ORDINALS.items()]
    + [(Numeral(n, True), spellings) for n, spellings in _FRENCH_ORDINALS.items()]
)

# The last letters of the spoken word, which scribes add above the line: iiiior, xxti, lxmo.
_ENDING = (
    "(o|mo|to|uo|no|do|cio|tio|a|ma|ta|ua|na|da|am|as|os|or|ti|que|tem|cem|cim|um|tum|bus|es"
    "|e|me|eme|esme|ieme|iesme|(?<=^i)er)?"
)
_UNITS = "ix|iu|u?i{0,4}"
_ROMAN = re.compile(
    rf"(m{{0,4}}o?(?:cm|cd|d?o?c{{0,4}})(?:m?o)?(?:xc|xl|l?x{{0,4}})(?:m?o)?(?:{_UNITS})){_ENDING}"
)
# iiiixx is four score, and iiic three hundred.
_MULTIPLIED = re.compile(rf"(m?c{{0,4}})(x?(?:{_UNITS}))(xx|c|m)([lxui]*){_ENDING}")
_FUSED = re.compile(r"(o|[mclx][mdclxo]+)(.{4,})")  # xlnono
_ARABIC = re.compile(rf"([1-9]\d{{0,8}}){_ENDING}")
# A raised o may be printed before the next figures (M. occc. oxx), but oi and ou are words.
_O_WORD = re.compile("o(?![clx]|[ui]i.|ix)")
_FIGURES = {"i": 1, "u": 5, "x": 10, "l": 50, "c": 100, "d": 500, "m": 1000}
# Common words that also spell a roman numeral with an ending.
_NOT_ROMAN = re.compile(
    "d[eaoiu]|di[ea]s?|das|dum|do[mn]o|dno|diue|l[ae]s?|lo[rs]|ces?|cum|co(?:mo|r)|mes?|mas|mor"
    "|modo|ita|ior|uit[ia]"
)


def _add_figures(figures: str) -> int:
    values = [_FIGURES[figure] for figure in re.sub("(?<=[clx])mo|o", "", figures)]
    return sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=False))


def _in_figures(word: str) -> tuple[Numeral, ...]:
    if _NOT_ROMAN.fullmatch(word) or _O_WORD.match(word):
        return ()
    if match := _ARABIC.fullmatch(word):
        value = int(match[1])
    elif match := _ROMAN.fullmatch(word):
        value = _add_figures(match[1])
    elif match := _MULTIPLIED.fullmatch(word):
        before, factor, base, after = map(_add_figures, match.groups()[:4])
        value = before + factor * base + after if factor > 1 and after < base else 0
    else:
        return ()
    return (Numeral(value, feminine=word.endswith("a"), figures=True),) if value else ()


def _in_letters(word: str) -> tuple[Numeral, ...]:
    if whole := _WORDS.get(word):
        return (whole,)
    french = _FRENCH_ENDING.fullmatch(word)
    if french and (stem := _WORDS.get(french[1]) or _WORDS.get(french[1] + "e")):
        return (Numeral(stem.value, ordinal=True),)
    # Run together, as in millesimotrecentesimo or veintidos.
    for cut in range(min(len(word) - 3, 20), 2, -1):
        if (head := _WORDS.get(word[:cut])) and (tail := _in_letters(word[cut:])):
            return (head, *tail)
    return ()


@lru_cache(maxsize=8192)
def numerals(word: str) -> tuple[Numeral, ...]:
    """Empty if the word is no number. Words come first: `dix` is ten, and `duo` not DV°."""
    if word in ("et", "e"):
        return (AND,)
    if len(word) > 64:
        return ()
    if found := _in_letters(word) or _in_figures(word):
        return found
    fused = _FUSED.fullmatch(word)
    tail = _in_letters(fused[2]) if fused else ()
    return (*_in_figures(fused[1]), *tail) if fused and tail and tail[0].ordinal else ()
