import pytest

from estimation import Flat, analyze
from support.server import Server
from support.visitor import link_to

NAMES = ["<img src=x onerror=alert(1)>", '<a href="//x">y</a> **z** $a$ %{x}']


def test_a_deep_link_to_a_fresh_server(visit):
    with Server() as fresh:
        visitor = visit(fresh.url + "compare")
        visitor.drag("groups.1.successes", 0.1, 0.12)
        expected = analyze(visitor.linked_scenario).comparison.prob_best[1]
        assert visitor.number("best.1") == pytest.approx(100 * expected, abs=0.06)
        visitor.go("explore")
        assert visitor.shown("map") == "0.667"
        assert "/explore" not in visitor.page.url
        assert visit(visitor.page.url).shown("map") == "0.667"


def test_from_an_export_to_a_verdict(visit, tmp_path):
    rows = [
        f"{n};{'Neu' if n % 2 else 'Ält'};{'JA' if n % (4 if n % 2 == 0 else 7) == 0 else 'nein'}"
        for n in range(1, 281)
    ]
    (file := tmp_path / "export.csv").write_text(
        "Test\n\nid;variant;converted\n" + "\n".join(rows), encoding="utf-16"
    )
    visitor = visit("compare")
    visitor.upload(file)
    assert "Used 280 rows and left none out" in visitor.text
    visitor.click("table:use")
    assert "Ält has the highest" in visitor.shown("verdict")
    assert visitor.linked_scenario.prior == Flat()
    assert [str(group.data) for group in visitor.linked_scenario.groups] == [
        "20 successes in 140 trials",
        "70 successes in 140 trials",
    ]


def test_cells_pasted_from_a_spreadsheet(visit):
    visitor = visit()
    visitor.click("table:open")
    visitor.page.get_by_label("Or paste cells").fill(
        "page\tsales\tvisitors\nOld\t3\t40\nNew\t9\t50"
    )
    visitor.page.get_by_role("button", name="Read these cells").click()
    visitor.page.get_by_text("9 successes in 50 trials").wait_for()
    visitor.page.wait_for_selector("[role=dialog]", state="detached")
    visitor.click("table:use")
    assert [group.name for group in visitor.linked_scenario.groups] == ["Old", "New"]


@pytest.mark.parametrize("page", ["", "compare"])
def test_names_stay_text(visit, page):
    groups = [{"name": name, "successes": 3, "trials": 9} for name in NAMES]
    visitor = visit(page + link_to({"model": "binomial", "groups": groups}))
    assert all(name in visitor.text for name in NAMES)
    assert visitor.page.locator(".results :is(img, a)").count() == 0
    drawn = " ".join(visitor.page.locator(".js-plotly-plot text").all_text_contents())
    assert "<img s" in drawn
    assert "<a hre" in drawn
