"""The Pooling tab: each estimate drawn toward the rest, the population, and a new group."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from estimation.analysis import PooledAnalysis, population_of
from estimation.charts import pooling as charts
from estimation.charts.crowd import POINTS
from estimation.charts.parts import Figure
from estimation.dashboard import widgets
from estimation.dashboard.compare.group_list import MOST_LIVE, chosen_group
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.editor.pooling import pooled, span_of
from estimation.dashboard.editor.toolbar import handed_to
from estimation.dashboard.editor.work import Work
from estimation.dashboard.runtime.effects import Visit
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.runtime.routes import EXPLORE
from estimation.errors import InputError
from estimation.formatting import level_percent, plain
from estimation.inference.pooling.summaries import Curve, curve_of
from estimation.scenario.borrowing import new_group_scenario
from estimation.wording import pooling

TAB = "pooling"


def view(bench: Bench) -> Child:
    if isinstance(bench.analysis, PooledAnalysis):
        return element(".stack", _pictures(bench, bench.analysis))
    use = widgets.button(
        "pooling:use",
        "Use partial pooling",
        lambda: pooled(bench.work),
        "primary",
        disabled=bool(bench.work.problem),
    )
    try:
        scenario = replace(bench.scenario, pooling="partial")
        key = [group.data for group in scenario.groups], scenario.spread
        population = bench.screen.memo("population", key, lambda: population_of(scenario))
        analysis = PooledAnalysis(scenario, population)
    except InputError as error:
        return element(
            ".spread", widgets.notice(error.message), use if error.path == "spread" else None
        )
    invitation = element(".spread", element("p", pooling.INVITATION), use)
    return element(".stack", invitation, _pictures(bench, analysis))


def _pictures(bench: Bench, analysis: PooledAnalysis) -> Child:
    population, fits, level = analysis.population, analysis.groups, analysis.scenario.level
    chosen, fixed, complete = chosen_group(bench), population.stated_spread, population.complete
    # With many groups, a drag of their data leaves time only for the estimates.
    waits = len(fits) > MOST_LIVE and bench.screen.dragged.startswith("groups.")
    shrinkage = charts.shrinkage(fits, complete.mode or 0.0, bench.canvas, chosen)
    paths = element("figure", data_frozen=True) if waits else _paths(bench, analysis)
    canvas = bench.canvas

    def posterior(key: str, title: str, find: Callable[[], Curve]) -> Child:
        if waits:
            return element(".stack", data_frozen=True)
        found = (curve := find()).to_dict(level)
        if key == "new_group" and not bench.screen.dragging:  # its curve is only a sketch
            found = population.to_dict(level)[key]
        median, interval = pooling.figure(found)
        detail = f"{level_percent(level)} equal-tailed {interval}"
        chart = charts.density(curve, level, canvas, key, f"{title}: {median}, {detail}.")
        card = widgets.card(f"{title}, median", median, detail, "posterior", key)
        return element(".stack", widgets.cards(card), widgets.chart(chart, 100))

    if isinstance(fixed, float):
        note = pooling.about_spread(fixed)
        card = widgets.card("Spread, fixed", plain(fixed), note, "prior", "spread")
        spread: Child = element(".stack", widgets.cards(card))
    else:
        spread = posterior("spread", "Spread", lambda: population.spread)
    borrow = widgets.button(
        "pooling:explore",
        "Use as the prior on Explore",
        lambda: _to_explore(bench.work, analysis),
        "primary",
    )
    return [
        element(".columns", widgets.chart(shrinkage, 200), paths),
        element(
            ".thirds",
            posterior("centre", "Centre", lambda: population.centre),
            spread,
            posterior(
                "new_group", "A new group", lambda: curve_of(population.new_group, population.kind)
            ),
        ),
        element(".spread", element("p", pooling.BORROWING), borrow),
        element(".notes", data_frozen=True) if waits else widgets.notes(analysis.remarks),
    ]


def _paths(bench: Bench, analysis: PooledAnalysis) -> Child:
    population, level = analysis.population, analysis.scenario.level
    span, chosen, fixed = span_of(bench), chosen_group(bench), population.stated_spread

    def draw() -> Figure:
        spreads = np.geomspace(*span, POINTS)
        return charts.paths(spreads, population.paths(spreads), chosen)

    figure = bench.screen.memo("paths", (population.groups, span, chosen), draw)
    marked = (fixed, fixed) if isinstance(fixed, float) else population.spread.equal_tailed(level)
    return widgets.chart(charts.with_spreads(figure, marked), 200)


def _to_explore(work: Work, analysis: PooledAnalysis) -> Visit | Work:
    try:
        scenario = new_group_scenario(analysis.scenario, analysis.population.new_group_prior)
        return handed_to(EXPLORE, Work.of(scenario))
    except InputError as error:
        return work.saying(error.message)
