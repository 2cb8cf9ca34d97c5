import numpy as np
import pytest

from estimation import Scenario, links
from estimation.dashboard.compare.page import Compare
from estimation.dashboard.explore.page import Explore
from tests.support.tab import Tab

ORDINARY = [2, 3, 1, 4, 2, 3, 0, 2, 5, 3, 2, 1]


def opened(page, *groups):
    content = {"model": "poisson", "groups": [{"values": values} for values in groups]}
    return Tab(page, {"s": links.encode(Scenario.from_dict(content))})


def first(tab):
    return tab.state.scenario.groups[0].data


@pytest.mark.parametrize("page", [Explore, Compare])
def test_a_failed_check_is_noticed_and_the_row_can_be_capped(page):
    tab = opened(page, [*ORDINARY, 400], ORDINARY)
    tab.send("check:open")
    assert "row 13 (400)" in tab.text()
    tab.send("check:cap")
    assert (first(tab).events, first(tab).dispersion) == (sum(ORDINARY) + 5, 1)
    assert tab.number_shown("check") == "The rows look like what the model expects."


def test_the_factor_can_be_set_to_one_and_back():
    values = [*ORDINARY, 400]
    tab = opened(Explore, values)
    tab.send("check:plain")
    assert links.decode(tab.address["s"]).groups[0].data.dispersion == 1
    assert "too narrow" in tab.text()
    tab.send("groups.0:dispersion")
    assert first(tab).dispersion == pytest.approx(np.var(values, ddof=1) / np.mean(values), 1e-3)


def test_rows_that_fit_add_nothing_to_the_page():
    assert not opened(Explore, ORDINARY).named("check:open")


def test_many_pasted_categories_are_not_outweighed_by_an_examples_prior():
    tab = Tab(Explore)
    tab.send("model", "categorical")
    tab.send("groups.0.values", "\n".join(["usual"] * 700 + [f"w{n}" for n in range(300)]))
    result = tab.state.analysis.groups[0]
    estimate = result.estimate(result.data.parameters.index("usual"))
    assert [estimate.map, estimate.mean] == pytest.approx([0.7, 0.7], abs=0.002)


def test_after_a_reload_the_check_names_the_file_whose_rows_it_needs():
    tab = Tab(Explore)
    tab.upload("calls\n" + "\n".join(map(str, ORDINARY)), "week.csv")
    tab.send("table.model", "poisson")
    tab.send("table:use")
    tab.send("tab:check")
    assert "The check needs the single rows of week.csv." in Tab(Explore, tab.address).text()


def test_impossible_values_of_a_prior_are_pointed_out_where_they_were_typed():
    tab = Tab(Explore)
    tab.send("prior.family", "discrete")
    tab.send("prior.values:typed", "1/2, 80, 20")
    [problem] = tab.problems
    assert "20, 80" in problem
