from urllib.parse import unquote, urldefrag, urljoin, urlparse

import pytest
from lxml import html

from chartula.index import site
from chartula.index.folder import write_index

TRAP = "<img src=x onerror=alert(1)></script>"


@pytest.fixture(scope="module")
def folder(charter, sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("index")
    own = [
        charter(
            "§intitulatio {ACTOR {PER Vlricus} {TITLE episcopus} {LOC Zwetlensis}} §dispositio "
            "{TRANS damus} {EST vineam} in {LOC Zwetla} et {LOC Swetel}",
            "1263-03-18",
            "own-1",
        ),
        charter(f"§intitulatio {TRAP} {{PER Zeno {TRAP}}} {{LOC {'Long' * 40}}}", None, TRAP),
    ]
    own[0].user_data["year_in_doubt"] = True
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(site, "CHARTERS_A_PAGE", 3)
        patch.setattr(site.layout, "MENTIONS_A_PAGE", 10)
        write_index([*sample, *own], folder, title=f"Acts {TRAP}")
    return folder


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 360, "height": 700})
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))
    yield page
    page.close()
    assert not faults


def test_every_link_leads_somewhere_and_no_wording_becomes_markup(folder):
    pages = {path.as_uri(): html.parse(path).getroot() for path in folder.rglob("*.html")}
    files = {path.as_uri() for path in folder.rglob("*")}
    assert (folder / "site" / "person-2.html").as_uri() in pages
    for address, root in pages.items():
        assert not root.xpath("//img")
        for _, _, link, _ in root.iterlinks():
            target, anchor = urldefrag(urljoin(address, link))
            assert target in files or urlparse(target).scheme == "data", (address, link)
            assert not anchor or pages[target].xpath("//*[@id=$id]", id=unquote(anchor)), link


def test_a_search_leads_to_the_entry_and_on_to_the_tagged_name(folder, page):
    page.goto((folder / "index.html").as_uri())
    page.get_by_role("searchbox").fill("ULRIC episc 1263")
    assert page.locator("#results a").all_inner_texts() == ["Vlricus episcopus Zwetlensis"]
    page.locator("#results a").click()
    assert page.locator("details[open] q").inner_text().startswith("Vlricus episcopus Zwetlensis")
    page.locator("details[open] li a").click()
    assert page.locator(":target").inner_text() == "Vlricus"
    assert page.locator("h3").inner_text() == "1263 March 18 (year as written)"


def test_search_from_any_page_finds_other_spellings_and_shows_text_as_text(folder, page):
    page.goto((folder / "site" / "calendar-1.html").as_uri())
    page.get_by_role("searchbox").fill("swetel")
    page.keyboard.press("Enter")
    assert page.locator("#results b").inner_text() == "Zwetla"
    page.get_by_role("searchbox").fill("zeno")
    assert "onerror" in page.locator("#results a").inner_text()
    assert not page.locator("img").count()
    page.get_by_role("searchbox").fill("qqq")
    assert page.get_by_role("status").inner_text() == "Nothing found"


def test_an_entry_has_a_lasting_address_and_a_cross_reference(folder, page):
    page.goto((folder / "index.html").as_uri() + "#place-zwetla")
    assert page.locator("details[open] mark").first.inner_text() == "Zwetlensis"
    texts = (html.parse(path).getroot().text_content() for path in folder.glob("site/place-*"))
    assert any("Swetel, see Zwetla" in text for text in texts)


def test_namesakes_with_a_title_alone_share_a_line_but_no_entry(register):
    found = register(*["{ACTOR {PER Ottonis} {TITLE abbatis}}"] * 2, "{PER Otto}")
    [[article]] = site.layout.paginate("person", found.entries)
    assert article.headword == "Otto"
    assert [(line.caption, len(line.entries)) for line in article.lines] == [
        ("abbatis, not further identified", 2),
        ("not further identified", 1),
    ]


def test_no_page_is_wider_than_a_phone(folder, page):
    wide = [path for path in sorted(folder.rglob("*.html")) if "LongLong" in path.read_text()]
    for path in (folder / "index.html", folder / "site" / "calendar-3.html", *wide):
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path.name
