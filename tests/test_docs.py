import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "corpus" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_python_page_runs(capsys):
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
    assert "PER Otto 4 8" in capsys.readouterr().out


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    links = {
        page: re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
        for page in PAGES
    }
    assert [
        link for page in PAGES for link in links[page] if not (page.parent / link).exists()
    ] == []
    assert set(PAGES[1:]) <= {ROOT / link for link in links[PAGES[0]]}
