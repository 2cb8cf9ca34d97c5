import csv
import io

import numpy as np
import pytest
from scipy import stats

from estimation import Poisson, analyze
from estimation.scenario import Group, Scenario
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
    exec(python_code(analysis), namespace)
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
    table = rows(write(AWKWARD))
    assert {row["group"] for row in table} >= {"'=1+1", *NAMES[1:3], "'@SUM(A1)"}
    assert not any(cell.startswith(("=", "@")) for row in table for cell in row.values())


def test_no_name_becomes_markup():
    assert "<img src=x>" not in report(AWKWARD, None)
    assert "<img src=x>" not in AWKWARD._repr_html_()


def test_the_numbers_hold_the_difference_the_lift_and_their_margins():
    groups = [{"n": 1, "mean": 100}, {"n": 1, "mean": 103}]
    scenario = {"model": "normal_mean", "sigma": 2, "groups": groups, "view": {"margin": 1}}
    table = {row["parameter"]: row for row in rows(spreadsheets.numbers(analyze(scenario)))}
    exact, found = stats.norm(3, 8**0.5), table["difference"]
    assert (found["group"], float(found["margin"])) == ("B against A", 1)
    assert float(found["equal_tailed_low"]) == pytest.approx(exact.ppf(0.025), abs=1e-5)
    assert float(found["prob_above"]) == pytest.approx(exact.sf(1), abs=1e-6)
    assert float(table["lift"]["median"]) == pytest.approx(0.03, abs=1e-4)


def curve(scenario, parameter):
    table = [
        row for row in rows(spreadsheets.curves(analyze(scenario))) if parameter in row["parameter"]
    ]
    return (np.array([row[key] for row in table], dtype=float) for key in ("value", "likelihood"))


def test_a_category_has_the_likelihood_of_its_count_against_the_rest():
    groups = [{"counts": [2, 3, 5]}]
    x, y = curve({"model": "categorical", "labels": ["a", "b", "c"], "groups": groups}, "b")
    assert y == pytest.approx(stats.beta(4, 8).pdf(x))


@pytest.mark.parametrize("parameter", ["mean", "variance"])
def test_a_mean_and_a_variance_have_their_profile_likelihoods(parameter):
    values = np.array([4.1, 5.3, 4.8, 5.9, 4.4, 5.2])
    x, y = curve({"model": "normal", "groups": [{"values": values.tolist()}]}, parameter)
    x, y = x[x > 0], y[x > 0]
    means = x[:, None] if parameter == "mean" else values.mean()
    variances = ((values - means) ** 2).mean(axis=1) if parameter == "mean" else x
    exact = stats.norm.pdf(values, means, variances[:, None] ** 0.5).prod(axis=1)
    assert y / y.max() == pytest.approx(exact / exact.max())


def test_a_learned_prior_reaches_the_report_and_its_code():
    analysis, namespace = analyze(COMPARISONS["pumps"].scenario, learn_prior=True), {}
    exec(python_code(analysis), namespace)
    for text in (repr(namespace["result"]), report(analysis, None), spreadsheets.numbers(analysis)):
        assert f"{analysis.learned_prior} makes these groups" in text


@pytest.mark.parametrize(
    ("scenario", "cells"),
    [
        ({"model": "categorical", "groups": [{"counts": [123, 456]}]}, ["123", "456"]),
        ({"model": "normal", "groups": [{"n": 9, "mean": 1, "sd": 2.345}]}, ["2.345"]),
        (
            {
                "model": "poisson",
                "prior": {"family": "discrete", "values": [1.25, 7.75], "weights": [11, 13]},
                "groups": [{"events": 3, "exposure": 1}],
            },
            ["1.25", "7.75", "11", "13"],
        ),
    ],
)
def test_the_report_lists_every_input(scenario, cells):
    inputs = report(analyze(scenario), None).rpartition("<h2>Inputs")[2].partition("<h2>")[0]
    assert all(f"<td>{cell}</td>" in inputs for cell in cells)


def test_a_saved_file_keeps_all_that_is_known_of_the_rows():
    data = Poisson.from_values([3, 0, 50], exposure=[2, 1, 1], lines=[2, 5, 9]).capped(None, 10)
    saved = Scenario((Group("A", data),), data.default_prior).to_json()
    rows = Scenario.from_json(saved).groups[0].data.rows
    assert (rows.value.tolist(), rows.sizes.tolist()) == ([3, 0, 10], [2, 1, 1])
    assert (rows.lines.tolist(), rows.capped) == ([2, 5, 9], 1)
