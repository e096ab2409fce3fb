"""Checkpoints that survive a killed run, which spaCy's `model-last` may not."""

from collections.abc import Callable
from pathlib import Path

import srsly
from spacy.language import Language
from spacy.util import registry


@registry.callbacks("chartula.Checkpoints.v1")
def checkpoints(path: str, every: int, first_step: int = 0) -> Callable[[Language, dict], None]:
    """For `training.before_update`: replaces the file at `path` with the step and the weights."""

    def save(nlp: Language, progress: dict[str, int]) -> None:
        if progress["step"] and not progress["step"] % every:
            weights = {
                name: component.to_bytes(exclude=["vocab"])
                for name, component in nlp.pipeline
                if hasattr(component, "to_bytes")
            }
            draft = Path(f"{path}.partial")
            srsly.write_msgpack(draft, {"step": first_step + progress["step"], "weights": weights})
            draft.replace(path)

    return save
