"""Groups the mentions of places by the sound of their names."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable

from chartula.index import vocabulary
from chartula.index.charters import Name
from chartula.index.names import naming_words, place_key, word_key
from chartula.index.sounds import rewriter

_LANDMARKS = {word_key(word) for word in vocabulary.LANDMARKS.split()}
_SHORTEST_ABBREVIATION = 4
_second_reading = rewriter(
    (r"(?<=...)ens(?:is|i|e|em|es|ium|ibus)$", "en"),  # Gerstensis is of Gersten, not of Gerst
    (r"(?<=...)(?<!iac)i$", "iacum"),  # Marly is no genitive, but French for Marliacum
)


def _spelling(name: Name) -> str:
    return " ".join(naming_words(name.text))


def is_abbreviated(name: Name) -> bool:
    """Or at the end of a sentence: only the other mentions can tell."""
    return name.after(1) == "." or name.text.endswith(".")


def _is_landmark(name: Name) -> bool:
    return name.label == "NAT" and name.text.islower() and word_key(name.text) in _LANDMARKS


def _expansions(keys: dict[Name, str]) -> dict[str, str]:
    """From each spelling that is only seen before a full stop to the place that it begins."""
    in_full = [name for name in keys if not is_abbreviated(name)]
    counts = Counter((_spelling(name), keys[name]) for name in in_full)
    spellings, known = sorted(counts), {keys[name] for name in in_full}
    expansions = {}
    for short in {_spelling(name) for name, key in keys.items() if key not in known}:
        first, last = (bisect_left(spellings, (short + end,)) for end in ("", "\U0010ffff"))
        begun = Counter[str]()
        for spelling, key in spellings[first:last]:
            begun[key] += counts[spelling, key]
        if begun and len(short) >= _SHORTEST_ABBREVIATION:
            key, count = begun.most_common(1)[0]
            if count >= 0.8 * begun.total():
                expansions[short] = key
    return expansions


def _reread(keys: dict[Name, str]) -> dict[str, str]:
    """From each spelling with two readings to the second, if only that one is seen elsewhere."""
    second = {}
    for spelling in {_spelling(name) for name in keys}:
        if (other := _second_reading(spelling)) != spelling:
            second[spelling] = place_key(other)
    certain = {key for name, key in keys.items() if _spelling(name) not in second}
    # German -ach sounds like -iacum, but Höri is not Horach.
    gallic = {key for name, key in keys.items() if "iac" in _spelling(name)}
    return {
        spelling: key
        for spelling, key in second.items()
        if key in certain and place_key(spelling) not in certain
        if key in gallic or not spelling.endswith("i")
    }


def place_keys(names: Iterable[Name]) -> dict[Name, str]:
    """One key for the mentions of a place. Landmarks without a name (rivum) are left out."""
    keys = {
        name: place_key(name.text)
        for name in names
        if name.kind == "place" and not _is_landmark(name)
    }
    others = _expansions(keys) | _reread(keys)
    return {name: others.get(_spelling(name), key) for name, key in keys.items()}
