"""JSON Lines, the native format: one charter a line, and other keys pass through."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any

from spacy.tokens import Doc

from chartula.charter import ENTITIES_KEY, ZONES_KEY, Mention, mentions
from chartula.errors import InputError
from chartula.formats.options import DEFAULTS, ReadOptions, decode_lines

_GROUPS = {"spans": ENTITIES_KEY, "zones": ZONES_KEY}
_DATING = ("issued", "year_in_doubt")
_OWN_KEYS = ("id", "text", *_GROUPS, *_DATING)


def read(path: Path, options: ReadOptions = DEFAULTS) -> Iterator[Doc]:
    for number, line in enumerate(decode_lines(path, options), 1):
        if number == 1 and line and line.strip() in ("[", "{"):
            raise InputError("this is indented JSON, but JSON Lines has one charter a line")
        if line is not None and not line.strip():
            continue
        try:
            doc = from_record(_parse(line, options), options)
        except InputError as error:
            options.on_error(InputError(f"line {number}: {error}"))
            continue
        if doc.user_data["id"] is None:
            doc.user_data["id"] = f"{path.stem}-{number}"
        yield doc


def _parse(line: str | None, options: ReadOptions) -> dict[str, Any]:
    if line is None:
        raise InputError(f"not {options.encoding}: save as UTF-8, or name the --encoding")
    try:
        record = json.loads(line)
        if "\\ud" in line or "\\uD" in line:
            json.dumps(record, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise InputError(f"not JSON at character {error.pos + 1}: {error.msg}") from error
    except UnicodeEncodeError as error:
        raise InputError("holds half a character (an unpaired \\uD800 to \\uDFFF)") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"not readable as JSON: {error}") from error
    if not isinstance(record, dict):
        raise InputError('expected an object such as {"id": "1", "text": "Ego Hugo"}')
    return record


def from_record(record: Mapping[str, Any], options: ReadOptions = DEFAULTS) -> Doc:
    """The charter in a parsed line. Keys that are not the format's own become its metadata."""
    meta = dict(record)
    text = meta.pop(_key(record, options.column or "text", "--column"))
    if not isinstance(text, str):
        raise InputError(f"the text is {json.dumps(text)[:40]}, not a string")
    if options.id_column or any(key.strip().lower() == "id" for key in meta):
        id = meta.pop(_key(meta, options.id_column or "id", "--id-column"))
    else:
        id = None
    given = {key: meta.pop(key) for key in (*_GROUPS, *_DATING) if key in meta}
    if not options.annotations:
        given = {}
    spans, zones = (_mentions(given.pop(key, None), key) for key in _GROUPS)
    doc = options.make_doc(text, id=id, meta=meta, spans=spans, zones=zones)
    doc.user_data.update(given)
    return doc


def _key(record: Mapping[str, Any], name: str, option: str) -> str:
    if name in record:
        return name
    for key in record:
        if key.strip().lower() == name.lower():
            return key
    raise InputError(f"no key {name!r} among {list(record)}: name the right one with {option}")


def _mentions(items: Any, key: str) -> list[Mention] | None:
    if items is None:
        return None
    if not isinstance(items, list):
        raise InputError(f'"{key}" must be a list')
    return [_mention(item, key) for item in items]


def _mention(item: Any, key: str) -> Mention:
    extra = dict(item) if isinstance(item, dict) else {}
    start, end = extra.pop("start", None), extra.pop("end", None)
    label, score = extra.pop("label", None), extra.pop("score", None)
    label = label.strip() if isinstance(label, str) else None
    if isinstance(score, float) and not math.isfinite(score):  # pandas writes NaN for none
        score = None
    has_score = score is None or type(score) in (int, float)
    if not (_is_whole(start) and _is_whole(end) and label and has_score):
        raise InputError(
            f'"{key}" holds {json.dumps(item)[:80]}, where it needs the likes of '
            '{"start": 4, "end": 8, "label": "PER"}'
        )
    return Mention(int(start), int(end), label, score, extra)


def _is_whole(value: Any) -> bool:
    return type(value) is int or (type(value) is float and value.is_integer())


def to_record(doc: Doc) -> dict[str, Any]:
    """The charter as a line's object. Metadata named like an own key gets `original_` before it."""
    data = doc.user_data
    record: dict[str, Any] = {} if data.get("id") is None else {"id": data["id"]}
    meta = data.get("meta", {})
    for key, value in meta.items():
        if key in _OWN_KEYS:
            while key in _OWN_KEYS or key in meta:
                key = f"original_{key}"
        record[key] = value
    record["text"] = doc.text
    for key, group in _GROUPS.items():
        if group in doc.spans:
            record[key] = [_item(mention) for mention in mentions(doc, group)]
    return record | {key: data[key] for key in _DATING if key in data}


def _item(mention: Mention) -> dict[str, Any]:
    item: dict[str, Any] = {"start": mention.start, "end": mention.end, "label": mention.label}
    if mention.score is not None:
        item["score"] = mention.score
    for key, value in (mention.extra or {}).items():
        item.setdefault(key, value)
    return item


def dump(docs: Iterable[Doc], stream: IO[bytes]) -> None:
    for doc in docs:
        line = json.dumps(to_record(doc), ensure_ascii=False)
        # JSON allows these raw, but many programs take them for the end of a line.
        for separator in "\x85\u2028\u2029":
            line = line.replace(separator, f"\\u{ord(separator):04x}")
        stream.write(f"{line}\n".encode())


def write(docs: Iterable[Doc], path: Path) -> None:
    with path.open("wb") as stream:
        dump(docs, stream)
