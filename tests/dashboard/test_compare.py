from base64 import b64decode

import numpy as np
import pytest

from estimation import Normal, Scenario, links
from estimation.dashboard.compare.page import Compare
from estimation.dashboard.explore.page import Explore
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


def opened(scenario):
    return Tab(Compare, {"s": links.encode(Scenario.from_dict(scenario))})


def coins(*counts, names="ABCDEFGHIJ", **rest):
    groups = [
        {"name": name, "successes": successes, "trials": trials}
        for name, (successes, trials) in zip(names, counts, strict=False)
    ]
    return {"model": "binomial", "groups": groups, **rest}


def test_the_pair_starts_from_the_control_and_follows_the_goal():
    tab = opened(coins((10, 100), (30, 100), names=["new", "old"], goal="min"))
    tab.send("tab:pair")
    assert tab.value("view.baseline") == "1"
    assert "new is better: lower than old" in tab.text()
    better = next(node for node in tab.elements() if node[1].get("class") == "card above")
    assert tab.text(better).startswith("Better99.9")


def test_a_broken_split_is_pointed_out():
    assert "too far from it for chance" in opened(coins((500, 21_201), (500, 18_799))).text()


def test_the_opening_prior_makes_no_winner(tab):
    for path, value in {
        "0.trials": 100_000,
        "0.successes": 200,
        "1.successes": 0,
        "1.trials": 20,
    }.items():
        tab.type(f"groups.{path}", value)
    assert tab.state.analysis.comparison.leader is None


def test_pooling_is_previewed_and_then_adopted(tab):
    tab.send("example", "pumps")
    tab.send("tab:pooling")
    assert tab.number_shown("new_group") == "0.38"  # of pooled-cases.json
    tab.send("pooling:use")
    assert links.decode(tab.address["s"]).pooling == "partial"


def test_the_slider_fixes_the_spread_and_an_empty_box_frees_it(tab):
    tab.send("example", "schools")
    tab.send("spread", 0, dragging=True)
    tab.send("spread", 0)
    # The precision-weighted mean of the eight, as in Bayesian Data Analysis.
    assert [fit.map for fit in tab.state.analysis.groups] == pytest.approx([7.686] * 8, abs=2e-3)
    tab.type("spread", "")
    assert tab.number_shown("new_group") == "7.8"


def test_with_too_few_groups_the_page_asks_for_a_prior():
    groups = [{"n": 1, "mean": 1, "sigma": 1}, {"n": 1, "mean": 5, "sigma": 2}]
    tab = opened({"model": "normal_mean", "pooling": "partial", "groups": groups})
    assert "State a proper prior" in tab.problems[0]
    tab.send("spread:way", "half_normal")
    tab.type("spread.sd", 2)
    assert not tab.problems
    assert links.decode(tab.address["s"]).spread == Normal(0, 2)


@pytest.mark.parametrize(("example", "median"), [("rats", 0.1286), ("schools", 7.84)])
def test_a_new_group_becomes_a_prior_that_can_be_made_robust(tab, example, median):
    tab.send("example", example)
    tab.follow("pooling:explore", Explore)
    prior = tab.state.scenario.prior
    assert prior.median == pytest.approx(median, rel=0.01)
    tab.send("prior:robust")
    assert len(tab.state.scenario.prior.components) == len(prior.components) + 1


def test_each_group_can_have_its_own_standard_error(tab):
    tab.send("example", "plants_sigma")
    tab.send("settings:apart")
    tab.type("groups.1.sigma", 2)
    assert [each.data.sigma for each in links.decode(tab.address["s"]).groups] == [0.6, 2, 0.6]


def test_standard_errors_come_from_a_table(tab):
    tab.upload(b"study,effect,se\nA,28.5,15\nB,8.1,10\nC,-3.2,16\n")
    tab.send("table.model", "normal_mean")
    tab.send("table.value", 1)
    tab.send("table.sigma:column", 2)
    tab.send("table:use")
    groups = tab.state.scenario.groups
    assert [(each.name, each.data.sigma) for each in groups] == [("A", 15), ("B", 10), ("C", 16)]


def listed(tab):
    names = (node for node in tab.elements() if node[1].get("name", "").startswith("list."))
    return [tab.text(node) for node in names]


def test_many_groups_can_be_searched_sorted_and_chosen(tab):
    tab.send("example", "rats")
    tab.send("tab:groups")
    tab.send("sort:mle")
    assert listed(tab)[0] == "Experiment 70"  # 9 of 24
    tab.send("groups:search", "MENT 7")
    assert listed(tab) == ["Experiment 70", "Experiment 71", "Experiment 7"]
    tab.send("list.70:choose")
    assert tab.value("groups.70.trials:typed") == "14"


def test_names_that_differ_only_in_the_middle_stay_apart():
    names = [f"Saint Mary's Hospital, ward {ward} of the northern campus" for ward in "ABCDEFGH"]
    labels = listed(opened(coins(*[(3, 10)] * 8, names=names)))
    assert all(f" {ward} " in label for ward, label in zip("ABCDEFGH", labels, strict=True))


@pytest.mark.parametrize(("example", "colours"), [("plants", 3), ("pumps", 1)])
def test_kept_curves_keep_their_groups_colours_and_none_is_dropped(tab, example, colours):
    tab.send("example", example)
    tab.send("pin")
    lines = [trace for trace in tab.figures[0]["data"] if "kept" in trace["name"].lower()]
    assert len({trace["line"]["color"] for trace in lines}) == colours
    heights = [[*np.frombuffer(b64decode(trace["y"]["bdata"])), np.nan] for trace in lines]
    peaks = np.nan_to_num(np.concatenate(heights)) > 0
    assert len(tab.state.pinned) == len(tab.state.scenario.groups)
    assert np.count_nonzero(np.diff(peaks.astype(int), prepend=0) == 1) >= len(tab.state.pinned)


def test_a_group_with_no_data_stands_last():
    tab = opened(coins((10, 100), (0, 0), (14, 100)))
    names = [node for node in tab.elements() if node[1].get("name", "").startswith("standings.")]
    assert [tab.text(node) for node in names] == ["C", "A", "B"]
    assert "(no data)" in tab.text()
