import json

import pytest
from scipy import stats

from estimation import Beta, Discrete, Scenario, links
from estimation.dashboard.explore.page import Explore
from estimation.dashboard.widgets.slider_scales import scale_for
from estimation.distributions import FAMILIES
from estimation.fields import count, location, shape
from estimation.inference.update import families_for
from estimation.models import MODELS
from estimation.scenario.examples import EXAMPLES
from support.tab import Tab

TABS = ("steps", "updating", "prediction", "sensitivity")


@pytest.fixture
def tab():
    return Tab(Explore)


def linked(tab):
    return links.decode(tab.address["s"])


def test_it_opens_on_seven_in_ten(tab):
    low, high = stats.beta(9, 5).interval(0.95)
    assert (tab.number_shown("mle"), tab.number_shown("map")) == ("0.700", "0.667")
    assert tab.number_shown("equal-tailed") == f"{low:.3f} to {high:.3f}"


@pytest.mark.parametrize("model", MODELS)
def test_every_model_draws_every_tab_under_every_prior(tab, model):
    tab.send("model", model)
    assert isinstance(linked(tab).prior, MODELS[model].conjugate)
    for family in families_for(MODELS[model]):
        tab.send("prior.family", family.family)
        for title in TABS:
            tab.send(f"tab:{title}")
            assert not tab.problems
            assert isinstance(linked(tab).prior, FAMILIES[family.family])
            assert tab.figures[0]["data"]


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        ("groups.0.successes", "11", "11 successes in 10 trials"),
        ("groups.0.trials", "2.5", "whole"),
        ("groups.0.trials", "1e13", "10^12"),
        ("prior.alpha", "0", "greater than 0"),
        ("prior.beta", "two", "“two”"),
        ("level", "", "needs a number"),
    ],
)
def test_bad_input_gets_a_message_and_everything_stays(tab, path, text, cause):
    tab.type("prior.beta", "3")
    before, valid = tab.address, tab.value(f"{path}:typed")
    tab.type(path, text)
    [problem] = tab.problems
    assert cause in problem
    assert tab.value(f"{path}:typed") == text
    assert tab.address == before
    tab.type(path, valid)
    assert not tab.problems
    assert linked(tab).prior == Beta(2, 3)


def test_a_damaged_link_is_named():
    assert "damaged" in Tab(Explore, {"s": "eJwlzc0KwjAQ"}).text()


def test_switching_model_and_back_loses_nothing(tab):
    tab.send("groups.0.values", "HHT")
    tab.type("prior.alpha", "oops")
    tab.send("model", "poisson")
    assert not tab.problems
    tab.send("model", "binomial")
    assert (tab.value("groups.0.values"), tab.value("prior.alpha:typed")) == ("HHT", "oops")


def test_pasted_values_travel_in_the_link_until_the_sliders_leave_them(tab):
    tab.send("groups.0.values", "HTTHH")
    assert linked(tab).groups[0].data.values.tolist() == [1, 0, 0, 1, 1]
    tab.send("groups.0.successes", 1)
    assert linked(tab).to_dict()["groups"] == [{"name": "A", "successes": 1, "trials": 5}]
    tab.send("groups.0:restore")
    assert tab.number_shown("mle") == "0.600"


def test_die_rolls_keep_the_face_that_never_came(tab):
    tab.send("model", "categorical")
    for half_typed in ("1, 3, 66", "1, 3, 6, 6"):
        tab.send("groups.0.values", half_typed)
    assert linked(tab).groups[0].data.counts == (1, 0, 1, 0, 0, 2)


def test_new_labels_bring_new_categories_and_the_prior_follows(tab):
    tab.send("model", "categorical")
    tab.send("groups.0.values", "red\nblue\nred")
    tab.send("labels", "green, red, blue")
    scenario = linked(tab)
    assert scenario.groups[0].data.counts == (0, 2, 1)
    assert len(scenario.prior.alpha) == 3


def test_a_discrete_prior_takes_a_longer_list(tab):
    tab.send("example", "loaded")
    assert "0.09375" in tab.text()
    tab.type("prior.values", "0.5, 0.6, 0.7")
    assert linked(tab).prior == Discrete((0.5, 0.6, 0.7), (0.8, 0.2, 0.5))


def test_a_typed_value_widens_the_slider(tab):
    tab.type("prior.alpha", "54321")
    slider = tab.named("prior.alpha")[1]
    assert slider["value"] < slider["max"]
    tab.send("prior.alpha", slider["value"])
    assert linked(tab).prior.alpha == 54321


@pytest.mark.parametrize("value", [0, 1, 7, 12345, 10**12])
@pytest.mark.parametrize(
    "field", [count("n"), shape("α"), location("μ")], ids=lambda each: each.label
)
def test_a_track_holds_its_value_and_only_allowed_ones(field, value):
    value = max(value, field.low)
    track = scale_for(field, value, field.span)
    assert track.value(track.position(value)) == value
    low, high, _ = track.bounds
    assert field.low <= track.value(low) < track.value(high) <= field.high


@pytest.mark.parametrize(
    ("successes", "trials"), [(7, 10), (10, 10), (84, 1000), (3, 10**6), (99, 999)]
)
def test_successes_never_sit_to_the_right_of_trials(tab, successes, trials):
    tab.type("groups.0.trials", trials)
    tab.type("groups.0.successes", successes)
    first, second = (tab.named(f"groups.0.{name}")[1] for name in ("successes", "trials"))
    assert 0.1 < first["value"] / first["max"] <= second["value"] / second["max"] < 1


def test_a_narrow_range_gets_sliders_on_its_own_scale(tab):
    tab.send("prior:way", "range")
    tab.type("prior.from", "0.0001")
    tab.type("prior.to", "0.001")
    for end in ("from", "to"):
        slider = tab.named(f"prior.{end}")[1]
        assert slider["max"] < 0.01
        assert slider["step"] <= 0.00002


def test_the_trials_slider_stops_at_the_successes(tab):
    tab.send("groups.0.trials", 0)
    assert tab.value("groups.0.trials:typed") == "7"


def test_axes_keep_still_in_a_drag_and_the_link_waits_for_its_end(tab):
    tab.type("groups.0.trials", "100")
    tab.type("groups.0.successes", "50")

    def axes():
        return [tab.figures[0]["layout"][axis]["range"] for axis in ("xaxis", "yaxis")]

    tab.type("prior.alpha", "400")
    tab.type("prior.beta", "400")
    before, held = tab.address, axes()
    # A tenth of the prior leaves a posterior half as tall, which at rest gets a new axis.
    tab.send("prior:way", "average")
    worth = tab.value("prior.worth") - 64
    tab.send("prior.worth", worth, dragging=True)
    assert (axes(), tab.address) == (held, before)
    tab.send("prior.worth", worth)
    assert axes()[1][1] < 0.75 * held[1][1]


def test_three_in_a_million_is_framed_and_has_its_digits(tab):
    tab.type("groups.0.trials", "1000000")
    tab.type("groups.0.successes", "3")
    assert tab.figures[0]["layout"]["xaxis"]["range"][1] < 3e-5
    assert tab.number_shown("mle") == "0.00000300"


def test_saving_and_opening_a_file(tab):
    tab.send("example", "gaussian")
    saved = tab.download("scenario:save")
    assert json.loads(saved)["version"] == 1
    other = Tab(Explore)
    other.upload("{}")
    assert "“model” is missing" in other.text()
    other.upload(saved)
    assert (
        Scenario.from_json(other.download("scenario:save")).to_dict()
        == EXAMPLES["gaussian"].scenario.to_dict()
    )
    assert linked(other).values_held == 0


def test_a_prior_in_words(tab):
    for way in ("range", "average", "fields", "range"):
        tab.send("prior:way", way)
        assert linked(tab).prior == Beta(2, 2)
    tab.type("prior.from", "0.3")
    tab.type("prior.to", "0.7")
    assert linked(tab).prior.alpha == pytest.approx(8.001, abs=1e-3)
    tab.send("prior:way", "average")
    tab.type("prior.average", "0.25")
    tab.type("prior.worth", "40")
    assert linked(tab).prior == Beta(10, 30)
    tab.type("prior.average", "2")
    assert "between 0 and 1" in tab.problems[0]


def test_conflict_is_noticed_and_a_robust_prior_gives_way(tab):
    tab.type("prior.beta", "200")
    assert "Prior and data conflict" in tab.text()
    tab.send("prior:robust")
    assert tab.number_shown("map") == "0.700"


@pytest.mark.parametrize("family", ["beta", "laplace", "mixture", "discrete"])
def test_the_posterior_becomes_the_prior_and_the_data_count_once(tab, family):
    tab.send("prior.family", family)
    before = tab.state.analysis.groups[0].posterior
    tab.send("prior:next")
    reopened = Tab(Explore, tab.address).state.analysis.groups[0]
    assert reopened.data.trials == 0
    assert reopened.posterior.equal_tailed() == pytest.approx(before.equal_tailed())


def test_a_demo_can_be_repeated_from_its_link(tab):
    for name in ("tab:updating", "view.secret", "draw:100", "draw:10"):
        tab.send(name)
    assert not tab.named("view.truth.0")
    assert "Truth" not in [trace["name"] for trace in tab.figures[1]["data"]]
    assert tab.number_shown("step").startswith("After the data given and 110 more observations")
    assert Tab(Explore, tab.address).number_shown("step") == tab.number_shown("step")


def test_the_scrubber_goes_through_pasted_observations(tab):
    tab.send("groups.0.values", "HHTH")
    tab.send("tab:updating")
    tab.send("updating.step", 2)
    assert "MLE 1.000, MAP 0.750" in tab.number_shown("step")


def test_an_improper_prior_has_no_bayes_factor(tab):
    tab.send("model", "poisson")
    tab.send("tab:sensitivity")
    assert "Bayes factors are undefined" in tab.text()


def test_a_file_s_values_stay_out_of_the_link_while_the_draft_is_invalid(tab):
    tab.upload(json.dumps({"model": "normal", "groups": [{"values": [51, 61, 70]}]}))
    tab.type("level", "abc")
    tab.send("groups.0.values", "")
    assert linked(tab).values_held == 0


def test_an_outdated_result_cannot_become_a_prior(tab):
    tab.send("example", "slots")
    tab.type("level", "abc")
    tab.send("groups.0:remove")
    tab.send("prior:next")
    tab.type("level", "0.9")
    assert linked(tab).to_dict()["groups"] == [{"name": "B", "successes": 81, "trials": 121}]


def test_suggested_values_follow_the_data_until_they_are_set(tab):
    tab.send("example", "gaussian")
    tab.send("tab:hypothesis")
    assert linked(tab).to_dict()["view"] == {"tab": "hypothesis"}
    tab.send("groups.0.values", "1100 1102 1099")
    tab.send("prior.family", "jeffreys")
    assert 1090 < float(tab.value("view.null:typed")) < 1101


def test_history_keeps_only_the_latest_long_lists(tab):
    addresses = []
    for heads in range(1, 5):
        tab.send("groups.0.values", "H" * heads + "T" * 900_000)
        addresses.append(tab.address)
    held = []
    for address in addresses[::-1]:
        tab.go(Explore, address)
        held.insert(0, tab.state.analysis.scenario.values_held)
    assert held == [0, 900_002, 900_003, 900_004]


def test_emptying_the_box_brings_the_typed_totals_back(tab):
    tab.send("groups.0.values", "H")
    tab.send("groups.0.values", "")
    assert str(linked(tab).groups[0].data) == "7 successes in 10 trials"


def test_a_possible_heading_among_labels_can_be_left_out(tab):
    tab.send("model", "categorical")
    tab.send("groups.0.values", "colour\nred\nblue\nred")
    tab.send("groups.0:heading")
    assert linked(tab).groups[0].data.labels == ("red", "blue")


def test_a_known_sigma_that_the_data_belie_is_pointed_out(tab):
    tab.send("model", "normal_mean")
    assert "Check σ" not in tab.text()
    tab.send("groups.0.values", "1.0 2.8 0.4 3.3 1.9 2.5 1.1")
    assert "Check σ" in tab.text()


def test_the_axis_follows_a_drag_that_goes_far_out_and_back(tab):
    tab.send("model", "poisson")
    for position in (tab.named("groups.0.events")[1]["max"], 3):
        tab.send("groups.0.events", position, dragging=True)
    dragged = tab.figures[0]["layout"]["xaxis"]["range"][1]
    assert dragged <= 4.01 * Tab(Explore, tab.address).figures[0]["layout"]["xaxis"]["range"][1]


def test_the_notice_of_a_conflict_follows_the_prior_and_the_data():
    tab = Tab(Explore)
    for path, value, conflicts in (
        ("prior.beta", 200, True),
        ("level", 0.5, True),
        ("groups.0.successes", 0, False),
        ("prior.alpha", 900, True),
    ):
        tab.type(path, value)
        assert ("Prior and data conflict" in tab.text()) == conflicts
