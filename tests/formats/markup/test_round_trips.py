"""Seeded property tests on generated editions."""

import os
import re
from random import Random

import pytest
from lxml import etree

from chartula.charter import Mention, make_doc, mentions
from chartula.formats import cei, tei
from chartula.formats.markup.cei_dialect import _holds
from chartula.labels import LABELS, ZONES

SEEDS = range(int(os.environ.get("CHARTULA_SEEDS", "60")))
ATOMS = ["Hugo", "de", "re\u0301x", "𝔄", "mo-", "¬", "12", ",", "&amp;", "<![CDATA[<]]>", "&#13;"]
ATOMS += [" ", " ", " ", " ", "\r\n  ", "\u00a0", "<!--c-->", "<?pi x?>", "<lb/>", "<pb/>"]
# `*` is any content, and `_` plain text.
SHARED = ["<hi>*</hi>", "<note>*</note>", "<del>_</del>", "<app><lem>_</lem><rdg>_</rdg></app>"]
MARKUP = {
    tei: [
        *SHARED,
        '<lb break="no"/>',
        "<choice>\n<abbr>_</abbr> <expan>_<ex>_</ex></expan>\n</choice>",
        "<subst> <del>_</del> <add>*</add> </subst>",
        "<w>_</w>",
        '<hi rend="sup">_</hi>',
        "<quote><p>*</p> <p>*</p></quote>",
        "<quote>*<list><item>*</item></list></quote>",
        '<t:seg xmlns:t="http://www.tei-c.org/ns/1.0">*</t:seg>',
    ],
    cei: [*SHARED, "<sup>_</sup>", "<sup>a) </sup>", "<expan>_</expan>", "<damage>_</damage>"],
}
EDITORS = {
    tei: ["<persName>*</persName>", "<date>*</date>", '<seg type="arenga">*</seg>'],
    cei: ["<persName>_</persName>", "<date>_</date>", "<hi><arenga>*</arenga></hi>"],
}
FRAMES = {
    tei: '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title/>'
    "</titleStmt><publicationStmt><p/></publicationStmt><sourceDesc><p/></sourceDesc></fileDesc>"
    "</teiHeader><text><body><p>Ego *</p>\n<pb/><p>*</p></body></text></TEI>",
    cei: '<cei xmlns="http://www.monasterium.net/NS/cei"><text><body><idno>1</idno>'
    "<tenor>Ego *<pTenor>*</pTenor></tenor></body></text></cei>",
}


def fill(template, random, markup, depth=0):
    def content(match):
        nests = match[0] == "*" and depth < 3
        return "".join(
            fill(random.choice(markup), random, markup, depth + 1)
            if nests and random.random() < 0.3
            else random.choice(ATOMS)
            for _ in range(random.randrange(5 if depth else 25))
        )

    return re.sub(r"[*_]", content, template)


def random_doc(text, random, *, edges=r"[^ \n]", **details):
    """Spans that nest, cross and cut words, with labels of ours and of others."""
    places = [match.start() for match in re.finditer(edges, text)]

    def spans(labels, number):
        chosen = {}
        for _ in range(number if places else 0):
            first = random.randrange(len(places))
            last = min(first + random.choice([0, 1, 3, 9, 40]), len(places) - 1)
            span = places[first], places[last] + 1, random.choice([*labels, 'x <"é?>'])
            chosen[span] = Mention(*span, random.choice([0.25, 1.0]))
        return list(chosen.values())

    return make_doc(text, spans=spans(LABELS, 8), zones=spans(ZONES, 3), **details)


def all_spans(doc):
    return {(key, *mention[:4]) for key in ("sc", "zones") for mention in mentions(doc, key)}


def canonical(path):
    return etree.tostring(etree.parse(path), method="c14n")


def forbidden_in_cei(path):
    inside = etree.parse(path).iterfind(".//{*}tenor//*")
    pairs = ((etree.QName(e.getparent()).localname, e) for e in inside)
    return [
        (parent, element)
        for parent, element in pairs
        if "chartula" in element.get("n", "")
        and not (
            _holds(parent, name := etree.QName(element).localname)
            and all(_holds(name, etree.QName(child).localname) for child in element.findall("*"))
        )
    ]


@pytest.mark.parametrize("with_editor", [False, True])
@pytest.mark.parametrize("module", [tei, cei])
def test_tagging_in_place(tmp_path, module, with_editor):
    for seed in SEEDS:
        random = Random(seed)
        source, once, twice, stripped = (tmp_path / f"{seed}.{name}" for name in range(4))
        markup = MARKUP[module] + EDITORS[module] * with_editor
        source.write_bytes(fill(FRAMES[module], random, markup).encode())
        (before,) = module.read(source)
        doc = random_doc(before.text, random)

        module.annotate(source, [doc], once)
        (after,) = module.read(once)
        assert after.text == before.text, seed
        assert all_spans(after) >= all_spans(before), seed
        assert with_editor or all_spans(after) == all_spans(doc), seed
        assert not forbidden_in_cei(once), seed

        module.annotate(once, [doc], twice)
        assert twice.read_bytes() == once.read_bytes(), seed
        module.strip(once, stripped)
        assert canonical(stripped) == canonical(source), seed


@pytest.mark.parametrize("module", [tei, cei])
def test_a_new_file_reads_back_exactly(tmp_path, module):
    random = Random(0)
    atoms = ["Hugo", "re\u0301x", "𝔄", "mo-\n", " ", "  ", "\t", "\r\n", "\r", "<p>", "&", "]]>"]
    docs = [
        random_doc(
            "".join(random.choices(atoms, k=seed % 30)),
            random,
            edges="(?s).",
            id=f' "{seed // 2}"\n<',
            meta={"note": "a\r\n <b>", "year": seed, "a b": [None, {"c": "1"}]},
        )
        for seed in SEEDS
    ]
    module.write(docs, tmp_path / "new.xml")
    for doc, back in zip(docs, module.read(tmp_path / "new.xml"), strict=True):
        assert (back.text, back.user_data) == (doc.text, doc.user_data)
        assert all_spans(back) == all_spans(doc)
    assert not forbidden_in_cei(tmp_path / "new.xml")
