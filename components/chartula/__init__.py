"""Find people, places, property, clauses, sums and dates in medieval charters."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from chartula.errors import InputError
from chartula.labels import COLORS

if TYPE_CHECKING:
    from spacy.language import Language

__all__ = ["BUNDLED", "COLORS", "InputError", "load"]

BUNDLED = Path(__file__).parent / "bundled"


def load(name: str | Path | None = None, **options: Any) -> Language:
    """The bundled pipeline, or the one in a folder or an installed package.

    `options` go to `spacy.load`.
    """
    import spacy  # late, so that `chartula --help` answers at once

    return spacy.load(BUNDLED if name is None else name, **options)
