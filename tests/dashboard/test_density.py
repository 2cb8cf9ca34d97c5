import csv
import io
import math

import numpy as np
import plotly.data
import pytest
from scipy import stats

from estimation.dashboard.density import study
from estimation.dashboard.density.examples import EXAMPLES
from estimation.dashboard.density.methods import METHODS
from estimation.dashboard.density.page import DensityPage
from estimation.dashboard.lessons import density_uses, out_of_reach
from estimation.dashboard.lessons.page import Lessons
from estimation.density import fit_density
from support.tab import Tab

TABS = ("fits", "outliers", "missing", "quantisation", "classification")
RANDOM = np.random.default_rng(0).normal(size=(60, 2))


def opened(text, tab="fits", name="mine.csv"):
    page = Tab(DensityPage)
    page.send("table:open")
    page.screen.take_table(text.encode(), name)
    page.refresh()
    page.send(f"tab:{tab}")
    return page


def as_csv(*columns):
    rows = (",".join(map(str, row)) for row in zip(*columns, strict=True))
    return "\n".join([",".join("abcd"[: len(columns)]), *rows])


def downloaded(page):
    return list(csv.DictReader(io.StringIO(page.download("download").removeprefix("\ufeff"))))


def number(page, name):
    return float(page.number_shown(name).replace("−", "-").rstrip("%"))


@pytest.mark.parametrize("example", EXAMPLES)
@pytest.mark.parametrize("method", METHODS)
def test_every_tab_draws_and_gives_the_table_back(example, method):
    page = Tab(DensityPage, {"example": example, "method": method})
    original = getattr(plotly.data, EXAMPLES[example].file.removesuffix(".csv"))()
    for tab in TABS:
        page.send(f"tab:{tab}")
        if page.named("columns:more"):
            page.send("columns:more")
        assert page.figures[0]["layout"]["meta"]["description"]
        rows = downloaded(page)
        assert [float(next(iter(row.values()))) for row in rows] == original.iloc[:, 0].tolist()
        assert len(rows[0]) > original.shape[1]


def test_the_kernel_column_is_scipys():
    lengths = plotly.data.iris()["petal_length"]
    found = [float(row["log density (Kernel estimate)"]) for row in downloaded(Tab(DensityPage))]
    assert found == pytest.approx(stats.gaussian_kde(lengths).logpdf(lengths))


def test_a_narrow_kernel_is_shown_to_over_fit():
    page = Tab(DensityPage, {"example": "tips"})
    before = number(page, "kde")
    page.type("bandwidth", 0.1)
    assert number(page, "kde") < before - 1
    assert "over-fits" in page.number_shown("sentence")


@pytest.mark.parametrize("method", ["gaussian", "mixture", "kde"])
def test_a_contour_holds_its_share(method):
    density = fit_density(np.vstack([RANDOM, RANDOM / 2 + 4]), method)
    x, y, heights = density.grid(size=200, spans=[(-10, 14), (-10, 14)])
    (floor,) = density.contour_heights((0, 1), [0.9])
    held = heights[heights > floor].sum() * (x[1] - x[0]) * (y[1] - y[0])
    assert held == pytest.approx(0.9, abs=0.02)


def test_the_link_restores_the_page():
    page = Tab(DensityPage, {"example": "iris"})
    page.send("column:sepal_length")
    page.send("axis.1", "petal_width")
    page.send("method", "kde")
    page.type("bandwidth", 0.4)
    page.send("tab:quantisation")
    page.type("k", 5)
    assert set(page.address) <= set(DensityPage.parameters)
    again = Tab(DensityPage, page.address)
    assert (again.text(), again.figures) == (page.text(), page.figures)
    assert again.value("bandwidth:typed") == "0.4"


@pytest.mark.parametrize("parameter", DensityPage.parameters)
@pytest.mark.parametrize("tab", TABS)
def test_a_damaged_link_still_draws(parameter, tab):
    page = Tab(DensityPage, {"example": "tips", "tab": tab, parameter: "<nan>"})
    assert page.figures or page.named("columns:more")


def test_an_own_table_stays_out_of_the_link_and_is_kept():
    page = opened(as_csv(*RANDOM.T))
    assert page.address == {}
    page.send("example", "tips")
    page.send("example", "own")
    assert page.named("column:a")[1]["aria-pressed"] == "true"


def test_outliers_are_ranked_and_an_empty_row_stays_blank():
    values = [*RANDOM[:, 0], 40, "", -9]
    page = opened(as_csv(values, ["=x"] * 63), "outliers")
    rows = downloaded(page)
    assert [row["outlier rank"] for row in rows[-3:]] == ["1", "", "2"]
    assert [row["outlier"] for row in rows].count("yes") == 2
    assert rows[0]["b"] == "'=x"
    page.type("threshold", 50)
    assert [row["outlier"] for row in downloaded(page)].count("yes") == 31


def test_a_large_tie_is_not_flagged_with_the_one_strange_row():
    assert "Flagged: 1 of 301" in opened(as_csv([0] * 300 + [1]), "outliers").text()


def test_missing_values_are_filled_and_marked_and_none_is_hidden_unasked():
    x = RANDOM[:, 0]
    page = opened(as_csv([*x, 1, ""], [*(3 * x + RANDOM[:, 1] / 100), "", ""], "z" * 62), "missing")
    *given, filled, empty = downloaded(page)
    assert {row["b source"] for row in given} == {"given"}
    assert (filled["b"], filled["b source"]) == ("", "filled")
    assert float(filled["b low"]) < 3 < float(filled["b high"]) < 3.1
    assert set(empty.values()) == {"", "z"}
    page.send("hide", "b")
    assert number(page, "error") < 0.03


def test_quantisation_finds_the_groups_and_keeps_the_decimal_comma():
    page = opened("x;n\n1,0;a\n1,5;b\n2,0;c\n10,0;d\n11,0;e\n", "quantisation")
    lines = page.download("download").splitlines()[1:]
    values = [float(line.split(";")[-1].replace(",", ".")) for line in lines]
    assert values == pytest.approx([1.5, 1.5, 1.5, 10.5, 10.5])
    page.type("k", 6)
    assert "only 5 different rows" in page.text()
    assert page.value("k:typed") == "6"


def test_classification_predicts_unlabelled_rows_and_keeps_labels_as_text():
    x = [*RANDOM[:, 0], *(RANDOM[:, 1] + 20), 21]
    page = opened(as_csv(x, ["<b>low"] * 60 + ["high"] * 60 + [""]), "classification")
    assert number(page, "accuracy") == 100
    assert downloaded(page)[-1]["b predicted"] == "high"
    assert "&lt;b&gt;low" in [trace["name"] for trace in page.figures[0]["data"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (as_csv([1] * 9), "“a” is constant"),
        (as_csv("xyz"), "No column holds numbers"),
        (as_csv([1.5, 2, "oops", 7]), "Row 4, column “a”"),
        (as_csv(RANDOM[:, 0], 2 * RANDOM[:, 0]), "collinear"),
        (as_csv([1.5, 2.5]), "fewer than five rows"),
        (as_csv([*RANDOM[:, 0], -999, -999, -999]), "“-999” comes up often"),
        (as_csv([*RANDOM[:, 0], 500]), "far rows dominate"),
        (as_csv([*RANDOM[:, 0], *[""] * 60], [*[""] * 60, *RANDOM[:, 1]]), "no missing value"),
    ],
    ids=[
        "constant",
        "text",
        "cell",
        "collinear",
        "short",
        "placeholder",
        "far row",
        "no whole row",
    ],
)
def test_awkward_tables_are_explained(text, message):
    page = opened(text)
    assert message in page.text()
    for tab in (*TABS, "table"):
        page.send(f"tab:{tab}")
        assert not page.named("download") or downloaded(page)


def test_past_the_kernels_limit_the_other_fits_remain():
    page = opened(as_csv(*np.random.default_rng(0).normal(size=(2, 20_001)).round(3)))
    assert "at most 20,000 rows" in page.text()
    assert number(page, "mle") == pytest.approx(-math.log(math.tau * math.e), abs=0.06)


def test_a_drag_never_refits_and_slow_work_waits_for_the_release(monkeypatch):
    page = opened(as_csv(np.random.default_rng(0).normal(size=3000)))
    before = page.number_shown("kde")
    monkeypatch.setattr(study, "fit_density", None)
    monkeypatch.setattr(study, "_LIVE_SECONDS", 0)
    page.send("bandwidth", 0, dragging=True)
    assert page.number_shown("kde") == before
    assert "Let go" in page.text()
    page.send("bandwidth", 0)
    assert page.number_shown("kde") != before


def lesson(key, step):
    page = Tab(Lessons, {"lesson": key, "step": str(step)})
    page.send("guess:skip")
    return page


@pytest.mark.parametrize(
    ("key", "step"),
    [
        (each.key, place + 1)
        for each in (density_uses.LESSON, out_of_reach.LESSON)
        for place in range(len(each.steps))
    ],
)
def test_a_lesson_holds_along_its_sliders(key, step):
    page = lesson(key, step)
    for name in [node[1]["name"] for node in page.elements() if node[1].get("type") == "range"]:
        pictures = []
        for share in np.linspace(0, 1, 9):
            slider = page.named(name)[1]
            position = slider["min"] + share * (slider["max"] - slider["min"])
            page.send(name, round(position) if slider["step"] == 1 else position)
            pictures.append(page.figures)
            if key == "variational":
                total = number(page, "elbo") + number(page, "kl")
                assert total == pytest.approx(
                    page.screen.step.analysis().groups[0].log_evidence, abs=0.002
                )
        assert pictures[0] != pictures[-1]
    if key == "density":
        assert Tab(DensityPage, page.send("lesson:density").address).figures


@pytest.mark.parametrize("step", [2, 3, 4])
def test_a_replay_climbs_and_stops(step):
    page = lesson("variational", step)
    elbos = [number(page, "elbo")]
    while page.named("beat"):
        page.send("beat", dragging=True)
        elbos.append(number(page, "elbo"))
    assert len(elbos) > 3
    assert elbos == sorted(elbos)
    assert not page.screen.frames.dragging
