"""What every reader is told, and how bytes become text."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import webencodings

from chartula.errors import InputError

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from spacy.vocab import Vocab


def _stop(error: InputError) -> None:
    raise error


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    vocab: Vocab | None = None
    tokenize: bool = True  # False: faster, but a token is all that lies between two span borders
    annotations: bool = True  # False: leave out the file's own spans and zones
    encoding: str = "utf-8"  # of text files; a byte-order mark overrides it
    element: str | None = None  # the XML element or XPath that holds the wording
    column: str | None = None  # the column or key that holds the wording
    id_column: str | None = None
    format: str | None = None  # None: by the file's suffix
    # Told of each bad line or file. If it returns, reading goes on with the next.
    on_error: Callable[[InputError], None] = _stop

    def make_doc(self, text: str, **parts: Any) -> Doc:
        from chartula.charter import make_doc

        return make_doc(text, **parts, vocab=self.vocab, tokenize=self.tokenize)


DEFAULTS = ReadOptions()


def decode(data: bytes, options: ReadOptions) -> str:
    try:
        return webencodings.decode(data, options.encoding, errors="strict")[0]
    except UnicodeDecodeError as error:
        raise InputError(
            f"byte {error.start} is not {error.encoding}: save the file as UTF-8, or name its "
            "encoding, such as --encoding windows-1252"
        ) from error


def decode_lines(path: Path, options: ReadOptions) -> Iterator[str | None]:
    """Streams a file's lines, with `None` for each one that is not in the encoding."""
    with path.open("rb") as stream:
        encoding = webencodings.decode(stream.peek(3)[:3], options.encoding)[1]
        for line in io.TextIOWrapper(stream, encoding.codec_info.name, "surrogateescape"):
            yield None if re.search("[\udc80-\udcff]", line) else line.removeprefix("\ufeff")
