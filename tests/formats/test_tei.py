import pytest
from lxml import etree

from chartula.charter import Mention, make_doc, mentions
from chartula.errors import InputError
from chartula.formats import tei
from chartula.formats.options import ReadOptions

NS = 'xmlns="http://www.tei-c.org/ns/1.0"'


@pytest.fixture
def edition(tmp_path):
    def save(body=None, *, text=None, header=""):
        path = tmp_path / "edition.xml"
        content = f"<teiHeader>{header}</teiHeader><text>{text or f'<body>{body}</body>'}</text>"
        path.write_text(f"<TEI {NS}>{content}</TEI>", encoding="utf-8")
        return path

    return save


def tagged(source, spans=(), zones=(), score=None):
    """The body after tagging the given (label, words), without our `resp`."""
    (doc,) = tei.read(source)

    def locate(pairs):
        starts = [doc.text.index(words) for _, words in pairs]
        return [
            Mention(start, start + len(words), label, score)
            for start, (label, words) in zip(starts, pairs, strict=True)
        ]

    path = source.with_name("tagged.xml")
    tei.annotate(source, [make_doc(doc.text, spans=locate(spans), zones=locate(zones))], path)
    body = path.read_text(encoding="utf-8").partition("<body>")[2].partition("</body>")[0]
    return body.replace(' resp="urn:chartula"', "")


def found(doc, key="sc"):
    return [(m.label, doc.text[m.start : m.end]) for m in mentions(doc, key)]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("Al<choice>\n <abbr>b'</abbr>\n <expan>ber</expan>\n</choice>tus", "Albertus"),
        ("<choice><sic>dvx</sic><corr>dux</corr></choice> <sic>comis</sic>", "dux comis"),
        ("<expan><abbr>ep<am>~</am></abbr><ex>iscopus</ex></expan>", "episcopus"),
        ("do <app> <rdg>tres</rdg> <lem>duos</lem> <note>sic</note> </app>.", "do duos."),
        ("libere<app>Corr.: liberos.</app> do", "libere do"),
        ("<del>ter</del>vineam <subst>\n<del>a</del>\n<add>e</add>\n</subst>t", "vineam et"),
        ("Hugo<note><p>Of Meaux.</p></note>, rex<n>Fol. 3.</n>", "Hugo, rex"),
        ('Hugo<ref type="note">iv</ref> rex<hi rend="sup">12</hi>', "Hugo rex"),
        ('M<hi rend="sup">o</hi> C<!-- or L? --><?page 3?>C', "Mo CC"),
        ("pre<pb/>centor dixit.<pb/>Et Beate-<pb/>Marie", "precentor dixit. Et Beate-Marie"),
        ('pro<reg>¬</reg>\n <lb break="no"/>\n prium', "proprium"),
        ('mo-\n<lb/>nachi Pe <lb break="no"/> tri<lb/>et', "monachi Petri et"),
        ("mo-\n  nachi HEN-<lb/>RICI - <lb/>et", "monachi HENRICI - et"),
        ('dux <reg type="star">*</reg> Austrie', "dux Austrie"),
        ("<w>Ego</w><w>Hugo</w><pc>,</pc> <w part='I'>co</w><w>mes</w>", "Ego Hugo, comes"),
        (" a &amp; <![CDATA[<b>]]> ", "a & <b>"),
    ],
)
def test_wording(edition, markup, text):
    assert [doc.text for doc in tei.read(edition(f"<p>{markup}</p>"))] == [text]


def test_paragraphs_are_lines_and_paratext_is_left_out(edition):
    source = edition(
        '<head>IV.</head><p rend="margin-left: 2em">Ego</p><p type="marginal">354</p>'
        '<list><head>Census:</head><item>duo</item></list><p rend="dorsual_2">Archiv</p>'
        '<p facs="#z">Ein brief</p><div type="translation"><p>I</p></div>',
        header='<zone xml:id="z" subtype="Paratext"/>',
    )
    assert [doc.text for doc in tei.read(source)] == ["Ego\nCensus:\nduo"]


def test_a_cartulary_keeps_ids_and_metadata_and_tells_of_missing_wording(edition, caplog):
    def charter(attributes, front, body):
        return f"<text {attributes}><front>{front}</front><body>{body}</body></text>"

    def wording(words):
        return f'<div type="transcription" xml:lang="la"><p>{words}</p></div>'

    front = (
        '<docDate><placeName>Sens</placeName> <date when="1201-05">mai 1201</date></docDate>'
        "<argument><p>A\n gift.</p></argument>"
    )
    charters = (
        charter(
            'xml:id="a" n="I"', front, '<div type="comments"><p>Late.</p></div>' + wording("do")
        )
        + charter("", "", "<p>Lost.</p>")
        + charter('xml:id="a"', "", wording("lego"))
        + charter('xml:id=""', "", wording("vendo"))
    )
    docs = list(tei.read(edition(text=f"<group>{charters}</group>")))
    assert [(doc.user_data["id"], doc.text) for doc in docs] == [
        ("a", "do"),
        ("a:2", "lego"),
        ("edition:3", "vendo"),
    ]
    assert docs[0].user_data["meta"] == {
        "n": "I",
        "date": "1201-05",
        "place": "Sens",
        "abstract": "A gift.",
        "language": "la",
    }
    assert "no wording: 1" in caplog.text


def test_the_header_describes_a_lone_charter_only(edition):
    header = '<origDate notBefore="1100" notAfter="1110"/>'
    (doc,) = tei.read(edition("<p>do</p>", header=header))
    assert doc.user_data == {"id": "edition", "meta": {"date": "1100/1110"}}
    two = '<div xml:id="book">' + '<div type="Charter"><p>do</p></div>' * 2 + "</div>"
    assert [doc.user_data for doc in tei.read(edition(two, header=header))] == [
        {"id": "edition:1", "meta": {}},
        {"id": "edition:2", "meta": {}},
    ]


@pytest.mark.parametrize(
    "element", ["ab", "tei:ab", "div[@type='x' or @n='div']/ab", "//div[not(p)]/*", "//*[ab]"]
)
def test_element_names_the_wording(edition, element):
    source = edition('<div><p>Preface</p></div><div type="x"><ab>do</ab></div>')
    assert [doc.text for doc in tei.read(source, ReadOptions(element=element))] == ["do"]


@pytest.mark.parametrize(
    ("element", "message"),
    [("ab", "no wording in ab"), ("p[", "no element name"), ("p/text()", "must select elements")],
)
def test_a_wrong_element_is_explained(edition, element, message):
    with pytest.raises(InputError, match=message):
        list(tei.read(edition("<p>do</p>"), ReadOptions(element=element)))


def test_the_editors_tags_become_spans(edition):
    source = edition(
        '<p><seg function="Intitulatio"><rs type="person"><persName ref="#h"> Hugo </persName> de '
        '<rs type="place">villa <settlement>Bray</settlement></rs></rs></seg> '
        '<rs type="person">Odo</rs> <measure>tres modios</measure> '
        '<name type="place" xml:id="a" next="#b">Val</name></p>'
        '<p><name type="place" xml:id="b">Dieu</name><note><persName>Du Cange</persName></note></p>'
    )
    (doc,) = tei.read(source)
    assert found(doc) == [
        ("ACTOR", "Hugo de villa Bray"),
        ("PER", "Hugo"),
        ("LOC", "Bray"),
        ("PER", "Odo"),
        ("LOC", "Val\nDieu"),
    ]
    assert mentions(doc)[1].extra == {"ref": "#h"}
    assert found(doc, "zones") == [("intitulatio", "Hugo de villa Bray")]
    assert not next(tei.read(source, ReadOptions(annotations=False))).spans


def test_tags_nest_and_carry_their_score(edition):
    spans = [("PER", "Hugo"), ("ACTOR", "Hugo rex")]
    assert tagged(edition("<p>Hugo\n rex.</p>"), spans, score=0.98761) == (
        '<p><rs type="actor" cert="0.988"><persName cert="0.988">Hugo</persName>\n rex</rs>.</p>'
    )


@pytest.mark.parametrize(
    "name",
    [
        "<w>Hugo</w>",
        "<choice><abbr>H.</abbr><expan>Hugo</expan></choice>",
        '<hi>H</hi>u-<lb break="no"/><!-- faded -->g<note>sic</note>o',
    ],
)
def test_tags_go_around_words_and_abbreviations(edition, name):
    body = tagged(edition(f"<p>Ego {name} do</p>"), [("PER", "Hugo")])
    assert body == f"<p>Ego <persName>{name}</persName> do</p>"


def test_a_crossing_span_is_split_and_linked(edition):
    assert tagged(edition("<p><hi>Ego Hugo</hi> Rufus</p>"), [("PER", "Hugo Rufus")]) == (
        '<p><hi>Ego <persName xml:id="chartula-1" next="#chartula-2">Hugo</persName></hi> '
        '<persName xml:id="chartula-2" prev="#chartula-1">Rufus</persName></p>'
    )


def test_a_span_where_no_element_may_stand_gets_instructions(edition):
    assert tagged(edition("<p><w>d'Oisy</w></p>"), [("LOC", "Oisy")]) == (
        '<p><w>d\'<?chartula start="chartula-1" label="LOC" resp="chartula"?>Oisy'
        '<?chartula end="chartula-1" resp="chartula"?></w></p>'
    )


def test_the_editors_tags_win(edition, caplog):
    source = edition(
        "<p><persName>Hugo de Bray</persName> <placeName>Odo</placeName> <num>II</num> "
        "<measure>X libras auri</measure></p>"
    )
    spans = [("ACTOR", "Hugo de"), ("PER", "Hugo"), ("LOC", "Bray"), ("PER", "Odo")]
    assert tagged(source, [*spans, ("NUM", "II"), ("MON", "X libras")]) == (
        "<p><persName>Hugo de <placeName>Bray</placeName></persName> <placeName>Odo</placeName> "
        "<num>II</num> <measure>X libras auri</measure></p>"
    )
    assert "the editor's: 4" in caplog.text


def test_a_zone_keeps_what_the_editors_leave(edition):
    source = edition('<p>Dono. <seg type="datatio">Actum hic</seg>.</p>')
    assert tagged(source, zones=[("dispositio", "Dono. Actum"), ("apprecatio", "hic.")]) == (
        '<p><seg type="dispositio">Dono.</seg> <seg type="datatio">Actum hic</seg>.</p>'
    )


def test_tagging_again_replaces_our_tags_but_not_those_an_editor_took_over(edition):
    source = edition(
        '<p><persName resp="urn:chartula" ref="#h">Hugo</persName> '
        '<persName resp="urn:chartula">Bray</persName> <hi xml:id="chartula-1">in Val</hi> Dieu</p>'
    )
    body = tagged(source, [("LOC", "Val Dieu")])
    assert body.startswith('<p><persName ref="#h">Hugo</persName> Bray <hi')
    assert body.count('xml:id="chartula-1"') == 1


def test_prefixes_are_kept_and_foreign_elements_get_no_children(tmp_path):
    source = tmp_path / "edition.xml"
    source.write_text(
        f'<t:TEI {NS} xmlns:t="http://www.tei-c.org/ns/1.0"><body><t:p>Hugo <hi>de</hi> <t:hi>Bray'
        '</t:hi> <x xmlns="urn:x">et Odo</x></t:p></body></t:TEI>'
    )
    body = tagged(source, [("PER", "Hugo de Bray"), ("PER", "Odo")])
    assert "<t:persName>Hugo <hi>de</hi> <t:hi>Bray</t:hi></t:persName>" in body
    assert "et <?chartula start" in body


@pytest.mark.parametrize("texts", [[], ["lego"], ["da"], ["do", "do"]])
def test_docs_of_other_texts_are_refused(edition, tmp_path, texts):
    with pytest.raises(InputError, match="one for each"):
        tei.annotate(edition("<p>do</p>"), map(make_doc, texts), tmp_path / "out.xml")
    assert not (tmp_path / "out.xml").exists()


def test_a_new_file_marks_only_scored_spans_as_ours(tmp_path):
    doc = make_doc("Hugo Odo", spans=[Mention(0, 4, "PER"), Mention(5, 8, "PER", 0.5)])
    tei.write([doc], tmp_path / "new.xml")
    names = etree.parse(tmp_path / "new.xml").iter("{*}persName")
    assert [dict(name.attrib) for name in names] == [{}, {"resp": "urn:chartula", "cert": "0.5"}]


def test_control_characters_are_replaced_and_reported(tmp_path, caplog):
    tei.write([make_doc("a\fb\0\ufdd0Odo", spans=[Mention(5, 8, "PER")])], tmp_path / "new.xml")
    (doc,) = tei.read(tmp_path / "new.xml")
    assert (doc.text, found(doc)) == ("a b\ufffd\ufffdOdo", [("PER", "Odo")])
    assert "XML has none: 3" in caplog.text
