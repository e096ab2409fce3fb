import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartula.charter import make_doc
from chartula.errors import InputError
from chartula.formats import docbin, jsonl
from chartula.formats.options import ReadOptions

RECORD = {
    "id": "n° 1",
    "shelf": {"box": [1, 2]},
    "text": "𝔈go Hugo̊\r\ndedi\u2028ii",
    "spans": [{"start": 16, "end": 18, "label": "NUM", "score": 0.5, "value": 2}],
    "zones": [],
    "issued": "1263-03",
    "year_in_doubt": True,
}
LINE = json.dumps(RECORD, ensure_ascii=False) + "\n"


def read(tmp_path, data, **options):
    path = tmp_path / "in.jsonl"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return [jsonl.to_record(doc) for doc in jsonl.read(path, ReadOptions(**options))]


@st.composite
def records(draw):
    text = draw(st.text("aB 𝔈\u030a\r\n\x85'\"\\3", min_size=1, max_size=20))
    bounds = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = [{"start": a, "end": b, "label": "X"} for a, b in draw(st.lists(bounds, max_size=4))]
    return RECORD | {"text": text, "spans": spans}


@pytest.mark.parametrize("format", [jsonl, docbin])
@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(record=st.just(RECORD) | records())
def test_round_trip(format, record, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "round-trip"
    format.write([jsonl.from_record(record)], path)
    assert [jsonl.to_record(doc) for doc in format.read(path)] == [record]


def test_a_charter_is_one_line_for_any_program(tmp_path):
    jsonl.write([jsonl.from_record(RECORD)], tmp_path / "out")
    assert len((tmp_path / "out").read_text("utf-8").splitlines()) == 1


@pytest.mark.parametrize(
    "data",
    [
        (LINE.encode("utf-8-sig") * 2),
        (LINE * 2).encode("utf-16"),
        (LINE * 2).replace("\n", "\r\n"),
        (LINE * 2).replace("\n", "\r"),
        f"\n{LINE} \n{LINE.strip()}",
        (LINE * 2).replace('"text"', '"Text"').replace('"id"', '"ID"'),
        (LINE * 2).replace('"start": 16', '"start": 16.0'),
        (LINE * 2).replace('"NUM"', '" NUM "'),
    ],
    ids=["marks", "utf-16", "crlf", "cr", "blank lines", "letter case", "floats", "blanks"],
)
def test_files_as_people_save_them(data, tmp_path):
    assert read(tmp_path, data) == [RECORD, RECORD]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"text": "a"', "not JSON at character"),
        (b'"text"', "expected an object"),
        (b"[" * 100_000, "not readable as JSON"),
        (b'{"text": "caf\xe9"}', "not utf-8"),
        (b'{"text": "\\ud835"}', "half a character"),
        (b'{"tenor": "a"}', "no key 'text' among ['tenor']: name the right one with --column"),
        (b'{"text": null}', "the text is null"),
        (b'{"text": "a", "spans": {}}', "must be a list"),
        (b'{"text": "a", "spans": [[0, 1, "X"]]}', 'holds [0, 1, "X"]'),
        (b'{"text": "a", "zones": [{"start": "0", "end": 1, "label": "X"}]}', '"zones" holds'),
        (b'{"text": "a", "spans": [{"start": 0, "end": 2, "label": "X"}]}', "outside"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_named_and_may_be_passed_over(line, message, tmp_path):
    data, errors = LINE.encode() + line + b"\n" + LINE.encode(), []
    assert read(tmp_path, data, on_error=errors.append) == [RECORD, RECORD]
    assert len(errors) == 1 and message in str(errors[0])
    with pytest.raises(InputError, match=r"^line 2: "):
        read(tmp_path, data)


def test_a_score_that_is_no_number_is_none(tmp_path):
    [record] = read(tmp_path, LINE.replace("0.5", "NaN"))
    assert "score" not in record["spans"][0]


def test_indented_json_is_one_error(tmp_path):
    with pytest.raises(InputError, match="one charter a line"):
        read(tmp_path, json.dumps(RECORD, indent=1), on_error=print)


def test_other_keys_may_hold_the_text_and_id(tmp_path):
    line = '{"no": 3, "id": "x", "tenor": "Ego", "text": "abstract"}'
    assert read(tmp_path, line, column="tenor", id_column="no") == [
        {"id": 3, "original_id": "x", "original_text": "abstract", "text": "Ego"}
    ]


def test_metadata_is_never_overwritten():
    record = jsonl.to_record(make_doc("a", meta={"spans": 1, "original_spans": 2}))
    assert record == {"original_original_spans": 1, "original_spans": 2, "text": "a"}
