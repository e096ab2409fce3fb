"""The words of a date, each with a one-letter kind, so that patterns can be regular expressions.

N number      & and        , comma      ? unknown word   ! damaged number
A anno        E era        J indiction  M month          m the word month
D the word day             K kalends, nones or ides      P pridie
U last        X exeunte    W weekday    F feria          S word of a feast's name
> after       < before     I within     R by so many days from a feast: its eve, morrow or octave
~ about       H holy, or the word feast  w the word week
Y where the year stood
"""

import re
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from chartula.index.rules.feasts import FEAST_WORDS
from chartula.index.rules.numbers import LOOSE_ENDINGS
from chartula.index.rules.numerals import AND, Numeral, numerals
from chartula.index.rules.spelling import GAP, Lexicon, chunks, words


class Word(NamedTuple):
    kind: str
    meaning: Any = None
    text: str = ""


OCTAVE = 7
FROM_CHRISTMAS = "fromchristmas"
_MONTHS = (
    "ianuar* ianoar* ian ianu ianr genuar* ienuar* janvier jenvier genvier janver enero genero"
    " jenero janero",
    "febr* feb fevrier fevrer feverier frevier febrero fevrero hebrero",
    "martii martias martio martius martium martiarum mars marzo marts marcii mart mar",
    "april* aprel* apr aprl avril avrill abril",
    "maii maio maias maius maium maiarum madii madio madias madius mad magii magio magias",
    "iunii iunio iunias iunius iunium iuniarum iun juin juing juign jung jugn joing junno",
    "iulii iulio iulias iulius iulium iuliarum iul juillet juil jullet juignet juingnet jungnet"
    " juinet jugnet",
    "augusti augusto augustas augustus augustum augustarum august augus aug agust agusti agustas"
    " agusto agustus agus aoust aout aost aoost agosto",
    "septemb* septenb* septamb* semptemb* septb* septe setemb* setenb* setiemb* setienb*"
    " septiemb* sep",
    "octob* octub* octemb* octimb* octb* oct ochob* ochub* otubre otobre octouvre oitouvre",
    "novemb* novenb* novamb* novimb* noviemb* novienb* novb* nov",
    "decemb* decenb* dicemb* dezemb* dezenb* diciemb* deziemb* dezienb* deciemb* decb* dec",
)
_WEEKDAYS = (
    "dominica dominico dominicam dominicum dimanche dimenche diemenche diemanche dimence"
    " diemence dimainche domingo",
    "lune lunis lundi lunes",
    "martis mardi martes",
    "mercuri* mercoris mercredi mecredi merquedi mescredi mercoles miercoles",
    "iovis jeudi juedi jeusdi juesdi joedi jueves joves",
    "veneris vendredi venredi viernes vernes",
    "sabbat* sabbad* samedi samadi semedi sammadi semmaidi sabado",
)
_FILLERS = """de du da del dou des les a ab ad sus est erat fuit que qua quo quod qui on
    videlicet scilicet vero autem tunc proxim* prochain* prochein* prouchain* procein* immediat*
    ipsa ipso ipsius eiusdem dict* predict* instant* presenti* presente* hoc hac cantatur cantab*
    canitur chante chanta decantat* nostri nostre notre nuestro nuestra glorios* monseigneur
    monsieur madame intrante intrantis entrant andados annos gratie grace gracia salutis humane
    verbi ceste cest cet etc currente facit fecit consule supra* eodem dom dni hiemal*"""
_WORDS = Lexicon(
    [(Word("M", number), spellings) for number, spellings in enumerate(_MONTHS, start=1)]
    + [(Word("W", number), spellings) for number, spellings in enumerate(_WEEKDAYS)]
    + [
        (Word("A"), "anno anni annum an ans incarn* carnac*"),
        (Word("A", FROM_CHRISTMAS), FROM_CHRISTMAS),
        (Word(","), "in sub le el ou au en eu"),
        (Word("E"), "era"),
        (Word("J"), "indict* indic* ind indc indit* inditione"),
        (Word("m"), "mense mensis mensem mens mois mes"),
        (Word("D"), "die diem dies diei dia dias jour jours jor jorz journ nocte"),
        (Word("K", "kalends"), "kalend* kaland* kal kl kln* kld* kls kals kald* kaln* kalen k"),
        (Word("K", "nones"), "nonas nonis nonarum non nonos"),
        (Word("K", "ides"), "idus idibus iduum id idu idos idib"),
        (Word("P"), "pridie pridias prid"),
        (
            Word("U", 1),
            "ultim* dernier derrenier darrenier derrain darrain derrenyer postrem* postrim*",
        ),
        (Word("U", 2), "penultim*"),
        (Word("w"), "ebdom* septimana* semaine"),
        (Word("X"), "exeunt* stante astante issant"),
        (Word("F"), "feria feriam ferie fer"),
        (Word(">"), "post apres empres enpres ampres aprez despues depues"),
        (Word("<"), "ante avant devant davant antes"),
        (Word("I"), "infra intra dedens dedans"),
        (Word("R", -1), "vigili* pervigili* profest* veille voille vegile vigile vispera viespera"),
        (Word("R", 1), "crastin* lendemain landemain endemain"),
        (
            Word("R", OCTAVE),
            "octavas octavis octab* octaves octavarum huitieve* huitiene* huitive*",
        ),
        (Word("R", OCTAVE), "huiteve* huitave* oitive* oitave* oictave* huitaine* ochavas"),
        (Word("R", 2 * OCTAVE), "quinden* quinzain* quinzein*"),
        (Word("~"), "circa circiter environ entour andar"),
        (Word("H"), "fest* fete fiesta sollemn* sollempn* sancti sancte sancto sanctum sancta"),
        (Word("H"), "sanctam sanctarum sanctissim* saint sainte seint seinte sainct* sant santa"),
        (Word("H"), "santo san s ss st sci sce beat* bti bte b divi dive missa missam"),
        (Word(""), _FILLERS),
    ]
)
# Feasts whose names hold a number, a month or another word of the grammar.
_PHRASES = {
    r"trium regum": "regum",
    r"(?:[uv]ndecim|xi\S*) mil\w+ [uv]irg\w+": "ursule",
    r"(?:decem|x\S*) mil\w+ mart\w+": "achatii",
    r"(?:quatt?uor|iii[ij]\S*) coronat": "coronat",
    r"ante portam": "portam",
    r"isti sunt dies": "isti",
    r"m[iy][- ]aou?st": "assumption",
    r"(?:m[iy][- ](?:[ck]|qu)ares?me|medi\w+ quadrages\w+|quadrages\w+ medi\w+)": "midlent",
    r"sabb?ato sancto(?: pasch?\w+)?": "vigilia pasche",
    r"(?:vendredi saint|viernes santo)(?![- ](?!l\b|de l\b)\w)": "parasceve",
    r"(?:a ?nati[uv]itate|anno nati[uv]itatis)": FROM_CHRISTMAS,
    r"dominic\w+ (?=in ?carn)": "",
    r"crastino post": "crastino",
    r"sainte luce": "sainte lucie",
    r"(?:feste|f[eê]te)[- ]dieu": "corpus",
}
_PHRASE = re.compile(rf"\b(?:{'|'.join(f'({phrase})' for phrase in _PHRASES)})")
_PHRASE_NAMES = list(_PHRASES.values())
# Misspelt numerals, but not ecclesie, illud or serenissimo.
_NUMBER_LIKE = re.compile(
    r"\d.*|.*(?<!is)[cs][ie]m+[oa]\w?|.*iesme|[mdclxuio]*(?:xx|cc(?![aeiu])|mc|lx|xl|[iu]ii).*"
)
_AMBIGUOUS = {"d", "l", "la", "do", "mo", "ma", "sept", "set", "octaua", "octauam", "octaue"}
_AMBIGUOUS |= {"diez", "dez", "dies", "mar", "mart", "marci", "marc", "marco"} | {
    f"{tens}agesim{ending}"
    for tens in ("quadr", "quinqu", "sex", "septu")
    for ending in ("a", "am", "e", "ae")
}
_NOTHING = Word(",")


def _word(text: str) -> list[Word]:
    if text in (",", GAP):
        return [Word("," if text == "," else "!")]
    if text in LOOSE_ENDINGS:
        return []
    spelt = numerals(text)
    # Folding would make kl of the figures ccl, so figures come first.
    if not (spelt and spelt[0].figures) and (known := _WORDS.get(text)):
        return [known._replace(text=text)] if known.kind else []
    if spelt:
        return [Word("&" if numeral is AND else "N", numeral, text) for numeral in spelt]
    if meaning := FEAST_WORDS.get(text):
        return [Word("S", meaning, text)]
    return [Word("!" if _NUMBER_LIKE.fullmatch(text) else "?", None, text)]


@lru_cache(maxsize=16384)
def _classify(chunk: str) -> tuple[Word, ...]:
    return tuple(word for text in words(chunk) for word in _word(text))


def kinds_of(found: list[Word]) -> str:
    return "".join([word.kind for word in found])


def _in_context(before: Word, word: Word, ahead: list[Word], era: bool) -> Word | None:
    """What an ambiguous word means here; None if it means nothing."""
    after = ahead[0] if ahead else _NOTHING
    number = after.meaning.value if after.kind == "N" else 0
    if word.text in ("d", "l"):  # d avril, l an, anno d. MCC
        return word if before.kind == "N" or 0 < number < word.meaning.value else None
    if word.text in ("la", "do"):  # Ma CCa La, Mo Do
        counts = before.kind == "N" and before.meaning.figures and before.text[-1] == word.text[-1]
        return (
            Word("N", Numeral(50 if word.text == "la" else 500, figures=True)) if counts else None
        )
    if word.text in ("mo", "ma"):  # MCCL mo
        return None if before.kind == "N" and number < 100 else word
    if word.text in ("diez", "dez", "dies"):
        return Word("N", Numeral(10)) if word.text != "dies" or after.kind in "&D" else word
    if word.text in ("sept", "set"):
        return Word("M", 9) if before.kind in "Km" else word
    if word.text in ("octaua", "octauam", "octaue"):
        feast = kinds_of(ahead[:4]).lstrip("DH").startswith("S")
        return Word("R", OCTAVE) if feast or before.kind in "><I" else word
    if word.text in ("mar", "mart"):
        return Word("S", "martyr") if before.kind in "SH" else word
    if word.text in ("marci", "marc", "marco"):
        saint = before.kind in "H,><R" or after.meaning == "evangelist"
        return Word("S", "mark") if saint else Word("M", 3)
    # quadragesima and its like are Sundays, unless they count the years of the era
    return word if era else Word("S", FEAST_WORDS.get(word.text), word.text)


def date_words(text: str) -> list[Word]:
    text = _PHRASE.sub(lambda m: _PHRASE_NAMES[(m.lastindex or 0) - 1], " ".join(chunks(text)))
    found = [word for chunk in text.split() for word in _classify(chunk)]
    if _AMBIGUOUS.isdisjoint([word.text for word in found]):
        return found
    era = "E" in kinds_of(found)
    settled = [
        _in_context(before, word, found[index + 1 : index + 5], era)
        if word.text in _AMBIGUOUS
        else word
        for index, (before, word) in enumerate(pairwise([_NOTHING, *found]))
    ]
    return [word for word in settled if word]
