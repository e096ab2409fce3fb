"""The register as a static site, which needs no server and no network."""

import json
from collections import Counter
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from chartula.formats import html
from chartula.index.entries import Entry
from chartula.index.regests import Regest
from chartula.index.register import Register
from chartula.index.site import fragments
from chartula.index.site.layout import Article, paginate
from chartula.index.site.search import search_rows

KINDS = {"person": "Persons", "place": "Places", "house": "Houses"}
CHARTERS_A_PAGE = 250


def _page(kind: str, number: int) -> str:
    return f"{kind}-{number}.html"


def _first_pages(pages: Iterator[tuple[int, str]]) -> dict[str, int]:
    """For each letter or decade, the page on which it starts."""
    firsts: dict[str, int] = {}
    for number, key in pages:
        firsts.setdefault(key, number)
    return firsts


def _period(regest: Regest, step: int) -> str:
    year = regest.charter.year
    if year is None:
        return "undated"
    first = year - year % step
    return f"{first} – {first + step - 1}"


class _Site:
    def __init__(self, register: Register, title: str, folder: Path) -> None:
        self.register, self.folder = register, folder
        self.pages = {kind: paginate(kind, register.entries) for kind in KINDS}
        self.address: dict[Entry, str] = {
            entry: f"{_page(kind, number)}#{line.entries[0].id}"
            for kind, number, article in self._articles()
            for line in article.lines
            for entry in line.entries
        }
        self.templates = Environment(
            loader=PackageLoader(__name__),
            autoescape=True,
            auto_reload=False,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.templates.globals.update(
            title=title, kinds=KINDS, address=self.address, entry_of=register.entry_of, page=_page
        )
        for name in ("citations", "concordance", "date", "file_name", "years"):
            self.templates.filters[name] = getattr(fragments, name)

    def _articles(self) -> Iterator[tuple[str, int, Article]]:
        for kind, pages in self.pages.items():
            for number, articles in enumerate(pages, 1):
                yield from ((kind, number, article) for article in articles)

    def _render(self, template: str, path: Path, **values: Any) -> None:
        path.write_bytes(self.templates.get_template(template).render(values).encode())

    def write_front(self, path: Path) -> None:
        dated = [r.charter.year for r in self.register.calendar if r.charter.year is not None]
        self._render(
            "front.html",
            path,
            root="",
            charters=len(self.register.calendar),
            counts=Counter(entry.kind for entry in self.register.entries),
            span=(dated[0], dated[-1]) if dated else None,
        )

    def write_register(self) -> None:
        for kind, pages in self.pages.items():
            tabs = _first_pages((n, a.letter) for n, page in enumerate(pages, 1) for a in page)
            for number, articles in enumerate(pages, 1):
                values = {"kind": kind, "number": number, "last": len(pages), "tabs": tabs}
                path = self.folder / _page(kind, number)
                self._render("register.html", path, root="../", articles=articles, **values)

    def write_calendar(self) -> None:
        regests = self.register.calendar
        step = next(
            s for s in (10, 50, 100) if s == 100 or len({_period(r, s) for r in regests}) < 25
        )
        rows = [(_period(regest, step), regest) for regest in regests]
        pages = [rows[i : i + CHARTERS_A_PAGE] for i in range(0, len(rows), CHARTERS_A_PAGE)]
        tabs = _first_pages((n, period) for n, page in enumerate(pages, 1) for period, _ in page)
        for number, page in enumerate(pages, 1):
            values = {"kind": "calendar", "number": number, "last": len(pages), "tabs": tabs}
            path = self.folder / _page("calendar", number)
            self._render("calendar.html", path, root="../", rows=page, **values)

    def write_charters(self) -> None:
        (self.folder / "charters").mkdir()
        charters = [None, *(regest.charter for regest in self.register.calendar), None]
        for regest in self.register.calendar:
            charter = regest.charter
            named = {self.register.entry_of.get(name) for name in charter.names}
            labels, zones = (Counter(m.label for m in ms) for ms in (charter.spans, charter.zones))
            self._render(
                "charter.html",
                self.folder / "charters" / fragments.file_name(charter.id),
                root="../../",
                regest=regest,
                calendar=_page("calendar", (charter.number - 1) // CHARTERS_A_PAGE + 1),
                previous=charters[charter.number - 1],
                next=charters[charter.number + 1],
                legend=Markup(html.render_legend(labels, zones)),
                text=Markup(html.render_charter(charter.text, charter.spans, charter.zones)),
                entries=sorted(filter(None, named), key=lambda entry: (entry.title, entry.id)),
            )

    def write_assets(self) -> None:
        assets = files(__name__) / "assets"
        rows = search_rows(self._articles(), self.register.calendar, self.address)
        # A page opened from disk may load a script, but may not fetch JSON.
        data = json.dumps(rows, ensure_ascii=False, separators=(",", ":"))
        for name, content in {
            "style.css": html.stylesheet() + (assets / "register.css").read_text("utf-8"),
            "legend.js": html.script(),
            "register.js": (assets / "register.js").read_text("utf-8"),
            "search.js": f"const rows = {data};\n" + (assets / "search.js").read_text("utf-8"),
        }.items():
            (self.folder / name).write_bytes(content.encode())


def write_site(register: Register, title: str, folder: Path) -> None:
    """Writes `index.html` and the folder `site` into `folder`."""
    (folder / "site").mkdir()
    site = _Site(register, title, folder / "site")
    site.write_front(folder / "index.html")
    site.write_register()
    site.write_calendar()
    site.write_charters()
    site.write_assets()
