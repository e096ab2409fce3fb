from zipfile import ZipFile

import openpyxl
import pytest

from chartula import InputError
from chartula.formats import archive, xlsx

LEVELS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
BOMB = f'<!DOCTYPE x [<!ENTITY e0 "verbum">{LEVELS}]>'.encode()


def test_an_entity_bomb_is_refused_by_the_parser_of_word_and_xmi():
    with pytest.raises((InputError, SyntaxError), match=r"DOCTYPE|amplification"):
        archive.parse(BOMB + b"<x>&e9;</x>")


def test_an_entity_bomb_in_a_workbook_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["WORDING"])
    book.save(tmp_path / "plain.xlsx")
    with ZipFile(tmp_path / "plain.xlsx") as plain, ZipFile(tmp_path / "bomb.xlsx", "w") as bomb:
        for name in plain.namelist():
            data = plain.read(name)
            bomb.writestr(
                name, BOMB + data.replace(b"WORDING", b"&e9;") if b"WORDING" in data else data
            )
    with pytest.raises(InputError, match="amplification"):
        list(xlsx.read(tmp_path / "bomb.xlsx"))
