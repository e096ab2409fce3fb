"""The number or fraction that several words make together."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from chartula.index.rules.numerals import AND, Numeral, numerals
from chartula.index.rules.spelling import Lexicon, chunks, words

# An ending that the edition sets apart from its figures: `iiii or`, `m. o ccc. o`.
LOOSE_ENDINGS = frozenset(("o", "or", "to", "ti", "ta", "tem", "cem", "cim", "que"))

_HALF, _PART, _PARTS, _FILLER = "half", "part", "parts", "filler"
_FRACTION_WORDS = Lexicon(
    [
        (_HALF, "dimidi* medietat* medietas mediet* meciet* meditat* medio media medium mediam"),
        (_HALF, "medii medie semis demi demie demy moitie moictie meitie mitad meitad meatad"),
        (_HALF, "meatat meetad metad meytat"),
        (_PART, "pars partem parte partis parti partie part"),
        (_PARTS, "partes partibus partium parties"),
        (_FILLER, "vero videlicet scilicet autem de la le"),
    ]
)


def _room(part: int) -> int:
    """What may follow `part` must be less than this: after 200 tens, after 30 units."""
    room = 1
    while part % (room * 10) == 0:
        room *= 10
    return room


def compose(run: Sequence[Numeral], *, strict: bool = False) -> int | None:
    """The whole number that the numerals spell, if they spell one.

    `strict` refuses two numerals for one decimal place, as in `soixante dix` or `L XX`.
    """
    parts: list[int] = []
    joined = False
    for numeral in run:
        value, spelt = numeral.value, not numeral.figures
        if numeral is AND:
            joined = True
            continue
        if parts and parts[-1] < value:
            if value in (20, 100, 1000) and not joined and not numeral.ordinal:
                factor = 0
                while parts and parts[-1] < value:
                    factor += parts.pop()
                if value == 20 and factor < 3:
                    return None
                value *= factor
            elif parts[-1] < 10 and value in (range(10, 100, 10) if joined else [10]) and spelt:
                value += parts.pop()  # quinto decimo, quinque et triginta
            else:
                return None
        if parts and value >= _room(last := parts[-1]):
            hundreds = last % 100 == 0 and value >= 100 and sum(parts) % 1000 + value < 1000
            tens = last % 100 in (50, 60, 80) and last % 100 + value < 100
            score = last % 20 == 0 and last % 100 > 0 and last > 100 and value < 20
            if not (hundreds and not spelt) and (strict or not (tens or score)):
                return None
        parts.append(value)
        joined = False
    return sum(parts) or None


def _fraction(run: Sequence[Numeral], part: bool) -> Fraction | None:
    """`tres quartos`, `tercia` or `IIII partem`."""
    whole = compose(run)
    if part and whole and whole > 1 and (len(run) == 1 or all(n.ordinal for n in run)):
        return Fraction(1, whole)
    if not run or not run[-1].ordinal or any(n.ordinal for n in run[:-1]):
        return None
    above, below = compose(run[:-1]) if run[:-1] else 1, run[-1].value
    return Fraction(above, below) if above and above < below and 2 < below <= 20 else None


def quantity(found: Sequence[str]) -> Fraction | int | None:
    """What these words count, if each of them is part of a number."""
    run: list[Numeral] = []
    half_at, kinds = None, set()
    for word in found:
        if word in LOOSE_ENDINGS:
            continue
        if kind := _FRACTION_WORDS.get(word):
            kinds.add(kind)
            half_at = len(run) if kind == _HALF else half_at
        elif spelt := numerals(word):
            run += spelt
        else:
            return None
    if half_at == 0:
        rest = _fraction(run, False) if run else Fraction(1)
        return rest and rest / 2
    if half_at is not None:
        whole = compose(run)
        if half_at < len(run) or whole is None:
            return None
        # `unam medietatem` is a half, and `unum et dimidium` one and a half.
        return whole + Fraction(1, 2) if whole > 1 or AND in run else Fraction(1, 2)
    if _PARTS in kinds and not any(numeral.ordinal for numeral in run):
        return Fraction(2, 3) if compose(run) == 2 else None  # the Roman idiom
    fraction = _fraction(run, _PART in kinds)
    return fraction if fraction or kinds & {_PART, _PARTS} else compose(run)


def plain(number: Fraction | int) -> int | float:
    """The number as JSON has it."""
    return int(number) if number.denominator == 1 else float(number)


@lru_cache(maxsize=4096)
def read_number(text: str) -> int | float | None:
    """The value of a NUM span: 80 for `iiijXX`, 0.25 for `quartam partem`."""
    number = quantity([word for chunk in chunks(text) for word in words(chunk)])
    return None if number is None else plain(number)
