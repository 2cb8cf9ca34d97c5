import csv
import io

import numpy as np
import pytest

from estimation.tables import write_csv


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\tx", "\rx", " =1", "-"])
def test_formulas_stay_text(text):
    rows = list(csv.reader(io.StringIO(write_csv([text], [[text]]), newline="")))
    assert rows == [[f"'{text}"]] * 2


def test_numbers_stay_numbers():
    columns = [np.array([-1.5, np.nan, -1e-20]), ["-2", None, 'a "b",\nc'], np.array([-3, 0, 4])]
    expected = 'x,y,z\r\n-1.5,-2,-3\r\n,,0\r\n-1e-20,"a ""b"",\nc",4\r\n'
    assert write_csv(["x", "y", "z"], columns) == expected


def test_a_decimal_comma():
    assert write_csv(["old", "new"], [["-1,5"], [-2.5]], decimal=",") == "old;new\r\n-1,5;-2,5\r\n"
