"""The Regression page, without a browser."""

import csv
import io
import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose

from estimation.dashboard.density.page import DensityPage
from estimation.dashboard.explore.page import Explore
from estimation.dashboard.regression import address
from estimation.dashboard.regression.page import RegressionPage
from estimation.regression.examples import EXAMPLES
from support.tab import Tab

TABS = ("coefficients", "paths", "contours", "choose", "residuals")
TABLE = (
    b"town,area,age,price\nEly,50,10,110\nRye,80,30,150\nEly,,5,9\nRye,120,20,260\nEly,65,45,100\n"
)


@pytest.fixture
def tab():
    return Tab(RegressionPage)


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_view_of_every_example(tab, example):
    tab.send("example", example)
    for family in ("flat", "normal") if example != "tips" else ("laplace",):
        tab.send("prior.family", family)
        for view in TABS:
            tab.send(f"tab:{view}")
            assert tab.text(tab.named(f"content:{view}"))
    assert Tab(RegressionPage, tab.address).state.scenario == tab.state.scenario


def test_the_width_is_shown_as_a_penalty(tab):
    tab.type("sigma", "2")
    tab.type("prior.sd", "0.5")
    assert "Ridge(alpha=16)" in tab.text()
    tab.send("prior.family", "laplace")
    assert "Lasso(alpha=0.8)" in tab.text()
    assert "MAP only" in tab.text()


@pytest.mark.parametrize("family", ["normal", "laplace"])
def test_error_and_penalty_add_up_to_scikit_learns_loss(tab, family):
    tab.send("prior.family", family)
    fit = tab.state.result
    powers = fit.rows.x ** np.arange(1, 10)
    error = np.square(fit.rows.y - fit.map[0] - powers @ fit.map[1:]).sum()
    standard = fit.map[1:] * powers.std(axis=0)
    ridge, lasso = error + standard @ standard / 16, error / 20 + abs(standard).sum() / 160
    assert float(tab.number_shown("loss")) == pytest.approx(
        ridge if family == "normal" else lasso, 5e-3
    )


def test_more_coefficients_than_points_is_an_ordinary_case(tab):
    tab.type("degree", "12")
    assert "13 coefficients and only 10 points" in tab.text()
    assert {"One of many MLEs", "MAP", "95% credible"} <= {
        t["name"] for t in tab.figures[0]["data"]
    }
    assert not tab.problems


def test_a_point_is_added_dragged_and_undone(tab):
    start = tab.state.data
    tab.send("points:drag", "0,1.2,0,1.2,0.003,0.01")
    assert (tab.state.data.x[-1, 0], tab.state.data.y[-1]) == (0, 1.2)
    tab.send("points:drag", "0.01,1.2,0.2,0,0.003,0.01", dragging=True)
    tab.send("points:drag", "0.01,1.2,0.51,-1,0.003,0.01")
    assert (len(tab.state.data), tab.state.data.x[-1, 0], tab.state.data.y[-1]) == (11, 0.5, -1)
    tab.send("undo")
    tab.send("undo")
    assert tab.state.data == start


def test_a_point_added_to_some_of_the_rows_is_used(tab):
    tab.send("example", "more")
    tab.send("points:drag", "0,1.4,0,1.4,0.003,0.01")
    assert (len(tab.state.data), tab.state.scenario.used.y[15:].tolist()) == (301, [1.4])


@pytest.mark.parametrize(
    "text",
    ["1, 2.5\n2, 4\n\n3, 7", "1,2.5\n2,4\n3,7", "t\tv\n1\t2,5\n2\t4\n3\t7", "1 2.5\n2 4\n3 7"],
)
def test_points_are_typed(tab, text):
    tab.send("points", text)
    assert (tab.state.data.x.T.tolist(), tab.state.data.y.tolist()) == ([[1, 2, 3]], [2.5, 4, 7])


def test_mistyped_points_stay_in_the_box_and_change_nothing(tab):
    before = tab.state.scenario
    tab.send("points", "1, 2\n3")
    assert (tab.value("points"), tab.state.scenario) == ("1, 2\n3", before)
    assert tab.problems == ["Line 2 should have 2 numbers, with y last."]
    tab.send("scenario:save")
    assert "Nothing was saved" in tab.text()


def test_one_click_to_the_best_degree(tab):
    tab.send("example", "more")
    tab.type("rows", "300")
    tab.send("tab:choose")
    tab.send("best.degree:evidence")
    assert tab.state["degree"] % 2 == 1  # a sine is an odd function
    assert tab.state.result.training_errors[1] == pytest.approx(0.25, rel=0.1)


def test_a_visitors_table(tab):
    tab.upload(TABLE)
    assert "1 with no value in “area”" in tab.text()
    assert "“town” holds text" in tab.text()
    assert tab.address["file"] == "export.csv"
    assert "260" not in str(tab.address)
    tab.send("table.x", "area")
    tab.send("prior.family", "flat")
    tab.send("share")
    rows = list(csv.DictReader(io.StringIO(tab.download("share:numbers").lstrip("\ufeff"))))
    expected = np.polyfit([50, 80, 120, 65], [110, 150, 260, 100], 1)[::-1]
    assert_allclose([float(row["mle"]) for row in rows[:2]], expected)
    assert tab.download("share:curves").count("\n") == 5

    other = Tab(RegressionPage)
    other.upload(tab.download("scenario:save").encode(), "regression.json")
    assert other.state.scenario == tab.state.scenario


@pytest.mark.parametrize(
    ("content", "name", "words"),
    [
        (b"town,price\nEly,1\nRye,2\n", "a.csv", "“town” holds text"),
        (b"x,y\n1,2\n2,oops\n3,4\n4,1\n", "a.csv", "Leave out row 3"),
        (b"", "a.csv", "empty"),
        (b'{"model": "linear", "x": [1, 2]}', "a.json", "“y” is missing"),
    ],
)
def test_a_file_that_cannot_be_used_says_why_and_loses_nothing(tab, content, name, words):
    before = tab.state.scenario
    tab.upload(content, name)
    assert words in tab.text()
    assert tab.state.scenario == before


@pytest.mark.parametrize("saved", [False, True])
def test_after_a_reload_the_file_is_asked_for_and_every_setting_comes_back(tab, saved):
    content, name = TABLE + b"Rye,70,5,170\nEly,999,1,1\n", "houses.csv"
    tab.upload(content, name)
    tab.send("table.leave_out", "8")
    tab.send("table.y", "area")
    tab.send("table.x", "price")
    if saved:
        content, name = tab.download("scenario:save").encode(), "houses.json"
        tab.upload(content, name)
    tab.send("prior.family", "laplace")
    tab.send("noise", "known")
    for path, text in {"prior.scale": 7, "sigma": 3, "degree": 2, "rows": 4, "level": 0.9}.items():
        tab.type(path, text)
    tab.send("tab:contours")
    tab.send("pair.0", "2")

    again = Tab(RegressionPage, Tab(RegressionPage, tab.address).address)
    assert name in again.text()
    assert again.named("table:again")
    assert not again.figures
    again.upload(b"", "wrong.csv")
    again.send("table:cancel")
    again.upload(content, name.replace(".", " (1)."))
    assert (again.state.scenario, again.state.tab) == (tab.state.scenario, "contours")


@pytest.mark.parametrize("settings", ["{", '{"numbers":{"width":-1},"family":"normal"}'])
def test_an_address_with_bad_settings_says_so(settings):
    assert "could not be opened" in Tab(RegressionPage, {"file": "a", "settings": settings}).text()


def test_a_second_file_that_cannot_be_read_does_not_cost_the_first(tab):
    tab.upload(TABLE)
    tab.upload(b"", "empty.csv")
    tab.upload(b"town\nEly\n", "towns.csv")
    tab.send("table:cancel")
    tab.send("table.x", "age")
    assert tab.state.data.x.T.tolist() == [[10, 30, 5, 20, 45]]


def test_a_table_keeps_the_width_that_the_user_set_and_suits_the_rest_to_its_units(tab):
    tab.upload(TABLE)
    assert tab.state["width"] > np.std([110, 150, 260, 100])
    tab.type("prior.sd", "33")
    tab.send("table.y", "age")
    tab.upload(TABLE, "other.csv")
    assert (tab.state["width"], tab.state.scenario.sigma) == (33, None)
    assert "Your prior is as you set it" in tab.text()


@pytest.mark.parametrize(
    ("home", "other"), list(itertools.permutations([Explore, RegressionPage, DensityPage], 2))
)
def test_a_file_saved_on_another_page_names_that_page(home, other):
    tab = Tab(other)
    tab.upload(Tab(home).download("scenario:save").encode(), "saved.json")
    assert f"belongs to the {home.route.title} page" in tab.text()


@pytest.mark.parametrize("example", EXAMPLES)
def test_an_example_has_a_short_address_for_its_qr_code(tab, example):
    tab.send("example", example)
    tab.send("prior.family", "laplace")
    tab.type("prior.scale", "0.7")
    short = address.write(tab.state)
    assert len(str(short)) < 200
    assert Tab(RegressionPage, short).state.scenario == tab.state.scenario


def test_a_projector_gives_an_open_tab_the_room_of_the_main_charts(tab):
    tab.send("present")
    assert len(tab.figures) == 2
    tab.send("tab:contours")
    assert len(tab.figures) == 1


@pytest.mark.parametrize("limit", [10, 150])  # too small for any rows, or just for these
def test_rows_too_many_to_open_again_are_not_saved(tab, monkeypatch, limit):
    monkeypatch.setattr("estimation.dashboard.regression.toolbar.BROWSER_LIMIT", limit)
    tab.send("scenario:save")
    assert not tab.reply["effects"]
    assert "too large to open" in tab.text()
