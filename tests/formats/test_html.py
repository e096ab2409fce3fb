import random

import pytest
from lxml.html import fromstring
from spacy import displacy

from chartula import COLORS
from chartula.charter import Mention, make_doc
from chartula.formats import html

TEXT = "Ego H. de Ponte do II s.\r\nTestes:  don Pedro abbas de Valle, " + "et alii multi " * 20


def at(words, label, *rest):
    return Mention(TEXT.index(words), TEXT.index(words) + len(words), label, *rest)


SPANS = [
    at("H. de Ponte", "ACTOR"),
    at("H", "PER", 0.987),
    at("Ponte", "LOC"),
    at("do", "TRANS"),
    at("II s", "MON"),
    at("II", "NUM", None, {"value": 2}),
    at("don Pedro abbas de Valle", "ACTOR"),
    at("don", "TITLE"),
    at("Pedro", "PER"),
    at("Valle", "LOC"),
]
ZONES = [at("Ego H. de Ponte do II s.", "dispositio"), Mention(26, len(TEXT), "subscriptio")]


@pytest.fixture
def show(browser, tmp_path):
    page = browser.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda sent: sent.url.startswith(("file:", "data:")) or faults.append(sent))

    def show(*docs, fragment=""):
        html.write(docs or [make_doc(TEXT, id="x", spans=SPANS, zones=ZONES)], tmp_path / "p.html")
        page.goto((tmp_path / "p.html").as_uri() + fragment)
        return page

    yield show
    page.close()
    assert not faults


def test_any_spans_and_zones_keep_the_text_and_cover_their_words(show):
    rng = random.Random(0)
    docs, expected = [], []
    for _ in range(60):
        text = "".join(rng.choices(["ab", " ", "\r\n", "𐆐", "<i>", "&amp;", "\t"], k=12))
        ranges = [sorted(rng.sample(range(len(text) + 1), 2)) for _ in range(7)]
        spans = [Mention(*ranges[n], f"L{n}") for n in range(5)]
        docs.append(make_doc(text, spans=spans, zones=[Mention(*r, "other") for r in ranges[5:]]))
        expected.append([text, *(text[span.start : span.end] for span in spans)])
    found = show(*docs).eval_on_selector_all(
        ".chartula-text",
        """texts => texts.map(text => [text.textContent, ...[0, 1, 2, 3, 4].map(n =>
            [...text.querySelectorAll(`[data-label=L${n}]`)].map(e => e.textContent).join(""))])""",
    )
    assert found == expected


def test_a_very_long_zone_is_divided_between_its_spans():
    text = "Ego H. dono. " * 2000
    spans = [Mention(start, start + 11, "LEG") for start in range(0, len(text), 13)]
    paragraphs = fromstring(html.render_charter(text, spans)).findall(".//p")
    assert len(paragraphs) == 3 and sum(map(len, paragraphs)) == len(spans)
    assert "".join(paragraph.text_content() for paragraph in paragraphs) == text


def test_markup_anywhere_stays_text(show):
    markup = '"></style></script></title><img src=x>{y}\\'
    span = Mention(0, 3, markup, 0.5, {"value": markup})
    page = show(make_doc(markup, id=markup, meta={markup: markup}, spans=[span], zones=[span]))
    assert page.locator("img").count() == 0
    assert page.title() == markup
    for selector in "h2", "dt", "dd", ".chartula-text":
        assert page.locator(selector).text_content() == markup
    page.locator("[data-kind=span] input").uncheck()
    assert not shown_labels(page)


def shown_labels(page):
    return page.eval_on_selector_all(
        ".chartula-span",
        """spans => spans.filter(span => getComputedStyle(span, "::before").display != "none")
                         .map(span => span.dataset.label)""",
    )


def test_filters_hide_labels_and_zones(show):
    page = show()
    height = page.locator(".chartula-text").bounding_box()["height"]
    page.get_by_role("group", name="Labels").get_by_role("button", name="none").click()
    page.get_by_label("LOC 2").check()
    assert shown_labels(page) == ["LOC", "LOC"]
    assert page.locator(".chartula-text").bounding_box()["height"] < height
    page.get_by_label("dispositio").uncheck()
    assert not page.get_by_text("Ponte").is_visible() and page.get_by_text("Pedro").is_visible()


def test_a_link_reaches_a_mention_far_down(show):
    page = show(*[make_doc(TEXT, spans=SPANS, zones=ZONES)] * 40, fragment="#c30-8")
    assert page.locator(":target").text_content() == "Pedro"
    page.wait_for_function(
        """() => { const top = document.querySelector(":target").getBoundingClientRect().top;
                   return top > 100 && top < innerHeight; }"""
    )


def test_words_can_be_searched_across_spans_and_hints_give_values(show):
    page = show()
    assert page.evaluate("find('don Pedro abbas de Valle')")
    assert page.locator("#c1-1").get_attribute("title") == "PER · score 0.99"
    assert page.locator("#c1-5").get_attribute("title") == "NUM = 2"


@pytest.mark.parametrize("width", [320, 1200])
def test_labels_cover_nothing_and_the_page_fits(show, width):
    page = show()
    page.set_viewport_size({"width": width, "height": 800})
    boxes = page.eval_on_selector_all(
        ".chartula-span",
        """spans => spans.map(span => {
            const box = span.getClientRects()[0], label = getComputedStyle(span, "::before");
            const top = box.top + parseFloat(label.top);
            return [box.left, top, box.left + parseFloat(label.width) + 4, top + 12];
        })""",
    )
    for index, (left, top, right, bottom) in enumerate(boxes):
        for other in boxes[:index]:
            assert left >= other[2] or right <= other[0] or top >= other[3] or bottom <= other[1]
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_displacy_itself_draws_a_charter_in_our_colours():
    doc = make_doc(TEXT, spans=SPANS)
    assert COLORS["ACTOR"] in displacy.render(doc, style="span", options={"colors": COLORS})
