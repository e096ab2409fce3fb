"""The keys that the inflections and spellings of one name share."""

from collections.abc import Callable
from functools import cache

import regex

from chartula.index import vocabulary
from chartula.index.sounds import LONGEST, rewriter, sound, stem, words

SAINTS = frozenset(stem(word) for word in words(vocabulary.SAINTS))
PARTICLES = frozenset(words(vocabulary.PARTICLES))

# Moringen and Moring, -wiler and -wil. Short names keep theirs: Gmunden is not Gmund.
_WEAK_ENDING = regex.compile(
    r"(?<=[aeiou][^aeiou]+[aeiou].*)en$|(?<=..(?:ing|hus|ho[uf]|gart|rch|lch|eld|ar))[iu]n$"
    r"|(?<=...ar)n$|(?<=.....)es$|(?<=..[uw]il)l?[ae]r$"
)
# The n or s that joins a German compound: Clafenpach, Clafpach.
_JOINT = regex.compile(
    r"(?<=.{3})(?<=[aeiou].*[^aeiou]|[aeiou][uw])(?:[ei]?n|[ei]?s)"
    r"(?=[bp](?:e|u|uo)ri?[cgk]|[bp]ac?h|[bp]run|[dt]orf|[uf]el[dt]|[uw]+il|h[ae]im|c?[hk]i[rl]i?ch)"
)
# What `sound` drops and a short name needs: the a of Lauf, the g of Aigen, the h of Lichta.
_TELLING = regex.compile(
    r"(?<=^[^aeiou]+)[ae](?=u[^aeiou])|(?<=[aeiou])g(?![gk])|(?<=[aeiou]c?)h(?=t)"
)
_GERMAN_HUS = regex.compile(r"(?<=..[^cp]h)[ao]?us$")
# The n of Otto, Ottonis; the two forms of Berht; French gu for w.
_given_stem = rewriter(
    (r"(?<=...)(?:on|[eo]s)$", ""), (r"[bp]re(?:c?h)t$", "bert"), (r"^gu(?=[aei])", "w")
)
# Shorter sounds are shared by unrelated names too often to be looked up: Bourges, Burg.
_TELLING_LENGTH = 5


@cache
def naming_words(name: str) -> tuple[str, ...]:
    """Without articles and prepositions, unless there is nothing else."""
    return tuple(word for word in words(name) if word not in PARTICLES) or words(name)


def is_saint(word: str) -> bool:
    return stem(word) in SAINTS


@cache
def word_key(word: str) -> str:
    """For a common noun, or a phrase of them."""
    return " ".join(sound(stem(part)) for part in words(word))


def _keys(
    table: str, stem_of: Callable[[str], str], sound: Callable[[str], str]
) -> Callable[[str], str]:
    """A function from a name to its sound, or to that of its equivalent in the table."""
    exact = {
        name: sound(stem_of(first.replace("-", " ")))
        for name, first in vocabulary.equivalents(table, lambda name: " ".join(words(name))).items()
    }
    by_stem = {stem_of(name): key for name, key in exact.items() if len(stem_of(name)) > 3}
    by_sound = {sound(s): key for s, key in by_stem.items() if len(sound(s)) >= _TELLING_LENGTH}

    @cache
    def key(name: str) -> str:
        bare = stem_of(name[:LONGEST])
        listed = exact.get(" ".join(words(name))) or by_stem.get(bare) or by_sound.get(sound(bare))
        return listed or sound(bare) or name

    return key


def _person_stem(name: str) -> str:
    return "".join(_given_stem(stem(word)) for word in words(name))


def _place_stem(name: str) -> str:
    # Joined, as Monte Forti is also written Monteforti.
    stems = (stem(_GERMAN_HUS.sub("use", word)) for word in naming_words(name))
    return _WEAK_ENDING.sub("", _JOINT.sub("", "".join(stems)))


def _place_sound(bare: str) -> str:
    """A short name has no letter to spare: Perg is not Berg, nor Laukka Luca."""
    key = sound(bare)
    if len(key) >= _TELLING_LENGTH:
        return key
    return key + bare[:1] * bare.startswith(("p", "d")) + "".join(_TELLING.findall(bare)[:1])


# One key for Heinricus, Hainrici and Henri.
given_key = _keys(vocabulary.GIVEN_NAMES, _person_stem, sound)
_plain_place_key = _keys(vocabulary.PLACES + vocabulary.BYNAMES, _place_stem, _place_sound)


@cache
def place_key(name: str) -> str:
    """One key for Pataviensis, Patavie and Pattavia."""
    parts = naming_words(name)
    if len(parts) > 1 and is_saint(parts[0]):
        return f"St {given_key(parts[1])} {_plain_place_key(' '.join(parts[2:]))}"
    return _plain_place_key(name)
