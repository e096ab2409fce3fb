"""Writes spaCy's DocBin format through temporary files. spaCy's own writer holds all in memory."""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
from spacy.attrs import SPACY
from spacy.tokens import Doc, DocBin
from srsly import msgpack_dumps
from srsly.msgpack import Packer

_EMPTY = DocBin(["ORTH", "ENT_IOB", "ENT_TYPE"])
# The file is one compressed MessagePack map. These are its values that grow with each Doc.
_BYTES = ("tokens", "spaces", "lengths")
_LISTS = ("cats", "flags", "span_groups", "user_data")
_MAP, _BINARY, _LIST = b"\xdf", b"\xc6", b"\xdd"  # each is followed by a size in four bytes


def write_docbin(docs: Iterable[Doc], path: Path) -> None:
    """The tokens, `ents`, span groups and user data."""
    # One for the file: srsly's `msgpack_dumps` searches the entry points at each call.
    pack = Packer(use_bin_type=True).pack
    with ExitStack() as stack:
        spools = {k: stack.enter_context(TemporaryFile(dir=path.parent)) for k in _BYTES + _LISTS}
        strings: dict[Any, str] = {}
        count = 0
        for doc in docs:
            tokens = doc.to_array(_EMPTY.attrs).reshape(-1, len(_EMPTY.attrs))
            spans = (span for group in doc.spans.values() for span in group)
            keys = set(tokens.ravel().tolist()).union(*((s.label, s.kb_id, s.id) for s in spans))
            store: Any = doc.vocab.strings
            strings |= {key: store[key] for key in keys if key not in strings and key in store}
            values = (
                tokens.tobytes(),
                doc.to_array(SPACY).astype(bool).tobytes(),
                np.int32(len(doc)).tobytes(),
                pack(doc.cats),
                pack({"has_unknown_spaces": doc.has_unknown_spaces}),
                pack(doc.spans.to_bytes()),
                pack(pack(doc.user_data)),
            )
            for spool, value in zip(spools.values(), values, strict=True):
                spool.write(value)
            count += 1
        message = _message(spools, sorted(strings.values()), count)
        compressor = zlib.compressobj(level=1)  # hashes hardly shrink further
        with path.open("wb") as file:
            file.writelines(map(compressor.compress, message))
            file.write(compressor.flush())


def _message(spools: Mapping[str, IO[bytes]], strings: list[str], count: int) -> Iterator[bytes]:
    fixed = {"version": _EMPTY.version, "attrs": _EMPTY.attrs, "strings": strings}
    yield _MAP + (len(fixed) + len(spools)).to_bytes(4)
    for key, value in fixed.items():
        yield msgpack_dumps(key) + msgpack_dumps(value)
    for key, spool in spools.items():
        kind, size = (_BINARY, spool.tell()) if key in _BYTES else (_LIST, count)
        yield msgpack_dumps(key) + kind + size.to_bytes(4)
        spool.seek(0)
        yield from iter(partial(spool.read, 1 << 20), b"")
