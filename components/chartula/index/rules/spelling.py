"""Words of a span without the editor's marks, and word lists that ignore medieval spelling."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Generic, TypeVar

T = TypeVar("T")

GAP = "…"
# Marks for folios, pages and notes.
_APPARATUS = re.compile(
    r"\[\[.{0,40}?\]\]|[\[(](?:(?:fol|f|p|col)\b\.?[^\])]{1,20}|\^?\d{1,2}|sic|!)[\])]"
)
_LINE_END = re.compile(r"(?<=[^\W\d])[-¬]\s*[\n|]\s*")
# A small letter after capital figures marks a note (MCCLXd), but IIIIc is four hundred.
_NOTE_ON_FIGURES = re.compile(r"(?:(?<=[MCLX][CLX])c|(?<=[MCLXVI]{2})[bdfgh])\b")
_NOTE_LETTER = re.compile(r"^([^(]{2,})[a-z]\)")
_ELIDED = re.compile(r"^[dl]['’](?=\w)")  # or `l'an` would begin with a fifty
_SIGNS = str.maketrans(
    {"j": "i", "y": "i", "v": "u", "æ": "e", "œ": "e", "ß": "s", "ꝛ": "r", "ꝰ": "us", "ꝑ": "per"}
    | {"º": "to ", "ª": "ta "}  # or Lª would be the article la
    | {"⁊": " et ", "&": " et ", "½": " dimidium ", ";": ",", ":": ","}
    | dict.fromkeys("()[]<>⟨⟩|\u00ad\u200c\u200d\u2060\ufeff⁰¹²³⁴⁵⁶⁷⁸⁹")
)
_MARKS = re.compile("[\u0300-\u036f\u1dc0-\u1dff]")
# Digits straight after a letter are a note's mark.
_WORD = re.compile(r"\d+(?:[-.,/⁄]\d+)+|\d+[a-z]*|[^\W\d_]+(?:\d+(?!\d|[a-z]))?|\.{3,}|,")
_FOLDS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        ("ph", "f"),
        ("h", ""),
        ("k", "c"),
        ("z", "s"),
        ("w", "u"),
        ("[ao]e", "e"),
        ("xs", "x"),
        ("(?<![st])t+(?=i)", "c"),
        (r"(.)\1+", r"\1"),
        ("sc(?=[ei])", "c"),
    )
]


def chunks(text: str) -> list[str]:
    """What stands between blanks, in lower case. Callers cache their work by chunk."""
    if "[" in text or "(" in text:
        text = _APPARATUS.sub(" ", text)
    if "-" in text or "¬" in text:
        text = _LINE_END.sub("", text)
    return _NOTE_ON_FIGURES.sub("", text).lower().split()


def words(chunk: str) -> list[str]:
    """Words, commas and gaps, without accents, with i for j and y, and u for v."""
    if chunk == "y":  # Spanish "and", which must not become the numeral i
        return ["et"]
    chunk = _NOTE_LETTER.sub(r"\1", _ELIDED.sub("", chunk)).translate(_SIGNS)
    if not chunk.isascii():
        chunk = _MARKS.sub("", unicodedata.normalize("NFKD", chunk)).lower().translate(_SIGNS)
    return [
        GAP if word[0] == "." else word if word[0].isdigit() else word.rstrip("0123456789")
        for word in _WORD.findall(chunk)
    ]


@lru_cache(maxsize=1024)  # each lexicon in turn asks for the same word
def fold(word: str) -> str:
    """One key for Michahelis and Micaelis, or for tertio and tercio."""
    for pattern, replacement in _FOLDS:
        word = pattern.sub(replacement, word)
    return word


class Lexicon(Generic[T]):
    """Meanings by spelling. A spelling that ends in `*` is a stem; the longest stem wins."""

    def __init__(self, entries: Iterable[tuple[T, str]]) -> None:
        self._words: dict[str, T] = {}
        self._stems: dict[str, T] = {}
        for meaning, spellings in entries:
            for spelling in spellings.translate(_SIGNS).split():
                if not spelling.endswith("*"):
                    self._words.setdefault(fold(spelling), meaning)
                    continue
                # A vowel changes how a final t or sc is folded.
                for vowel in ("", "e", "i") if spelling.endswith(("t*", "th*", "sc*")) else ("",):
                    self._stems.setdefault(fold(spelling[:-1] + vowel), meaning)

    def get(self, word: str) -> T | None:
        key = fold(word)
        if key in self._words:
            return self._words[key]
        stems = (key[:length] for length in range(min(len(key), 16), 1, -1))
        return next((self._stems[stem] for stem in stems if stem in self._stems), None)
