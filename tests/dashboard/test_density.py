import csv
import io
import math
import re
from itertools import permutations
from random import Random

import numpy as np
import plotly.data
import pytest
from scipy import stats

from estimation.dashboard.density import study
from estimation.dashboard.density.examples import EXAMPLES
from estimation.dashboard.density.methods import METHODS
from estimation.dashboard.density.page import DensityPage
from estimation.density import fit_density
from estimation.tables import export
from support.tab import Tab

TABS = ("fits", "outliers", "missing", "quantisation", "classification")
RANDOM = np.random.default_rng(0).normal(size=(60, 2))


def opened(text, tab="fits", name="mine.csv"):
    page = Tab(DensityPage)
    page.upload(text.encode(), name)
    page.send(f"tab:{tab}")
    return page


def as_csv(*columns):
    rows = (",".join(map(str, row)) for row in zip(*columns, strict=True))
    return "\n".join([",".join("abcd"[: len(columns)]), *rows])


def downloaded(page):
    return list(csv.DictReader(io.StringIO(page.download("download").removeprefix("\ufeff"))))


def number(page, name):
    return float(page.number_shown(name).replace("−", "-").rstrip("%"))


@pytest.mark.parametrize(("example", "method"), list(zip(EXAMPLES, METHODS, strict=True)))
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


@pytest.mark.parametrize("tab", [*TABS, "<nan>"])
def test_a_damaged_link_still_draws(tab):
    damaged = dict.fromkeys(DensityPage.parameters, "<nan>") | {"tab": tab}
    assert Tab(DensityPage, damaged).named("table:again")
    assert Tab(DensityPage, damaged | {"file": "", "example": "tips"}).figures


def adjusted():
    """A table whose reading, columns and sliders are all off their defaults."""
    text = as_csv([*RANDOM[:, 0], 77], [*RANDOM[:, 1], 1], range(0, 183, 3))
    page = opened(text.replace("a,b", "a 5%20,b", 1), "table")
    page.send("table.missing", "77")
    page.send("tab:outliers")
    page.send("column:b")
    page.send("method", "kde")
    page.type("bandwidth", 0.4)
    page.type("threshold", 10)
    return page, text.replace("a,b", "a 5%20,b", 1).encode()


def shown(page):
    return page.address, page.figures, page.number_shown("sentence")


def test_a_reload_names_the_file_and_then_restores_every_setting():
    page, content = adjusted()
    again = Tab(DensityPage, page.address)
    assert "“mine.csv”" in again.text()
    assert not again.figures
    assert again.address == page.address
    assert again.send("table:again")
    again.upload(content, "mine.csv")
    assert shown(again) == shown(page)


def test_saved_settings_open_before_or_after_their_file():
    page, content = adjusted()
    saved = page.download("scenario:save")
    assert str(RANDOM[0, 0]) not in saved
    for files in permutations([saved, content]):
        other = Tab(DensityPage)
        for file in files:
            other.upload(file, "mine.csv")
        assert shown(other) == shown(page)
    other.upload('{"model": "binomial"}')
    assert "belongs to the Explore page" in other.text()
    assert shown(other) == shown(page)


def test_an_example_or_another_file_leaves_a_table_as_it_was():
    page, _ = adjusted()
    before, key = shown(page), page.value("example")
    page.upload(b"\x89PNG\r\n\x1a\n\0\0", "mine.csv")
    assert "could not be read" in page.text()
    assert shown(page) == before
    page.send("example", "tips")
    page.type("threshold", 30)
    page.upload(b"z\n1\n5\n2\n", "second.csv")
    page.send("tab:outliers")
    page.send("example", key)
    assert shown(page) == before


@pytest.mark.parametrize("seed", range(3))
def test_undoing_any_run_of_events_restores_the_start(seed):
    page, random = Tab(DensityPage, {"example": "tips", "method": "mle"}), Random(seed)
    start = page.state
    for _ in range(25):
        names = [node[1].get("name", "") for node in page.elements()]
        name = random.choice([each for each in names if re.match(r"tab:|column:|.*:typed", each)])
        page.send(name, random.choice(["3", "0.5", "x"]))
        view = page.reply["view"]
        page.refresh()
        assert page.reply["view"] == view
    while not page.named("undo")[1].get("disabled"):
        page.send("undo")
    assert page.state == start


def test_the_bandwidth_and_scores_are_in_the_datas_units():
    values = 1000 * RANDOM[:, 0]
    page = opened(as_csv(values))
    scotts = values.std(ddof=1) * 60**-0.2
    assert float(page.value("bandwidth:typed")) == pytest.approx(scotts, rel=0.005)
    assert number(page, "mle") == pytest.approx(-stats.norm(0, values.std()).entropy(), abs=0.1)
    page.type("bandwidth", 250)
    exact = stats.norm.pdf(values[0], values, 250).mean()
    found = float(downloaded(page)[0]["log density (Kernel estimate)"])
    assert found == pytest.approx(math.log(exact), abs=1e-4)


def test_rising_whole_numbers_are_a_measurement_but_row_numbers_are_not():
    text = as_csv(range(1, 9), [3, 7, 8, 15, 22, 40, 41, 90], RANDOM[:8, 0])
    page = opened(text.replace("a", "i", 1))
    pressed = [page.named(f"column:{name}")[1]["aria-pressed"] for name in "ibc"]
    assert pressed == ["false", "true", "true"]


def test_add_columns_works_or_says_why_not():
    page = opened(as_csv(RANDOM[:, 0], [1, 2, 3] * 20), "missing")
    page.send("columns:more")
    assert page.figures
    assert "none can be added" in opened(as_csv(RANDOM[:, 0], [1] * 60), "missing").text()


def test_a_row_with_only_a_class_is_filled_from_it():
    x, y = np.vstack([RANDOM, RANDOM + 50]).T
    page = opened(as_csv([*x, ""], [*y, ""], "p" * 60 + "q" * 61), "missing")
    page.send("method", "mle")
    assert float(downloaded(page)[-1]["a complete"]) == pytest.approx(x[60:].mean())
    page.send("classes", "")
    assert float(downloaded(page)[-1]["a complete"]) == pytest.approx(x.mean())


def test_hiding_values_never_puts_guesses_in_their_place():
    page = opened(as_csv(*RANDOM.T), "missing")
    page.send("hide", "a")
    rows = downloaded(page)
    assert [float(row["a complete"]) for row in rows] == RANDOM[:, 0].tolist()
    assert sum(bool(row["a guessed when hidden"]) for row in rows) == 12


def test_a_download_comes_in_pieces_with_the_files_separator(monkeypatch):
    monkeypatch.setattr(export, "_CELLS_A_PIECE", 70)
    text = as_csv(RANDOM[:, 0], ["=x", "-", "ok"] * 20).replace(",", ";")
    page = opened(text, "outliers")
    lines = page.download("download").removeprefix("\ufeff").splitlines()
    assert [line.rsplit(";", 3)[0].replace("'", "") for line in lines] == text.splitlines()
    assert "apostrophe before 40 cells" in page.text()
    page.type("threshold", 100)
    assert "first 50 of 60" in page.text()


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
    assert (empty["a"], empty["a source"]) == ("", "filled")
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
    assert "1 row with no labelRowPredictedProbability122high" in page.text()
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


def test_too_few_rows_are_not_blamed_on_far_ones():
    tab = Tab(DensityPage)
    rows = np.random.default_rng(0).normal(size=(6, 4))
    tab.upload("a,b,c,d\n" + "\n".join(",".join(map(str, row)) for row in rows))
    tab.send("tab:fits")
    assert "so few rows" in tab.number_shown("sentence")
