"""The XMI files in INCEpTION's export of a document or of a project."""

import logging
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO

from chartula.errors import InputError
from chartula.formats.archive import open_archive

MAX_MEGABYTES = 2000  # a project, unpacked
MAX_DOCUMENT_MEGABYTES = 200

# A project holds `source/DOCUMENT`, and `STAGE/DOCUMENT/USER.zip` for each version of it.
_STAGES = ("curation", "annotation")

log = logging.getLogger("chartula")


def exported_files(source: Path | IO[bytes], stem: str) -> Iterator[tuple[str, bytes]]:
    """Each document's name and XMI."""
    outermost = isinstance(source, Path)
    limit = MAX_MEGABYTES if outermost else MAX_DOCUMENT_MEGABYTES
    with open_archive(source, "an export of INCEpTION", limit) as archive:
        files = sorted(
            PurePosixPath(part.filename) for part in archive.infolist() if part.file_size
        )
        if outermost and any(file.parts[0] in (*_STAGES, "source") for file in files):
            chosen = _versions(files)
        else:
            found = [file for file in files if file.suffix == ".xmi" and file.name[0] != "."]
            chosen = [(stem if len(found) == 1 else file.stem, file) for file in found]
        if not chosen:
            raise InputError("holds no annotated XMI: export as UIMA CAS XMI (XML 1.0)")
        for name, file in chosen:
            if archive.getinfo(str(file)).file_size > MAX_DOCUMENT_MEGABYTES * 10**6:
                raise InputError(f"{file} unpacks to more than {MAX_DOCUMENT_MEGABYTES} MB")
            data = archive.read(str(file))
            yield from (
                exported_files(BytesIO(data), name) if file.suffix == ".zip" else [(name, data)]
            )


def _versions(files: list[PurePosixPath]) -> list[tuple[str, PurePosixPath]]:
    """The curated version of each document, or else those of its annotators."""
    versions: dict[str, list[PurePosixPath]] = {}
    for file in files:
        is_version = file.suffix in (".xmi", ".zip") and file.stem != "INITIAL_CAS"
        if file.parts[0] in _STAGES and is_version:
            versions.setdefault(file.parts[1], []).append(file)
    chosen = []
    for document, found in sorted(versions.items()):
        found = [file for file in found if file.parts[0] == "curation"] or found
        if len(found) > 1:
            log.warning("%s is not curated: each of its %d versions is read", document, len(found))
        chosen += [(PurePosixPath(document).stem, file) for file in found]
    if untouched := {file.name for file in files if file.parts[0] == "source"} - versions.keys():
        log.warning("%d documents that nobody has annotated were left out", len(untouched))
    return chosen
