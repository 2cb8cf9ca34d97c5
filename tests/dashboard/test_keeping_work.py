"""Nothing that a user entered is lost, moved or replaced without a word."""

import json

import pytest

from estimation import Beta, Discrete, Mixture, links
from estimation.dashboard.compare.page import Compare
from estimation.dashboard.explore.page import Explore
from estimation.dashboard.runtime.elements import Action, actions_in, button, element
from support.tab import Tab


def opened(page=Explore, **scenario):
    tab = Tab(page)
    tab.upload(json.dumps(scenario), "scenario.json")
    return tab


def linked(tab):
    return links.decode(tab.address["s"])


def type_slowly(tab, name, text):
    """With a pause after every key."""
    for end in range(len(text) + 1):
        tab.send(name, text[:end], typing=True)
    tab.send(name, text)


def counts(tab):
    data = linked(tab).groups[0].data
    return dict(zip(data.labels, data.counts, strict=True))


@pytest.mark.parametrize(
    ("text", "values", "weights"),
    [
        ("0.4, 0.5, 0.9", (0.4, 0.5, 0.9), (0.7, 0.2, 0.1)),
        ("0.2, 0.8", (0.2, 0.8), (0.7, 0.1)),
        ("0.1, 0.2, 0.5, 0.8", (0.1, 0.2, 0.5, 0.8), (0.333, 0.7, 0.2, 0.1)),
    ],
)
def test_retyping_a_discrete_prior_s_values_keeps_the_weights(text, values, weights):
    prior = {"family": "discrete", "values": [0.2, 0.5, 0.8], "weights": [0.7, 0.2, 0.1]}
    tab = opened(model="binomial", prior=prior, groups=[{"successes": 1, "trials": 2}])
    type_slowly(tab, "prior.values:typed", text)
    assert linked(tab).prior == Discrete(values, weights)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("wolves, lions, tiger, bears", {"wolves": 0, "lions": 3, "tiger": 2, "bears": 1}),
        ("lions, wolves, tiger, bears", {"lions": 3, "wolves": 0, "tiger": 2, "bears": 1}),
        ("bears, lions", {"bears": 1, "lions": 3}),
        ("Löwen, Tiger, Bären", {"Löwen": 3, "Tiger": 2, "Bären": 1}),
        ("elk, lions, pumas, bears", {"elk": 0, "lions": 3, "pumas": 2, "bears": 1}),
    ],
)
def test_counts_follow_their_categories_through_an_edit(text, expected):
    tab = Tab(Explore)
    tab.send("example", "preserve")
    type_slowly(tab, "labels", text)
    assert counts(tab) == expected


def test_a_name_can_be_typed_through_another_group_s():
    names = ["North", "South", "East", "Centre", "West"]
    groups = [{"name": name, "successes": 1, "trials": 2} for name in names]
    tab = opened(Compare, model="binomial", groups=groups)
    tab.send("groups:open", 1)
    tab.send("groups.1.name", "West")
    assert tab.problems == ["Another group is called “West”."]
    type_slowly(tab, "groups.1.name", "West 2")
    assert [group.name for group in linked(tab).groups] == ["North", "West 2", *names[2:]]


@pytest.mark.parametrize("imperfect", ["one three six", "roll: x, y", "1; 3; 66; a"])
def test_an_imperfect_paste_costs_a_die_neither_its_faces_nor_their_prior(imperfect):
    tab = Tab(Explore)
    tab.send("example", "die")
    tab.type("prior.alpha.3", "9")
    tab.send("groups.0.values", imperfect)
    tab.send("groups.0.values", "1, 3, 6")
    assert counts(tab) == {"1": 1, "2": 0, "3": 1, "4": 0, "5": 0, "6": 1}
    assert linked(tab).prior.alpha == (2, 2, 2, 9, 2, 2)


def twice(tab, name):
    """Both clicks leave before the first is answered."""
    events = [{"number": tab.number + place, "name": name} for place in (1, 2)]
    tab.number += 2
    tab.conversation.receive({"token": tab.reply["token"], "events": events})
    tab.refresh()


def test_a_double_click_removes_one_group_and_adds_one_vague_part():
    tab = Tab(Explore)
    twice(tab, "prior:robust")
    assert linked(tab).prior == Mixture((Beta(2, 2), Beta(1, 1)), (0.8, 0.2))
    tab.send("prior:add")
    twice(tab, "prior.components.0:remove")
    assert len(linked(tab).prior.components) == 2
    tab = Tab(Compare)
    tab.send("example", "plants")
    twice(tab, "groups.0:remove")
    assert [group.name for group in linked(tab).groups] == ["Treatment 1", "Treatment 2"]


def test_measurements_come_along_between_the_two_normal_models():
    tab = Tab(Explore)
    tab.send("model", "normal")
    tab.send("groups.0.values", "101, 103, 108")
    tab.type("prior.mean", "100")
    tab.send("model", "normal_mean")
    assert linked(tab).groups[0].data.values.tolist() == [101, 103, 108]
    assert "Set it to the value you know" in tab.text()
    assert tab.number_shown("map") == tab.number_shown("mle")
    tab.send("groups.0.values", "101, 103, 108, 99")
    tab.send("model", "normal")
    assert (linked(tab).groups[0].data.n, linked(tab).prior.mean) == (4, 100)


def test_a_summary_that_the_other_model_cannot_take_is_set_aside_with_a_word():
    tab = opened(model="normal_mean", sigma=2, groups=[{"n": 9, "mean": 40}])
    tab.send("model", "normal")
    assert "Choose “Normal: σ known” again" in tab.text()
    tab.send("model", "normal_mean")
    assert linked(tab).groups[0].data.mean == 40


def test_showing_a_scenario_on_another_page_says_what_it_replaced():
    tab = Tab(Explore)
    tab.type("groups.0.trials", "33")
    tab.follow("page.compare", Compare)
    tab.follow("scenario:across", Explore)
    assert len(linked(tab).groups) == 2
    assert "Undo brings that back" in tab.text()
    tab.send("undo")
    assert linked(tab).groups[0].data.trials == 33


def test_a_look_at_another_family_keeps_an_earlier_posterior():
    tab = Tab(Explore)
    tab.send("prior.family", "laplace")
    tab.send("prior:next")
    before = linked(tab).prior
    tab.send("prior.family", "beta")
    tab.send("prior.family", "updated")
    assert linked(tab).prior == before


def test_nothing_is_saved_or_shared_while_a_field_is_invalid():
    tab = Tab(Explore)
    tab.type("prior.alpha", "oops")
    tab.type("prior.beta", "7")
    tab.send("scenario:save")
    tab.send("share")
    assert (tab.reply["effects"], tab.named("share:link")) == ([], None)
    assert "Nothing was saved" in tab.text()


def test_what_a_prior_is_worth_follows_sigma():
    prior = {"family": "normal", "mean": 0, "sd": 1}
    tab = opened(model="normal_mean", sigma=2, prior=prior, groups=[{"n": 1, "mean": 0}])
    tab.send("prior:way", "average")
    assert tab.value("prior.worth:typed") == "4"
    tab.type("sigma", "10")
    assert (tab.value("prior.worth:typed"), linked(tab).prior.sd) == ("100", 1)


def test_a_bad_value_in_a_tab_holds_up_nothing_else():
    tab = Tab(Compare)
    tab.send("tab:odd_one_out")
    for key, text in (("ordinary", "7"), ("special", "x")):
        tab.type(f"view.{key}", text)
    assert len(tab.problems) == 2
    tab.send("tab:groups")
    tab.type("prior.alpha", "5")
    assert (tab.problems, linked(tab).prior.alpha) == ([], 5)
    tab.send("tab:odd_one_out")
    assert tab.value("view.ordinary:typed") == "7"


def test_a_new_group_has_no_data():
    tab = Tab(Compare)
    tab.send("groups:add")
    assert linked(tab).groups[2].data.trials == 0
    assert tab.state.analysis.comparison.winner is None


def test_a_drag_or_a_spell_of_typing_is_one_step_to_undo():
    tab = Tab(Explore)
    type_slowly(tab, "groups.0.trials:typed", "1000")
    for position in (80, 90, 100):
        tab.send("prior.alpha", position, dragging=True)
    tab.send("prior.alpha", 100)
    dragged = tab.address
    tab.send("undo")
    assert (linked(tab).prior, linked(tab).groups[0].data.trials) == (Beta(2, 2), 1000)
    tab.send("undo")
    assert tab.named("undo")[1]["disabled"]
    tab.send("redo")
    tab.send("redo")
    assert tab.address == dragged


def test_back_restores_what_a_link_cannot_hold_and_can_be_undone():
    tab = opened(model="normal", groups=[{"values": [1, 2, 4]}])
    before = tab.address
    tab.send("example", "coin")
    tab.go(Explore, before)
    assert tab.state.scenario.values_held == 3
    tab.send("undo")
    assert linked(tab).model.name == "binomial"


def test_two_controls_cannot_share_a_name():
    shared = Action("pick", print)
    assert list(actions_in(element("p", [element("a", name=shared)] * 2))) == ["pick"]
    with pytest.raises(ValueError, match="Two controls are named go"):
        actions_in(element("p", button("go", "Here", print), button("go", "There", print)))
