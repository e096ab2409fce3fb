"""Zipped XML, as Word, Excel and INCEpTION save it, opened within a limit."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from lxml import etree

from chartula.errors import InputError

# Pictures are never unpacked, so they do not add up.
_PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".gif", ".bmp", ".emf", ".wmf")


@contextmanager
def open_archive(source: Path | IO[bytes], kind: str, megabytes: int) -> Iterator[ZipFile]:
    """Damage met inside the block is an InputError too. No part unpacks past its stated size."""
    try:
        with ZipFile(source) as archive:
            sizes = [(part.filename.lower(), part.file_size) for part in archive.infolist()]
            size = sum(size for name, size in sizes if not name.endswith(_PICTURES))
            if max([size, *(size for _, size in sizes)]) > megabytes * 10**6:
                raise InputError(f"it unpacks to more than {megabytes} MB: split it up")
            yield archive
    except InputError:
        raise
    # Libraries meet a malformed part with any of these; RuntimeError is a zip's password.
    except (
        *(BadZipFile, zlib.error, EOFError, RuntimeError),
        *(SyntaxError, LookupError, ValueError, TypeError),
    ) as error:
        raise InputError(
            f"not {kind}, or damaged, or locked with a password ({error}): save it again"
        ) from error


def parse(data: bytes) -> etree._Element:
    """No such program writes a DOCTYPE, which alone could declare entities."""
    root = etree.fromstring(data, etree.XMLParser(resolve_entities=False))
    if root.getroottree().docinfo.doctype:  # type: ignore[union-attr]
        raise InputError("its XML has a DOCTYPE, which this format does not allow")
    return root
