"""A pipeline as a name that can travel to a worker, and what it does there.

spaCy is imported late: Dask's scheduler unpickles each task, and drops its clients if it stalls.
"""

from __future__ import annotations

import hashlib
import json
import threading
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import chartula
from chartula.errors import InputError

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_lock = threading.Lock()  # Dask workers have threads, and memory zones must not overlap


@dataclass(frozen=True)
class Pipeline:
    name: str | None
    gpu: int | None
    doubt: bool  # whether results say how much each charter is worth correcting
    stamp: str  # changes whenever the same text could get another result

    @classmethod
    def find(
        cls, name: str | Path | None = None, *, gpu: int | None = None, doubt: bool = False
    ) -> Self:
        """The bundled pipeline, or the one in a folder or an installed package.

        A negative `gpu` is the CPU, as in spaCy.
        """
        import spacy

        gpu = None if gpu is None or gpu < 0 else gpu
        folders = [Path(chartula.__file__).parent]  # the rules and the bundled weights
        if name is not None:
            if (Path(name) / "config.cfg").is_file():
                name = Path(name).resolve()
                folders.append(name)
            elif str(name).isidentifier() and spacy.util.is_package(str(name)):
                folders.append(spacy.util.get_package_path(str(name)))
            else:
                raise InputError(
                    f"{name}: neither a pipeline's folder (one with a config.cfg) "
                    "nor an installed package"
                )
        state = [gpu, doubt, version("spacy"), version("torch"), *map(_listing, folders)]
        stamp = hashlib.sha256(repr(state).encode()).hexdigest()
        return cls(None if name is None else str(name), gpu, doubt, stamp)

    def load(self) -> Language:
        return _load(self)

    def annotate(self, texts: list[str]) -> list[str]:
        """For each text, a JSON object of what was found in it, or of the `error`."""
        with _lock:
            nlp = self.load()
            with nlp.memory_zone():  # or the vocabulary would keep every word ever seen
                docs = iter(nlp.pipe(text for text in texts if len(text) <= nlp.max_length))
                refusal = {"error": f"longer than the pipeline's {nlp.max_length:,} characters"}
                return [
                    json.dumps(self._result(next(docs)) if len(text) <= nlp.max_length else refusal)
                    for text in texts
                ]

    def _result(self, doc: Doc) -> dict[str, Any]:
        from chartula.charter import ENTITIES_KEY
        from chartula.formats.jsonl import to_record
        from chartula.review import doubt

        if ENTITIES_KEY not in doc.spans:  # a stock `ner` pipeline
            doc.spans[ENTITIES_KEY] = doc.ents
        result = to_record(doc)
        del result["text"]
        if self.doubt:
            result["doubt"] = float(doubt(doc))
        return result


def _listing(folder: Path) -> list[tuple[Path, int, int, int]]:
    """Tells a changed model without reading it: no copy or restore keeps a file's ctime."""
    files = sorted(file for file in folder.rglob("*") if file.is_file() and file.suffix != ".pyc")
    stats = ((file, file.stat()) for file in files)
    return [(file, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for file, stat in stats]


@lru_cache(maxsize=1)
def _load(pipeline: Pipeline) -> Language:
    import spacy

    if pipeline.gpu is not None:
        try:
            spacy.require_gpu(pipeline.gpu)
        except (ValueError, RuntimeError) as error:
            raise InputError(f"cannot use GPU {pipeline.gpu}: {error}") from error
    try:
        return chartula.load(pipeline.name)
    except (ValueError, ImportError, AttributeError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise InputError(f"cannot load the pipeline {pipeline.name}: {reason}") from error
