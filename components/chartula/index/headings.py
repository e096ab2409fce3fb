"""How an entry is headed. The words are always a charter's own, never a form made up."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache

import regex

from chartula.index.charters import Name
from chartula.index.places import is_abbreviated
from chartula.index.sounds import is_adjective, stem, tidy, words
from chartula.index.traits import is_honorific

_OBLIQUE = regex.compile(r"(?:[ieo]|[aeu]m|is|ibus)$")
_FORMULA = regex.compile(
    r"\b(?:(?:dei|di[vu]ina|eadem|e[ij]usdem)(?: \w+){0,3}? "
    r"(?:gra[ct]ia|clemen[ct]ia|pro[vu]iden[ct]ia|misera[ct]ione|permissione)"
    r"|(?:gra[ct]ia|misera[ct]ione|permissione) (?:dei|di[vu]ina)"
    r"|p[ao]r la gra[cç]i?[ae] de di(?:eu|os|ex)"
    r"|[vu]enerabil\w+|[vu]idelicet|scilicet|(?:pre)?dilect\w+)\b|[\d!*+]+",
    regex.I,
)
_RUNS_ON = regex.compile(r"(?:de[ls]?|du|von|dict\w+|dit)\b|d['’]")
_GAPS = regex.compile(r"\s*,[\s,]*")
_LONGEST = 110


def place_heading(names: list[Name]) -> str:
    """The noun before its adjective, a likely nominative first, in the usual spelling."""
    counts = Counter[str]()
    spellings = Counter[str]()
    for name in names:
        counts[name.form] += 1 if is_abbreviated(name) else 4
    spelling = {form: "".join(map(stem, words(form))) for form in counts}
    for form, count in counts.items():
        spellings[spelling[form]] += count

    def weight(form: str) -> tuple[bool, float]:
        case = 3 if form.endswith("a") else 0.3 if _OBLIQUE.search(form) else 1
        usual = (counts[form] * spellings[spelling[form]]) ** 0.5
        return not is_adjective(form), usual * case / (2 if form.islower() else 1)

    return max(counts, key=weight)


def house_weight(form: str) -> float:
    """A short form that opens with a likely nominative."""
    parts = words(form) or ("",)
    return (3 if parts[0].endswith(("a", "um", "us")) else 1) / len(parts)


@cache
def person_weight(form: str) -> float:
    given = (words(form) or ("",))[0]
    if len(given) < 3:
        return 0.001
    if given.endswith(("onis", "oni", "one", "onem")):  # Otto is the nominative here
        return 0.01
    return 4 if given.endswith("us") else 0.2 if _OBLIQUE.search(given) else 1


def commonest(forms: list[str]) -> list[str]:
    return forms if len(forms) < 2 else [form for form, _ in Counter(forms).most_common()]


def best(forms: Iterable[str], weight: Callable[[str], float]) -> str:
    counts = Counter(forms)
    return max(counts, key=lambda form: counts[form] * weight(form))


def capitalised(form: str) -> str:
    return form[:1].upper() + form[1:]


def joined(name: str, rest: str) -> str:
    """Hugo de Ponte, but Hugo, abbas."""
    comma = "" if _RUNS_ON.match(rest) else ","
    return f"{name}{comma} {rest}" if name and rest else name or rest


def clipped(text: str, length: int = _LONGEST) -> str:
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0].rstrip(",") + " …"


def description(name: Name) -> str:
    """The rest of a person's phrase, turned as in a register: `de Ponte, comes`."""
    text, (start, end) = name.charter.text, name.phrase
    if (start, end) == (name.start, name.end):
        return ""
    before = " ".join(w for w in tidy(text[start : name.start]).split() if not is_honorific(w))
    rest = _FORMULA.sub("", f"{tidy(text[name.end : end])}, {before}")
    return clipped(" ".join(_GAPS.sub(", ", rest).split()).strip(" ,.;:!'’"))
