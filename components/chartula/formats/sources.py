"""Which files to read, and in which format."""

import atexit
import errno
import logging
import os
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import webencodings

from chartula.errors import InputError
from chartula.formats.options import DEFAULTS, ReadOptions

READERS = {
    "text": (".txt", ".text"),
    "jsonl": (".jsonl", ".ndjson"),
    "xml": (".xml", ".tei", ".cei"),
    "docx": (".docx",),
    "csv": (".csv", ".tsv", ".tab"),
    "xlsx": (".xlsx",),
    "docbin": (".spacy",),
    "conll": (".conll",),
    "label-studio": (".json",),
    "xmi": (".xmi", ".zip"),
    "brat": (".ann",),
    "inline": (".charters",),
}
_BY_SUFFIX = {suffix: name for name, suffixes in READERS.items() for suffix in suffixes}
# What transcription and annotation tools keep beside the texts.
_COMPANION = re.compile(r"(?i)(mets|metadata|typesystem|.*\.labelling)\.xml|.*\.(conf|meta)")

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


class Source(NamedTuple):
    path: Path
    name: Path  # within the folder that was given; tells it from the other sources
    format: str
    label: str  # what messages call it
    in_folder: bool = False
    has_namesake: bool = False  # another source has the same stem


def find(paths: Paths, options: ReadOptions = DEFAULTS) -> list[Source]:
    """The given files, and the readable ones under the given folders. `-` is standard input."""
    found: dict[Path, Source] = {}
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        try:
            sources = _folder(path, options) if path.is_dir() else [_file(path, options)]
        except (InputError, OSError) as error:
            options.on_error(InputError(f"{path}: {cause(error)}"))
            continue
        for source in sources:
            found.setdefault(Path(os.path.abspath(source.path)), source)  # noqa: PTH100
    if len({source.name for source in found.values()}) < len(found):
        root = os.path.commonpath(found)
        found = {path: one._replace(name=path.relative_to(root)) for path, one in found.items()}
    stems = Counter(path.stem for path in found)
    return [one._replace(has_namesake=stems[path.stem] > 1) for path, one in found.items()]


def cause(error: Exception, action: str = "read") -> str:
    """What went wrong, without the file's name."""
    if isinstance(error, InputError | OSError):
        return getattr(error, "strerror", None) or str(error)
    return f"cannot be {action} ({type(error).__name__}: {error})"


def _file(path: Path, options: ReadOptions) -> Source:
    label = str(path)
    if label == "-":
        path, label = _spool(), "standard input"
    elif not path.exists():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
    format = options.format or _format(path)
    if format is None:
        raise InputError(
            f"cannot read {path.suffix or 'such'} files: save it as .txt, .docx, .xlsx, .csv or "
            ".xml, or name its format with --from"
        )
    return Source(path, Path(path.name), format, label)


def _spool() -> Path:
    """Standard input as a file, since some formats are read twice."""
    folder = tempfile.mkdtemp(prefix="chartula-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    path = Path(folder, "stdin")
    with path.open("wb") as stream:
        shutil.copyfileobj(sys.stdin.buffer, stream)
    return path


def _format(path: Path) -> str | None:
    suffix = path.suffix.lower()
    if suffix not in ("", ".json") or not path.is_file():
        return _BY_SUFFIX.get(suffix)
    with path.open("rb") as stream:
        start = webencodings.decode(stream.read(4096), "utf-8")[0].lstrip()
    is_task = suffix and re.match(r'.*"data" *: *\{', start)
    if re.match(r'\{ *"', start) and not is_task:
        return "jsonl"
    if suffix or re.match(r"\[\s*\{", start):
        return "label-studio"
    is_xml = re.match(r"<(\?xml|!|TEI|teiCorpus|cei\b|[^>]*\sxmlns)", start)
    return "xml" if is_xml else "text"


def _folder(folder: Path, options: ReadOptions) -> list[Source]:
    files = _walk(folder, options)
    if options.format:
        chosen = [file for file in files if file.suffix.lower() in READERS[options.format]] or files
    else:
        paired = {file.with_suffix(".txt") for file in files if file.suffix == ".ann"}
        files = [file for file in files if file not in paired]  # brat's reader takes both
        known = _BY_SUFFIX.keys() - {".zip"}  # an archive that lies about is seldom INCEpTION's
        chosen = [file for file in files if file.suffix.lower() in known]
    if not chosen:
        raise InputError("holds no file that can be read; name an unusual format with --from")
    if skipped := sorted(set(files) - set(chosen)):
        kinds = ", ".join(sorted({file.suffix.lower() or file.name for file in skipped})[:10])
        logging.getLogger("chartula").warning(
            "%s: skipped %d of its files (%s)", folder, len(skipped), kinds
        )
    return [
        Source(file, file.relative_to(folder), format, str(file), in_folder=True)
        for file in chosen
        if (format := options.format or _format(file))
    ]


def _walk(folder: Path, options: ReadOptions) -> list[Path]:
    """The files in natural order (2 before 10), but for hidden ones and Office's locks."""

    def report(error: OSError) -> None:
        options.on_error(InputError(f"{error.filename}: {cause(error)}"))

    files, visited = [], set()
    for parent, folders, names in os.walk(folder, onerror=report, followlinks=True):
        place = Path(parent).resolve()
        if place in visited:  # a link back to a folder that was read
            folders.clear()
            continue
        visited.add(place)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        files += [
            Path(parent, name)
            for name in names
            if not name.startswith((".", "~$")) and not _COMPANION.fullmatch(name)
        ]
    return sorted(files, key=_natural)


def _natural(path: Path) -> tuple[list[str], Path]:
    parts = [re.sub(r"\d+", lambda digits: digits[0].zfill(20), part) for part in path.parts]
    return [part.casefold() for part in parts], path
