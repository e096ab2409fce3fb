from chartula.formats import alto


def test_pages_are_read_without_their_margins(tmp_path):
    def block(tag, *lines):
        content = "".join(f"<TextLine>{line}</TextLine>" for line in lines)
        return f'<TextBlock TAGREFS="{tag}">{content}</TextBlock>'

    def words(text):
        return "<SP/>".join(f'<String CONTENT="{word}"/>' for word in text.split())

    main = block(
        "m",
        words("Ego Gui") + '<HYP CONTENT="¬"/>',
        words("do mauriciꝰ") + '<String CONTENT="de" SUBS_TYPE="HypPart1"/>',
        words("di ter\u0303"),
    )
    path = tmp_path / "f2.xml"
    path.write_text(
        '<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Description>'
        "<sourceImageInformation><fileName>f2.jpg</fileName></sourceImageInformation></Description>"
        '<Tags><OtherTag ID="m" LABEL="MainZone"/><OtherTag ID="n" LABEL="MarginTextZone:note"/>'
        f"</Tags><Layout><Page><TopMargin>{block('', words('12'))}</TopMargin>"
        f"<PrintSpace>{block('n', words('Nota'))}{main}</PrintSpace></Page>"
        f"<Page><PrintSpace>{block('', words('Amen'))}</PrintSpace></Page></Layout></alto>",
        encoding="utf-8",
    )
    docs = list(alto.read(path))
    assert [doc.text for doc in docs] == ["Ego Guido mauriciꝰ dedi ter\u0303", "Amen"]
    assert docs[1].user_data == {"id": "f2:2", "meta": {"image": "f2.jpg"}}
