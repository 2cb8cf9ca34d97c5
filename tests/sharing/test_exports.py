import csv
import io

import numpy as np
import pytest
from scipy import stats

from estimation import analyze
from estimation.scenario.examples import COMPARISONS, EXAMPLES
from estimation.sharing import spreadsheets
from estimation.sharing.code import python_code
from estimation.sharing.report import report

ALL = [*EXAMPLES.values(), *COMPARISONS.values()]
NAMES = ["=1+1", '"""); raise SystemExit #\n\\', "</script><img src=x>", "@SUM(A1)"]
AWKWARD = analyze(
    {"model": "binomial", "groups": [{"name": name, "successes": 1, "trials": 3} for name in NAMES]}
)


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize(
    "analysis", [*(analyze(each.scenario) for each in ALL), AWKWARD], ids=range(len(ALL) + 1)
)
def test_the_code_reproduces_the_result_and_the_spreadsheets_hold_it(analysis):
    namespace = {}
    exec(python_code(analysis.scenario), namespace)
    assert namespace["result"].to_dict() == analysis.to_dict()
    assert (
        float(rows(spreadsheets.numbers(analysis))[0]["mean"]) == analysis.groups[0].estimate().mean
    )
    assert rows(spreadsheets.curves(analysis))


def test_curves_are_the_densities():
    table = rows(spreadsheets.curves(analyze(EXAMPLES["coin"].scenario)))
    x = np.array([row["value"] for row in table], dtype=float)
    for column, shapes in {"prior": (2, 2), "likelihood": (8, 4), "posterior": (9, 5)}.items():
        assert [float(row[column]) for row in table] == pytest.approx(stats.beta(*shapes).pdf(x))


@pytest.mark.parametrize("write", [spreadsheets.numbers, spreadsheets.curves])
def test_no_name_becomes_a_formula(write):
    assert {row["group"] for row in rows(write(AWKWARD))} == {"'=1+1", *NAMES[1:3], "'@SUM(A1)"}


def test_no_name_becomes_markup():
    assert "<img src=x>" not in report(AWKWARD, None)
    assert "<img src=x>" not in AWKWARD._repr_html_()
