import re
import runpy
from pathlib import Path

from chartula.index.rules.dates import read_date

ROOT = Path(__file__).parents[2]


def test_the_dates_in_the_manual_s_tables_are_what_the_rules_give():
    page = (ROOT / "docs" / "values.md").read_text(encoding="utf-8")
    rows = re.findall(r"`([^`]+)` \| (?:`([-\d]+)`|none) \|(?: `([-\d]+)`)?", page)
    assert len(rows) > 15
    for text, date, alternative in rows:
        value = reading.value if (reading := read_date(text)) else {}
        assert value.get("date", "") == date, text
        assert not alternative or value["alternative"] == alternative, text


def test_the_script_counts_a_date_only_at_the_precision_given():
    score = runpy.run_path(str(ROOT / "scripts" / "measure_dates.py"))["score"]
    scores = score(
        [
            ("1263-06-14", False, "1263-06-14"),
            ("1263-06-13", False, "1263-06-14"),
            ("1263-02-11", True, "1264-02-11"),
            ("1263", True, "1263-06-14"),
            (None, False, "1263-06-14"),
        ]
    )
    counts = {name: (s["given"], s["right"], s["wrong_in_doubt"]) for name, s in scores.items()}
    assert counts == {"year": (4, 3, 1), "full date": (3, 1, 1)}
    assert (scores["year"]["given_percent"], scores["year"]["right_percent"]) == (80, 75)
