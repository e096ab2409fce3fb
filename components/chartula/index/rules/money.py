"""A sum of money as amounts and units."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypedDict

from chartula.index.rules.numbers import plain, quantity
from chartula.index.rules.numerals import numerals
from chartula.index.rules.spelling import GAP, Lexicon, chunks, words


class Amount(TypedDict):
    amount: int | float
    unit: str


class Sum(TypedDict):
    amounts: list[Amount]
    coin: str | None
    metal: str | None


_UNITS = {
    "pound": "libr* lib lb lbz lbr lbs livre livres livr liv",
    "talent": "talent* talend* tal",
    "shilling": "solid* soled* sol sols sous souls sou sout soz saus s sold* sueld* sl",
    "penny": "denar* denier* dener* diner* den dn nummos nummis nummi nummorum nummum",
    "halfpenny": "obol* ob maille mailles meaja meajas",
    "poitevine": "poitevine poitevines picta pictam pictas pogesi* pougeoise*",
    "mark": "marca* marcis marce marc marcs mars marco marcos mr",
    "ferto": "ferto* firto*",
    "ounce": "uncia* uncie unciis once onces onzas oncas",
    "weight": "pondera pondo",
    "tremissis": "tremis* trimis*",
    "maravedi": "maraved* moraved* morabet* morabit* marabot* marabet* mrs",
    "florin": "floren* florin* flor fl",
    "franc": "franc frans francs francos francorum francis franci",
    "groat": "gros grossi grossos grossis grossorum grossum",
    "ecu": "escu escus ecu ecus scuta scutorum scutis scutum scutos",
    "ducat": "ducat*",
    "noble": "nobilia nobles nobilium",
    "bezant": "bisant* bisanc* besant besans",
    "dobla": "dobla doblas",
    "ora": "ora oras oris orarum",
}
_COINS = {
    "parisis": "paris* par p",
    "tournois": "turon* tourn* torn* turn* tur tour t",
    "provinois": "pruvin* provin* provenis*",
    "angevin": "andegav* angevin*",
    "mansois": "cenoman* mansois mancois",
    "chartrain": "carnot* chartrain*",
    "poitevin": "pictav* poitevins",
    "sterling": "sterl* esterl* estrelin*",
    "viennensis": "vienn*",
    "ratisponensis": "ratisp* ratisb*",
    "pataviensis": "patav*",
    "salisburgensis": "salzb* salzp* saltzb* salisb*",
    "frisacensis": "frisac* friesac*",
    "constantiensis": "constant* constanc*",
    "turicensis": "turic* turec* tureg*",
    "basiliensis": "basil*",
    "coloniensis": "colon*",
    "hallensis": "hallens*",
    "pragensis": "prag* bohem*",
    "metensis": "metens*",
    "veronensis": "veron*",
    "leones": "leones*",
    "burgales": "burgales*",
    "alfonsi": "alfonsi*",
}
_METALS = {"gold": "auri auro aurum aure* or oro", "silver": "argent* plata"}
# Kinds of word: Unit, Coin, Metal, `-` for less, Number, `&` for and, `?` for a doubtful one,
# `.` for an idle one and a blank for an unknown one.
_WORDS = Lexicon(
    [(("U", name), spellings) for name, spellings in _UNITS.items()]
    + [(("C", name), spellings) for name, spellings in _COINS.items()]
    + [(("M", name), spellings) for name, spellings in _METALS.items()]
    + [(("-", ""), "minus minos menos moins mains meins"), (("&", ""), "et e cum")]
    + [((".", ""), "de bon* buen* petit* petis parv* alb* blanc* novos magn* videlicet scilicet")]
)
# After a number these are units; elsewhere they are 500, 50 and 51.
_SIGLA = {"d": "penny", "l": "pound", "li": "pound"}
_COUNT, _HALF = r"(?P<count>N(?:&?N)*)", r"(?:&(?P<half>N)(?![&N]*U))?"
_COUNT_FIRST = re.compile(rf"&?-?{_COUNT}?(?P<unit>U){_HALF}(?:-(?!N))?")
_UNIT_FIRST = re.compile(rf"&?(?P<unit>U){_COUNT}{_HALF}")
_BESIDE_NUMBER = re.compile(r"N&?( )(?=[N&U])|^( )(?=&?N)")


class _Word(NamedTuple):
    kind: str
    name: str
    text: str


@lru_cache(maxsize=8192)
def _classify(chunk: str) -> tuple[_Word, ...]:
    found = []
    for word in words(chunk):
        if meaning := _WORDS.get(word):
            found.append(_Word(*meaning, word))
        elif quantity([word]) is not None:
            found.append(_Word("N", "", word))
        elif word != ",":
            found.append(_Word("?" if word == GAP or word[0].isdigit() else " ", "", word))
    return tuple(found)


def _tell_apart(found: list[_Word]) -> list[_Word]:
    """Settles the words that are numbers in one place and something else in another."""
    for index, (_, _, text) in enumerate(found):
        counted = index > 0 and found[index - 1].kind == "N"
        following = found[index + 1].kind if index + 1 < len(found) else ""
        if text in _SIGLA and counted and following != "U":
            hundreds = found[index - 1].text.endswith("c") and following == "N"
            found[index] = _Word("?" if hundreds else "U", _SIGLA[text], text)  # C L V solidi
        elif text == "once" and (following == "U" or not counted):
            found[index] = _Word("N", "", text)
        elif text == "or" and counted:
            found[index] = _Word("N", "", text)  # iiii or
    return found


def _is_one(word: _Word) -> bool:
    return word.text in ("un", "hun", "una", "une", "unius")


def _count(found: list[_Word]) -> Fraction | int | None:
    texts = [word.text for word in found]
    if len(found) == 2 and _is_one(found[1]) and (part := quantity(texts[:1])) and part < 1:
        return part  # tercio de un dinero
    lone = numerals(texts[0]) if len(texts) == 1 else ()
    return None if lone and lone[-1].ordinal else quantity(texts)  # `quint denier` is a due


def _amount(found: list[_Word], match: re.Match[str]) -> Amount | None:
    unit = found[match.start("unit")].name
    if match["count"]:
        count = _count(found[slice(*match.span("count"))])
    else:  # x denarios et obolum
        count = 1 if match.start() and unit in ("halfpenny", "poitevine") else None
    if count and match["half"]:  # x libras et dimidiam
        half = quantity([found[match.start("half")].text]) == Fraction(1, 2)
        count = count + Fraction(1, 2) if half else None
    return {"amount": plain(-count if "-" in match[0] else count), "unit": unit} if count else None


def _amounts(found: list[_Word]) -> list[Amount]:
    """Empty unless every word has its place."""
    kinds = "".join(word.kind for word in found)
    pattern = _UNIT_FIRST if kinds.startswith("U") else _COUNT_FIRST
    amounts, position = [], 0
    while position < len(kinds):
        match = pattern.match(kinds, position)
        if not match or not (amount := _amount(found, match)):
            return []
        amounts.append(amount)
        position = match.end()
    return amounts


def _counted(found: list[_Word]) -> list[_Word]:
    """The words that make up the amounts."""
    counted: list[_Word] = []
    kinds = "".join(word.kind for word in found)
    doubtful = {match.start(match.lastindex or 0) for match in _BESIDE_NUMBER.finditer(kinds)}
    for index, word in enumerate(found):
        last = counted[-1].kind if counted else ""
        if word.kind == last == "U":
            # A unit that nothing counts names the coin: libras denariorum, denarios ad scutum.
            counted[-1] = word if word.name == "ecu" else counted[-1]
        elif word.kind == " " and index in doubtful:
            counted.append(word._replace(kind="?"))  # it may be a misspelt part of the number
        elif word.kind in "NU&-?":
            counted.append(word)
    while counted and counted[-1].kind == "&":
        counted.pop()
    return counted


def read_money(text: str) -> Sum | None:
    """The value of a MON span. What is taken off (`sex denariis minus`) is negative."""
    found = _tell_apart([word for chunk in chunks(text) for word in _classify(chunk)])
    amounts = _amounts(_counted(found))
    if not amounts:
        return None
    named = {word.kind: word.name for word in reversed(found)}
    return {"amounts": amounts, "coin": named.get("C"), "metal": named.get("M")}
