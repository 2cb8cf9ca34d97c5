"""The Compare page."""

from functools import partial

from estimation.charts.comparing import group_forest, overlay
from estimation.charts.forest import categories
from estimation.dashboard import widgets
from estimation.dashboard.compare import questions
from estimation.dashboard.editor import model_check, readout
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.editor.page import ScenarioPage
from estimation.dashboard.editor.sidebar import data_section, interval_section, prior_section
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.runtime.routes import COMPARE, EXPLORE
from estimation.dashboard.widgets import Tab
from estimation.formatting import MISSING, percent, plain
from estimation.inference.comparison.empirical_bayes import can_learn
from estimation.inference.comparison.groups import Comparison
from estimation.scenario.examples import COMPARISONS

_MOST_CATEGORICAL = 12
_MOST_LIVE = 16  # rows; a longer list stands still, dimmed, until a drag ends


class Compare(ScenarioPage):
    route = COMPARE
    sibling = EXPLORE
    examples = COMPARISONS

    def controls(self, bench: Bench) -> Child:
        work = bench.work
        goal = widgets.segments(
            "goal",
            "Goal",
            {"max": "Higher", "min": "Lower"},
            work.draft.others["goal"],
            lambda goal: work.edited(work.draft.with_others(goal=goal)),
        )
        ranked = None if work.draft.categories.members else widgets.labelled("Best is", goal)
        return [prior_section(bench), data_section(bench), interval_section(bench, ranked)]

    def results(self, bench: Bench) -> Child:
        fits, comparison = bench.analysis.groups, bench.analysis.comparison
        if bench.scenario.model.has_categories:
            return self._side_by_side(bench)
        verdict = comparison.verdict if comparison else "Add a second group to compare with."
        chart = widgets.chart(overlay(fits, bench.canvas, verdict))
        views = {"groups": Tab("All groups", partial(self._all_groups, bench))}
        if comparison:
            views["pair"] = Tab("Two groups", partial(questions.two_groups, bench, comparison))
            views["odd_one_out"] = Tab(
                "Which is special?", partial(questions.odd_one_out, bench, comparison)
            )
            if can_learn(bench.scenario.model):
                views["pooling"] = Tab("Learn a prior", partial(questions.learn_a_prior, bench))
        views[model_check.TAB] = model_check.tab(bench)
        decided = comparison and comparison.decided
        return [
            element(
                "p.verdict.decided" if decided else "p.verdict", verdict, data_number="verdict"
            ),
            model_check.alert(bench),
            element(
                ".main.beside.short",
                chart,
                _standings(comparison, bench.screen.dragging) if comparison else None,
            ),
            bench.tabs(views, default="groups"),
        ]

    def _all_groups(self, bench: Bench) -> Child:
        fits = bench.analysis.groups
        if bench.screen.dragging and len(fits) > _MOST_LIVE:
            return element(".stack", data_frozen=True)
        height = 56 + len(fits) * (36 if len(fits) <= 6 else 24 if len(fits) <= 12 else 15)
        chart = widgets.chart(group_forest(fits, bench.canvas), height)
        return element(".stack", chart, readout.numbers(fits), readout.remarks(fits))

    def _side_by_side(self, bench: Bench) -> Child:
        fits = bench.analysis.groups[:_MOST_CATEGORICAL]
        rows = len(fits) * len(readout.shown_parameters(fits))
        hidden = len(bench.analysis.groups) - len(fits)
        return [
            element("p.verdict", "Categories have no best. Each is shown for every group in turn."),
            element(
                ".main.tall",
                widgets.chart(categories(fits, bench.canvas), 50 + 22 * rows),
                style="--below: 420px",
            ),
            readout.numbers(fits),
            readout.remarks(fits),
            widgets.hint(f"The other {hidden} groups are in the CSV and the report.")
            if hidden
            else None,
        ]


def _standings(comparison: Comparison, dragging: bool) -> Child:
    chances, losses = comparison.prob_best, comparison.expected_loss
    if not chances:
        return None
    rows = [
        [
            comparison.fits[index].name,
            widgets.meter(chances[index], percent(chances[index]), f"best.{index}"),
            plain(losses[index], 3) if losses else MISSING,
        ]
        for index in comparison.order[: _MOST_LIVE if dragging else None]
    ]
    header = ["Group", "Probability best", "Expected loss"]
    return element(
        ".stack",
        widgets.table("Standings", header, rows),
        widgets.notes(comparison.notes),
        style="--most: 250px",
    )
