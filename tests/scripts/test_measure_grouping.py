import json
import runpy
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "measure_grouping.py"


def test_scores_worked_out_by_hand(tmp_path):
    places = [("Patavia", "passau"), ("Patavie", "passau"), ("Patavie", "padua"), ("Wels", "wels")]
    lines = (
        {"text": text, "spans": [{"start": 0, "end": len(text), "label": "LOC", "key": key}]}
        for text, key in places
    )
    path = tmp_path / "places.jsonl"
    path.write_text("\n".join(map(json.dumps, lines)))
    scores = runpy.run_path(str(SCRIPT))["measure"](path)
    assert scores["identical strings"] == {"precision": 75, "recall": 75, "f1": 75}
    # (2/3 + 2/3 + 1/3 + 1) / 4
    assert scores["chartula index"] == pytest.approx(
        {"precision": 200 / 3, "recall": 100, "f1": 80}
    )
