"""Where results go: planned before any work, and moved into place only when complete."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from chartula.collection.workspace import Journal, workspace
from chartula.errors import InputError
from chartula.formats import READERS, WRITERS, Source

EDITIONS = ("xml", "tei", "cei", "page")  # written into a copy of the user's own file
_NEED_NAME = ("xlsx", "docbin")


class Output:
    """One file, a stream, a folder that a format fills, or a folder with one file per input."""

    def __init__(
        self,
        target: str | Path | None,
        format: str,
        sources: list[Source],
        *,
        overwrite: bool = False,
    ) -> None:
        self.format, self.overwrite = format, overwrite
        self.path = None if target is None or str(target) == "-" else Path(target)
        self._inputs = {_identity(path) for source in sources for path in _files(source)}
        suffix = WRITERS[format]
        self.is_folder = self.path is not None and (
            not suffix
            or self.path.is_dir()
            or str(target).endswith(("/", os.sep))
            or (
                format in EDITIONS
                and any(source.in_folder or len(sources) > 1 for source in sources)
                and self.path.suffix.lower() not in READERS["xml"]
            )
        )
        if self.path is None and (not suffix or format in _NEED_NAME):
            raise InputError(f"--to {format} needs -o and a {'file' if suffix else 'folder'} name")
        if self.path and self.is_folder and self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file, but this output needs a folder")
        # Devices and pipes, such as /dev/null, must be written to and never replaced.
        self.is_stream = self.path is None or (
            self.path.exists() and not self.path.is_file() and not self.is_folder
        )
        self.names = self._names(sources, suffix)
        if not self.is_stream and suffix:
            for name in set(self.names.values()):
                self._check(self.destination(name))

    def _names(self, sources: list[Source], suffix: str) -> dict[Source, Path]:
        """For each source, the name of the draft that its charters go to."""
        if not suffix:
            return dict.fromkeys(sources, Path())
        if not self.is_folder:
            several = len(sources) > 1 and any(source.format == "xml" for source in sources)
            if several and self.format in EDITIONS:
                raise InputError("each XML file is tagged in a copy of its own: give -o a folder")
            return dict.fromkeys(sources, Path(self.path.name if self.path else "output"))
        names: dict[Source, Path] = {}
        owners: dict[str, Source] = {}
        for source in sources:
            is_copy = self.format in EDITIONS and source.path.suffix.lower() in READERS["xml"]
            names[source] = source.name if is_copy else source.name.with_suffix(suffix)
            other = owners.setdefault(str(names[source]).casefold(), source)
            if other != source:
                raise InputError(
                    f"{other.label} and {source.label} would both be written to {names[source]}: "
                    "rename one"
                )
        return names

    def destination(self, name: Path) -> Path:
        assert self.path is not None
        return (self.path if self.is_folder else self.path.parent) / name

    def replaces_input(self, name: Path) -> bool:
        return not self.is_stream and self._is_input(self.destination(name))

    def _is_input(self, path: Path) -> bool:
        return path.is_file() and _identity(path) in self._inputs

    def _check(self, path: Path) -> None:
        if not self.overwrite and self._is_input(path):
            raise InputError(
                f"{path} is one of the inputs: choose another -o, delete it if it is an earlier "
                "result, or allow this with --overwrite"
            )

    @contextmanager
    def drafts(self) -> Iterator[tuple[Path, Journal]]:
        """A folder to write in, whose files are delivered if the block ends well."""
        with self._workspace() as (folder, journal):
            yield folder, journal
            files = sorted(file for file in folder.rglob("*") if file.is_file())
            if self.is_stream:
                for name in set(self.names.values()):  # a sidecar file has no place here
                    if folder / name in files:
                        self._send(folder / name)
                return
            moves = {file: self.destination(file.relative_to(folder)).resolve() for file in files}
            for path in moves.values():
                self._check(path)
            for file, path in moves.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                if path.exists():
                    shutil.copymode(path, file)
                file.replace(path)

    @contextmanager
    def _workspace(self) -> Iterator[tuple[Path, Journal]]:
        if self.path is None or self.is_stream:
            with tempfile.TemporaryDirectory() as scratch, workspace(Path(scratch, "run")) as space:
                yield space
        else:
            path = self.path.resolve()
            beside = path.parent / f".{path.name}.partial"
            with workspace(path / ".chartula.partial" if self.is_folder else beside) as space:
                yield space

    def _send(self, file: Path) -> None:
        with file.open("rb") as draft:
            if self.path is None:
                shutil.copyfileobj(draft, sys.stdout.buffer)
            else:
                with self.path.open("wb") as device:
                    shutil.copyfileobj(draft, device)


def _files(source: Source) -> list[Path]:
    pair = [source.path.with_suffix(".txt")] if source.format == "brat" else []
    return [path for path in (source.path, *pair) if path.exists()]


def _identity(path: Path) -> tuple[int, int]:
    """The same through links, and whatever the letter case."""
    stat = path.stat()
    return stat.st_dev, stat.st_ino
