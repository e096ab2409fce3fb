"""A word of a name without its case ending, and without what scribes spell as they please."""

from collections.abc import Callable
from functools import cache, lru_cache

import regex

from chartula.text.spelling import normalise

# An editor's brackets, a line mark or a hyphen at the end of a line, within a word.
_EDITORIAL = regex.compile(r"[()\[\]<>⟨⟩/\\|°˛ˇ\u00ad]|-\s*\n\s*")
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_ADJECTIVE = r"[ei]ns(?:is|i|e|em|es|i?um|ibus)|(?<=.{6})ens"
_CASE = r"orum|arum|ibus|[uia]s|[uae]m|[aeio]"
_ENDING = regex.compile(rf"(?<=...)(?:ie?|e)?(?:{_ADJECTIVE}|{_CASE})$")
_ADJECTIVE_ENDING = regex.compile(rf"(?<=...)(?:{_ADJECTIVE}|[oa]rum|ien)$")
LONGEST = 200  # letters that are compared: some patterns are slow on far longer words
_REMEMBERED = 1 << 17
_normalise = cache(normalise)


def rewriter(*rules: tuple[str, str]) -> Callable[[str], str]:
    """A function that applies each pattern and its replacement in turn."""
    compiled = [(regex.compile(pattern), new) for pattern, new in rules]

    @cache
    def rewrite(word: str) -> str:
        word = word[:LONGEST]
        for pattern, new in compiled:
            word = pattern.sub(new, word)
        return word

    return rewrite


@lru_cache(maxsize=_REMEMBERED)
def tidy(name: str) -> str:
    """The name on one line, without editorial marks: `Const(antie` is Constantie."""
    return " ".join(_EDITORIAL.sub("", name).split()) or " ".join(name.split())


@lru_cache(maxsize=_REMEMBERED)
def words(name: str) -> tuple[str, ...]:
    """The normalised words: no case or accents, u for v, and i for j and y."""
    return tuple(map(_normalise, _WORD.findall(tidy(name))))


@cache
def is_adjective(name: str) -> bool:
    """Pataviensis, or a people that stands for its realm: Francorum."""
    return any(_ADJECTIVE_ENDING.search(word) for word in words(name))


# These depend on letters that the ending takes with it.
_before_ending = rewriter(
    (r"(?<=..[^s])[ct]i(?=[aeiou])", "zi"),  # Constantia, Constancia, Constanz
    (r"(?<=...)(?:augi(?:a|e|am)|[ao](?:uu|u?w+)[ae]?)$", "au"),  # Rinaugia, Rinowe
    (r"(?<=..h)[ae]i[mn]$", "eime"),  # -heim is no accusative
    (r"(?<=...)in?[cgk]+h?o(?:[fu]+[ei]?n?|n)$", "ikon"),  # Tettinkoven, Tetikon
)

sound = rewriter(
    # Where i and u are consonants. Capitals keep a sound from the rules that follow.
    (r"^i(?=[aeou])", "J"),
    (r"^uu+(?=[aeio])", "w"),
    (r"^u(?=[aeiou]|[lr][aeiou]...)|pf|p+h(?!eim|aim|of|ou|us)", "f"),
    (r"qu(?=a)", "kf"),
    (
        r"(?<=[aeiou].*)(?<![bghmpq])u+(?=[aeiou])|(?<=[ao])[uw]$|(?<=.)u*w+(?=[aeiou])|(?<=^s)u(?=[aei])",
        "f",
    ),
    (r"(?<=[aeiou]|^[^aeiou]+)w", "u"),
    # Upper German writes p, t and ch where others write b, d and k.
    (r"sch|^sh|sc(?=[^ei])", "S"),
    (r"t?c?z|ts|c(?=[ei])|x$", "s"),
    (r"(?<=[^aeiouc])h(?=[lrt])|c?h(?=t)|^h(?=[lr])", ""),
    (r"ch|hc|qu|c|(?<=[aeiou])h(?![aeiou])|(?<!^|^[^aeiou]+[aeiou])g|(?<=.)g(?!$)", "k"),
    (r"(?<=.)h", ""),
    (r"p", "b"),
    (r"d", "t"),
    (r"m(?=[bk])", "n"),
    (r"(.)\1+", r"\1"),
    # Diphthongs come and go with the dialect, and unstressed vowels with the scribe.
    (r"(?<=[aeiou].*)[ao]u?f|[ao]u?f(?![ao])", "af"),
    (r"(?<=[aeiou][^aeiou]+)[ae]i", "I"),
    (r"[ae]i|ie", "i"),
    (r"[aoei]u|u[oe](?![^aeiou]?$)", "u"),
    (r"oe", "o"),
    (r"(?<=[aeiou][^aeiou]+)(?:[ei]|[ou](?=n[^aeiou]))", ""),
)


@cache
def stem(word: str) -> str:
    """The normalised word without its Latin ending."""
    return _ENDING.sub("", _before_ending(word), count=1)
