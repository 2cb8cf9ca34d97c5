import pytest

from estimation import Flat, links
from estimation.dashboard.compare.page import Compare
from estimation.dashboard.explore.page import Explore
from support.tab import Tab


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
    for name in ("read_table", "summarise"):
        monkeypatch.delattr(f"estimation.tables.{name}")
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
    [(("not converted", "converted"), "converted"), (("bounced", "bought"), "")],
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
    tab.send("scenario:across")
    assert tab.conversation.screen(Explore, tab.address).analysis.scenario.values_held == 4
