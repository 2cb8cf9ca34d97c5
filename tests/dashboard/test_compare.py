import pytest

from estimation import links
from estimation.dashboard.compare.page import Compare
from estimation.scenario.examples import COMPARISONS
from support.tab import Tab


@pytest.fixture
def tab():
    return Tab(Compare)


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
    tab.send("tab:pair")
    tab.type("view.margin", "0.5")
    # A uniform against the density 2x: 1/24, 3/4 and 5/24.
    assert [tab.number_shown(side) for side in ("below", "within", "above")] == [
        "4.2%",
        "75.0%",
        "20.8%",
    ]


def test_the_learned_prior_can_be_adopted(tab):
    tab.send("example", "pumps")
    tab.send("tab:pooling")
    tab.send("prior:learn")
    prior = links.decode(tab.address["s"]).prior
    # George, Makov and Smith (1993) give these for the same pumps.
    assert (prior.shape, prior.rate) == pytest.approx((0.82, 1.26), abs=0.01)


def test_removing_a_group_keeps_the_chosen_pair(tab):
    tab.send("example", "plants")
    tab.send("tab:pair")
    tab.send("view.baseline", 1)
    tab.send("view.other", 2)
    before = tab.number_shown("contrast")
    tab.send("groups.0:remove")
    assert tab.number_shown("contrast") == before


def test_no_winner_while_a_group_has_no_data(tab):
    tab.send("prior.family", "flat")
    for path, value in {"0.successes": 0, "0.trials": 0, "1.successes": 1}.items():
        tab.type(f"groups.{path}", value)
    assert "Old page has no data" in tab.number_shown("verdict")


def test_special_waits_for_values_that_are_not_from_the_data(tab):
    tab.send("tab:odd_one_out")
    assert "Set the two values" in tab.text()
    tab.type("view.special", "0.11")
    assert "Set the two values" in tab.text()
    assert links.decode(tab.address["s"]).questions.ordinary is None
    tab.type("view.ordinary", "0.08")
    assert tab.number_shown("special.1")
