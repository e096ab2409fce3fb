"""Label Studio: tasks with predictions out; its JSON and JSON-MIN exports back."""

import json
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

from spacy.tokens import Doc

from chartula.charter import ZONES_KEY, Mention, mentions
from chartula.errors import InputError
from chartula.formats import jsonl
from chartula.formats.exchange import Aligner, trimmed
from chartula.formats.options import DEFAULTS, ReadOptions, decode
from chartula.labels import COLORS, LABELS, ZONES

# The names of the two controls in the labelling config.
_LABEL, _ZONE = "label", "zone"
# What JSON-MIN adds to a task's data.
_BOOKKEEPING = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time")

Json = dict[str, Any]

log = logging.getLogger("chartula")


def labelling_config(labels: Iterable[str] = LABELS, zones: Iterable[str] = ZONES) -> str:
    """The XML to paste under Settings, Labeling Interface, Code."""
    lines = ["<View>", "  <Style>.htx-text { white-space: pre-wrap; }</Style>"]
    for control, names in (_LABEL, labels), (_ZONE, zones):
        lines.append(f'  <Labels name="{control}" toName="text">')
        for name in names:
            color = COLORS.get(name, "#cccccc")
            lines.append(f'    <Label value={quoteattr(name)} background="{color}"/>')
        lines.append("  </Labels>")
    return "\n".join([*lines, '  <Text name="text" value="$text"/>', "</View>", ""])


def write(docs: Iterable[Doc], path: Path) -> None:
    """The tasks, and beside them their config as `NAME.labelling.xml`."""
    seen = {_LABEL: dict.fromkeys(LABELS), _ZONE: dict.fromkeys(ZONES)}
    with path.open("w", encoding="utf-8", newline="") as stream:
        stream.write("[")
        for index, doc in enumerate(docs):
            text = doc.text
            regions: list[Json] = []
            for control, spans in (_LABEL, mentions(doc)), (_ZONE, mentions(doc, ZONES_KEY)):
                for start, end, label, score, _ in spans:
                    seen[control][label] = None
                    value = {"start": start, "end": end, "text": text[start:end], "labels": [label]}
                    link = {"id": f"r{len(regions)}", "from_name": control, "to_name": "text"}
                    region = {**link, "type": "labels", "value": value}
                    regions.append(region if score is None else {**region, "score": score})
            # Under one key, since JSON-MIN would overwrite a plain `id` with the task's number.
            about = {"id": doc.user_data.get("id"), "meta": doc.user_data.get("meta") or {}}
            task: Json = {"data": {"text": text, "charter": about}}
            if doc.spans:
                task["predictions"] = [{"model_version": "chartula", "result": regions}]
            stream.write(f"{',' if index else ''}\n{json.dumps(task, ensure_ascii=False)}")
        stream.write("\n]\n")
    config = labelling_config(seen[_LABEL], seen[_ZONE])
    path.with_suffix(".labelling.xml").write_bytes(config.encode())


def read(path: Path, options: ReadOptions = DEFAULTS) -> Iterator[Doc]:
    try:
        tasks = json.loads(decode(path.read_bytes(), options))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"not JSON: {error}") from error
    tasks = tasks if isinstance(tasks, list) else [tasks]
    # In an export, what nobody has checked must not pass for a correction.
    is_export = any(isinstance(task, dict) and _annotations(task) for task in tasks)
    unchecked = 0
    for number, task in enumerate(tasks, 1):
        faults: list[InputError] = []
        try:
            doc = _charter(task, f"{path.stem}-{number}", is_export, options, faults)
        except InputError as error:
            faults.append(error)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            faults.append(InputError(f"not laid out as Label Studio's JSON is ({error!r})"))
        else:
            unchecked += is_export and options.annotations and not doc.spans
            yield doc
        for fault in faults:
            options.on_error(InputError(f"task {number}: {fault}"))
    if unchecked:
        log.warning("%s: %d tasks are skipped or not done: no spans", path.name, unchecked)


def _annotations(task: Json) -> Any:
    return task.get("annotations") or task.get("completions") or []


def _charter(
    task: Json, default_id: str, is_export: bool, options: ReadOptions, faults: list[InputError]
) -> Doc:
    if isinstance(task.get("data"), dict):
        data, regions = dict(task["data"]), _regions(task, is_export, default_id)
    elif "annotation_id" in task or "charter" in task or any(map(_is_control, task.values())):
        data, regions = _from_min(task)
    else:  # a plain list of charters, which Label Studio imports too
        data, regions = dict(task), None
    if isinstance(about := data.get("charter"), dict) and about.keys() == {"id", "meta"}:
        del data["charter"]
    else:
        about = {"id": None, "meta": {}}
    doc = jsonl.from_record(data, options)
    ids = (about["id"], doc.user_data["id"], default_id)
    id, meta = next(id for id in ids if id is not None), about["meta"] | doc.user_data["meta"]
    if regions is None or not options.annotations:
        doc.user_data.update(id=id, meta=meta)
        return doc
    aligner = Aligner(doc.text)
    spans: list[Mention] = []
    zones: list[Mention] = []
    for region in regions:
        value = region.get("value", {})
        if "start" not in value:  # a relation or a choice
            continue
        try:
            offsets = _offset(value["start"]), _offset(value["end"])
            if "labels" not in value:  # a comment on a span
                continue
            [(start, end)] = aligner.locate([offsets], value.get("text"))
            if not value["labels"]:
                raise InputError(f"the span {aligner.text[start:end]!r:.60} has no label")
        except InputError as error:
            faults.append(error)
            continue
        for label in value["labels"]:
            span = Mention(start, end, label, region.get("score"))
            if region.get("from_name") == _ZONE or label in ZONES:
                zones.append(span)
            else:
                spans.append(trimmed(span, aligner.text))
    return options.make_doc(aligner.text, id=id, meta=meta, spans=spans, zones=zones or None)


def _offset(value: Any) -> int:
    digits = str(value).removesuffix(".0")
    if not digits.isdecimal():  # HyperText and Paragraphs give paths instead
        raise InputError(f"a span cannot be aligned: {value!r:.40} is no offset in a Text element")
    return int(digits)


def _regions(task: Json, is_export: bool, name: str) -> list[Json] | None:
    """Those of the ground truth, or else of the latest annotation. `None`: not annotated."""
    if not is_export:
        predictions = [one for one in task.get("predictions") or [] if isinstance(one, dict)]
        return predictions[-1]["result"] if predictions else None
    done = [one for one in _annotations(task) if not one.get("was_cancelled")]
    if not done:
        return None
    best = max(done, key=lambda one: (bool(one.get("ground_truth")), one.get("updated_at") or ""))
    if len(done) > 1 and not best.get("ground_truth"):
        log.warning("%s has %d annotations: the latest was read", name, len(done))
    # An accepted prediction keeps its score, but is no longer a guess.
    return [region | {"score": None} for region in best["result"]]


def _is_control(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(v, dict) and "labels" in v for v in value)


def _from_min(task: Json) -> tuple[Json, list[Json] | None]:
    controls = [name for name, value in task.items() if _is_control(value)]
    data = {key: value for key, value in task.items() if key not in (*controls, *_BOOKKEEPING)}
    regions = [{"from_name": name, "value": value} for name in controls for value in task[name]]
    return data, regions if regions or task.get("annotation_id") else None
