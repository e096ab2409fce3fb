"""What the formats of annotation tools share: file names, ids, and checked offsets."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import Any

from spacy.tokens import Doc

from chartula.charter import Mention
from chartula.errors import InputError
from chartula.formats.captions import charter_id

Range = tuple[int, int]

_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)  # no file names on Windows


def named(docs: Iterable[Doc]) -> Iterator[tuple[str, Doc]]:
    """Each charter with a file name from its id, safe and unique on any system."""
    taken: set[str] = set()
    for number, doc in enumerate(docs, 1):
        letters = unicodedata.normalize("NFKD", charter_id(doc, number))
        plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
        name = stem = re.sub(r"[^A-Za-z0-9-]+", "_", plain)[-100:].strip("_-") or str(number)
        suffixes = count(number)
        while name.lower() in taken or _DEVICE.fullmatch(name):
            name = f"{stem}-{next(suffixes)}"
        taken.add(name.lower())
        yield name, doc


def dump_identity(doc: Doc) -> str:
    """The id and metadata as one line of JSON, for formats that have no place for them."""
    return json.dumps({"id": doc.user_data.get("id"), "meta": doc.user_data.get("meta") or {}})


def load_identity(line: str | None, default_id: str) -> dict[str, Any]:
    """The `id` and `meta` for `make_doc`."""
    try:
        found = json.loads(line) if line else {"id": None, "meta": {}}
        return {"id": default_id if found["id"] is None else found["id"], "meta": {**found["meta"]}}
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"the charter's id and metadata are damaged: {line!r:.80}") from error


def trimmed(span: Mention, text: str) -> Mention:
    """An entity without the blanks that a double click selects along with a word."""
    words = text[span.start : span.end]
    if words.isspace():
        return span
    start = span.end - len(words.lstrip())
    return span._replace(start=start, end=start + len(words.strip()))


def _bare(words: str) -> str:
    """Tools differ in how they quote blanks; Label Studio writes a line break as `\\n`."""
    return "".join(unicodedata.normalize("NFC", words).replace("\\n", " ").split())


class Aligner:
    """Finds a tool's offsets in a text, by the words that the tool quotes with them.

    Most count characters. Some count an astral character twice, as UTF-16 does; and a file may
    have gained or lost its carriage returns since. brat counts a byte-order mark.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self._count: dict[int, int] | None = None  # the last that fitted; None: characters

    @cached_property
    def _other_counts(self) -> list[dict[int, int]]:
        sizes: list[Callable[[str], int]] = [
            lambda letter: 1 + (letter > "\uffff"),
            lambda letter: int(letter != "\r"),
            lambda letter: 1 + (letter == "\n"),
        ]
        counts = [{index + 1: index for index in range(len(self.text) + 1)} | {0: 0}]
        for size in sizes:
            offsets, at = {0: 0}, 0
            for index, letter in enumerate(self.text, 1):
                at += size(letter)
                offsets.setdefault(at, index)
            counts.insert(-1, offsets)
        return counts

    def _counts(self) -> Iterator[dict[int, int] | None]:
        yield self._count
        yield None
        yield from self._other_counts

    def locate(self, ranges: Sequence[Range], quote: str | None) -> list[Range]:
        """The ranges by characters. Together they hold `quote`, where there is one."""
        for offsets in self._counts() if quote else [self._count]:
            found = list(ranges)
            if offsets is not None:
                found = [(offsets.get(start, -1), offsets.get(end, -1)) for start, end in ranges]
            if all(0 <= start < end <= len(self.text) for start, end in found):
                words = "".join(self.text[start:end] for start, end in found)
                if not quote or _bare(words) == _bare(quote):
                    self._count = offsets
                    return found
        start, end = ranges[0][0], ranges[-1][1]
        there = f"the text has {self.text[max(start, 0) : end]!r:.60}"
        raise InputError(
            f"a span cannot be aligned: from {start} to {end} {there}"
            + (f", not {quote!r:.60}" if quote else f" ({len(self.text)} characters in all)")
        )
