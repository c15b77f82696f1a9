"""Users' text never becomes a formula, and comes back unchanged."""

import csv

import openpyxl
import pytest

from spacy_morphseg import MorphsegError
from spacy_morphseg.data.sheets import OWN_HEADER, write_sheet
from tests.data.forms import morphs_in

LEXICON = {
    "=SUM(A1)": ("=SUM", "(A1)"),
    "-ings": ("-", "ing", "s"),
    "+a": ("+a",),
    "@b": ("@", "b"),
    "'-a": ("'-", "a"),
    "'tis": ("'t", "is"),
    "007": ("007",),
}
ROWS = [(word, morphs, 0.5) for word, morphs in LEXICON.items()]


@pytest.mark.parametrize("name", ["a.xlsx", "a.csv", "a.tsv", "a.csv.gz"])
def test_a_sheet_loads_again_unchanged(tmp_path, name):
    write_sheet(tmp_path / name, OWN_HEADER, ROWS)
    assert morphs_in(tmp_path / name) == LEXICON


def test_no_cell_is_a_formula(tmp_path):
    for name in ("a.csv", "a.xlsx"):
        write_sheet(tmp_path / name, OWN_HEADER, ROWS)
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as stream:
        words = [row[0] for row in csv.reader(stream)]
    assert words == ["word", "'=SUM(A1)", "'-ings", "'+a", "'@b", "''-a", "'tis", "007"]
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"]
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}


def test_quotes_come_off_only_under_our_own_header(write):
    assert morphs_in(write("word,morphs\n'ama,'-ama\n")) == {"'ama": ("'", "ama")}


def test_what_a_workbook_cannot_hold_is_refused(tmp_path):
    with pytest.raises(MorphsegError, match=r"Write a .csv"):
        write_sheet(tmp_path / "a.xlsx", OWN_HEADER, [("a\x01", "a\x01", 1)])
    assert not list(tmp_path.iterdir())
