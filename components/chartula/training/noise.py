"""Makes an edited charter look like a raw transcription, keeping its spans."""

import random
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import regex
from spacy.util import registry

from chartula.charter import Mention


class Labelled(NamedTuple):
    """A charter without a Doc's weight. `None` means not annotated."""

    text: str
    spans: list[Mention] | None
    zones: list[Mention] | None


_PUNCTUATION = regex.compile(r"[,.;:!?«»„“”\"]")
# Endings and syllables that scribes shorten, as a transcription without expansions shows them.
_ABBREVIATIONS = {
    "orum": "oꝝ", "arum": "aꝝ", "ibus": "ibꝫ", "ensis": "eñ", "que": "qꝫ", "per": "ꝑ",
    "pro": "ꝓ", "con": "ꝯ", "us": "ꝰ", "um": "ũ", "am": "ã", "em": "ẽ", "en": "ẽ", "on": "õ",
}  # fmt: skip
_SHORTENED = regex.compile(r"(?:orum|arum|ibus|ensis|que|us|um|am|em)\b|\b(?:per|pro|con)|[eo]n")
_SYLLABLE_BREAK = regex.compile(r"(?<=\p{L}\p{Ll}[aeiou])\p{Ll}(?=[aeiou]\p{Ll})")


def rewrite(charter: Labelled, characters: list[str]) -> Labelled:
    """The charter with each character replaced by a string, which may be empty."""
    offsets = [0, *accumulate(map(len, characters))]
    text = "".join(characters)

    def move(group: list[Mention] | None) -> list[Mention] | None:
        if group is None:
            return None
        moved = [m._replace(start=offsets[m.start], end=offsets[m.end]) for m in group]
        return [mention for mention in moved if text[mention.start : mention.end].strip()]

    return Labelled(text, move(charter.spans), move(charter.zones))


def unpunctuated(charter: Labelled) -> Labelled:
    text, characters = charter.text, list(charter.text)
    for match in _PUNCTUATION.finditer(text):
        at = match.start()
        between_words = text[at - 1 : at].isalnum() and text[at + 1 : at + 2].isalnum()
        characters[at] = " " if between_words else ""
    return rewrite(charter, characters)


def respelled(charter: Labelled, change: Callable[[str], str]) -> Labelled:
    return rewrite(charter, list(map(change, charter.text)))


def _bare_letter(character: str) -> str:
    return unicodedata.normalize("NFD", character)[0].replace("v", "u").replace("j", "i")


def as_written(charter: Labelled, rng: random.Random) -> Labelled:
    """With u for v, abbreviations left standing, and words broken at line ends without a hyphen."""
    charter = respelled(charter, _bare_letter)
    characters = list(charter.text)
    rate = rng.random() / 2
    for match in _SYLLABLE_BREAK.finditer(charter.text):
        if rng.random() < 0.03:
            characters[match.start()] = f"\n{match[0]}"
    for match in _SHORTENED.finditer(charter.text):
        if rng.random() < rate:
            characters[slice(*match.span())] = [
                _ABBREVIATIONS[match[0]],
                *[""] * (len(match[0]) - 1),
            ]
    return rewrite(charter, characters)


@registry.misc("chartula.Noise.v1")
@dataclass(frozen=True)
class Noise:
    """`share` of the charters lose their case. Most of those lose their punctuation too,
    and some get a scribe's spelling."""

    share: float

    def __call__(self, charter: Labelled, rng: random.Random) -> Labelled:
        if rng.random() >= self.share:
            return charter
        if rng.random() < 0.6:
            charter = unpunctuated(charter)
        # A few keep their case, so that the lack of one cue does not imply the lack of another.
        cases: list[Callable[[str], str]] = [str.lower, str.upper, str]
        charter = respelled(charter, rng.choices(cases, weights=[8, 1, 1])[0])
        if rng.random() < 0.25:
            charter = as_written(charter, rng)
        return charter
