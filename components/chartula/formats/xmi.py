"""UIMA CAS XMI, as INCEpTION imports and exports it."""

import logging
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from io import BytesIO
from itertools import accumulate
from pathlib import Path
from types import ModuleType
from typing import Any
from xml.sax.saxutils import quoteattr
from zipfile import is_zipfile

from lxml import etree
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc

from chartula.charter import ZONES_KEY, Mention, mentions
from chartula.errors import InputError
from chartula.formats.archive import parse
from chartula.formats.exchange import Aligner, dump_identity, load_identity, named
from chartula.formats.inception import exported_files
from chartula.formats.options import DEFAULTS, ReadOptions

_DKPRO = "de.tudarmstadt.ukp.dkpro.core.api"
_TOKEN, _SENTENCE = f"{_DKPRO}.segmentation.type.Token", f"{_DKPRO}.segmentation.type.Sentence"
_ENTITY = f"{_DKPRO}.ner.type.NamedEntity"
_FIELD = f"{_DKPRO}.metadata.type.MetaDataStringField"
_ZONE = "webanno.custom.Zone"
_FEATURES = {
    _TOKEN: (),
    _SENTENCE: (),
    _ENTITY: ("value",),
    _ZONE: ("value",),
    _FIELD: ("key", "value"),
}
_XMI = "{http://www.omg.org/XMI}"
_ID = f"{_XMI}id"
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")

log = logging.getLogger("chartula")


def _cassis() -> ModuleType:
    try:
        import cassis
    except ImportError as error:
        raise InputError("XMI needs chartula's extra `inception`") from error
    return cassis


@cache
def _own_types() -> Any:
    types = _cassis().TypeSystem()
    for name, features in _FEATURES.items():
        layer = types.create_type(name)
        for feature in features:
            types.create_feature(layer, feature, "uima.cas.String")
    return types


def write(docs: Iterable[Doc], path: Path) -> None:
    """A folder with a .xmi for each charter, and their type system."""
    path.mkdir(parents=True, exist_ok=True)
    _own_types().to_xml(path / "TypeSystem.xml")
    for name, doc in named(docs):
        text, controls = _NOT_XML.subn(" ", doc.text)
        if controls:
            log.warning("%s: XML holds no control characters: %d became blanks", name, controls)
        # INCEpTION's own tokens would keep `d'Oisy` whole, and then refuse a span inside it.
        offsets = doc.to_array([IDX, LENGTH]).tolist()
        tokens = [(at, at + size) for at, size in offsets if not text[at : at + size].isspace()]
        spans, zones = mentions(doc), mentions(doc, ZONES_KEY)
        layers = {
            _FIELD: [(0, 0, f' key="chartula" value={quoteattr(dump_identity(doc))}')],
            _TOKEN: [(start, end, "") for start, end in tokens],
            _SENTENCE: [(start, end, "") for start, end in _sentences(text, tokens, spans)],
            _ENTITY: [(one.start, one.end, _value(one.label)) for one in spans],
            _ZONE: [(one.start, one.end, _value(one.label)) for one in zones],
        }
        (path / f"{name}.xmi").write_bytes(_document(text, layers).encode())


@lru_cache(maxsize=256)
def _value(label: str) -> str:
    return f" value={quoteattr(_NOT_XML.sub(' ', label))}"


def _document(text: str, layers: dict[str, list[tuple[int, int, str]]]) -> str:
    """cassis would take as long to write a charter as the pipeline takes to tag it."""
    units: Sequence[int] = range(len(text) + 1)  # UIMA counts in UTF-16
    if _ASTRAL.search(text):
        units = [0, *accumulate(1 + (ord(character) > 0xFFFF) for character in text)]
    namespaces, lines = [], ['<cas:NULL xmi:id="0"/>']
    for number, (layer, annotations) in enumerate(layers.items()):
        package, _, name = layer.rpartition(".")
        namespaces.append(f'xmlns:type{number}="http:///{package.replace(".", "/")}.ecore"')
        opening = f'<type{number}:{name} sofa="1" xmi:id='
        lines += [
            f'{opening}"{id}" begin="{units[start]}" end="{units[end]}"{features}/>'
            for id, (start, end, features) in enumerate(annotations, len(lines) + 1)
        ]
    members = " ".join(map(str, range(2, len(lines) + 1)))
    return "\n".join(
        [
            '<?xml version="1.0" encoding="UTF-8"?>',
            '<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore"',
            *namespaces,
            'xmi:version="2.0">',
            *lines,
            '<cas:Sofa xmi:id="1" sofaNum="1" sofaID="_InitialView" mimeType="text/plain"',
            f"sofaString={quoteattr(text)}/>",
            f'<cas:View sofa="1" members="{members}"/>',
            "</xmi:XMI>\n",
        ]
    )


def _sentences(
    text: str, tokens: list[tuple[int, int]], spans: list[Mention]
) -> Iterator[tuple[int, int]]:
    """INCEpTION's rows: they end at a stop before a capital, but never inside an entity."""
    covered = bytearray(len(text) + 1)
    for start, end, *_ in spans:
        covered[start + 1 : end] = b"\1" * (end - start - 1)
    first = 0
    for index, (start, end) in enumerate(tokens, 1):
        ends = index == len(tokens) or (
            text[start:end] in (".", ";", "!", "?")
            and text[tokens[index][0]].isupper()
            and index - first > 8  # most stops that come sooner mark initials or numerals
            and not covered[end]
        )
        if ends:
            yield tokens[first][0], end
            first = index


def read(path: Path, options: ReadOptions = DEFAULTS) -> Iterator[Doc]:
    """A .xmi file, a folder of them, or the .zip of a document or project."""
    if path.is_file() and is_zipfile(path):
        files = exported_files(path, path.stem)
    else:
        paths = sorted(path.glob("*.xmi")) if path.is_dir() else [path]
        files = ((file.stem, file.read_bytes()) for file in paths)
    for stem, data in files:
        yield _charter(data, stem, options)


def _charter(data: bytes, stem: str, options: ReadOptions) -> Doc:
    cas = _load(data, stem)
    text = cas.sofa_string
    if text is None:
        raise InputError("not UIMA CAS XMI: it holds no text")
    fields = {field.key: field.value for field in cas.select(_FIELD)}
    about = load_identity(fields.get("chartula"), stem)
    if not options.annotations:
        return options.make_doc(text, **about)
    spans, zones = (list(_spans(cas.select(layer), text, options)) for layer in (_ENTITY, _ZONE))
    return options.make_doc(text, **about, spans=spans, zones=zones or None)


def _load(data: bytes, stem: str) -> Any:
    """Only our layers and features are handed on, so no project's type system is needed."""
    cassis = _cassis()
    try:
        root = parse(data)
        if root.tag != f"{_XMI}XMI":
            raise InputError("not UIMA CAS XMI")
        others: Counter[str] = Counter()
        for element in list(root.iterchildren("*")):
            name = etree.QName(element)
            package = (name.namespace or "").removeprefix("http:///").removesuffix(".ecore")
            layer = f"{package.replace('/', '.')}.{name.localname}"
            if layer in (_ENTITY, _ZONE, _FIELD):
                del element[:]
                element.set("begin", element.get("begin", "0"))  # UIMA may leave a zero out
                element.set("end", element.get("end", "0"))
                for key in set(element.attrib) - {_ID, "sofa", "begin", "end", *_FEATURES[layer]}:
                    del element.attrib[key]
            elif layer not in ("uima.cas.Sofa", "uima.cas.View"):
                others[name.localname] += layer.startswith("webanno.custom.")
                root.remove(element)
        kept = {element.get(_ID) for element in root.iterchildren("*")}
        for view in root.iterchildren("{*}View"):
            view.set(
                "members", " ".join(id for id in view.get("members", "").split() if id in kept)
            )
        # cassis merely warns of an offset that falls on no character.
        with warnings.catch_warnings(action="error", category=UserWarning):
            cas = cassis.load_cas_from_xmi(BytesIO(etree.tostring(root)), _own_types())
    except InputError:
        raise
    except UserWarning as error:
        raise InputError(f"a span cannot be aligned: {error}") from error
    except (SyntaxError, LookupError, ValueError, TypeError) as error:
        raise InputError(f"not UIMA CAS XMI (XML 1.0), or damaged: {error}") from error
    for layer, number in (+others).items():
        log.warning("%s: %d annotations of the layer %s were not read", stem, number, layer)
    return cas


def _spans(annotations: Iterable[Any], text: str, options: ReadOptions) -> Iterator[Mention]:
    aligner = Aligner(text)
    for annotation in sorted(annotations, key=lambda one: (one.begin, -one.end, one.xmiID)):
        try:
            [(start, end)] = aligner.locate([(annotation.begin, annotation.end)], None)
            if not annotation.value:
                raise InputError(f"the span {text[start:end]!r:.60} at {start} has no label")
        except InputError as error:
            options.on_error(error)
        else:
            yield Mention(start, end, annotation.value)
