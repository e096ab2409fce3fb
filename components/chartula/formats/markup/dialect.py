"""What reading and tagging an edition must know about its schema."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from chartula.formats.markup.files import Element, local_name, string


class Kind(NamedTuple):
    """What a tag says of its text."""

    label: str
    is_zone: bool = False
    is_vague: bool = False  # it may mean something else: respect it, but give no span for it


class Marks(NamedTuple):
    """What a tag says of itself. `next` is the id of the next piece of a split span."""

    ours: bool = False
    score: float | None = None
    id: str | None = None
    next: str | None = None
    previous: str | None = None


class Form(NamedTuple):
    """How a label is written: as the first of `names` that the schema allows at the place."""

    names: tuple[str, ...]
    type: str | None = None


def parse_score(text: str | None) -> float | None:
    try:
        score = float(text or "")
    except ValueError:  # editors write `high` or `low`
        return None
    return score if 0 <= score <= 1 else None


def written_score(score: float | None) -> float | None:
    """TEI allows only a probability."""
    return round(score * 1000) / 1000 if score is not None and 0 <= score <= 1 else None


class Dialect(ABC):
    usual_place: str  # of the wording, for messages
    forms: Mapping[Kind, Form]
    other_entity: tuple[str, ...]  # for labels without a form
    other_zone: tuple[str, ...]
    editors_tags: Mapping[str, Kind]  # by element name, whatever the type
    is_strict = False  # whether `choose` has more to say than `is_host` and `is_phrase`
    omitted: frozenset[str]
    blocks: frozenset[str]
    # A new file: what stands before and after its charters.
    opening: str
    closing: str

    def __init__(self) -> None:
        self._kinds = {
            (name, form.type): kind for kind, form in self.forms.items() for name in form.names
        }
        self.tag_names = {name for name, _ in self._kinds} | set(self.editors_tags)

    def form(self, kind: Kind) -> Form:
        if form := self.forms.get(kind):
            return form
        prefix, names = ("zone", self.other_zone) if kind.is_zone else ("label", self.other_entity)
        return Form(names, f"{prefix}:{quote(kind.label, safe='')}")

    def kind(self, element: Element, name: str) -> Kind | None:
        type = element.get("type")
        prefix, colon, label = (type or "").partition(":")
        if colon and prefix in ("label", "zone"):
            return Kind(unquote(label), prefix == "zone")
        return self._kinds.get((name, type)) or self.editors_tags.get(name)

    def is_omitted(self, element: Element, name: str) -> bool:
        """Whether the element's text is no part of the wording."""
        return name in self.omitted

    def paratext(self, root: Element) -> set[Element]:
        """Further elements to omit, which only the rest of the file gives away."""
        return set()

    def count(self, root: Element) -> int:
        """The number of charters, with a wording or without."""
        return sum(1 for body in root.iter("{*}body") if ancestor(body, "body") is None)

    @abstractmethod
    def containers(self, root: Element) -> list[Element]:
        """The element that holds the wording, for each charter."""

    @abstractmethod
    def describe(self, own: list[Element]) -> tuple[str | None, dict[str, Any]]:
        """A charter's id and metadata, from its container and ancestors that hold no other."""

    @abstractmethod
    def is_verbatim(self, container: Element) -> bool:
        """Whether `new_charter` made it, so that its white space is the text's own."""

    @abstractmethod
    def new_charter(self, id: str) -> tuple[Element, Element]:
        """An empty charter that begins with a `front`, and its container."""

    @abstractmethod
    def marks(self, element: Element) -> Marks: ...

    @abstractmethod
    def attributes(self, name: str, marks: Marks) -> str:
        """`marks` as attributes that the schema allows on that element, each after a space."""

    @abstractmethod
    def is_host(self, name: str, *, has_text: bool) -> bool:
        """Whether any of our tags may stand directly in that element."""

    @abstractmethod
    def is_phrase(self, name: str) -> bool:
        """Whether our tags may go around that element."""

    def choose(
        self, kind: Kind, parents: frozenset[str], children: frozenset[str], inner: frozenset[Kind]
    ) -> str | None:
        """The element for a span that stands in `parents`, around the editor's `children` and
        our `inner` spans; None if the schema allows none."""
        return self.form(kind).names[0]


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


def ancestor(element: Element, *names: str) -> Element | None:
    """The nearest element of one of those names around `element`."""
    return next((above for above in element.iterancestors() if local_name(above) in names), None)


def find(elements: Iterable[Element], *paths: str) -> Iterator[Element]:
    """The first match of each path under each element. Names need no namespace."""
    for element in elements:
        for path in paths:
            if (found := element.find(_any_namespace(path))) is not None:
                yield found


def first_text(elements: Iterable[Element], *paths: str) -> str:
    """The first text that `find` comes upon, on one line."""
    return next(filter(None, (" ".join(string(e).split()) for e in find(elements, *paths))), "")


@cache
def _any_namespace(path: str) -> str:
    return re.sub(r"(^|/)(?=\w)", r"\1{*}", path)
