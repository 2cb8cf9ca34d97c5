"""`priorlab fit` for a regression."""

import json
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from estimation.cli import main
from estimation.regression.examples import EXAMPLES

TABLE = """id,town,area,floors,age,garden,price
1,Ely,50,1,10,yes,110
2,Rye,80,1,30,no,150
3,Ely,,1,5,no,400
4,Rye,120,1,20,yes,260
5,Ely,65,1,45,no,100
6,Rye,95,1,8,yes,215
7,Ely,70,1,12,no,148
"""
AREA, AGE = np.array([50, 80, 120, 65, 95, 70]), np.array([10, 30, 20, 45, 8, 12])
PRICE = [110, 150, 260, 100, 215, 148]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    def command(options, content=TABLE, name="houses.csv"):
        monkeypatch.chdir(tmp_path)
        (tmp_path / name).write_text(content, encoding="utf-8")
        monkeypatch.setattr(sys, "argv", ["priorlab", "fit", name, "--json", *options.split()])
        try:
            main()
        except SystemExit:
            return capsys.readouterr().err
        return json.loads(capsys.readouterr().out)

    return command


def test_columns_are_proposed_and_all_that_is_left_out_is_told(run):
    result = run("--model linear")
    design = np.column_stack([np.ones(6), AREA, AGE, [1, 0, 1, 0, 1, 0]])
    assert_allclose(
        [each["mle"] for each in result["parameters"]], np.linalg.lstsq(design, PRICE)[0]
    )
    assert result["table"]["left_out"] == {"with no value in “area”": 1}
    notes = " ".join(result["table"]["notes"])
    for words in ("“id” only numbers the rows", "“town” holds text", "“floors” is constant"):
        assert words in notes


def test_a_polynomial(run, tmp_path):
    result = run("--model linear --value price --x area --degree 2 --report out.html")
    assert_allclose(
        [each["map"] for each in result["parameters"]], np.polyfit(AREA, PRICE, 2)[::-1]
    )
    assert "price from area, degree 2" in (tmp_path / "out.html").read_text(encoding="utf-8")


def test_a_saved_file_runs_and_takes_another_prior(run):
    scenario = EXAMPLES["more"].scenario
    assert run("", scenario.to_json(), "saved.json") == scenario.run().to_dict()
    assert run("--prior normal(0,0.5) --sigma 2", scenario.to_json(), "saved.json")["alpha"] == 16


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--x town", "“town” holds text"),
        ("--x floors --x area", "“floors” is constant"),
        ("--value price --x price", "two parts"),
        ("--degree 2", "polynomial takes one column"),
        ("--group town", "--group does not apply"),
        ("--prior beta(2,2)", "not Beta"),
    ],
)
def test_bad_options_are_named(run, options, words):
    assert words in run(f"--model linear {options}")
