import csv
import re
import shlex
import shutil
import zipfile
from pathlib import Path

from chartula.cli import main

DOCS = Path(__file__).parent.parent / "docs"


def test_the_tutorial_does_what_it_says(tmp_path, monkeypatch):
    shutil.copytree(DOCS / "tutorial" / "charters", tmp_path / "charters")
    monkeypatch.chdir(tmp_path)
    page = (DOCS / "tutorial.md").read_text("utf-8")
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.S):
        if language == "csv":
            Path("register/merges.csv").write_text(block)
            continue
        for line in block.splitlines():
            match shlex.split(line):
                case ["chartula", *arguments]:
                    assert main(arguments) == 0
                case ["cd", folder]:
                    monkeypatch.chdir(folder)
                case ["python", "-m", "zipfile", *arguments]:
                    zipfile.main(arguments)
                case _:
                    raise AssertionError(f"cannot run {line}")

    with zipfile.ZipFile(tmp_path / "register.zip") as published:
        entries = list(csv.DictReader(published.read("entries.csv").decode().splitlines()))
        assert "1255 April 26" in published.read("site/calendar-1.html").decode()
    forms = {e["heading"]: set(e["forms"].split("; ")) for e in entries if e["kind"] == "place"}
    assert forms["Linz"] == {"Lintza", "Lentia"}
    assert forms["Passau"] >= {"Pataviensis", "Patavie", "Pattavia"}
    assert sorted(
        (entry["first_year"], entry["last_year"], entry["charters"])
        for entry in entries
        if entry["kind"] == "person" and "Harth" in entry["description"]
    ) == [("1255", "1261", "3"), ("1340", "1340", "1")]
