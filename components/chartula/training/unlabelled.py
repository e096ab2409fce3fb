"""Reads a collection of unlabelled charters, which may be packed."""

import lzma
import tempfile
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from chartula import formats
from chartula.errors import InputError


def read_unlabelled(path: Path) -> Iterator[Doc]:
    with tempfile.TemporaryDirectory() as scratch:
        if path.suffix == ".xz":
            packed, path = path, Path(scratch, path.stem)
            try:
                path.write_bytes(lzma.decompress(packed.read_bytes()))
            except lzma.LZMAError as error:
                raise InputError(f"{packed} is damaged: {error}") from error
        yield from formats.read(path)
