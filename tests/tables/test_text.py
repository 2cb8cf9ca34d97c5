"""Kinds of text file, each holding known measurements."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from estimation import InputError
from estimation.tables import NO_HEADER, Layout, read_table

SAMPLES = Path(__file__).parents[1] / "data" / "tables"
SIX = [1.5, 2.25, 3.75, 4.5, 10.5, 6.25]
HEADER, BODY = "group,value,n\n", "a,1.5,1200\nb,2.25,950\na,3.75,13400\n"
THREE = SIX[:3]


def read(text, **layout):
    return read_table(text.encode(), "test.csv", Layout(**layout))


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.csv")), ids=lambda path: path.stem)
def test_samples_hold_the_six_measurements(path):
    table = read_table(path, path.name)
    column = table.columns[len(table.columns) > 1]
    assert table.numbers(column).tolist() == SIX
    again = read_table(path, path.name, table.layout)
    assert (again.layout, again.preview()) == (table.layout, table.preview())


def test_samples_keep_their_names_and_thousands():
    assert read_table(SAMPLES / "cp949_short.csv", "").columns == ("집단", "측정값", "횟수")
    assert read_table(SAMPLES / "cp1252.csv", "").labels("région")[:2] == ["Zürich", "Genève"]
    assert read_table(SAMPLES / "thousands.csv", "").numbers("n").sum() == 17_737


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("# Rats, 1982\n# From a, b, c\n" + HEADER + BODY, {}),
        ("Exported:,2024-01-01\nRows:,3\n\n" + HEADER + BODY, {}),
        ("Title\n,kind: ground\n,span: 2016\n\t\n\t\t" + HEADER + BODY.replace("a", "\t\ta"), {}),
        ("Trial,Results,\n" + HEADER + BODY, {}),
        ("sep=;\n" + (HEADER + BODY).replace(",", ";"), {}),
        ((HEADER + BODY).replace("\n", "\r"), {}),
        ((HEADER + BODY).replace(",", ", "), {}),
        ((HEADER + BODY).replace(",", "   "), {}),
        ((HEADER + BODY).replace(",", "|"), {}),
        ((HEADER + BODY).replace("\n", ",,\n") + ",,,,\n", {}),
        ("A, b\nC, d\nE, f\n" + (HEADER + BODY).replace(",", ";").replace(".", ","), {}),
        ('group,value\n"two\nlines",1.5\n"a ""b"", c",2.25\nd;e,3.75\n', {}),
        ("group,value,note\na,1.5\nb,2.25\nc,3.75,late\n", {}),
        (",value\n0,1.5\n1,2.25\n2,3.75\n", {}),
        ("Results, 2024\n\nvalue\n1,5\n2,25\n3,75\n", {}),
        (HEADER + ",,kg\n" + BODY, {"of units": 1}),
        (HEADER + ",(mm),(count)\n" + BODY, {"of units": 1}),
        (HEADER + BODY + "Total,7.5,15550\n", {"of totals": 1}),
        (HEADER + BODY + "Average,2.5,\n", {"of totals": 1}),
        (HEADER + BODY + "\nMean,2.5,\nSD,1.15,\n\nNote: a, b, c, 4\n", None),
        (HEADER + BODY.replace("b,", "Subtotal,1.5,1200\nb,"), {"of totals": 1}),
        (HEADER + BODY.replace("b,", "# checked, twice\nb,"), {"of comments": 1}),
        (HEADER + BODY.replace("b,", HEADER + "b,"), {"repeating the header": 1}),
        (HEADER + BODY.replace("b,", " \n,,\nb,"), {"blank": 2}),
        ("value\n1.5\n2.25\n3.75\nSource: lab book\n", {"in the footer": 1}),
    ],
)
def test_kinds_of_file(text, left_out):
    table = read(text)
    assert table.numbers("value").tolist() == THREE
    assert table.left_out == (
        {"in the footer": 1, "of totals": 2} if left_out is None else left_out
    )


@pytest.mark.parametrize(
    ("text", "header", "rows"),
    [
        ("H\nT\nT\nH\n", NO_HEADER, 4),
        ("Y\nN\nN\n", NO_HEADER, 3),
        ("maybe\nyes\nno\nmaybe\n", NO_HEADER, 4),
        ("M,1.5\nF,2\nF,3\n", NO_HEADER, 3),
        ("NA\n1\n2\n", NO_HEADER, 3),
        ("#DIV/0!\n1\n2\n", NO_HEADER, 3),
        ("y\nyes\nno\n", 1, 2),
        ("y,n\n1,20\n0,21\n", 1, 2),
        ("Yes,No\n12,20\n10,21\n", 1, 2),
        ("country,2019,2020\nPeru,1,2\nChad,3,4\n", 1, 2),
        ("Survey\n\ncolour\nred\nblue\nred\n", 3, 3),
        ("answer\nyes\nno\nno, never\n", 1, 3),
        ("# of visits,spent\n1,2.5\n3,4.5\n", 1, 2),
    ],
)
def test_header(text, header, rows):
    table = read(text)
    assert (table.layout.header, len(table)) == (header, rows)


def test_a_header_in_doubt_is_pointed_out():
    assert "“green”" in read("green\nred\nred\n").notes[0]
    assert read("green\nred\nred\n", header=NO_HEADER).labels("1") == ["green", "red", "red"]


def test_labels_that_only_look_like_totals_stay():
    ratings = read("rating,count\nGood,12\nPoor,3\nAverage,9\n")
    assert len(ratings) == 3
    assert "Average" in ratings.notes[0]
    assert len(read("brand,price\n" + "Shell,1\n" * 300 + "Total,2\n" * 5)) == 305
    assert len(read(HEADER + BODY + "Total,7.5,15550\n", keep_all=True)) == 4


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234.5", "1,23,456", "−2", "+.5", "1E-3", "7."], [1234.5, 123456, -2, 0.5, 0.001, 7]),
        (["1.234,5", "1\u00a0200", "1.200", "2,5e2"], [1234.5, 1200, 1200, 250]),
        (["1'234.5", "$1,200", "-$5", "3"], [1234.5, 1200, -5, 3]),
        (["12.5%", "3 %"], [12.5, 3]),
        (["1", "NA", "n/a", "", "NaN", "-", "NULL", "#N/A"], [1] + [np.nan] * 7),
        (["1"] * 500 + ["2,5"], [1] * 500 + [2.5]),
    ],
)
def test_numbers(cells, numbers):
    table = read("name\tvalue\n" + "".join(f"a\t{cell}\n" for cell in cells))
    np.testing.assert_array_equal(table.numbers("value"), numbers)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n\ng,value\na,1\n\nb,oops\nc,3\n", "Row 6, column “value”: “oops” is not a number"),
        ("g,value\na,about 1\nb,2\nc,3\n", "Row 2, column “value”"),
        ("g,value\na,1\nb,1e999\n", "Row 3.*too large"),
        ("g;value\na;1.5\nb;2.5\nc;3,5\n", "Row 4.*decimal point"),
        ("g\tvalue\na\t1,200\nb\t950\n", "Row 2.*Set the decimal mark"),
        ("g;value\na;1.200\nb;950\n", "Row 2.*Set the decimal mark"),
        ("g,value\na,50%\nb,0.5\n", "Row 3.*one unit"),
        ("g,value\na,$5\nb,€5\n", "Row 3.*one unit"),
        ("1,5\n2,25\n", "one number or two"),
        (HEADER + BODY + "b,4,5,80\n", "Row 5.*more cells"),
        (HEADER + '"a,1,2\n' + BODY, "Row 2 has a quotation mark"),
        (HEADER, "no rows below the header"),
        ("a,b\n1,2\n", "no column “value”.*“a”, “b”"),
        (" \n\n", "empty"),
        ("a\0b", "NUL"),
        ("," * 2000 + "1", "2,000 columns"),
    ],
)
def test_messages_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text).numbers("value")


def test_overrides_settle_what_is_ambiguous():
    assert read("1,5\n2,25\n", decimal=",").numbers("1").tolist() == [1.5, 2.25]
    assert read("1,5\n2,25\n", separator=",").numbers("2").tolist() == [5, 25]
    assert read("Title\nvalue\n1\n2\n", header=2).numbers("value").tolist() == [1, 2]
    russian = "вес\n1\n".encode("cp1251")
    assert read_table(russian, "", Layout(encoding="cp1251")).columns == ("вес",)
    for encoding in ("utf-8", "nonsense", "zip"):
        with pytest.raises(InputError, match="encoding"):
            read_table(russian, "", Layout(encoding=encoding))


def test_columns_are_named_apart_and_found_loosely():
    table = read("Body  Mass ,x,x,,\n1,2,3,4,\n")
    assert table.columns == ("Body Mass", "x", "x (2)", "Column 4")
    assert table.numbers(" body mass").tolist() == [1]


def test_labels():
    assert read("g,n\nNA,1\nEU,2\n,3\n").labels("g") == ["NA", "EU", None]
    assert read("g,n\nNA,1\nNone,2\nx,3\n", missing=("X",)).labels("g") == [None, "None", None]
    assert read("g,n\nthe\u0301,1\nthé,2\n").labels("g") == ["thé", "thé"]


def test_a_placeholder_is_suspected_and_can_be_named():
    text = "a;T\n" + "".join(f"x;{value},5\n" for value in range(10, 20)) + "x;-200,0\n" * 3
    assert read(text).placeholder("T") == "-200,0"
    named = read(text, missing=("-200",))
    assert np.nanmean(named.numbers("T")) == 15
    assert named.placeholder("T") is None
    assert named.text("T")[-1] == "-200,0"
    assert read("n\n" + "0\n" * 50 + "1\n2\n3\n4\n" * 3).placeholder("n") is None


def test_long_files_keep_their_rows_and_report_progress():
    fractions = []
    data = b"g,value\n" + b"".join(b"a,%d\n" % row for row in range(120_000))
    table = read_table(data, "", progress=lambda fraction, _: fractions.append(fraction))
    np.testing.assert_array_equal(table.numbers("value"), np.arange(120_000))
    assert table.row_numbers[-1] == 120_001
    assert table.numeric_columns == ("value",)
    assert fractions == sorted(fractions)
    assert (fractions[0], fractions[-1]) == (0, 1)
    assert len(read_table(data, "", replace(table.layout, header=100_001))) == 20_000


def test_a_path_is_only_a_path(tmp_path):
    (tmp_path / "a1.csv").write_text("v\n1\n")
    (tmp_path / "a[1].csv").write_text("v\n2\n")
    assert read_table(tmp_path / "a[1].csv", "").numbers("v").tolist() == [2]
    for path in (tmp_path / "*.csv", tmp_path):
        with pytest.raises(InputError, match="cannot be read"):
            read_table(path, path.name)


def test_size_limit(tmp_path):
    (tmp_path / "large.csv").write_bytes(data := b"1\n" * 2**20)
    for source in (data, tmp_path / "large.csv"):
        with pytest.raises(InputError, match="limit of 1 MB"):
            read_table(source, "large.csv", limit=2**20)
