import random

import pytest

from estimation import InputError
from estimation.tables import Layout, archive, read_table
from support.workbooks import SAMPLE, workbook


def test_a_title_is_skipped():
    table = read_table(SAMPLE, "named wrongly.csv")
    assert (table.layout.header, table.numbers("v").tolist()) == (3, [1.5, 2])


def test_typed_cells_and_their_rows():
    cells = {"B3": "x", "C3": "won", "B4": 1.234, "C4": True, "B5": 1e-20, "C5": False, "B6": 2.0}
    table = read_table(workbook(Data=cells), "")
    assert table.preview() == {"x": ["1.234", "1e-20", "2"], "won": ["TRUE", "FALSE", ""]}
    with pytest.raises(InputError, match="Row 7, column “x”: “#DIV/0!”"):
        read_table(workbook(Data=cells | {"B7": ("e", "#DIV/0!"), "C7": True}), "").numbers("x")


def test_a_decimal_comma_applies_to_text_cells_only():
    data = workbook(Data={"A1": "x", "A2": 1.234, "A3": "2,5"})
    assert read_table(data, "", Layout(decimal=",")).numbers("x").tolist() == [1.234, 2.5]


def test_sheets():
    data = workbook(Blank={}, First={"A1": "x", "A2": 1}, Second={"A1": "x", "A2": 2})
    table = read_table(data, "")
    assert (table.sheets, table.layout.sheet) == (("Blank", "First", "Second"), "First")
    assert read_table(data, "", Layout(sheet="second")).numbers("x").tolist() == [2]
    for sheet, message in (("Third", "no sheet “Third”"), ("Blank", "sheet is empty")):
        with pytest.raises(InputError, match=message):
            read_table(data, "", Layout(sheet=sheet))


def test_a_workbook_that_unpacks_hugely_is_refused(monkeypatch):
    with pytest.raises(InputError, match="1,000,000 rows and 78 columns"):
        read_table(workbook(Data={"A1": 1, "BZ1000000": 2}), "")
    monkeypatch.setattr(archive, "MAX_UNPACKED", 10**6)
    repeated = {f"A{row}": ("s", 0) for row in range(1, 200)}
    for data in (workbook("x" * 10**6, Data={"A1": 1}), workbook("x" * 10**4, Data=repeated)):
        with pytest.raises(InputError, match="unpacks to more than 1 MB"):
            read_table(data, "")


def test_a_damaged_workbook_is_read_rightly_or_refused():
    generator, whole = random.Random(0), SAMPLE.read_bytes()
    refused = 0
    for _ in range(200):
        data = bytearray(whole)
        data[generator.randrange(4, len(data))] = generator.randrange(256)
        try:
            assert read_table(bytes(data), "").numbers("v").tolist() == [1.5, 2]
        except InputError:
            refused += 1
    assert refused > 50


def test_a_cover_is_passed_over_and_a_failure_still_lists_the_sheets():
    data = {"A1": "x", "A2": 1, "A3": 2}
    for cover in ({"A1": "Results"}, {"A1": "Results", "A2": "By the lab", "A4": "In May"}):
        assert read_table(workbook(Cover=cover, Data=data)).layout.sheet == "Data"
    with pytest.raises(InputError, match="Sheet “Cover”") as raised:
        read_table(workbook(Cover={"A1": "Results"}, Data=data), "", Layout(sheet="Cover"))
    assert raised.value.sheets == ("Cover", "Data")


def test_a_long_sheet_is_read_in_slices(monkeypatch):
    monkeypatch.setattr("estimation.tables.slices.SLICE", 1000)
    cells = {"A1": "note", "B1": "x"} | {f"B{row}": row for row in range(2, 400, 3)}
    table = read_table(workbook("é", Cover={"A1": "Results"}, Data=cells | {"A398": ("s", 0)}))
    assert table.numbers("x").tolist() == table.row_numbers.tolist() == list(range(2, 400, 3))
    assert table.labels("note")[-2:] == [None, "é"]
