import sys
from io import BytesIO
from zipfile import ZipFile

import cassis
import pytest

from chartula import InputError
from chartula.charter import Mention, make_doc, mentions
from chartula.formats import xmi
from chartula.formats.options import ReadOptions

API = "de/tudarmstadt/ukp/dkpro/core/api"


def export(entity='begin="3" end="7" value="PER"', prolog='<?xml version="1.1"?>'):
    """Laid out as INCEpTION's files are, with layers and features that are not ours."""
    return f"""{prolog}<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmi:version="2.0"
      xmlns:cas="http:///uima/cas.ecore" xmlns:custom="http:///webanno/custom.ecore"
      xmlns:type3="http:///{API}/metadata/type.ecore" xmlns:type4="http:///{API}/ner/type.ecore"
      xmlns:type5="http:///{API}/segmentation/type.ecore">
    <cas:NULL xmi:id="0"/>
    <type3:DocumentMetaData xmi:id="2" sofa="1" begin="0" end="7" documentId="editor"/>
    <type5:Token xmi:id="3" sofa="1" begin="3" end="7" order="0"/>
    <type4:NamedEntity xmi:id="4" sofa="1" {entity} identifier="urn:x"/>
    <custom:Seal xmi:id="5" sofa="1" begin="0" end="2"/>
    <cas:Sofa xmi:id="1" sofaNum="1" sofaID="_InitialView" mimeType="text" sofaString="𐆐 Hugo"/>
    <cas:View sofa="1" members="2 3 4 5"/></xmi:XMI>""".encode()


def zipped(files):
    with ZipFile(data := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(data, name="act.xmi", **options):
        (tmp_path / name).write_bytes(data)
        docs = xmi.read(tmp_path / name, ReadOptions(**options))
        return [(doc.user_data["id"], [span[:3] for span in mentions(doc)]) for doc in docs]

    return read


def test_a_document_loose_or_zipped(read, caplog):
    assert read(export()) == [("act", [(2, 6, "PER")])]
    assert "layer Seal" in caplog.text
    archive = zipped({"editor.xmi": export(), "TypeSystem.xml": "<x/>"})
    assert read(archive, "act.zip") == [("act", [(2, 6, "PER")])]


def test_in_a_project_the_curated_version_wins(read, caplog):
    def version(label):
        return zipped({"user.xmi": export(f'begin="3" end="7" value="{label}"')})

    project = {f"source/{name}.xmi": export() for name in "abc"} | {
        "annotation/a.xmi/editor.zip": version("LOC"),
        "curation/a.xmi/CURATION_USER.zip": version("PER"),
        "annotation/b.xmi/INITIAL_CAS.zip": version("LOC"),
        "annotation/b.xmi/editor.zip": version("NAT"),
        "annotation/c.xmi/INITIAL_CAS.zip": version("LOC"),
    }
    assert read(zipped(project), "p.zip") == [("a", [(2, 6, "PER")]), ("b", [(2, 6, "NAT")])]
    assert "1 documents that nobody has annotated" in caplog.text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (export('begin="3" end="7"'), "'Hugo' at 2 has no label"),
        (export('begin="3" end="3" value="PER"'), "cannot be aligned"),
        (export('begin="1" end="7" value="PER"'), "cannot be aligned"),
        (export('begin="3" end="70" value="PER"'), "cannot be aligned"),
        (export(prolog='<!DOCTYPE x [<!ENTITY e SYSTEM "act.xmi">]>'), "DOCTYPE"),
        (export()[:-9], "damaged"),
        (b"<TEI/>", "not UIMA"),
        (zipped({"a.tsv": "x"}), "no annotated XMI"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_get_their_cause(read, data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)


def test_what_inception_is_given_fits_dkpros_own_types(tmp_path, caplog):
    text = "𐆐\x0c" + "verbum " * 9 + "Sancti P. Rome. Datum d'Oisy"
    start = text.index("Sancti")
    xmi.write([make_doc(text, id="a", spans=[Mention(start, start + 14, "INS")])], tmp_path)
    cas = cassis.load_cas_from_xmi(tmp_path / "a.xmi", cassis.load_dkpro_core_typesystem())

    def covered(layer):
        return [one.get_covered_text() for one in cas.select(f"{API}/{layer}".replace("/", "."))]

    assert covered("ner/type/NamedEntity") == ["Sancti P. Rome"]
    assert covered("segmentation/type/Sentence")[1:] == ["Datum d'Oisy"]
    assert covered("segmentation/type/Token")[-1] == "Oisy"
    assert "1 became blanks" in caplog.text


def test_the_missing_extra_is_named(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "cassis", None)
    with pytest.raises(InputError, match="extra `inception`"):
        read(export())
