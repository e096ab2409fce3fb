"""Parse XML harmlessly, and save it with tags added but no element moved."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from lxml import etree

from chartula.errors import InputError
from chartula.formats.options import DEFAULTS, ReadOptions

Element = etree._Element
Tree = etree._ElementTree

# lxml rewrites the namespace prefixes of elements that it moves. So new tags are put into the
# text, between two characters that Unicode reserves for internal use, and become markup on saving.
OPEN, CLOSE = "\ufdd0", "\ufdd1"


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def string(element: Element) -> str:
    """All the text in an element."""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def _settings(options: ReadOptions) -> dict[str, Any]:
    return {
        # No file or address is opened, and libxml2 itself refuses an entity bomb.
        "resolve_entities": "internal",
        "no_network": True,
        "collect_ids": False,  # real editions repeat an xml:id, or leave it empty
        "strip_cdata": False,
        "encoding": None if options.encoding == DEFAULTS.encoding else options.encoding,
    }


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (etree.XMLSyntaxError, LookupError) as error:
        cause = getattr(error, "msg", str(error))
        if re.search("Entity .* not defined", cause):
            cause += ": an entity must be given in the file itself, as no other file is opened"
        elif "encoding" in cause:
            cause += ": name the file's encoding, such as --encoding windows-1252"
        raise InputError(f"cannot be read as XML: {cause}") from error


def parse(path: Path, options: ReadOptions = DEFAULTS) -> Tree:
    with _explained(), path.open("rb") as file:
        parser = etree.XMLParser(**_settings(options))
        parser.feed(b"")
        while chunk := file.read(1 << 16):
            parser.feed(chunk)
        return parser.close().getroottree()


def start_tags(path: Path, options: ReadOptions = DEFAULTS) -> Iterator[Element]:
    """The elements in their order, reading no more of the file than is asked for."""
    with _explained(), path.open("rb") as file:
        parser = etree.XMLPullParser(["start"], **_settings(options))
        while chunk := file.read(1 << 11):
            parser.feed(chunk)
            yield from (element for _, element in parser.read_events())  # type: ignore[misc]
        parser.close()


def reveal(text: str) -> str:
    """Serialised XML, with the tags that wait in its text turned into markup."""
    return text.replace(OPEN, "<").replace(CLOSE, ">")


class _Revealing:
    """Takes UTF-8 from lxml piece by piece, so that a large edition is never held twice."""

    def __init__(self, file: TextIO) -> None:
        self.file = file
        self.decoder = codecs.getincrementaldecoder("utf-8")()
        self.brackets = 0

    def write(self, data: bytes) -> None:
        text = self.decoder.decode(data)
        self.brackets += text.count(OPEN) + text.count(CLOSE)
        self.file.write(reveal(text))


def save(tree: Tree, path: Path, *, like: Path, waiting_tags: int = 0) -> None:
    """Write the tree in the encoding, and with the line ends, of the file `like`."""
    with like.open("rb") as original:
        newline = "\r\n" if b"\r\n" in original.read(1 << 12) else "\n"
    info: Any = tree.docinfo
    standalone = ' standalone="yes"' if info.standalone else ""
    with path.open(
        "w", encoding=info.encoding, errors="xmlcharrefreplace", newline=newline
    ) as file:
        file.write(f'<?xml version="{info.xml_version}" encoding="{info.encoding}"{standalone}?>\n')
        sink: Any = _Revealing(file)
        tree.write(sink, encoding="utf-8", xml_declaration=False)
        file.write("\n")
    if sink.brackets != 2 * waiting_tags:
        path.unlink()
        raise InputError("holds U+FDD0 or U+FDD1, which are no characters: remove them")
