"""Scores the grouping of places against the identities that an edition gives them.

Each span of the JSON Lines file has the editors' `key`. The measure is B-cubed: for each
mention, how much of its group shares its key, and how much of its key is in its group.
"""

import argparse
import json
from collections import Counter
from collections.abc import Hashable, Sequence
from pathlib import Path

from chartula import formats
from chartula.index.charters import read_charters
from chartula.index.grouping import group


def b_cubed(pairs: Sequence[tuple[Hashable, Hashable]]) -> dict[str, float]:
    """From each mention's true identity and its group."""
    both = Counter(pairs)
    true, found = (Counter(side) for side in zip(*pairs, strict=True))
    precision = sum(n * n / found[group] for (_, group), n in both.items()) / len(pairs)
    recall = sum(n * n / true[key] for (key, _), n in both.items()) / len(pairs)
    f1 = 2 * precision * recall / (precision + recall)
    return {"precision": 100 * precision, "recall": 100 * recall, "f1": 100 * f1}


def measure(path: Path) -> dict[str, dict[str, float]]:
    charters = read_charters(formats.read(path))
    keys = {
        name: key
        for charter in charters
        for name in charter.names
        if (key := (charter.spans[name.position].extra or {}).get("key"))
    }
    if not keys:
        raise SystemExit(f'{path}: no span has a "key"')
    groups = {name: names[0] for names in group(charters) for name in names}
    return {
        "identical strings": b_cubed([(key, name.text) for name, key in keys.items()]),
        "chartula index": b_cubed([(key, groups.get(name, name)) for name, key in keys.items()]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("charters", type=Path)
    parser.add_argument("--output", type=Path, help="a JSON file for the scores")
    args = parser.parse_args()
    scores = measure(args.charters)
    for system, score in scores.items():
        print(f"{system:18}", *(f"{name} {value:.1f} " for name, value in score.items()))
    if args.output:
        args.output.parent.mkdir(parents=True, exist_ok=True)
        args.output.write_text(json.dumps(scores, indent=2) + "\n")


if __name__ == "__main__":
    main()
