"""Every figure on the page is in the report, the script's output, the command's, and the CSV."""

import contextlib
import csv
import html
import io
import re
from types import SimpleNamespace

import numpy as np
import pytest
from click.testing import CliRunner

from estimation import Scenario, analyze, links
from estimation.cli import commands
from estimation.dashboard.compare.page import Compare
from estimation.dashboard.explore.page import Explore
from estimation.dashboard.regression.page import RegressionPage
from estimation.regression.examples import EXAMPLES as REGRESSIONS
from support.tab import Tab

FIGURE = re.compile(r"(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?(?:e-?\d+)?%?")
BOUNDS = {"0.0001%", "99.9999%"}  # the page shows these for what lies beyond them
NO_RESULTS = {"select", "button", "label", "header", "figure"}


def figures(text):
    return set(FIGURE.findall(text.replace("−", "-")))


def words(node):
    if isinstance(node, str):
        return node
    tag, attributes, children = node
    classes = set(attributes.get("class", "").split())
    if tag in NO_RESULTS or classes & {"part", "player", "field", "row"}:
        return ""
    return " ".join(map(words, children))


def shown(tab):
    return words(next(each for each in tab.elements() if each[1].get("aria-label") == "Results"))


def holds(numbers, figure):
    """Whether one of the numbers rounds to the figure."""
    digits, _, power = figure.rstrip("%").replace(",", "").partition("e")
    scale = 10.0 ** (int(power or 0) - 2 * figure.endswith("%"))
    slack = 0.5001 * scale / 10 ** len(digits.partition(".")[2])
    return (abs(numbers - float(digits) * scale) <= slack).any()


def taken_away(tab, folder):
    """Each way out, as text."""
    (saved := folder / "saved.json").write_text(tab.download("scenario:save"), encoding="utf-8")
    tab.send("share")
    report, script, table = (tab.download(f"share:{x}") for x in ("report", "script", "numbers"))
    tab.send("share")
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(script, {})
    report = re.sub(r"<(script|style|pre)\b.*?</\1>", "", report, flags=re.S)
    return {
        "report": html.unescape(re.sub("<[^>]*>", " ", report)),
        "script": printed.getvalue(),
        "command": CliRunner().invoke(commands, ["fit", str(saved)], catch_exceptions=False).output,
        "csv": table,
    }


def left_out(tab, folder):
    ways, wanted = taken_away(tab, folder), figures(shown(tab))
    missing = {way: wanted - figures(text) for way, text in ways.items()}
    cells = [cell for row in csv.reader(io.StringIO(ways["csv"])) for cell in row]
    numbers = np.array([cell for cell in cells if re.fullmatch(r"-?\d[\d.e+-]*", cell)], float)
    missing["csv"] = wanted - figures(" ".join(cells)) - BOUNDS
    missing["csv"] = {figure for figure in missing["csv"] if not holds(numbers, figure)}
    return {way: lost for way, lost in missing.items() if lost}


def opened(page, scenario):
    return Tab(page, {links.PARAMETER: links.encode(scenario)})


def tab_names(tab):
    names = (str(node[1].get("name")) for node in tab.elements())
    return [name for name in names if name.startswith("tab:")]


@pytest.fixture(autouse=True)
def quickly(monkeypatch):
    """Without drawing, and with each scenario analysed once, however many ways ask for it."""
    analysed = {}

    def once(given, **_):
        scenario = given if isinstance(given, Scenario) else Scenario.from_dict(given)
        if (text := scenario.to_json()) not in analysed:
            analysed[text] = analyze(scenario)
        return analysed[text]

    for module in ("", ".cli", ".dashboard.editor.share", ".dashboard.editor.work"):
        monkeypatch.setattr(f"estimation{module}.analyze", once)
    blank = SimpleNamespace(to_html=lambda **_: "")
    for name in ("plot", "sharing.report.untitled", "sharing.regression.untitled"):
        monkeypatch.setattr(f"estimation.{name}", lambda _: blank)


@pytest.mark.parametrize(
    ("page", "key"), [(page, key) for page in (Explore, Compare) for key in page.examples]
)
def test_every_example_and_tab(page, key, tmp_path):
    tab, missing = opened(page, page.examples[key].scenario), {}
    for name in tab_names(tab) or [""]:
        if name and not tab.named(name.replace("tab:", "content:")):
            tab.send(name)
        assert figures(shown(tab))
        missing[name] = left_out(tab, tmp_path)
    assert not (lost := {name: each for name, each in missing.items() if each}), str(lost)


@pytest.mark.parametrize("key", REGRESSIONS)
def test_every_regression(key, tmp_path):
    link = links.encode_regression(REGRESSIONS[key].scenario)
    tab = Tab(RegressionPage, {links.PARAMETER: link})
    assert not left_out(tab, tmp_path)
    for name in ("tab:coefficients", "tab:residuals"):
        tab.send(name)
        assert not left_out(tab, tmp_path)


def binomial(*counts, **rest):
    groups = [{"successes": successes, "trials": trials} for successes, trials in counts]
    return {"model": "binomial", "groups": groups, **rest}


STRONG = {"family": "beta", "alpha": 100, "beta": 100}
FAR = [*np.random.default_rng(1).normal(50, 5, 700).round(1).tolist(), 9000]
LIFT = {"tab": "pair", "measure": "lift", "lift_margin": 0.05, "margin": 0.0123}
CASES = {
    "conflict": (Explore, binomial((2, 90), prior=STRONG), "Prior and data conflict"),
    "split": (Compare, binomial((500, 10_000), (520, 10_900)), "split"),
    "certain": (Compare, binomial((100, 10_000), (900, 10_000)), "<0.0001%"),
    "lift": (Compare, binomial((100, 1000), (120, 1000), view=LIFT), "±5%"),
    "ratio": (Compare, binomial((9, 90), (20, 90), view=LIFT | {"measure": "ratio"}), "±5%"),
    "far row": (Explore, {"model": "normal", "groups": [{"values": FAR}]}, "Row 701 sways"),
    "dispersion": (
        Explore,
        {"model": "poisson", "groups": [{"values": [0, 0, 1, 30, 0, 25, 2, 0, 40, 1] * 3}]},
        "intervals are widened",
    ),
    "odds": (Explore, binomial((7, 20), view={"scale": "odds", "tab": "scale"}), "odds"),
    "draws": (
        Explore,
        binomial((7, 20), view={"tab": "updating", "drawn": 30, "truth": [0.8]}),
        "30 more observations",
    ),
}


@pytest.mark.parametrize(("page", "scenario", "phrase"), CASES.values(), ids=CASES)
def test_what_the_page_says_goes_every_way(page, scenario, phrase, tmp_path):
    tab = opened(page, Scenario.from_dict(scenario))
    assert phrase in shown(tab)
    for way, text in taken_away(tab, tmp_path).items():
        assert phrase in " ".join(text.split()), way
        assert way == "command" or "0.0123" not in text  # the margin that is not on show
    assert not left_out(tab, tmp_path)


def test_private_rows_stay_out_of_the_script_and_change_nothing(tmp_path):
    hours = np.random.default_rng(2).uniform(1, 3, 60).round(4)
    faults = [*np.random.default_rng(3).poisson(2 * hours[:-1]), 400]
    lines = [f"{count},{time}" for count, time in zip(faults, hours, strict=True)]
    tab = Tab(Explore)
    tab.send("model", "poisson")
    tab.upload("\n".join(["events,exposure", *lines]).encode(), "faults.csv")
    tab.send("table:use")
    tab.send("check:open")
    assert "row 61 (400" in shown(tab)
    for way, text in taken_away(tab, tmp_path).items():
        assert "row 61 (400" in " ".join(text.split()), way
        assert "faults.csv" in text, way
    assert not left_out(tab, tmp_path)
    tab.send("share")
    for text in (tab.download("share:script"), tab.download("share:report")):
        assert "stay private" in text
        assert f"{hours[0]}," not in text
