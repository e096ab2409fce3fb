"""One spelling for the many ways in which scribes and editors write a word."""

import unicodedata

import regex

_LIGATURES = str.maketrans({"æ": "e", "œ": "e", "v": "u", "j": "i", "y": "i"})
_UNSPOKEN = regex.compile(r"[\p{M}\p{Cf}]|[-‐¬⸗=\u00ad] *\r?\n *")


def normalise(word: str) -> str:
    """No case, accents or line-end hyphens; u for v, i for j and y, e for ae."""
    bare = _UNSPOKEN.sub("", unicodedata.normalize("NFKD", word)).casefold()
    return bare.translate(_LIGATURES).replace("ae", "e")
