"""A lossless tokenizer for charters."""

from collections.abc import Iterable
from itertools import pairwise

import regex
from spacy.tokens import Doc
from spacy.util import DummyTokenizer
from spacy.vocab import Vocab

# Editions print abbreviation signs in the private use area, and soft hyphens hide inside words.
_LETTER = r"\p{L}\p{M}\p{Co}\u00ad\u200c\u200d\u2060"
# `Pata-⏎viensis` is one word, but `Saint-⏎Denis` is two.
_WORD = rf"[{_LETTER}]+(?:[-‐¬⸗=\u00ad]?(?<=[-‐¬⸗=\u00ad]) *\r?\n *(?=\p{{Ll}})[{_LETTER}]+)*"
_TOKEN = regex.compile(rf"({_WORD}|\d+|\s+|.\p{{M}}*)( ?)", regex.DOTALL)
# `aprilisTuronis`: two words that lost the space between them.
_FUSED = regex.compile(r"(?<=\p{Ll}{3})\p{Lu}\p{Ll}{2}")
# `Weruena)` ends in a footnote letter, but `Hein(ricus)` and `(de Vienne)` do not.
_BRACKET = regex.compile(r"\((?:[^()]|\([^()]*+\))*+\)|(?<=\p{L}\p{M}*)([a-z])\)")


def _hidden_borders(text: str) -> list[int]:
    """Offsets inside a run of letters where a new token begins."""
    footnotes = [match.start() for match in _BRACKET.finditer(text) if match[1]]
    return footnotes + [match.start() for match in _FUSED.finditer(text)]


def words_and_spaces(text: str, borders: Iterable[int] = ()) -> list[tuple[str, str]]:
    """Each token, and the one blank or nothing that follows it."""
    cuts = sorted({0, len(text), *_hidden_borders(text), *borders})
    return [pair for start, end in pairwise(cuts) for pair in _TOKEN.findall(text, start, end)]


class CharterTokenizer(DummyTokenizer):
    """Makes a token of each run of letters, each run of digits and each other character.

    So `d'Oisy` and `Salem3` show their place. White space beyond one blank is a token too.
    """

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str, borders: Iterable[int] = ()) -> Doc:
        """`borders` are further character offsets at which tokens must start and end."""
        tokens = words_and_spaces(text, borders)
        return Doc(
            self.vocab,
            words=[word for word, _ in tokens],
            spaces=[bool(space) for _, space in tokens],
        )
