"""What a run leaves in its folder: the model, a record, and its labels for dev and the tests."""

import gc
import hashlib
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import accumulate
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc

from chartula import formats
from chartula.charter import ENTITIES_KEY
from chartula.evaluation.labelling import FLAT_KEY
from chartula.evaluation.tagging import low_thresholds
from chartula.experiments.plan import System
from chartula.formats import jsonl


def record(run: Path) -> dict[str, Any]:
    """`fingerprint`, the `seconds` of training so far, and whether it is `finished`."""
    path = run / "run.json"
    stored: Any = srsly.read_json(path) if path.exists() else {}
    return {"fingerprint": None, "seconds": 0.0, "finished": False} | stored


def fingerprint(settings: object, files: Sequence[Path]) -> str:
    digest = hashlib.sha256(repr(settings).encode())
    for file in files:
        digest.update(file.read_bytes())
    return digest.hexdigest()


def expected_fingerprint(system: System, seed: int) -> str:
    if system.weights:
        return fingerprint(system.overrides, [system.model(Path()).with_name("run.json")])
    files = [system.data / "train.spacy", system.data / "dev.spacy"]
    paths = (Path(value) for name, value in system.overrides.items() if name.startswith("paths."))
    config = spacy.util.load_config(system.config).to_str()
    settings = config, sorted(system.overrides.items()), system.epochs, seed
    return fingerprint(settings, files + [path for path in paths if path.is_file()])


def has_finished(run: Path, fingerprint: str) -> bool:
    state = record(run)
    return state["finished"] and state["fingerprint"] == fingerprint


def is_current(system: System, seed: int) -> bool:
    """Whether the run has finished, with the settings and the data that the system has now."""
    run = system.runs[seed]
    # A run on another's weights has no fingerprint before that one has run.
    return record(run)["finished"] and (
        system.peer or has_finished(run, expected_fingerprint(system, seed))
    )


@contextmanager
def recorded(run: Path, fingerprint: str) -> Iterator[None]:
    """Around training. The time of an interrupted attempt counts towards the next."""
    earlier = record(run)
    seconds = earlier["seconds"] if earlier["fingerprint"] == fingerprint else 0.0
    run.mkdir(parents=True, exist_ok=True)
    for stale in [run / "run.json", *run.glob("*.jsonl")]:
        stale.unlink(missing_ok=True)
    start, finished = time.perf_counter(), False
    try:
        yield
        finished = True
    finally:
        seconds += time.perf_counter() - start
        state = {"fingerprint": fingerprint, "seconds": seconds, "finished": finished}
        srsly.write_json(run / "run.json", state)


def load(system: System, run: Path) -> Language:
    return spacy.load(system.model(run), config=system.overrides if system.weights else {})


def tag(system: System, run: Path, parts: Sequence[str], *, low_scores: bool) -> None:
    """Writes PART.jsonl where it is missing or has other texts than the part."""
    due = {
        source: target
        for source, target in ((system.data / f"{p}.spacy", run / f"{p}.jsonl") for p in parts)
        if not target.exists() or _texts(target) != _texts(source)
    }
    if not due:
        return
    nlp = load(system, run)
    with low_thresholds(nlp) if low_scores else nullcontext():
        for source, target in due.items():
            write_tagged(nlp, source, target, system.key)


def write_tagged(nlp: Language, source: Path, target: Path, key: str = ENTITIES_KEY) -> None:
    draft = target.with_suffix(".partial")
    jsonl.write(_tagged(nlp, list(formats.read(source)), key), draft)
    draft.replace(target)


def _texts(path: Path) -> list[str]:
    return [doc.text for doc in formats.read(path)]


def _tagged(nlp: Language, charters: list[Doc], key: str) -> Iterator[Doc]:
    for charter, doc in zip(charters, nlp.pipe(c.text for c in charters), strict=True):
        doc.user_data.update(charter.user_data)
        if key == FLAT_KEY:
            doc.spans[ENTITIES_KEY] = doc.ents
        yield doc


def first_texts(path: Path, words: int) -> list[str]:
    texts = _texts(path)
    totals = accumulate(len(text.split()) for text in texts[1:])
    return texts[: 2 + sum(total < words for total in totals)]


def words_per_second(nlp: Language, texts: Sequence[str]) -> float:
    """Through `nlp.pipe`, after the first text has warmed it up."""
    nlp(texts[0])
    gc.collect()
    start = time.perf_counter()
    for _ in nlp.pipe(texts[1:]):
        pass
    return sum(len(text.split()) for text in texts[1:]) / (time.perf_counter() - start)
