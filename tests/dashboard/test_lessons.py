import math
import re
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import plotly.data
import pytest
from scipy import integrate, stats

from estimation import Beta, Dirichlet, links
from estimation.charts.panel import Canvas
from estimation.dashboard.density.page import DensityPage
from estimation.dashboard.explore.page import Explore
from estimation.dashboard.lessons.page import Lessons
from estimation.dashboard.lessons.registry import LESSONS
from support.tab import Tab

STEPS = [(each.key, place + 1) for each in LESSONS for place in range(len(each.steps))]
POINTS = [4.1, 5.3, 4.8, 5.9, 5.2, 4.4]


def opened(lesson, step=1):
    return Tab(Lessons, {"lesson": lesson, "step": str(step)})


def revealed(lesson, step=1):
    tab = opened(lesson, step)
    if tab.named("guess:skip"):
        tab.send("guess:skip")
    return tab


def finding(tab):
    return tab.number_shown("finding")


def number(tab, name):
    return float(tab.number_shown(name).replace("−", "-").rstrip("%"))


def right_answer(tab):
    [answer] = [tab.text(node) for node in tab.elements() if node[1].get("class") == "right"]
    return answer.removesuffix(" ✓")


def sliders(tab):
    return [node[1] for node in tab.elements() if node[1].get("type") == "range"]


def carried(tab):
    return links.decode(tab.state.step.visit().address["s"])


def test_the_page_opens_on_the_first_lesson_with_something_to_move():
    tab = Tab(Lessons)
    assert tab.address == {"lesson": "likelihood"}
    assert tab.figures
    assert sliders(tab)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.key)
def test_every_lesson_asks_before_it_reveals(lesson):
    tab = opened(lesson.key)
    assert not any(node[1].get("class") == "finding" for node in tab.elements())
    tab.send("guess:0")
    assert finding(tab)


@pytest.mark.parametrize(("lesson", "step"), STEPS)
def test_every_step_answers_at_both_ends_of_every_slider(lesson, step):
    tab = revealed(lesson, step)
    assert tab.address.get("step", "1") == str(step)
    if tab.named("pin"):
        tab.send("pin")
    for slider in sliders(tab):
        drawn = []
        for end in ("max", "min"):
            tab.send(slider["name"], slider[end])
            drawn.append(tab.figures)
            described = " ".join(each["layout"]["meta"]["description"] for each in tab.figures)
            assert described
            assert not re.search(r"\b(nan|inf|None)\b", tab.text() + described)
            assert not tab.problems
            assert tab.state.step.visit().route is tab.state.step.opens_in
        assert drawn[0] != drawn[1]


@pytest.mark.parametrize(
    ("lesson", "step"),
    [("likelihood", 5), ("prior", 2), ("flat", 2), ("gaussian", 5), ("slots", 3)],
)
def test_a_pin_leaves_a_ghost(lesson, step):
    tab = revealed(lesson, step)
    tab.send("pin")
    tab.send(sliders(tab)[0]["name"], sliders(tab)[0]["max"])
    assert "kept" in tab.text().lower()
    tab.send("pin")
    assert "kept" not in tab.text().lower()


@pytest.mark.parametrize(
    "address",
    [{"lesson": "nope"}, {"step": "0"}, {"step": "²" * 5000}],
)
def test_a_bad_link_gets_a_message_and_the_first_lesson(address):
    tab = Tab(Lessons, address)
    assert "There is no" in tab.text()
    assert tab.address == {"lesson": "likelihood"}
    tab.send("step:next")
    assert "There is no" not in tab.text()


def test_a_link_with_a_bad_step_opens_its_lesson():
    tab = opened("slots", 4)
    assert "There is no step “4”" in tab.text()
    assert tab.address == {"lesson": "slots"}


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.key)
def test_a_lessons_own_tab_stays_in_the_lesson(lesson):
    tab = opened(lesson.key, 2)
    tab.send(f"lesson:{lesson.key}")
    assert not tab.reply.get("effects")
    assert tab.address == {"lesson": lesson.key}


def test_next_walks_through_every_step_and_back_returns():
    tab = Tab(Lessons)
    for lesson, step in STEPS[1:]:
        tab.send("step:next")
        assert (tab.address["lesson"], int(tab.address.get("step", 1))) == (lesson, step)
    assert tab.named("step:next")[1]["disabled"]
    tab.send("lesson:prior")
    tab.send("step:back")
    assert tab.address == {"lesson": "likelihood", "step": "5"}


def test_a_guess_is_marked_once_and_only_against_its_own_question():
    tab = opened("prior")
    tab.send("guess:0")
    tab.send("guess:1")
    assert (tab.number_shown("mark"), right_answer(tab)) == ("Not quite.", "The loaded one")
    tab.send("groups.0.successes", 2)
    assert (tab.number_shown("mark"), right_answer(tab)) == ("", "The fair one")
    tab.send("step:reset")
    tab.send("guess:1")
    assert tab.number_shown("mark") == "Right."


def test_a_value_that_a_lesson_cannot_use_stays_with_its_reason():
    tab = revealed("prior")
    tab.type("groups.0.successes", "11")
    assert tab.problems == ["Heads in 10 can be at most 10."]
    assert tab.value("groups.0.successes:typed") == "11"
    assert "7 heads in 10" in tab.text()


def test_no_die_beats_the_mle():
    tab = revealed("likelihood", 2)
    assert "(1/3, 1/6, 1/6, 0, 1/6, 1/6)" in tab.text()
    assert number(tab, "best") == pytest.approx(4 / 6**6, rel=1e-3)
    assert number(tab, "score") == pytest.approx(1 / 6**6, rel=2e-3)
    tab.send("shares.3", 0)
    assert number(tab, "score") == pytest.approx(1 / 5**6, rel=1e-3)
    tab.type("shares.0", "1/3")
    assert "ties" in finding(tab)
    tab.send("shares.3", 1)
    assert "scores 0" in finding(tab)


def test_a_prior_makes_a_four_possible():
    assert "impossible" in finding(revealed("likelihood", 4))
    assert f"{(5 / 6) ** 6:.1%}" in finding(revealed("likelihood", 4))
    tab = revealed("likelihood", 5)
    assert f"{1 / 12:.3}" in finding(tab)
    tab.type("prior.alpha", 4)
    assert f"{3 / 24:.3}" in finding(tab)
    assert carried(tab).prior == Dirichlet((4,) * 6)


def test_the_loaded_coin():
    assert re.search(r"0\.1172 .* 0\.2150 .* 0\.7\.", finding(revealed("prior")))
    tab = revealed("prior", 2)
    assert re.search(r"0\.09375 .* 0\.0430.* MAP is 0\.5.* 0\.7\.", finding(tab))
    tab.send("prior.weights.1", 0.5)
    assert "MAP is 0.6" in finding(tab)
    # The odds are 1 to 4, times 1.2 for each head and 0.8 for each tail.
    needed = next(heads for heads in range(11) if 1.2**heads * 0.8 ** (10 - heads) > 4)
    assert right_answer(revealed("prior", 3)) == str(needed)


def test_the_logs_add_and_the_markers_meet():
    expected = stats.beta.logpdf(0.4, 6, 6) + stats.binom.logpmf(8, 10, 0.4)
    assert number(revealed("flat"), "sum") == pytest.approx(expected, abs=0.005)
    tab = revealed("flat", 2)
    assert number(tab, "map") == 13 / 20
    tab.type("prior.alpha", 1)
    assert (number(tab, "map"), number(tab, "gap")) == (0.8, 0)
    tab = revealed("flat", 3)
    tab.type("groups.0.trials", 1000)
    assert number(tab, "gap") == pytest.approx(0.8 - 805 / 1010, rel=0.02)


def test_the_gaussian_is_scored_and_its_slopes_vanish():
    tab = revealed("gaussian", 2)
    tab.type("mean", 5)
    tab.type("variance", 0.25)
    assert number(tab, "score") == pytest.approx(stats.norm.logpdf(POINTS, 5, 0.5).sum(), abs=5e-4)
    tab = revealed("gaussian", 3)
    tab.send("top")
    assert tab.text().count("= 0.00") == 2
    assert f"{stats.tvar(POINTS, ddof=0):.3f}" in finding(tab)


def test_the_product_underflows_where_the_lesson_says():
    heights = stats.norm.pdf(POINTS, *stats.norm.fit(POINTS)).tolist() * 250
    tab = revealed("gaussian", 4)
    first = int(re.search(r"At point (\d+)", finding(tab))[1])
    assert math.prod(heights[: first - 1]) > math.prod(heights[:first]) == 0
    tab.send("groups.0.n", first)
    assert number(tab, "product") == 0
    assert number(tab, "sum") == pytest.approx(sum(map(math.log, heights[:first])), abs=0.01)


def test_only_the_posteriors_tell_the_machines_apart():
    assert "Both MAPs are 0.667" in finding(revealed("slots"))
    tab = revealed("slots", 2)
    assert re.search(r"Beta\(5, 3\).*Beta\(83, 42\)", finding(tab))
    odds = 1.34 ** (81 - 3) * 0.66 ** (40 - 1)
    assert f"is B, with probability {odds / (1 + odds):.2%}" in finding(tab)
    tab.send("groups.1.successes", 60)
    assert right_answer(tab) == "A"
    scenario = carried(tab)
    assert (scenario.prior, scenario.groups[1].data.successes) == (Beta(2, 2), 60)


def test_a_good_prior_helps_and_a_bad_one_hurts():
    tab = revealed("repeated", 2)
    assert number(tab, "mle") == pytest.approx(math.sqrt(0.6 * 0.4 / 20), abs=5e-4)
    assert "hurts" in finding(tab)
    tab.send("peak", 0.6)
    assert number(tab, "map") == pytest.approx(math.sqrt(0.6 * 0.4 * 20) / 36, abs=5e-4)
    assert "helps" in finding(tab)


@pytest.mark.parametrize("peak", [0, 0.3, 0.5, 1])
def test_the_two_promises_hold_for_any_prior(peak):
    tab = revealed("repeated", 5)
    tab.send("peak", peak)
    assert number(tab, "credible") == 95 < number(tab, "confidence")
    confidence, credible = re.findall(r"width of (0\.\d\d)", tab.text())
    assert credible < confidence


@pytest.mark.parametrize(("lesson", "step"), STEPS)
def test_a_copied_link_holds_the_sliders_and_asks_again(lesson, step):
    tab = revealed(lesson, step)
    for slider in sliders(tab)[: len(tab.state.step.sliders)]:
        third = round((slider["max"] - slider["min"]) / slider["step"] / 3)
        tab.send(slider["name"], round(slider["min"] + third * slider["step"], 9))
    address = dict(parse_qsl(urlsplit(tab.named("share:link")[1]["data-copy"]).query))
    assert set(address) <= set(Lessons.parameters)
    other = Tab(Lessons, address)
    if tab.named("guess:0"):
        other.send("guess:skip")
    assert finding(other) == finding(tab)


@pytest.mark.parametrize("value", ["11", "2.5", "many", "nan"])
def test_a_link_with_a_bad_slider_names_it_and_opens_the_step(value):
    tab = Tab(Lessons, {"lesson": "prior", "step": "3", "groups.0.successes": value})
    assert "“Heads in 10” was not used" in tab.text()
    assert tab.address == {"lesson": "prior", "step": "3"}


def test_work_on_a_step_outlasts_leaving_it_and_a_reset_can_be_undone():
    tab = revealed("prior")
    tab.send("groups.0.successes", 2)
    before = finding(tab)
    for name in ("step:next", "step:back", "step:reset", "undo"):
        tab.send(name)
    assert finding(tab) == before


def test_the_index_leads_to_every_step():
    tab = Tab(Lessons, {"lesson": "all"})
    assert all(tab.named(f"lesson:{lesson}:{step}") for lesson, step in STEPS)
    tab.send("lesson:density:4")
    assert tab.address == {"lesson": "density", "step": "4"}
    tab.send("index")
    assert tab.address == {"lesson": "all"}
    tab.send("index")
    assert tab.address == {"lesson": "density", "step": "4"}


@pytest.mark.parametrize("sd", [0.3, 0.6, 2])
def test_the_bandwidth_and_its_score_are_in_centimetres(sd):
    lengths = plotly.data.iris()["petal_length"].to_numpy()
    tab = revealed("density")
    tab.type("bandwidth", sd)
    curve = tab.state.step.scene(Canvas()).figure["data"][-1]
    assert curve["y"] == pytest.approx(
        stats.norm.pdf(curve["x"][:, None], lengths, sd).mean(1), abs=1e-3
    )
    # The page leaves out whole folds, which scores a little lower. Standard units add 0.57.
    bumps = stats.norm.pdf(lengths[:, None], lengths, sd)
    left_out = np.log((bumps.sum(1) - bumps.diagonal()) / 149).mean()
    assert -float(re.search(r"Yours has −([\d.]+\d)", finding(tab))[1]) == pytest.approx(
        left_out, abs=0.04
    )


@pytest.mark.parametrize("step", range(1, 6))
def test_the_density_lesson_opens_in_density(step):
    tab = opened("density", step)
    wanted = tab.state.step.visit().address
    tab.follow("step:open", DensityPage)
    assert tab.figures
    assert (tab.address["columns"], tab.address.get("tab", "fits")) == (
        wanted["columns"],
        wanted["tab"],
    )


def test_the_elbo_and_kl_add_up_to_the_evidence_of_the_stated_data_and_prior():
    tab = revealed("variational")
    assert re.search(r"3 heads in 15 flips.* 0\.5 with an SD of 0\.25", tab.text())
    prior = stats.truncnorm(-2, 2, 0.5, 0.25)
    evidence, _ = integrate.quad(lambda x: prior.pdf(x) * stats.binom.pmf(3, 15, x), 0, 1)
    for centre in (-3, -1, 1):
        tab.send("q.mean", centre)
        assert number(tab, "elbo") + number(tab, "kl") == pytest.approx(
            math.log(evidence), abs=2e-3
        )


@pytest.mark.parametrize("step", [2, 3, 4])
def test_a_replay_climbs_and_stops(step):
    tab = revealed("variational", step)
    elbos = [number(tab, "elbo")]
    while tab.named("beat"):
        tab.send("beat", dragging=True)
        elbos.append(number(tab, "elbo"))
    assert len(elbos) > 3
    assert elbos == sorted(elbos)
    assert not tab.session.dragging
    tab.send("replay")
    assert number(tab, "elbo") == elbos[0]


def test_each_loss_has_its_own_best_guess():
    posterior = stats.beta(2, 6)
    for step, power in ((2, 2), (3, 1)):
        expected = posterior.expect(lambda x, power=power: abs(x - 0.4) ** power)
        assert number(revealed("single", step), "loss") == pytest.approx(expected, rel=3e-3)
    tab = revealed("single", 5)
    assert f"{posterior.ppf(3 / 4):.3f}, above" in finding(tab)
    assert (carried(tab).questions.loss, carried(tab).questions.cost) == ("lopsided", 3)


@pytest.mark.parametrize("orders", [3, 6, 40])
def test_the_map_of_the_odds_is_not_the_odds_of_the_map(orders):
    tab = revealed("single", 6)
    tab.type("groups.0.trials", orders)
    # The odds are beta prime, with its mode at (α − 1) / (β + 1).
    assert f"that is {1 / (orders - 1):.3f}" in tab.text()
    assert f"to the left, at {1 / (orders + 1):.3f}" in finding(tab)


@pytest.mark.parametrize(("step", "name"), [(3, "decision"), (6, "scale")])
def test_the_lesson_on_losses_opens_the_matching_tab_of_explore(step, name):
    tab = opened("single", step)
    tab.follow("step:open", Explore)
    assert tab.named(f"content:{name}")
