"""Parse XML harmlessly, and save it with tags added but no element moved."""

import codecs
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal

import regex
from lxml import etree

from chartula.errors import InputError
from chartula.formats.options import DEFAULTS, ReadOptions

Element = etree._Element
Tree = etree._ElementTree

# lxml rewrites the namespace prefixes of elements that it moves. So new tags are put into the
# text, between two characters that Unicode reserves for internal use, and become markup on saving.
OPEN, CLOSE = "\ufdd0", "\ufdd1"
# Instructions and comments before the root, which lxml would run together on one line.
_PROLOG = regex.compile(r"\G(?:<\?.*?\?>|<!--.*?-->)", regex.DOTALL)


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def string(element: Element) -> str:
    """All the text in an element."""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def xpath(root: Element, path: str) -> Any:
    return root.xpath(path)


class _NothingOutside(etree.Resolver):
    def resolve(self, url: str, id: str, context: Any) -> Any:  # type: ignore[override]
        return self.resolve_string("", context, base_url=None)


def _parser(options: ReadOptions, events: list[Literal["start"]]) -> Any:
    """It opens no other file and no address. libxml2 itself refuses an entity bomb."""
    parser = etree.XMLPullParser(
        events,
        resolve_entities="internal",  # type: ignore[arg-type]
        no_network=True,
        collect_ids=False,  # real editions repeat an xml:id, or leave it empty
        strip_cdata=False,
        encoding=None if options.encoding == DEFAULTS.encoding else options.encoding,
    )
    # With `collect_ids` off, libxml2 would load the DTD that a file names.
    parser.resolvers.add(_NothingOutside())
    return parser


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (etree.XMLSyntaxError, LookupError) as error:
        cause = getattr(error, "msg", str(error))
        if regex.search("Entity .* not defined", cause):
            cause += ": an entity must be given in the file itself, as no other file is opened"
        elif "encoding" in cause:
            cause += ": name the file's encoding, such as --encoding windows-1252"
        raise InputError(f"cannot be read as XML: {cause}") from error


def parse(path: Path, options: ReadOptions = DEFAULTS) -> Tree:
    with _explained(), path.open("rb") as file:
        parser = _parser(options, [])
        parser.feed(b"")
        while chunk := file.read(1 << 16):
            parser.feed(chunk)
        return parser.close().getroottree()


def start_tags(path: Path, options: ReadOptions = DEFAULTS) -> Iterator[Element]:
    """The elements in their order, reading no more of the file than is asked for."""
    with _explained(), path.open("rb") as file:
        parser = _parser(options, ["start"])
        while chunk := file.read(1 << 11):
            parser.feed(chunk)
            yield from (element for _, element in parser.read_events())
        parser.close()


def reveal(text: str) -> str:
    """Serialised XML, with the tags that wait in its text turned into markup."""
    return text.replace(OPEN, "<").replace(CLOSE, ">")


@contextmanager
def editing(source: Path, path: Path, options: ReadOptions) -> Iterator[Element]:
    """The root of `source`, which is then saved to `path` with its encoding and line ends."""
    tree = parse(source, options)
    _serialise(tree, _refuse_brackets)
    yield tree.getroot()
    info: Any = tree.docinfo
    with source.open(encoding=info.encoding, errors="replace", newline="") as original:
        newline = "\r\n" if "\r\n" in original.read(1 << 12) else "\n"
    standalone = ' standalone="yes"' if info.standalone else ""
    with path.open(
        "w", encoding=info.encoding, errors="xmlcharrefreplace", newline=newline
    ) as file:
        file.write(f'<?xml version="{info.xml_version}" encoding="{info.encoding}"{standalone}?>\n')
        _serialise(tree, lambda text: file.write(reveal(text)))
        file.write("\n")


def _serialise(tree: Tree, take: Callable[[str], object]) -> None:
    """Piece by piece, so that a large edition is never held twice."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    is_first = True

    def write(data: bytes) -> None:
        nonlocal is_first
        text = decoder.decode(data)
        take(_PROLOG.sub(r"\g<0>\n", text) if is_first else text)
        is_first = False

    sink: Any = SimpleNamespace(write=write)
    tree.write(sink, encoding="utf-8", xml_declaration=False)


def _refuse_brackets(text: str) -> None:
    if OPEN in text or CLOSE in text:
        raise InputError("holds U+FDD0 or U+FDD1, which are no characters: remove them")
