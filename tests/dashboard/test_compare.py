import pytest

from estimation import Flat, links
from estimation.dashboard.compare.page import Compare
from estimation.dashboard.explore.page import Explore
from estimation.scenario.examples import COMPARISONS
from support.tab import Tab


@pytest.fixture
def tab():
    return Tab(Compare)


def open_table(tab, text):
    tab.screen.take_table(text.encode(), "export.csv")
    tab.refresh()


@pytest.mark.parametrize("example", COMPARISONS)
def test_every_example_answers_every_question(tab, example):
    tab.send("example", example)
    for name in [
        node[1]["name"] for node in tab.elements() if node[1].get("name", "").startswith("tab:")
    ]:
        tab.send(name)
        assert not tab.problems
    assert tab.figures


def test_best_and_special_are_different_questions(tab):
    tab.send("example", "slots")
    assert (tab.number_shown("best.1"), tab.number_shown("special.1")) == ("56.5%", "99.87%")
    assert "too early" in tab.number_shown("verdict")
    tab.send("goal", "min")
    assert tab.number_shown("best.1") == "43.5%"


def test_a_margin_splits_the_difference_in_three(tab):
    for path, value in {
        "prior.alpha": 1, "prior.beta": 1, "groups.0.successes": 0, "groups.0.trials": 0,
        "groups.1.successes": 1, "groups.1.trials": 1,
    }.items():  # fmt: skip
        tab.type(path, value)
    tab.send("tab:Two groups")
    tab.type("view.margin", "0.5")
    # A uniform against the density 2x: 1/24, 3/4 and 5/24.
    assert [tab.number_shown(side) for side in ("below", "within", "above")] == [
        "4.2%",
        "75.0%",
        "20.8%",
    ]


def test_the_learned_prior_can_be_adopted(tab):
    tab.send("example", "pumps")
    tab.send("tab:Learn a prior")
    tab.send("prior:learn")
    prior = links.decode(tab.address["s"]).prior
    # George, Makov and Smith (1993) give these for the same pumps.
    assert (prior.shape, prior.rate) == pytest.approx((0.82, 1.26), abs=0.01)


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


def test_removing_a_group_keeps_the_chosen_pair(tab):
    tab.send("example", "plants")
    tab.send("tab:Two groups")
    tab.send("view.baseline", 1)
    tab.send("view.other", 2)
    before = tab.number_shown("contrast")
    tab.send("groups.0:remove")
    assert tab.number_shown("contrast") == before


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


def test_no_winner_while_a_group_has_no_data(tab):
    tab.send("prior.family", "flat")
    for path, value in {"0.successes": 0, "0.trials": 0, "1.successes": 1}.items():
        tab.type(f"groups.{path}", value)
    assert "Old page has no data" in tab.number_shown("verdict")


def test_special_waits_for_values_that_are_not_from_the_data(tab):
    tab.send("tab:Which is special?")
    assert "Set the two values" in tab.text()
    tab.type("view.special", "0.11")
    assert tab.number_shown("special.1")
