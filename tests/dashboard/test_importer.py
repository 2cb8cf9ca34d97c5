from pathlib import Path

import pytest

from estimation import Beta, Binomial, Dirichlet, Exponential, Flat, Scenario, links
from estimation.dashboard.compare.page import Compare
from estimation.dashboard.explore.page import Explore
from support.tab import Tab
from support.workbooks import workbook


@pytest.fixture
def tab():
    return Tab(Compare)


def open_table(tab, text):
    tab.upload(text.encode())


def test_a_file_starts_from_the_default_prior_and_stays_out_of_the_link(tab):
    open_table(tab, "id;variant;converted\n1;x;yes\n2;y;no\n3;x;\n4;y;yes\n5;x;yes\n")
    assert "Used 4 rows and left out 1" in tab.text()
    tab.send("table:use")
    scenario = links.decode(tab.address["s"])
    assert scenario.prior == Flat()
    assert scenario.to_dict()["groups"] == [
        {"name": "x", "successes": 2, "trials": 2},
        {"name": "y", "successes": 1, "trials": 2},
    ]
    assert "Used 4 rows" in tab.text()


def test_a_file_is_read_once(tab, monkeypatch):
    open_table(tab, "variant,converted\nx,1\ny,0\n")
    monkeypatch.delattr("estimation.tables.reader.read_table")
    for name in ("table:use", "table:change", "table:cancel"):
        tab.send(name)
    tab.send("level", 0.8, dragging=True)
    assert "80%" in tab.text()


def test_an_unreadable_cell_is_named_and_can_be_declared_missing(tab):
    open_table(tab, "weight\n1.5\nlost\n2.5\n4\n5\n")
    tab.send("table.model", "normal")
    assert "Row 3, column “weight”" in tab.text()
    assert tab.named("table:use")[1]["disabled"]
    tab.send("table.missing", "lost")
    assert "4 measurements with mean 3.25" in tab.text()


def test_cancelling_a_file_keeps_the_scenario(tab):
    before = tab.address
    open_table(tab, "")
    assert "empty" in tab.text()
    tab.send("table:cancel")
    assert tab.address == before


def test_reading_the_same_column_again_keeps_the_prior_and_the_right_file(tab):
    open_table(tab, "variant,converted\nx,1\ny,0\n")
    tab.send("table:use")
    tab.send("prior.family", "jeffreys")
    open_table(tab, "other\n1\n")
    for name in ("table:cancel", "table:change", "table:use"):
        tab.send(name)
    scenario = links.decode(tab.address["s"])
    assert (scenario.prior.family, len(scenario.groups)) == ("jeffreys", 2)


@pytest.mark.parametrize(
    ("labels", "success"),
    [(("not converted", "converted"), "converted"), (("left", "stayed"), "")],
)
def test_a_success_label_is_proposed_only_when_it_is_clear(tab, labels, success):
    open_table(tab, "variant,outcome\nA,{0}\nA,{1}\nB,{1}\n".format(*labels))
    assert tab.value("table.success") == success
    assert tab.named("table:use")[1].get("disabled", False) == (not success)


def test_a_file_gets_a_model_and_groups_that_suit_it_and_keeps_the_goal(tab):
    tab.send("goal", "min")
    open_table(tab, "kind,mass\na,3.5\nb,4.5\na,3.75\nc,5\n")
    tab.send("table:use")
    scenario = links.decode(tab.address["s"])
    assert (scenario.model.name, len(scenario.groups), scenario.goal) == ("normal", 3, "min")
    tab.follow("scenario:across", Explore)
    assert tab.state.scenario.values_held == 4


EXPORTS = Path(__file__).parents[1] / "data" / "exports"
THREE = "variant,clicked,bought\n" + "x,1,0\ny,0,1\nz,1,1\nx,1,1\n"


def press(tab, text):
    tab.send(next(n[1]["name"] for n in tab.elements() if n[0] == "button" and tab.text(n) == text))


def pick(tab, name, text):
    tab.send(name, next(n[1]["value"] for n in tab.named(name)[2] if tab.text(n) == text))


def picked(tab, name):
    return next(tab.text(n) for n in tab.named(name)[2] if n[1]["value"] == tab.value(name))


def used(tab):
    tab.send("table:use")
    return {group.name: group.data for group in tab.state.scenario.groups}


@pytest.mark.parametrize("page", [Explore, Compare])
def test_every_export_is_usable_as_proposed_or_after_one_answer(page):
    tab = Tab(page)
    for path in sorted(EXPORTS.glob("*.csv*")):
        tab.upload(path.read_bytes(), path.name)
        if path.name == "typo.csv":
            press(tab, "Leave out row 32")
        tab.send("table:use")
        assert tab.state.scenario.source.file == path.name


def test_layouts_can_be_chosen_by_hand(tab):
    open_table(tab, "name,side,hits,misses\nP,left,18,27\nQ,right,7,38\nR,left,1,44\n")
    pick(tab, "table.trials", "The same in every row…")
    tab.type("table.trials.each", "1,000")
    pick(tab, "table.where.0", "side")
    tab.send("table.row.4:leave")
    assert used(tab) == {"P": Binomial(18, 1000)}
    open_table(tab, "p,q\n1,0\n1,1\n")
    pick(tab, "table.value", "p")
    pick(tab, "table.value.1", "q")
    assert used(tab) == {"p": Binomial(2, 2), "q": Binomial(1, 2)}


def test_questions_are_answered_with_buttons(tab):
    open_table(tab, "arm,spent\nA,30\nA,\nA,\nB,20\nB,25\nB,\n")
    assert tab.named("table:use")[1]["disabled"]
    press(tab, "A blank means zero")
    assert [data.mean for data in used(tab).values()] == [10, 15]
    tab.upload((EXPORTS / "censored.csv").read_bytes())
    pick(tab, "table.censored", "None")
    press(tab, "It is 1 where the event was seen")
    assert used(tab) == {"A": Exponential(2, 100)}
    tab.upload((EXPORTS / "stacked.csv").read_bytes())
    pick(tab, "table.which", "From row 7")
    assert used(tab)["A"].mean == 60


def test_pasted_cells_are_not_decoded_again(tab):
    tab.upload("grupo\tcompra\nAção\t1\nб\t0\n", "Pasted cells")
    assert list(used(tab)) == ["Ação", "б"]


def test_change_keeps_removed_renamed_and_added_groups(tab):
    open_table(tab, THREE)
    tab.send("table:use")
    tab.send("groups.0.name", "old")
    tab.send("groups.2:remove")
    tab.send("groups:add")
    added = tab.state.scenario.groups[-1].name
    tab.send("table:change")
    pick(tab, "table.value", "clicked")
    assert used(tab) == {"old": Binomial(2, 2), "y": Binomial(0, 1), added: Binomial(0, 0)}
    tab.send("table:change")
    tab.send("table:as_in_file")
    assert list(used(tab)) == ["x", "y", "z"]


def test_change_after_cancel_shows_the_column_in_use(tab):
    open_table(tab, THREE)
    for name in ("table:use", "table:change"):
        tab.send(name)
    pick(tab, "table.value", "clicked")
    for name in ("table:cancel", "table:change"):
        tab.send(name)
    assert picked(tab, "table.value") == "bought"


def test_back_leaves_the_preview_and_forward_returns_to_it(tab):
    tab.send("level", 0.8)
    edited = tab.address
    open_table(tab, THREE)
    previewing = tab.address
    tab.go(Compare, edited)
    assert (tab.named("table:use"), tab.state.scenario.level) == (None, 0.8)
    tab.go(Compare, previewing)
    assert list(used(tab)) == ["x", "y", "z"]


def test_back_after_many_readings_still_has_the_file(tab):
    open_table(tab, THREE)
    tab.send("table:use")
    first = tab.address
    for column in ("clicked", "bought", "clicked", "bought", "clicked"):
        tab.send("table:change")
        pick(tab, "table.value", column)
        tab.send("table:use")
    tab.go(Compare, first)
    tab.send("table:change")
    assert used(tab)["x"] == Binomial(1, 2)


def test_a_prior_that_the_user_set_outlasts_a_table_and_a_change_of_column():
    tab = Tab(Explore)
    tab.type("prior.alpha", "7")
    prior = tab.state.scenario.prior
    open_table(tab, THREE)
    for name in ("table:use", "table:change"):
        tab.send(name)
    pick(tab, "table.value", "clicked")
    tab.send("table:use")
    assert tab.state.scenario.prior == prior == Beta(7, prior.beta)
    open_table(tab, "mass\n1.5\n2.5\n4\n")
    tab.send("table:use")
    assert f"Your prior, {prior}" in tab.text()
    open_table(tab, THREE)
    tab.send("table:use")
    assert tab.state.scenario.prior == prior


def test_a_prior_over_categories_follows_their_names():
    scenario = {"model": "categorical", "labels": ["a", "b"], "groups": [{"counts": [1, 1]}]}
    scenario["prior"] = {"family": "dirichlet", "alpha": [5, 2]}
    tab = Tab(Explore, {"s": links.encode(Scenario.from_dict(scenario))})
    open_table(tab, "kind\nb\na\nb\n")
    tab.send("table:use")
    assert tab.state.scenario.prior == Dirichlet((2, 5))


def test_a_file_that_is_gone_is_named_and_read_again_as_before(tab):
    open_table(tab, THREE + "y,lost,1\n")
    pick(tab, "table.value", "clicked")
    press(tab, "Take “lost” for a missing value")
    previewing = Tab(Compare, tab.address)
    tab.send("table:use")
    for name, value in (("groups.1.name", "new"), ("goal", "min"), ("prior.family", "jeffreys")):
        tab.send(name, value)
    reloaded = Tab(Compare, tab.address)
    for each in (previewing, reloaded):
        assert "export.csv" in each.text()
        assert each.named("table:again")
        open_table(each, THREE + "y,lost,1\n")
        assert picked(each, "table.value") == "clicked"
        each.send("table:use")
    assert reloaded.state.scenario == tab.state.scenario
    assert reloaded.state.scenario.values_held == previewing.state.scenario.values_held == 4


def test_reading_a_file_again_keeps_a_dispersion_that_was_set_back():
    tab = Tab(Explore)
    counts = "calls\n" + "0\n40\n" * 10
    open_table(tab, counts)
    assert used(tab)["A"].dispersion > 1
    saved = tab.state.scenario.to_dict(values=False)
    del saved["groups"][0]["dispersion"]
    tab = Tab(Explore, {"s": links.encode(Scenario.from_dict(saved))})
    open_table(tab, counts)
    assert used(tab)["A"].dispersion == 1


def test_a_sheet_that_cannot_be_read_leaves_the_picker(tab):
    tab.upload(workbook(Cover={"A1": "Results"}, Data={"A1": "x", "A2": 1.5, "A3": 2.5}), "a.xlsx")
    assert picked(tab, "table.sheet") == "Automatic: Data"
    pick(tab, "table.sheet", "Cover")
    assert tab.named("table:use")[1]["disabled"]
    pick(tab, "table.sheet", "Data")
    assert used(tab)["A"].mean == 2
